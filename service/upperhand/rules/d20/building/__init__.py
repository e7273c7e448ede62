"""Makes the records of a fight from its sheets and its position."""
