"""RQ jobs and the `upperhand-worker` command."""
