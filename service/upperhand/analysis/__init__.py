"""What many trials mean: tallies, intervals, verdicts and searches. Pure."""
