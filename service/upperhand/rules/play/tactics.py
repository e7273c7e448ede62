"""Automatic play: what a contestant does when nobody plays them."""

from collections.abc import Sequence

from upperhand.rules.arithmetic import push_points
from upperhand.rules.evolve import open_exchange
from upperhand.rules.play import aids, effects, effort, moves, plans, rolls
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.play.events import Passed, Yielded
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.sheets import Aid


def take_action(step: OpenStep, seat: int) -> None:
    contest, actor = step.contest, step.contest.sheets[seat].id
    chosen = plans.choose_move(contest, seat)
    if chosen is None:
        step.emit(Passed(**step.stamp(), actor=actor, paused=step.is_full))
        return
    if chosen.line.flees:
        step.emit(Yielded(**step.stamp(), actor=actor))
        return

    def by_lot(tied: Sequence[int], picked: int) -> int:
        return step.chance.target(contest.round, seat, tied, contest.fighters[seat].actions_used, picked)

    targets = plans.choose_targets(contest, chosen, by_lot)
    move = plans.against(contest, seat, chosen.line, targets[0]).move
    if isinstance(move, Aid):
        aids.give(step, aids.plain_aid(contest, seat, move, targets), None)
    else:
        intent = moves.attack_intent(contest, seat, move)
        intent = intent._replace(targets=tuple(targets)) if targets[1:] else intent
        rolls.act(step, with_effort(contest, intent), targets[0], None)


def react(step: OpenStep, seat: int) -> None:
    intent, clash = moves.usual_reaction(step.contest)
    rolls.react(step, with_effort(step.contest, intent), clash, None)


def push_or_settle(step: OpenStep, seat: int) -> None:
    contest, exchange = step.contest, open_exchange(step.contest)
    _, payer = moves.pusher(contest)
    only_defends = seat == exchange.target and not exchange.clash and contest.setup.stakes == "damage"
    affordable = effort.by_tactics(contest, seat, payer, moves.pushers_tax(contest))
    points = push_points(abs(exchange.margin), only_defends, affordable)
    # Declining is logged only where play may stop after it.
    if points or effects.damage_due(contest):
        rolls.push(step, points, payer)
    else:
        effects.settle(step)


def with_effort(contest: Contest, intent: moves.Intent) -> moves.Intent:
    if not (contest.sheets[intent.seat].tactics.effort and contest.setup.effort == "before" and intent.payer):
        return intent
    return intent._replace(effort=effort.by_tactics(contest, intent.seat, intent.payer, intent.tax))
