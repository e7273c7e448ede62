"""Stored characters and worlds."""
