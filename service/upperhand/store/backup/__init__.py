"""Everything stored, to a file and back."""
