"""Dice fall or a card is drawn, and the score is added up."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from upperhand.rules.abilities.firing import edge_of
from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.arithmetic import (
    attribute_modifier,
    card_adjustment,
    card_score,
    dice_score,
    kept_of,
    margin_of,
    pick,
    ready_again_in_round,
)
from upperhand.rules.evolve import open_exchange
from upperhand.rules.folding.changes import spent
from upperhand.rules.luck import cards, dice
from upperhand.rules.luck.chance import COUNTER_ACTIONS, SECONDS, Purpose
from upperhand.rules.play import abilities, conditions, powers, seats, usable
from upperhand.rules.play.moves import Intent, pusher
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import value_of
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas.commands import TableRoll
from upperhand.schemas.play.events import Acted, InitiativeRoll, Pushed, Reacted, Roll, Rolled
from upperhand.schemas.play.position import Contest, Counterblow, Throw


class Address(Struct, gc=False):
    turn: int
    seat: int
    purpose: Purpose
    action: int = 0
    target: int = 0


class Thrown(Struct, gc=False):
    """A die or a card as a `number`, and as it is logged."""

    number: int
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    total: int | None = None
    card: int | Literal["face"] | None = None


def act(step: OpenStep, intent: Intent, target: int, shown: TableRoll | None) -> None:
    """Roll the action, or the counter-blow that is due, once: for `target` or all those of an area attack."""
    contest, seat = step.contest, intent.seat
    event = Acted(
        **step.stamp(),
        actor=contest.sheets[seat].id,
        source="server",
        score=0,
        target=contest.sheets[target].id,
    )
    added = _from_abilities(step, event, intent, target, attacks=True)
    if contest.counters:
        event.counter = counter = contest.counters[0]
        _roll(step, event, intent, _in_counter(contest, counter, seat, "action"), shown, added)
    else:
        event.actions_used, event.actions_left = using_an_action(contest, seat)
        _roll(step, event, intent, Address(seat, seat, "action", event.actions_used), shown, added)
    if intent.strike and intent.strike.area:
        event.targets = seats.ids(contest, intent.targets or [target])
    step.emit(event)


def react(step: OpenStep, intent: Intent, clash: bool, shown: TableRoll | None) -> None:
    contest, seat, action = step.contest, intent.seat, open_exchange(step.contest).action
    event = Reacted(**step.stamp(), actor=contest.sheets[seat].id, source="server", score=0, margin=0)
    added = _from_abilities(step, event, intent, action.seat, attacks=clash)
    _roll(step, event, intent, in_exchange(contest, seat, "reaction"), shown, added)
    event.margin = margin_of(action.score, event.score or 0, action.botch, event.botch)
    if contest.setup.effort == "after":
        area_missed = event.margin <= 0 and action.strike and action.strike.area
        event.may_push = not (action.botch or event.botch or area_missed)
    if clash:
        event.clash = True
        event.actions_used, event.actions_left = using_an_action(contest, seat)
    step.emit(event)


def _from_abilities(step: OpenStep, event: Rolled, intent: Intent, other: int, *, attacks: bool) -> int:
    """Notes what the move spends, what fires and any edge, and returns what that adds to the roll."""
    contest, seat, strike = step.contest, intent.seat, intent.strike
    if strike and contest.sheets[seat].pools:
        event.spent = usable.spending(attack_named(contest.sheets[seat], strike.name))
    if not abilities.has_any(contest, seat):
        return 0
    firing = abilities.Firing(step, spent(contest, seat, event.spent))
    if attacks:
        moment = firing.sum_up("roll", abilities.attacking(contest, seat, strike, other))
    else:
        incoming = abilities.attacking(contest, other, open_exchange(contest).action.strike, seat)
        moment = firing.sum_up("defend", incoming.for_other())
    event.fired = firing.landed.fired
    if moment and (edge := edge_of(moment.swayed)):
        event.edge = "advantage" if edge > 0 else "disadvantage"
    return moment.added if moment else 0


def _in_counter(contest: Contest, counter: Counterblow, seat: int, purpose: Purpose) -> Address:
    action = COUNTER_ACTIONS + counter.actions_used
    return Address(contest.seats[counter.turn], seat, purpose, action, contest.seats[counter.by])


def using_an_action(contest: Contest, seat: int) -> tuple[int, int]:
    """How many they had used, and how many this one leaves."""
    used = contest.fighters[seat].actions_used
    return used, contest.sheets[seat].actions - used - 1


def in_exchange(contest: Contest, seat: int, purpose: Purpose) -> Address:
    """The address of a draw in the open exchange."""
    exchange = open_exchange(contest)
    if exchange.counter:
        return _in_counter(contest, exchange.counter, seat, purpose)
    is_area = exchange.action.strike is not None and exchange.action.strike.area
    return Address(exchange.action.seat, seat, purpose, exchange.actions_used, exchange.target * is_area)


def throw(step: OpenStep, thrown: dice.Dice, at: Address) -> tuple[int, ...]:
    faces: tuple[int, ...] = ()
    round_ = step.contest.round
    for index, outcomes in dice.numbered_outcomes(thrown.sizes):
        luck = step.chance.fraction(round_, at.turn, at.seat, at.purpose, index, at.action, at.target)
        faces += outcomes[pick(luck, len(outcomes))]
    return faces


def _draw(step: OpenStep, deck: tuple[int, ...], at: Address) -> int:
    luck = step.chance.fraction(step.contest.round, at.turn, at.seat, at.purpose, 0, at.action, at.target)
    return cards.draw(luck, deck)


def points_of(
    step: OpenStep, thrown: dice.Dice, address: Address, shown: Throw | None
) -> tuple[int, Roll | None]:
    """What damage or healing comes to, and the roll, if it takes one."""
    if not thrown.sizes and (shown is None or shown.total == thrown.flat):
        return thrown.flat, None
    if shown is None:
        faces = throw(step, thrown, address)
        return sum(faces) + thrown.flat, Roll(source="server", dice=thrown.text, faces=faces)
    total = None if shown.faces else shown.total
    return shown.total, Roll(source="table", dice=thrown.text, faces=shown.faces, total=total)


def fall(
    step: OpenStep, address: Address, die: dice.Dice | None, shown: TableRoll | None, field: str
) -> Thrown:
    """The die, or with none a card. The table's own is used if it is `shown`."""
    if die is None:
        deck = cards.deck_of(step.contest.setup.world)
        card = _draw(step, deck, address) if shown is None else cards.table_card(shown, field, deck)
        return Thrown(card, card=cards.as_shown(card))
    if shown is None:
        faces = throw(step, die, address)
        return Thrown(sum(faces) + die.flat, die.text, faces)
    came = dice.table_throw(die, shown, field)
    return Thrown(came.total, die.text, came.faces, came.total if came.faces is None else None)


