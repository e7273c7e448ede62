"""Where a side stands in a contest that is not a fight."""

from upperhand.formats.telling.wording import count
from upperhand.schemas.play.state import SideState, State


def holding(state: State, side: SideState) -> str:
    """Such as "12 ground; must lead by 30 to escape", or "45 chips"."""
    if side.chips is not None:
        return count(side.chips, "chip")
    held = f"{side.advantage} {state.advantage_name or 'advantage'}"
    return f"{held}; must lead by {side.lead} to {side.goal or 'win'}" if side.lead else held
