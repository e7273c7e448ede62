"""The compiled Monte Carlo loop."""
