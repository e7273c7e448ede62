"""What can be asked about one moment of a contest."""
