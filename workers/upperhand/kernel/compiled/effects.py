"""What a move costs its maker, and what it does to its target."""

from upperhand.kernel.compiled.conditions import until_of
from upperhand.kernel.compiled.draws import FIRST_HANDFUL, TARGET_WORD, high, low, thrown, word
from upperhand.kernel.compiled.field import lower
from upperhand.kernel.compiled.landing import deliver
from upperhand.kernel.compiled.rolls import payer_of
from upperhand.kernel.compiled.sums import adjusted, sum_up, taken
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import (
    ADVANTAGE,
    BACKFIRE,
    DAMAGE,
    DEAL,
    UNPAID,
    Condition,
    Effect,
    Field,
    Fighter,
    FighterTally,
    Handful,
    Move,
    Path,
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.abilities import rows

# The compiler drops a comparison with this.
_LARGEST = 2**63 - 1


def pay(fighter: Fighter, move: Move) -> None:
    """The effort and the tax that they owe for this move."""
    if fighter.owes:
        _tire(fighter, payer_of(move), fighter.owes)
        fighter.owes = 0
    if fighter.owes_tax:
        _tire(fighter, move.taxed, fighter.owes_tax)
        fighter.owes_tax = 0


def _tire(fighter: Fighter, cell: int, points: int) -> None:
    lower(fighter, cell, points)
    FighterTally.at(fighter.tally).fatigue += points


def take_effect(
    field: Field, by: Fighter, to: Fighter, move: Move, margin: int, strength: int, stream: int, percent: int
) -> int:
    """Deliver each of the effects of an attack that has won, or of an aid that has worked.

    An attack with no margin has grazed, and deals only that `percent` of its damage. Returns the damage.
    """
    effect, damage = Effect.at(address_of(move)), 0
    while True:
        kind, points, what, least = effect.kind, effect.points, to.paths + effect.harms, 0
        if effect.condition:
            what, points = (
                effect.condition,
                until_of(field, Condition.at(effect.condition), by, to, field.is_simultaneous != 0),
            )
        elif effect.shown and Cell.at(effect.shown, to.seat).value != rule.NO_CAP:
            points = Cell.at(effect.shown, to.seat).value
        elif not field.draws_cards and kind != ADVANTAGE:
            points += _effect_dice(effect, stream)
        if not field.draws_cards and kind == UNPAID:
            kind, points, least = DAMAGE, rule.unpaid_points(points, by.left), 1
            if points:
                _tire(by, address_of(by), rule.unpaid_fatigue(points))
        if kind == DAMAGE:
            points += effect.adds_margin * margin + rule.attribute_modifier(strength)
            facts = move.facts | rows.HIT * (margin > 0)
            if field.has_abilities and sum_up(field, DEAL, by, to, move.rows, facts, 0):
                points = adjusted(field, points)
            most = margin if field.is_capped else _LARGEST
            points = rule.damage_of(points, _armor(field, to, Path.at(what), points), least, most)
            if field.has_abilities:
                points = damage = taken(field, to, by, facts, points * percent // 100)
        elif kind == ADVANTAGE:
            points += margin
        deliver(field, kind, move, by, to, what, points)
        if not effect.next_effect or (field.has_abilities and move.can_graze and margin == 0):
            return damage
        effect = Effect.at(effect.next_effect)


def _armor(field: Field, fighter: Fighter, path: Path, blow: int) -> int:
    armor = path.armor
    if field.has_tactics:
        return rule.armor_stopping(
            blow, armor + fighter.added_armor * path.feels_armor, field.armor_stops_half != 0
        )
    return armor


def _effect_dice(effect: Effect, stream: int) -> int:
    total = thrown(effect.handful, effect.handful_outcomes, low(word(stream, TARGET_WORD)))
    address, half = effect.more_handfuls, FIRST_HANDFUL
    while address:
        half += 1
        handful, drawn = Handful.at(address), word(stream, half >> 1)
        total += thrown(handful.die, handful.die_outcomes, low(drawn) if half & 1 else high(drawn))
        address = handful.next
    return total


@kept_apart
def backfire(field: Field, user: Fighter, move: Move) -> None:
    # Everyone's first path is the one to their body track.
    deliver(field, BACKFIRE, move, user, user, user.paths, user.backfire)
    user.backfire = 0
