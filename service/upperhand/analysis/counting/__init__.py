"""Tallies, and how sure they make us."""
