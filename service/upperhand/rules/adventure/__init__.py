"""Adventures: one party through several scenes, carrying its wounds and its daily uses."""
