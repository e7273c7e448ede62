"""Dice fall or a card is drawn, and the score is added up."""

from functools import partial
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
from upperhand.rules.play import conditions, powers, seats
from upperhand.rules.play.moves import Intent, pusher
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import value_of
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.events import Acted, Pushed, Reacted, Roll
from upperhand.schemas.position import Contest, Strike, Throw


class Address(NamedTuple):
    turn: int
    seat: int
    purpose: Purpose
    action: int = 0
    target: int = 0


class Thrown(TypedDict, total=False):
    dice: str
    faces: tuple[int, ...]
    total: int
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
    flavor: str | None


class Actions(TypedDict, total=False):
    actions_used: int
    actions_left: int


def act(step: OpenStep, intent: Intent, target: int, shown: TableRoll | None) -> None:
    """Roll the action once, for `target` or for all the targets of an area attack."""
    contest, seat = step.contest, intent.seat
    address = Address(seat, seat, "action", contest.fighters[seat].actions_used)
    scored, chosen = _roll(step, intent, address, shown)
    picked = seats.ids(contest, intent.targets or [target])
    is_area = intent.strike is not None and intent.strike.area
    step.emit(
        Acted(
            **step.stamp(),
            **scored,
            **chosen,
            **using_an_action(contest, seat),
            target=picked[0],
            targets=picked if is_area else (),
        )
    )


def react(step: OpenStep, intent: Intent, clash: bool, shown: TableRoll | None) -> None:
    contest, action = step.contest, open_exchange(step.contest).action
    scored, chosen = _roll(step, intent, in_exchange(contest, intent.seat, "reaction"), shown)
    margin = margin_of(action.score, scored["score"], action.botch, chosen["botch"])
    is_barred = action.botch or chosen["botch"] or (margin <= 0 and action.strike and action.strike.area)
    may_push = contest.setup.effort == "after" and not is_barred
    actions = using_an_action(contest, intent.seat) if clash else Actions()
    step.emit(
        Reacted(**step.stamp(), **scored, **chosen, **actions, margin=margin, clash=clash, may_push=may_push)
    )


def using_an_action(contest: Contest, seat: int) -> Actions:
    return Actions(
        actions_used=contest.fighters[seat].actions_used, actions_left=seats.actions_left(contest, seat) - 1
    )


def in_exchange(contest: Contest, seat: int, purpose: Purpose) -> Address:
    """The address of a draw in the open exchange."""
    exchange = open_exchange(contest)
    is_area = exchange.action.strike is not None and exchange.action.strike.area
    return Address(exchange.action.seat, seat, purpose, exchange.actions_used, exchange.target * is_area)


def throw(step: OpenStep, thrown: dice.Dice, address: Address) -> tuple[int, ...]:
    return dice.throw(thrown, partial(_fraction, step, address))


def points_of(
    step: OpenStep, thrown: dice.Dice, address: Address, shown: Throw | None
) -> tuple[int, Roll | None]:
    """What damage or healing comes to, and the roll, if it takes one."""
    if not thrown.sizes:
        return thrown.flat, None
    came = shown or dice.with_faces(thrown, throw(step, thrown, address))
    total = None if came.faces else came.total
    return came.total, Roll(
        source="table" if shown else "server", dice=thrown.text, faces=came.faces, total=total
    )


def fall(
    step: OpenStep, address: Address, die: dice.Dice | None, shown: TableRoll | None, field: str
) -> tuple[Thrown, int]:
    """The die or the card, as it is logged and as a number. The table's own is used if it is `shown`."""
    if die is None:
        deck = cards.deck_of(step.contest.setup.world)
        card = (
            cards.draw(_fraction(step, address, 0), deck)
            if shown is None
            else cards.table_card(shown, field, deck)
        )
        return {"card": cards.as_shown(card)}, card
    came = (
        dice.with_faces(die, throw(step, die, address))
        if shown is None
        else dice.table_throw(die, shown, field)
    )
    if came.faces is None:
        return {"dice": die.text, "total": came.total}, came.total
    return {"dice": die.text, "faces": came.faces}, came.total


def _fraction(step: OpenStep, address: Address, index: int) -> int:
    turn, seat, purpose, action, target = address
    return step.chance.fraction(step.contest.round, turn, seat, purpose, index, action, target)


def score(
    step: OpenStep,
    address: Address,
    die: dice.Dice | None,
    parts: dict[str, int],
    shown: TableRoll | None,
    field: str,
) -> Scored:
    """Add `parts` to the die, or take a card from them. The table's own roll is used if it is `shown`."""
    thrown, number = fall(step, address, die, shown, field)
    parts = parts | {"card": -number} if die is None else {"die": number} | parts
    return Scored(
        **thrown,
        actor=step.contest.sheets[address.seat].id,
        source="server" if shown is None else "table",
        parts=parts,
        score=sum(parts.values()),
    )


def penalty(contest: Contest, seat: int) -> int:
    return rules_of(contest.setup).wound_penalty(contest.sheets[seat], contest.fighters[seat].traits)


def skill_bonus(contest: Contest, intent: Intent) -> int:
    if intent.skill in contest.sheets[intent.seat].attributes:
        return 0
    return value_of(contest.setup.world, contest.fighters[intent.seat].traits, intent.skill)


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
        flavor=intent.flavor,
        ready_in_round=ready_again_in_round(contest.round, power.windup) if power and power.windup else None,
    )


def _parts(contest: Contest, intent: Intent) -> dict[str, int]:
    fighter = contest.fighters[intent.seat]
    adjustments = {"modifier": intent.modifier, "hindrance": -fighter.hindrance}
    if from_conditions := conditions.modifier_of(fighter):
        adjustments["conditions"] = from_conditions
    if intent.attribute is not None:
        attribute = attribute_modifier(fighter.traits[intent.attribute])
        return {
            "skill": skill_bonus(contest, intent),
            "attribute": attribute,
            "effort": intent.effort,
        } | adjustments
    wounded = penalty(contest, intent.seat)
    adjustments["wounds"] = -wounded
    held = card_adjustment(intent.modifier + from_conditions, fighter.hindrance, wounded) - sum(
        adjustments.values()
    )
    return {"level": level_rolled(contest, intent)} | adjustments | {"held": held}


def _total(contest: Contest, intent: Intent, parts: dict[str, int]) -> int:
    """The score, by the formula that the kernel compiles. `parts` explain it, and add up to it."""
    fighter, modifier = contest.fighters[intent.seat], intent.modifier + parts.get("conditions", 0)
    if intent.attribute is None:
        return card_score(parts["level"], modifier, fighter.hindrance, -parts["wounds"], -parts["card"])
    attribute = fighter.traits[intent.attribute]
    return dice_score(parts["die"], parts["skill"], attribute, intent.effort, modifier, fighter.hindrance)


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
