"""Who must do what next, with their legal choices, so that a client needs no rules of its own."""

from typing import Literal

from msgspec.structs import replace

from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import dice
from upperhand.rules.play import moves, rounds, seats, strikes
from upperhand.schemas.commands import React
from upperhand.schemas.position import Contest
from upperhand.schemas.sheets import Attack
from upperhand.schemas.state import AttackChoice, Awaiting

_AUTO = Awaiting(contestant=None, command="auto", until=("needed", "exchange", "round", "contest"))


def awaiting(contest: Contest) -> tuple[Awaiting, ...]:
    """The moves that are awaited, then the rulings, which hold nothing up."""
    rulings = (
        Awaiting(contestant=each.actor, command="ruling", skill=each.skill, argument=each.argument)
        for each in contest.petitions
    )
    due = _moves(contest)
    if contest.paused and due != [_AUTO]:
        due = [replace(_AUTO, until=("exchange", "round", "contest"))]
    return (*due, *rulings)


def is_between_moves(contest: Contest) -> bool:
    """True inside a step, where only a fork or a full step can stop: the rules have something to finish."""
    return contest.phase == "effect" or rounds.is_due_to_close(contest)


def describe_wait(contest: Contest) -> str:
    first = _moves(contest)[0]
    who = "" if first.contestant is None else f" from {seats.label(contest, contest.seats[first.contestant])}"
    return f"the contest awaits {first.command}{who}; send that"


def _moves(contest: Contest) -> list[Awaiting]:
    if contest.phase == "ended":
        return []
    if is_between_moves(contest):
        return [_AUTO]
    if contest.phase == "initiative":
        standing = seats.standing(contest)
        if not any(seats.is_manual(contest, seat) for seat in standing):
            return [_AUTO]
        rollers = {
            contest.sheets[seat].id: str(contest.sheets[seat].tactics.die or "card") for seat in standing
        }
        return [Awaiting(contestant=None, command="initiative", rollers=rollers)]
    if contest.phase == "action":
        movers, describe = moves.free_to_act(contest), _action
    elif contest.phase == "reaction":
        movers, describe = (open_exchange(contest).target,), _reaction
    else:
        movers, describe = (moves.pusher(contest)[0],), _push
    return [describe(contest, seat) for seat in movers if seats.is_manual(contest, seat)] or [_AUTO]


def _action(contest: Contest, seat: int) -> Awaiting:
    attack = strikes.usual_attack(contest, seat)
    strike = strikes.strike_of(contest.setup, attack) if attack else None
    intent = moves.plain_intent(contest, seat, strikes.attack_skill(contest, seat, attack), strike)
    return replace(
        _with_attacks(contest, seat, _roll(contest, intent, "act")),
        alternatives=("pass", "yield"),
        targets=seats.ids(contest, seats.foes(contest, seat)),
        reputation=tuple(contest.sheets[seat].skills) or None,
    )


def _reaction(contest: Contest, seat: int) -> Awaiting:
    intent, _ = moves.intend_reaction(contest, React(actor=contest.sheets[seat].id))
    attacker, clash = contest.sheets[open_exchange(contest).action.seat].id, moves.may_clash(contest)
    choices = replace(_roll(contest, intent, "react"), attacker=attacker, clash=clash)
    return _with_attacks(contest, seat, choices) if clash else choices


def _push(contest: Contest, seat: int) -> Awaiting:
    choices = Awaiting(
        contestant=contest.sheets[seat].id, command="push", behind=abs(open_exchange(contest).margin)
    )
    return _with_effort(contest, seat, moves.pusher(contest)[1], choices)


def _roll(contest: Contest, intent: moves.Intent, command: Literal["act", "react"]) -> Awaiting:
    setup = contest.setup
    choices = Awaiting(contestant=contest.sheets[intent.seat].id, command=command, skill=intent.skill)
    if intent.die is None or intent.payer is None:
        return choices
    allowed = (setup.die,) if setup.die else dice.dice_for_rolls(setup.world.dice)
    choices = replace(choices, die=intent.die.text, dice=allowed)
    return _with_effort(contest, intent.seat, intent.payer, choices) if setup.effort == "before" else choices


def _with_effort(contest: Contest, seat: int, payer: str, choices: Awaiting) -> Awaiting:
    traits = contest.fighters[seat].traits
    most = {name: max(0, traits[name] - 1) for name in contest.sheets[seat].attributes}
    return replace(choices, max_effort=most[payer], effort_from=most)


def _with_attacks(contest: Contest, seat: int, choices: Awaiting) -> Awaiting:
    usable = (each for each in contest.sheets[seat].attacks if not strikes.obstacle(contest, seat, each))
    usual = strikes.usual_attack(contest, seat)
    return replace(
        choices,
        attack=usual.name if usual else None,
        attacks=tuple(_attack(contest, seat, attack) for attack in usable),
        max_improvise=contest.setup.max_improvise if contest.setup.stakes == "damage" else None,
    )


def _attack(contest: Contest, seat: int, attack: Attack) -> AttackChoice:
    strike = strikes.strike_of(contest.setup, attack)
    return AttackChoice(
        name=attack.name,
        skill=strikes.attack_skill(contest, seat, attack),
        harms=strike.harms,
        damage=strike.points,
        dice=strike.dice,
        against=strike.against,
        uses=strikes.uses_left(contest, seat, attack),
    )
