"""Dice as they are written outside our rules: for dice bots, and in books."""
