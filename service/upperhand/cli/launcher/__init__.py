"""What `upperhand serve` runs on: a data directory, a private Redis and supervised processes."""
