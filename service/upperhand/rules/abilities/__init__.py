"""Abilities as data: their vocabulary, the known traits, and the one function that fires them."""
