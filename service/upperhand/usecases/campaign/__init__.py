"""Stored characters and their records."""
