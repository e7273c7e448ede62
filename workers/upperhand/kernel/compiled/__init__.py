"""The code that numba compiles: it plays and counts trials."""
