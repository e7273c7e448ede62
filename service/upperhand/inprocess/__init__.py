"""What `import upperhand` offers with no server. The shell commands run their jobs through it too."""
