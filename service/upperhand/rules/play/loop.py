"""The main loop: what comes next in a contest, until a person is needed. The kernel has the same steps."""

from upperhand.rules.evolve import open_exchange
from upperhand.rules.play import effects, moves, rounds, seats, tactics
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.commands import Until

_LAST_EVENT = {"exchange": "effect", "round": "round_ended"}
_BY_TACTICS = {"action": tactics.take_action, "reaction": tactics.react, "push": tactics.push_or_settle}


def play_on(step: OpenStep, until: Until = "needed") -> None:
    """Play for everyone `until` then, and after that until someone manual is needed or the step is full."""
    step.plays_for_all = until != "needed"
    while _play_one(step) and not step.contest.paused:
        if step.events[-1].__struct_config__.tag == _LAST_EVENT.get(until):
            step.plays_for_all = False


def _play_one(step: OpenStep) -> bool:
    """Emit what comes next, unless that is for a person to say."""
    contest = step.contest
    if contest.phase == "ended":
        return False
    if contest.phase == "effect":
        effects.settle(step)
    elif rounds.is_due_to_close(contest):
        rounds.close_round(step)
    elif contest.phase == "initiative":
        if not all(map(step.plays_for, seats.standing(contest))):
            return False
        rounds.open_round(step, {})
    else:
        seat = _next_to_move(step)
        if not step.plays_for(seat):
            return False
        _BY_TACTICS[contest.phase](step, seat)
    return True


def _next_to_move(step: OpenStep) -> int:
    contest = step.contest
    if contest.phase == "reaction":
        return open_exchange(contest).target
    return moves.pusher(contest)[0] if contest.phase == "push" else rounds.next_turn(step)
