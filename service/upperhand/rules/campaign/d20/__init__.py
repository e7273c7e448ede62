"""Stored characters and checks in `d20`."""
