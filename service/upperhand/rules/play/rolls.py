"""Dice fall or a card is drawn, and the score is added up."""

from typing import Literal, NamedTuple, TypedDict

from upperhand.rules.arithmetic import (
    attribute_modifier,
    card_adjustment,
    card_score,
    dice_score,
    margin_of,
    ready_again_in_round,
)
from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import cards, dice
from upperhand.rules.luck.chance import Purpose
from upperhand.rules.play import powers
from upperhand.rules.play.moves import Intent, pusher
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import value_of
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.events import Acted, Pushed, Reacted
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


def act(step: OpenStep, intent: Intent, target: int, shown: TableRoll | None) -> None:
    scored, chosen = _roll(step, intent, Address(intent.seat, intent.seat, "action"), shown)
    step.emit(Acted(**step.stamp(), **scored, **chosen, target=step.contest.sheets[target].id))


def react(step: OpenStep, intent: Intent, clash: bool, shown: TableRoll | None) -> None:
    action = open_exchange(step.contest).action
    scored, chosen = _roll(step, intent, Address(action.seat, intent.seat, "reaction"), shown)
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
    return rules_of(contest.setup).wound_penalty(contest.sheets[seat], contest.fighters[seat].traits)


def level_rolled(contest: Contest, intent: Intent) -> int:
    """A power that is unusable or not possessed is rolled at level 0."""
    sheet = contest.sheets[intent.seat]
    if power := powers.power_on(sheet, intent.power):
        return int(power.level)
    is_power = intent.skill not in sheet.qualities and powers.is_power(contest, intent.skill)
    return 0 if is_power else quality_level(sheet, intent.skill)


def _roll(step: OpenStep, intent: Intent, address: Address, shown: TableRoll | None) -> tuple[Scored, Chosen]:
    contest = step.contest
    scored = score(step, address, intent.die, _parts(contest, intent), shown, "roll")
    scored["score"] = _total(contest, intent, scored["parts"])
    is_useless = intent.attribute is not None and contest.fighters[intent.seat].traits[intent.attribute] == 0
    power = powers.power_on(contest.sheets[intent.seat], intent.power)
    return scored, Chosen(
        skill=intent.skill,
        attribute=intent.attribute,
        botch=is_useless or scored.get("card") == "face",
        effort_from=intent.payer if intent.effort or contest.setup.effort == "after" else None,
        attack=intent.strike,
        power=intent.power,
        ready_in_round=ready_again_in_round(contest.round, power.windup) if power and power.windup else None,
    )


def _parts(contest: Contest, intent: Intent) -> dict[str, int]:
    fighter = contest.fighters[intent.seat]
    if intent.attribute is not None:
        is_attribute = intent.skill in contest.sheets[intent.seat].attributes
        return {
            "skill": 0 if is_attribute else value_of(contest.setup.world, fighter.traits, intent.skill),
            "attribute": attribute_modifier(fighter.traits[intent.attribute]),
            "effort": intent.effort,
            "modifier": intent.modifier,
            "hindrance": -fighter.hindrance,
        }
    wounded = penalty(contest, intent.seat)
    adjustments = {"modifier": intent.modifier, "hindrance": -fighter.hindrance, "wounds": -wounded}
    held = card_adjustment(intent.modifier, fighter.hindrance, wounded) - sum(adjustments.values())
    return {"level": level_rolled(contest, intent)} | adjustments | {"held": held}


def _total(contest: Contest, intent: Intent, parts: dict[str, int]) -> int:
    """The score, by the formula that the kernel compiles. `parts` explain it, and add up to it."""
    fighter = contest.fighters[intent.seat]
    if intent.attribute is None:
        return card_score(
            parts["level"], intent.modifier, fighter.hindrance, -parts["wounds"], -parts["card"]
        )
    attribute = fighter.traits[intent.attribute]
    return dice_score(
        parts["die"], parts["skill"], attribute, intent.effort, intent.modifier, fighter.hindrance
    )


def push(step: OpenStep, points: int, payer: str) -> None:
    margin, (seat, _) = open_exchange(step.contest).margin, pusher(step.contest)
    step.emit(
        Pushed(
            **step.stamp(),
            actor=step.contest.sheets[seat].id,
            points=points,
            effort_from=payer if points else None,
            margin=margin - points if margin > 0 else margin + points,
        )
    )
