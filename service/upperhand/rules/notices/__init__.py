"""What is legal in a set-up, but silently does nothing or is probably not what was meant."""
