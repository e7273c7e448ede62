"""Proposing encounters: who goes together, the groups that they make, and the search among those."""
