"""The game. Pure: no I/O, no clock, no global randomness."""
