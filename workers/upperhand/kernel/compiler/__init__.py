"""Python that compiles the kernel, and keeps what it has compiled."""
