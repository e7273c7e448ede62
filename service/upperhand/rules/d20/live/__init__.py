"""Plays the steps with events: commands, the table's own dice, and pauses."""
