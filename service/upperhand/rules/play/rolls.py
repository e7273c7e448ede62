"""Dice fall or a card is drawn, and the score is added up."""

from typing import Literal, NamedTuple, TypedDict

from upperhand.rules.arithmetic import (
    attribute_modifier,
    card_adjustment,
    margin_of,
    ready_again_in_round,
    wound_penalty,
)
from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import cards, dice
from upperhand.rules.luck.chance import Purpose
from upperhand.rules.play import powers
from upperhand.rules.play.moves import Intent
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import value_of
from upperhand.rules.setup.sheets import quality_level, track_size
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.events import Acted, Reacted
from upperhand.schemas.position import Contest, Strike


class Address(NamedTuple):
    turn: int
    seat: int
    purpose: Purpose


class Thrown(TypedDict, total=False):
    dice: str
    faces: tuple[int, ...]
    card: int | Literal["face"]


class Scored(Thrown):
    """The fields that every kind of roll logs."""

    actor: str
    source: Literal["table", "server"]
    parts: dict[str, int]
    score: int


class Chosen(TypedDict):
    skill: str
    attribute: str | None
    botch: bool
    effort_from: str | None
    attack: Strike | None
    power: str | None
    ready_in_round: int | None


def act(step: OpenStep, plan: Intent, target: int, shown: TableRoll | None) -> None:
    scored, chosen = _roll(step, plan, Address(plan.seat, plan.seat, "action"), shown)
    step.emit(Acted(**step.stamp(), **scored, **chosen, target=step.contest.sheets[target].id))


def react(step: OpenStep, plan: Intent, clash: bool, shown: TableRoll | None) -> None:
    action = open_exchange(step.contest).action
    scored, chosen = _roll(step, plan, Address(action.seat, plan.seat, "reaction"), shown)
    margin = margin_of(action.score, scored["score"], action.botch, chosen["botch"])
    may_push = step.contest.setup.effort == "after" and not (action.botch or chosen["botch"])
    step.emit(Reacted(**step.stamp(), **scored, **chosen, margin=margin, clash=clash, may_push=may_push))


def throw(step: OpenStep, thrown: dice.Dice, address: Address) -> tuple[int, ...]:
    return dice.throw(thrown, lambda index: step.chance.fraction(step.contest.round, *address, index))


def score(
    step: OpenStep,
    address: Address,
    die: dice.Dice | None,
    parts: dict[str, int],
    shown: TableRoll | None,
    field: str,
) -> Scored:
    """Add `parts` to the die, or take a card from them. The table's own roll is used if it is `shown`."""
    thrown: Thrown
    if die is not None:
        faces = throw(step, die, address) if shown is None else dice.table_faces(die, shown, field)
        thrown, parts = {"dice": die.text, "faces": faces}, {"die": sum(faces) + die.flat} | parts
    else:
        drawn = cards.draw(step.chance.fraction(step.contest.round, *address))
        card = drawn if shown is None else cards.table_card(shown, field)
        thrown, parts = {"card": cards.as_shown(card)}, parts | {"card": -card}
    return Scored(
        **thrown,
        actor=step.contest.sheets[address.seat].id,
        source="server" if shown is None else "table",
        parts=parts,
        score=sum(parts.values()),
    )


def penalty(contest: Contest, seat: int) -> int:
    sheet, left = contest.sheets[seat], contest.fighters[seat].traits
    return wound_penalty(left["body"], track_size(sheet, "body"), left["mind"], track_size(sheet, "mind"))


def level_rolled(contest: Contest, plan: Intent) -> int:
    """A power that is unusable or not possessed is rolled at level 0."""
    sheet = contest.sheets[plan.seat]
    if power := powers.power_on(sheet, plan.power):
        return int(power.level)
    is_power = plan.skill not in sheet.qualities and powers.is_power(contest, plan.skill)
    return 0 if is_power else quality_level(sheet, plan.skill)


def _roll(step: OpenStep, plan: Intent, address: Address, shown: TableRoll | None) -> tuple[Scored, Chosen]:
    contest = step.contest
    scored = score(step, address, plan.die, _parts(contest, plan), shown, "roll")
    is_useless = plan.attribute is not None and contest.fighters[plan.seat].traits[plan.attribute] == 0
    power = powers.power_on(contest.sheets[plan.seat], plan.power)
    return scored, Chosen(
        skill=plan.skill,
        attribute=plan.attribute,
        botch=is_useless or scored.get("card") == "face",
        effort_from=plan.payer if plan.effort or contest.setup.effort == "after" else None,
        attack=plan.strike,
        power=plan.power,
        ready_in_round=ready_again_in_round(contest.round, power.windup) if power and power.windup else None,
    )


def _parts(contest: Contest, plan: Intent) -> dict[str, int]:
    fighter = contest.fighters[plan.seat]
    if plan.attribute is not None:
        is_attribute = plan.skill in contest.sheets[plan.seat].attributes
        return {
            "skill": 0 if is_attribute else value_of(contest.setup.world, fighter.traits, plan.skill),
            "attribute": attribute_modifier(fighter.traits[plan.attribute]),
            "effort": plan.effort,
            "modifier": plan.modifier,
            "hindrance": -fighter.hindrance,
        }
    wounded = penalty(contest, plan.seat)
    adjustments = {"modifier": plan.modifier, "hindrance": -fighter.hindrance, "wounds": -wounded}
    held = card_adjustment(plan.modifier, fighter.hindrance, wounded) - sum(adjustments.values())
    return {"level": level_rolled(contest, plan)} | adjustments | {"held": held}
