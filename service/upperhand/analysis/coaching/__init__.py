"""The coach: a search for better tactics, which changes nothing else."""
