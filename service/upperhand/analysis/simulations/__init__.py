"""Many trials of one set-up, and what they show."""
