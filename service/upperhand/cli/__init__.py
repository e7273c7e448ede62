"""The `upperhand` command."""
