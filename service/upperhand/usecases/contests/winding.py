"""What a step does to the clock."""

from collections.abc import Sequence

from upperhand.rules.play.timeouts import waited_for
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest
from upperhand.store.live.clocks import Clock
from upperhand.store.live.heads import Head

# These win nobody any time, unless they change who is awaited.
_ASIDES = (e.Noted, e.Petitioned, e.Ruled, e.Adjusted, e.ContestAdjusted, e.Joined, e.InitiativeEntered)


def wound(before: Head, events: Sequence[e.Event], contest: Contest, now: float) -> Clock | None:
    """The clock after the step of these `events`. It runs only while a person is awaited."""
    left: float = contest.seconds_to_move
    if not (left and (awaited := waited_for(contest))):
        return None
    was = before.clock
    if (
        was
        and left == before.contest.seconds_to_move
        and all(isinstance(event, _ASIDES) for event in events)
        and awaited & waited_for(before.contest)
    ):
        if contest.clock_paused == before.contest.clock_paused:
            return was
        left = max(was.runs_out - now, 0) if was.runs_out else was.left or 0
    return Clock(left=round(left, 3)) if contest.clock_paused else Clock(runs_out=round(now + left, 3))
