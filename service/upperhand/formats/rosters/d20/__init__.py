"""Monsters of d20 games: read from tables, stat blocks and Foundry, and converted to `dice`."""
