"""Jobs over many variants of a set-up."""
