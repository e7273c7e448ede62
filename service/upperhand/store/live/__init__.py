"""Live contests."""
