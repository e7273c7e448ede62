"""Checks d20 sheets and spells them out."""
