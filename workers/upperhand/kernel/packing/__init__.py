"""Python that turns a contest into the kernel's records."""
