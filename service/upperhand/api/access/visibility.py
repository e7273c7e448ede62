"""Moved to `upperhand.usecases.visibility`."""

from upperhand.usecases.visibility import events_for, hidden_from, state_for, step_for, view_of

__all__ = ["events_for", "hidden_from", "state_for", "step_for", "view_of"]
