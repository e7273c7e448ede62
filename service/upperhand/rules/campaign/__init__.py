"""The rules outside a contest: checks, cost, and characters who are hurt, heal, grow and travel."""
