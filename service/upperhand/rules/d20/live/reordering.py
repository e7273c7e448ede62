"""The order of a `d20` round, changed by a delay or by the GM."""

from collections.abc import Sequence

from msgspec.structs import replace

from upperhand.rules.d20.steps.turns import LAST_LOT, LOT_BITS
from upperhand.rules.play import seats
from upperhand.schemas.play.beats import Turn
from upperhand.schemas.play.events import Reordered
from upperhand.schemas.play.position import Contest


def key_of(score: int) -> int:
    return score << LOT_BITS | LAST_LOT


def score_of(contest: Contest, seat: int) -> int:
    return contest.fighters[seat].tracked["initiative"] >> LOT_BITS


def is_unspent(turn: Turn) -> bool:
    """Whether a turn has started, and no move has been made in it."""
    return turn.stage == "acting" and turn.beat <= 1


def to_come(contest: Contest) -> tuple[int, ...]:
    """Those who are out are among them, as their place still ends conditions."""
    turn = contest.turn or Turn()
    return contest.order[turn.place + (not is_unspent(turn)) :]


def fill_in(event: Reordered, contest: Contest, queue: Sequence[int]) -> None:
    """`queue` takes the place of those `to_come`. A turn that is put off does not start a second time."""
    turn, seat = contest.turn or Turn(), contest.seats[event.actor]
    past = [each for each in contest.order if each not in queue]
    if seat not in queue and seat not in past:
        past.insert(0, seat)
    if event.initiative is not None:
        event.tracked[event.actor] = contest.fighters[seat].tracked | {"initiative": key_of(event.initiative)}
    if is_unspent(turn) and queue[0] != (holder := contest.order[turn.place]):
        event.tracked[contest.sheets[holder].id] = contest.fighters[holder].tracked | {"is_delaying": 1}
        turn = Turn(stage="next")
    event.turn = turn = replace(turn, place=len(past) - (not is_unspent(turn)))
    order, is_acting = [*past, *queue], turn.stage == "acting"
    due = order[turn.place + (not is_acting) :]
    event.order = seats.ids(contest, order)
    event.turns = seats.ids(contest, [each for each in due if contest.fighters[each].out is None])
    event.acting = contest.sheets[due[0]].id if is_acting else None
