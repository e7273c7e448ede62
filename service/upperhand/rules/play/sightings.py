"""What gives an unseen contestant away."""

from collections.abc import Iterator

from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest


def revealed_by(contest: Contest, event: e.Event) -> tuple[str, ...]:
    """Those unseen who act on someone seen in `event`, and those on whom a seen foe acts."""
    found: dict[str, bool] = {}
    for by, to in _dealings(event):
        doer, other = contest.seats[by], contest.seats[to]
        if contest.fighters[doer].unseen and not contest.fighters[other].unseen:
            found[by] = True
        elif contest.fighters[other].unseen and not contest.fighters[doer].unseen:
            found[to] = found.get(to) or contest.side_of[doer] != contest.side_of[other]
    return tuple(id_ for id_, is_revealed in found.items() if is_revealed)


def _dealings(event: e.Event) -> Iterator[tuple[str, str]]:
    if isinstance(event, e.Acted):
        yield from ((event.actor, each) for each in event.targets or [event.target])
    elif isinstance(event, e.Aided):
        yield from ((event.actor, each) for each in event.targets)
    # What lands as a round ends, or goes on from turn to turn, was done earlier.
    if isinstance(event, e.Landed) and not isinstance(event, e.RoundEnded):
        earlier = ("advantage", "ongoing_damage", "ongoing_healing", "cure")
        yield from ((each.by, each.to) for each in event.landed if each.kind not in earlier)
