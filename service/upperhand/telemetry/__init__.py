"""Logs and metrics, shared by the API, the workers and the launcher."""
