"""The questions that workers answer, and their results."""
