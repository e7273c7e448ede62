"""Odds that are counted, not simulated."""
