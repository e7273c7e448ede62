"""Actors of Foundry's dnd5e system. An export holds no totals, so they are worked out as it does."""
