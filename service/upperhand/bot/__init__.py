"""The Discord bot of `upperhand discord`. It needs the `discord` extra."""
