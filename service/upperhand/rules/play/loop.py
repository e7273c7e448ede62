"""The main loop: what comes next in a contest, until a person is needed. The kernel has the same steps."""

from upperhand.rules.evolve import open_exchange
from upperhand.rules.play import counters, effects, moves, rounds, seats, tactics, turns
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.commands import Until
from upperhand.schemas.play.events import Aided, Effect, Passed, RoundEnded

_LAST_EVENTS: dict[Until, tuple[type, ...]] = {"exchange": (Effect, Aided), "round": (RoundEnded,)}


def play_on(step: OpenStep, until: Until = "needed") -> None:
    """Play for everyone `until` then, and after that until someone manual is needed or the step is full."""
    step.plays_for_all, last = until != "needed", _LAST_EVENTS.get(until, ())
    while _play_one(step) and not step.contest.paused:
        if type(step.events[-1]) in last:
            step.plays_for_all = False


def _play_one(step: OpenStep) -> bool:
    """Emit what comes next, unless that is for a person to say."""
    contest = step.contest
    if contest.phase == "ended":
        return False
    if contest.phase == "effect":
        if (
            not step.plays_for_all
            and (win := effects.damage_due(contest))
            and not step.plays_for(win.bid.seat)
        ):
            return False
        effects.settle(step)
    elif contest.phase in ("reaction", "push"):
        return _answer(step)
    elif counters.is_due(contest):
        if (counter := counters.awaited(contest)) and not step.plays_for(contest.seats[counter.by]):
            return False
        counters.play(step)
    elif turns.is_due(contest):
        turns.play_due(step)
    elif rounds.is_due_to_close(contest):
        rounds.close_round(step)
    elif contest.phase == "initiative":
        if not step.plays_for_all and not all(map(step.plays_for, rounds.yet_to_roll(contest))):
            return False
        rounds.open_round(step, {})
    else:
        return _take_turn(step, rounds.next_turn(step))
    return True


def _answer(step: OpenStep) -> bool:
    contest, is_reaction = step.contest, step.contest.phase == "reaction"
    seat = open_exchange(contest).target if is_reaction else moves.pusher(contest)[0]
    if not (step.plays_for(seat) or seats.reacts_by_tactics(contest, seat)):
        return False
    (tactics.react if is_reaction else tactics.push_or_settle)(step, seat)
    return True


def _take_turn(step: OpenStep, seat: int) -> bool:
    contest = step.contest
    if step.plays_for(seat) and seats.can_act(contest, seat):
        tactics.take_action(step, seat)
    # Where the order is free, a player who can act may go first, and perhaps end the stun.
    elif step.plays_for(seat) or not moves.players_to_act(contest):
        step.emit(Passed(**step.stamp(), actor=contest.sheets[seat].id, stunned=True, paused=step.is_full))
    else:
        return False
    return True
