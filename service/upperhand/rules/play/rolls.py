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
    area = seats.ids(contest, intent.targets or [target]) if intent.strike and intent.strike.area else ()
    step.emit(
        Acted(
            **step.stamp(),
            **scored,
            **chosen,
            **using_an_action(contest, seat),
            target=contest.sheets[target].id,
            targets=area,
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
    used, most = contest.fighters[seat].actions_used, contest.sheets[seat].actions
    return {} if most == 1 else {"actions_used": used, "actions_left": most - used - 1}


def in_exchange(contest: Contest, seat: int, purpose: Purpose) -> Address:
    """The address of a draw in the open exchange."""
    exchange = open_exchange(contest)
    is_area = exchange.action.strike is not None and exchange.action.strike.area
    return Address(exchange.action.seat, seat, purpose, exchange.actions_used, exchange.target * is_area)


def throw(step: OpenStep, thrown: dice.Dice, address: Address) -> tuple[int, ...]:
    turn, seat, purpose, action, target = address
    fraction, round_ = step.chance.fraction, step.contest.round
    return dice.throw(thrown, lambda index: fraction(round_, turn, seat, purpose, index, action, target))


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
        if shown is None:
            turn, seat, purpose, action, target = address
            card = cards.draw(
                step.chance.fraction(step.contest.round, turn, seat, purpose, 0, action, target), deck
            )
        else:
            card = cards.table_card(shown, field, deck)
        return {"card": cards.as_shown(card)}, card
    if shown is None:
        faces = throw(step, die, address)
        return {"dice": die.text, "faces": faces}, sum(faces) + die.flat
    came = dice.table_throw(die, shown, field)
    if came.faces is None:
        return {"dice": die.text, "total": came.total}, came.total
    return {"dice": die.text, "faces": came.faces}, came.total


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
    """The score comes from the formula that the kernel compiles. `parts` explain it, and add up to it."""
    contest = step.contest
    sheet, fighter = contest.sheets[intent.seat], contest.fighters[intent.seat]
    thrown, number = fall(step, address, intent.die, shown, "roll")
    from_conditions = conditions.modifier_of(fighter) if fighter.conditions else 0
    modifier, hindrance, ready = intent.modifier + from_conditions, fighter.hindrance, None
    if intent.attribute is not None:
        bonus, value = skill_bonus(contest, intent), fighter.traits[intent.attribute]
        total, botch = dice_score(number, bonus, value, intent.effort, modifier, hindrance), value == 0
        parts = {
            "die": number,
            "skill": bonus,
            "attribute": attribute_modifier(value),
            "effort": intent.effort,
            "modifier": intent.modifier,
            "hindrance": -hindrance,
        }
    else:
        level, wounded = level_rolled(contest, intent), penalty(contest, intent.seat)
        total, botch = card_score(level, modifier, hindrance, wounded, number), number == cards.FACE_CARD
        parts = {
            "level": level,
            "modifier": intent.modifier,
            "hindrance": -hindrance,
            "wounds": -wounded,
            "held": card_adjustment(modifier, hindrance, wounded) - (modifier - hindrance - wounded),
            "card": -number,
        }
        if (power := powers.power_on(sheet, intent.power)) and power.windup:
            ready = ready_again_in_round(contest.round, power.windup)
    if from_conditions:
        parts["conditions"] = from_conditions
    scored: Scored = {
        **thrown,
        "actor": sheet.id,
        "source": "server" if shown is None else "table",
        "parts": parts,
        "score": total,
    }
    return scored, {
        "skill": intent.skill,
        "attribute": intent.attribute,
        "botch": botch,
        "effort_from": intent.payer if intent.effort or contest.setup.effort == "after" else None,
        "attack": intent.strike,
        "power": intent.power,
        "flavor": intent.flavor,
        "ready_in_round": ready,
    }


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
