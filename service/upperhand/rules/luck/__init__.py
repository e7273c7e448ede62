"""Dice, cards, and where their draws come from."""