def score(
    step: OpenStep,
    address: Address,
    die: dice.Dice | None,
    parts: dict[str, int],
    shown: TableRoll | None,
    field: str,
) -> InitiativeRoll:
    """Add `parts` to the die, or take a card from them. The table's own roll is used if it is `shown`."""
    thrown = fall(step, address, die, shown, field)
    parts = {**parts, "card": -thrown.number} if die is None else {"die": thrown.number, **parts}
    return InitiativeRoll(
        dice=thrown.dice,
        faces=thrown.faces,
        total=thrown.total,
        card=thrown.card,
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


def _roll(
    step: OpenStep, event: Rolled, intent: Intent, address: Address, shown: TableRoll | None, added: int
) -> None:
    """Fills in the event. The score is by the formula that the kernel compiles, and `parts` add up to it."""
    contest, fighter = step.contest, step.contest.fighters[intent.seat]
    thrown = fall(step, address, intent.die, shown, "roll")
    # The table gives the roll that it kept.
    if event.edge and shown is None:
        again = fall(step, replace(address, purpose=SECONDS[address.purpose]), intent.die, None, "roll")
        kept = kept_of(
            thrown.number, again.number, 1 if event.edge == "advantage" else -1, intent.die is None
        )
        thrown = thrown if kept == thrown.number else again
    number, hindrance = thrown.number, fighter.hindrance
    from_conditions = conditions.modifier_of(fighter) if fighter.conditions else 0
    modifier = intent.modifier + from_conditions + added
    if intent.attribute is not None:
        bonus, value = skill_bonus(contest, intent), fighter.traits[intent.attribute]
        event.score = dice_score(number, bonus, value, intent.effort, modifier, hindrance)
        event.botch = value == 0
        event.parts = {
            "die": number,
            "skill": bonus,
            "attribute": attribute_modifier(value),
            "effort": intent.effort,
            "modifier": intent.modifier,
            "hindrance": -hindrance,
        }
    else:
        level, wounded = level_rolled(contest, intent), penalty(contest, intent.seat)
        event.score = card_score(level, modifier, hindrance, wounded, number)
        event.botch = number == cards.FACE_CARD
        event.parts = {
            "level": level,
            "modifier": intent.modifier,
            "hindrance": -hindrance,
            "wounds": -wounded,
            "held": card_adjustment(modifier, hindrance, wounded) - (modifier - hindrance - wounded),
            "card": -number,
        }
        if (power := powers.power_on(contest.sheets[intent.seat], intent.power)) and power.windup:
            event.ready_in_round = ready_again_in_round(contest.round, power.windup)
    if assistance := seats.assistance(contest, contest.side_of[intent.seat]):
        event.score, event.parts["assistance"] = event.score + assistance, assistance
    if from_conditions:
        event.parts["conditions"] = from_conditions
    if added:
        event.parts["abilities"] = added
    if shown is not None:
        event.source = "table"
    if intent.effort or contest.setup.effort == "after":
        event.effort_from = intent.payer
    event.dice, event.faces, event.total, event.card = thrown.dice, thrown.faces, thrown.total, thrown.card
    event.skill, event.attribute, event.attack = intent.skill, intent.attribute, intent.strike
    event.power, event.flavor = intent.power, intent.flavor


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
