"""What gives an unseen contestant away."""

from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest

_EARLIER = ("advantage", "ongoing_damage", "ongoing_healing", "cure")


def revealed_by(contest: Contest, event: e.Event) -> tuple[str, ...]:
    """Those unseen who act on someone seen in `event`, and those on whom a seen foe acts."""
    found: dict[str, bool] = {}
    for by, to in _dealings(event):
        doer, other = contest.seats[by], contest.seats[to]
        if contest.fighters[doer].unseen and not contest.fighters[other].unseen:
            found[by] = True
        elif contest.fighters[other].unseen and not contest.fighters[doer].unseen:
            found[to] = found.get(to) or contest.side_of[doer] != contest.side_of[other]
    return tuple(filter(found.get, found)) if found else ()


def _dealings(event: e.Event) -> list[tuple[str, str]]:
    """Asked of every event, so it makes no generator."""
    dealings = []
    if type(event) is e.Acted:
        dealings = [(event.actor, each) for each in event.targets or [event.target]]
    elif type(event) is e.Aided:
        dealings = [(event.actor, each) for each in event.targets]
    # What lands as a round ends, or goes on from turn to turn, was done earlier.
    if isinstance(event, e.Landed) and event.landed and type(event) is not e.RoundEnded:
        dealings += [(each.by, each.to) for each in event.landed if each.kind not in _EARLIER]
    return dealings
