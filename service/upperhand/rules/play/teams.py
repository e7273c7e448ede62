"""Sides that work together: who leads, who acts and who assists in a round.

A side has one action and one answer whatever its size, each made by whoever is best at it, and the rest only
add to those. That is why help cannot hurt.
"""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from upperhand.rules.abilities.firing import edge_of
from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.arithmetic import card_score, dice_score, edge_promise, promise_of
from upperhand.rules.luck import dice
from upperhand.rules.play import (
    abilities,
    conditions,
    moves,
    plans,
    ploys,
    rolls,
    seats,
    strikes,
    tactics,
    usable,
)
from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.moves import Intent
from upperhand.schemas.play.position import Contest, Team
from upperhand.schemas.setup.abilities import Trigger
from upperhand.schemas.setup.sheets import Aid


def formed(contest: Contest) -> tuple[Team, ...]:
    """For the round that is about to open."""
    if not seats.has_teams(contest):
        return ()
    contest, teams = replace(contest, teams=()), []
    for members in cast_of(contest).members:
        standing = [seat for seat in members if contest.fighters[seat].stands]
        actor = _best(standing, partial(_as_actor, contest))
        # A clash is the action and the answer in one.
        is_both = actor is not None and contest.setup.order == "opposed"
        leader = actor if is_both else _best(standing, partial(_as_leader, contest))
        if leader is not None:
            acting = None if actor is None else contest.sheets[actor].id
            teams.append(Team(leader=contest.sheets[leader].id, actor=acting))
    return tuple(teams)


def with_turns(contest: Contest, teams: tuple[Team, ...], due: Iterable[int]) -> list[int]:
    """Those of the `due` who still have a turn."""
    actors = {team.actor for team in teams}
    return [
        seat for seat in due if not teams or contest.sheets[seat].id in actors or keeps_turn(contest, seat)
    ]


def keeps_turn(contest: Contest, seat: int) -> bool:
    """An assistant has a turn only to give an aid or to flee, and never a round's only one."""
    sheet = contest.sheets[seat]
    return contest.setup.order != "winner" and bool(
        sheet.aids or any(line.flee for line in sheet.tactics.plan)
    )


def steady_promise(contest: Contest, intent: Intent) -> int:
    """What the die and a ploy add to a roll's promise. Automatic play never changes it."""
    ploy = attack_named(contest.sheets[intent.seat], intent.strike.name) if intent.strike else None
    mean = 50 * sum(size + 1 for size in intent.die.sizes) if intent.die else 0
    return mean + (ploys.edge(contest, intent.seat, ploy) if ploy and ploy.ploy is not None else 0)


def _best(members: Iterable[int], promise: Callable[[int], int | None]) -> int | None:
    """The first of equals."""
    promises = {seat: found for seat in members if (found := promise(seat)) is not None}
    return max(promises, key=promises.__getitem__, default=None)


def _as_actor(contest: Contest, seat: int) -> int | None:
    """None if they cannot act, or their plan has something else for them to do."""
    if conditions.is_stunned(contest.fighters[seat]) or not seats.has_turn_in(
        contest.round, contest.sheets[seat]
    ):
        return None
    chosen = plans.choose_move(contest, seat)
    if chosen is None or chosen.line.flees or isinstance(move := chosen.line.move, Aid):
        return None
    skill = usable.attack_skill(contest, seat, move)
    intent = moves.plain_intent(contest, seat, skill, strikes.strike_by(contest, seat, move))
    return _promise(contest, intent, "roll")


def _as_leader(contest: Contest, seat: int) -> int:
    intent, bound = (
        moves.plain_intent(contest, seat, usable.default_skill(contest, seat), None),
        contest.setup.reaction_die,
    )
    return _promise(contest, intent._replace(die=dice.parse(bound)) if bound else intent, "defend")


def _promise(contest: Contest, intent: Intent, trigger: Trigger) -> int:
    """Abilities count as they would fire now, against the first foe."""
    fighter, more = contest.fighters[intent.seat], steady_promise(contest, intent)
    modifier = intent.modifier + conditions.modifier_of(fighter)
    if abilities.has_any(contest, intent.seat):
        foe = next(iter(seats.foes(contest, intent.seat)), intent.seat)
        moment = abilities.foresee(
            contest, trigger, abilities.attacking(contest, intent.seat, intent.strike, foe)
        )
        modifier += moment.added
        more += edge_promise(edge_of(moment.swayed), intent.die is None)
    if intent.die is None or intent.attribute is None:
        level, wounded = rolls.level_rolled(contest, intent), rolls.penalty(contest, intent.seat)
        return promise_of(card_score(level, modifier, 0, wounded, 0), False, more)
    value, effort = fighter.traits[intent.attribute], tactics.with_effort(contest, intent).effort
    score = dice_score(intent.die.flat, rolls.skill_bonus(contest, intent), value, effort, modifier, 0)
    return promise_of(score, value == 0, more)
