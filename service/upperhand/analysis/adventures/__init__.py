"""Many trials of one adventure, and what they show."""
