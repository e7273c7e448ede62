"""A contest in play: its events, where it stands, and how clients see it."""
