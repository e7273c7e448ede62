"""Tactics move for whoever is awaited. When that is due is for the server to say."""

from collections.abc import Callable, Iterable

from upperhand.rules.play import seats
from upperhand.rules.play.awaiting import awaiting, describe_wait
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.play.events import TimedOut
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Awaiting


def waited_for(contest: Contest) -> frozenset[int]:
    """The seats of the people who hold play up."""
    return _seats(contest, awaiting(contest))


def time_out(step: OpenStep, play_on: Callable[[OpenStep], None]) -> None:
    """One decision, or where a turn is awaited the whole of it."""
    contest, due = step.contest, awaiting(step.contest)
    everyone = late = _seats(contest, due)
    if not late:
        raise WrongMoment(f"nobody is late: {describe_wait(contest)}", field="type")
    step.emit(TimedOut(**step.stamp(), late=seats.ids(contest, sorted(late))))
    while late:
        step.late, version = late, step.contest.version
        play_on(step)
        now = step.contest
        if now.version == version or now.round != contest.round or not any(map(_is_turn, due)):
            return
        is_theirs = now.exchange is not None and now.exchange.action.seat in everyone
        late = everyone & _seats(now, (each for each in awaiting(now) if is_theirs or _is_turn(each)))


def _is_turn(due: Awaiting) -> bool:
    return due.command == "act" and due.legendary_left is None and due.attacker is None


def _seats(contest: Contest, due: Iterable[Awaiting]) -> frozenset[int]:
    ids = (id_ for each in due if each.command != "ruling" for id_ in each.rollers or [each.contestant])
    found = (contest.seats[id_] for id_ in ids if id_)
    return frozenset(seat for seat in found if seats.is_manual(contest, seat))
