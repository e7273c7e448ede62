"""The conditions that come from nobody in the contest: from the set-up, or by the GM's word."""

from msgspec.structs import replace

from upperhand.rules.d20.building.fights import held_as
from upperhand.schemas.play.position import Contest, HeldCondition
from upperhand.schemas.setup.sheets import Condition


def entering_with(condition: Condition, first_round: int) -> HeldCondition:
    """So many rounds are so many of their own turns."""
    return _counted(condition, first_round)


def decreed(contest: Contest, seat: int, condition: Condition) -> HeldCondition:
    place = contest.turn.place if contest.turn else -1
    has_begun = seat in contest.order[: place + 1]
    arrives = contest.sheets[seat].arrives if contest.fighters[seat].absent else None
    return _counted(condition, arrives or contest.round + has_begun)


def _counted(condition: Condition, next_turn: int) -> HeldCondition:
    ends = condition.ends or ("own_turn_end" if condition.rounds is not None else None)
    until = next_turn + (1 if condition.rounds is None else condition.rounds) - 1
    return held_as(replace(condition, ends=ends), until, None)
