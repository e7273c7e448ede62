"""Stored characters, and what lasts from one contest to the next."""
