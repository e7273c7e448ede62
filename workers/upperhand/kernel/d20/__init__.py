"""Runs trials of `d20` fights, on the steps of `rules.d20`."""
