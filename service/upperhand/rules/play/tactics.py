"""Automatic play: what a contestant does when nobody plays them."""

from upperhand.rules.arithmetic import affordable_effort, push_points
from upperhand.rules.evolve import open_exchange
from upperhand.rules.play import effects, moves, rolls, seats
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.commands import Act, React
from upperhand.schemas.position import Contest


def take_action(step: OpenStep, seat: int) -> None:
    contest = step.contest
    act = Act(actor=contest.sheets[seat].id, target=contest.sheets[choose_target(step, seat)].id)
    intent, target = moves.intend_action(contest, act)
    rolls.act(step, _with_effort(contest, intent), target, None)


def react(step: OpenStep, seat: int) -> None:
    intent, clash = moves.intend_reaction(step.contest, React(actor=step.contest.sheets[seat].id))
    rolls.react(step, _with_effort(step.contest, intent), clash, None)


def push_or_settle(step: OpenStep, seat: int) -> None:
    contest, exchange = step.contest, open_exchange(step.contest)
    _, payer = moves.pusher(contest)
    only_defends = seat == exchange.target and not exchange.clash and contest.setup.stakes == "damage"
    if points := push_points(abs(exchange.margin), only_defends, _affordable(contest, seat, payer)):
        rolls.push(step, points, payer)
    else:
        effects.settle(step)


def choose_target(step: OpenStep, seat: int) -> int:
    contest = step.contest
    foes, aim = seats.foes(contest, seat), contest.sheets[seat].tactics.target
    if aim != "random":
        left = [contest.fighters[foe].traits[contest.setup.harms] for foe in foes]
        wanted = min(left) if aim == "weakest" else max(left)
        foes = [foe for foe, points in zip(foes, left, strict=True) if points == wanted]
    return step.chance.target(contest.round, seat, foes)


def _with_effort(contest: Contest, intent: moves.Intent) -> moves.Intent:
    if contest.setup.effort != "before" or intent.payer is None:
        return intent
    return intent._replace(effort=_affordable(contest, intent.seat, intent.payer))


def _affordable(contest: Contest, seat: int, payer: str) -> int:
    tactics = contest.sheets[seat].tactics
    return affordable_effort(tactics.effort or 0, contest.fighters[seat].traits[payer], tactics.reserve or 1)
