"""What a job computes, and how its trials are shared out and accounted for."""
