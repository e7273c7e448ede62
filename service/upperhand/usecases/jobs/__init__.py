"""Submitting, reading and stopping the work that workers do."""
