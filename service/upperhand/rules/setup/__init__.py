"""Checking a set-up, and filling in its defaults."""
