"""A contest under way: rounds, turns, moves and their effects."""
