"""Keys, tokens and their rates."""
