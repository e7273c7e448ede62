"""Automatic play: what a contestant does when nobody plays them."""

from upperhand.rules.arithmetic import affordable_effort, push_points, turn_key
from upperhand.rules.evolve import open_exchange
from upperhand.rules.play import effects, moves, rolls, rounds, seats
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.commands import Act, React, Until
from upperhand.schemas.events import Pushed
from upperhand.schemas.position import Contest

_LAST_EVENT = {"exchange": "effect", "round": "round_ended"}


def play_on(step: OpenStep, until: Until = "needed") -> None:
    """Play for everyone `until` then, and after that until someone manual is needed or the step is full."""
    step.plays_for_all = until != "needed"
    while _play_one(step) and not step.contest.paused:
        if step.events[-1].__struct_config__.tag == _LAST_EVENT.get(until):
            step.plays_for_all = False


def push(step: OpenStep, points: int, payer: str) -> None:
    margin, (seat, _) = open_exchange(step.contest).margin, moves.pusher(step.contest)
    step.emit(
        Pushed(
            **step.stamp(),
            actor=step.contest.sheets[seat].id,
            points=points,
            effort_from=payer if points else None,
            margin=margin - points if margin > 0 else margin + points,
        )
    )


def _play_one(step: OpenStep) -> bool:
    """Emit what comes next, unless that is for a person to say."""
    contest = step.contest
    if contest.phase == "ended":
        return False
    if contest.phase == "effect":
        effects.settle(step)
    elif rounds.is_due_to_close(contest):
        rounds.close(step)
    elif contest.phase == "initiative":
        if not all(map(step.plays_for, seats.standing(contest))):
            return False
        rounds.roll_initiative(step, {})
    else:
        seat = _next_to_move(step)
        if not step.plays_for(seat):
            return False
        {"action": _act, "reaction": _react, "push": _push}[contest.phase](step, seat)
    return True


def _next_to_move(step: OpenStep) -> int:
    contest = step.contest
    if contest.phase == "reaction":
        return open_exchange(contest).target
    if contest.phase == "push":
        return moves.pusher(contest)[0]
    if rounds.has_initiative(contest.setup):
        return contest.turns[0]
    return max(contest.turns, key=lambda seat: turn_key(0, step.lot(seat), seat))


def _act(step: OpenStep, seat: int) -> None:
    contest = step.contest
    act = Act(actor=contest.sheets[seat].id, target=contest.sheets[_target(step, seat)].id)
    plan, target = moves.intend_action(contest, act)
    rolls.act(step, _with_effort(contest, plan), target, None)


def _react(step: OpenStep, seat: int) -> None:
    plan, clash = moves.intend_reaction(step.contest, React(actor=step.contest.sheets[seat].id))
    rolls.react(step, _with_effort(step.contest, plan), clash, None)


def _push(step: OpenStep, seat: int) -> None:
    contest, exchange = step.contest, open_exchange(step.contest)
    _, payer = moves.pusher(contest)
    only_defends = seat == exchange.target and not exchange.clash and contest.setup.stakes == "damage"
    if points := push_points(abs(exchange.margin), only_defends, _affordable(contest, seat, payer)):
        push(step, points, payer)
    else:
        effects.settle(step)


def _target(step: OpenStep, seat: int) -> int:
    contest = step.contest
    foes, aim = seats.foes(contest, seat), contest.sheets[seat].tactics.target
    if aim != "random":
        left = [contest.fighters[foe].traits[contest.setup.harms] for foe in foes]
        wanted = min(left) if aim == "weakest" else max(left)
        foes = [foe for foe, points in zip(foes, left, strict=True) if points == wanted]
    return step.chance.target(contest.round, seat, foes)


def _with_effort(contest: Contest, plan: moves.Intent) -> moves.Intent:
    if contest.setup.effort != "before" or plan.payer is None:
        return plan
    return plan._replace(effort=_affordable(contest, plan.seat, plan.payer))


def _affordable(contest: Contest, seat: int, payer: str) -> int:
    tactics = contest.sheets[seat].tactics
    return affordable_effort(tactics.effort or 0, contest.fighters[seat].traits[payer], tactics.reserve or 1)
