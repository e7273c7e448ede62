"""Jobs, their queues and their workers."""
