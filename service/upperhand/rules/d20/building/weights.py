"""Rough worths of conditions, moves and creatures, worked out once from their rows for automatic play."""

from functools import reduce
from operator import or_

from upperhand.rules.abilities import firing
from upperhand.rules.abilities.rows import ALLY_NEAR, HIT
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Creature, Move, Rule, Status
from upperhand.rules.d20.steps.worth import AURA_REACH

# Percent of its holder's threat that each bar takes away.
_BARS = {
    w.NO_ACTIONS: 100, w.NO_REACTIONS: 3, w.NO_HEALING: 3, w.NO_SPELLS: 20, w.NO_SOURCE: 25,
    w.NO_ROUTINE: 35, w.NO_BONUS: 3,
}  # fmt: skip
# Percent that advantage is worth on each kind of roll. A point of bonus is a fifth of it.
_EDGES = {w.ON_ROLL: 35, w.ON_DEFEND: 25, w.ON_SAVE: 8}
_USUAL_THREAT = 1_200
_USUAL_CHANCE = 60
_MOST_ROUNDS_TENTHS, _SAVED_OFF_TENTHS, _LEFT_ALONE_TENTHS = 30, 17, 13
_SLAYING = 100_000
# What a hero asks of a slot for each of its levels, or of a limited use, before spending it.
_HEROES_PRICE, _MONSTERS_PRICE = 250, 20


def weigh_status(status: Status) -> None:
    sway = -sum(percent for bar, percent in _BARS.items() if status.bars & bar)
    lasts = min(_MOST_ROUNDS_TENTHS, 10 * max(1, status.rounds)) if status.is_timed else _MOST_ROUNDS_TENTHS
    for rule in status.rules:
        is_idle = status.bars & w.NO_ACTIONS and rule.trigger == w.ON_ROLL
        sway += 0 if is_idle else _sway(rule)
        status.points += _points(rule)
        if any(name in status.names for name in rule.ends):
            lasts = min(lasts, _lasts_until(rule))
    status.sway, status.lasts_tenths = sway, min(lasts, _SAVED_OFF_TENTHS) if status.escape else lasts
    is_kept_up = status.is_timed or status.needs_focus or status.is_sustained or status.escape
    if status.bars & w.NO_ACTIONS and not is_kept_up and not any(rule.ends for rule in status.rules):
        status.bars |= w.OUT_FOR_GOOD


def _lasts_until(ending: Rule) -> int:
    if ending.save >= 0 or ending.trigger == w.ON_TURN_END:
        return _SAVED_OFF_TENTHS
    return {w.ON_TURN_START: 4, w.ON_HURT: _LEFT_ALONE_TENTHS}.get(ending.trigger, 10)


def _added(rule: Rule) -> int:
    return 100 * rule.adds + sum(part.mean for part in rule.add_dice)


def _sway(rule: Rule) -> int:
    edge = _EDGES.get(rule.trigger, 0)
    rolls = firing.edge_of(rule.sways) + bool(rule.sways & firing.SUCCESS) - bool(rule.sways & firing.FAILURE)
    sway = edge * rolls + edge * _added(rule) // 500 + 60 * rule.actions + 30 * (rule.uses >= 0)
    if rule.trigger == w.ON_DEFEND and rule.sways & firing.CRITICAL:
        sway -= 25
    if rule.trigger == w.ON_TURN_START and rule.status:
        chance = rule.chance if rule.chance >= 0 else _USUAL_CHANCE if rule.save >= 0 else 100
        sway += rule.status.sway * chance // 100
    if rule.trigger == w.ON_DEAL:
        sway += (rule.scales - 100) * 8 // 10
    if rule.trigger == w.ON_TAKE:
        sway += (100 - rule.scales) * min(6, 2 * rule.any_kind.bit_count() or 6) // 10
    is_narrow = rule.trigger == w.ON_SAVE and rule.any_kind
    return sway // 3 if is_narrow or rule.other_any_mark else sway


def _points(rule: Rule) -> int:
    if rule.trigger == w.ON_DEAL:
        return rule.mean + _added(rule)
    damage = rule.mean if rule.save < 0 else rule.mean * (_USUAL_CHANCE + 20 * rule.half) // 100
    spread = AURA_REACH if rule.trigger == w.ON_FOE_TURN else 1
    return (damage * spread if rule.harms_other else -damage) + sum(part.mean for part in rule.heal)


def _for_anyone(status: Status, threat: int = _USUAL_THREAT) -> int:
    return (status.points + status.sway * threat // 100) * status.lasts_tenths // 10


def weigh_creature(creature: Creature) -> None:
    creature.top_slot = max((cell + 1 for cell in range(w.SPELL_LEVELS) if creature.sizes[cell]), default=0)
    creature.minded = reduce(or_, creature.resists + creature.immune, creature.weak)
    for move in creature.moves:
        _weigh_move(move, creature)
    plain = [move for move in creature.moves if not move.is_aid and move.takes == w.ACTION]
    rounds = [
        _output(move) // (2 if move.cell >= 0 or move.pool >= 0 or move.takes_slot else 1) for move in plain
    ]
    rounds += (sum(max(map(_output, step.moves)) for step in each.steps) for each in creature.routines)
    creature.threat = max(100, max(rounds, default=0) * _USUAL_CHANCE // 100)
    for move in creature.moves:
        if move.status and not move.is_aid:
            _weigh_opening(move, move.status, creature)
        kept = move.own_status or (move.status if move.is_aid and move.reach == w.SELF else None)
        if kept:
            # A spell that is kept up is also worth the moves that it allows.
            allowed = (each for each in creature.moves if each.only_if and each.only_if.any_mark & kept.marks)
            repeats = sum(_output(each) * (2 if each.takes == w.ACTION else 9) // 6 for each in allowed)
            move.own_worth = repeats + (max(0, _for_anyone(kept, creature.threat)) if move.own_status else 0)
    # The likeliest first, so that the rest need seldom be weighed.
    for moves in (creature.actions, creature.extras, creature.legends):
        moves.sort(key=lambda move: move.price - move.most * min(move.targets, 2))


def _weigh_opening(move: Move, status: Status, creature: Creature) -> None:
    """A hold is worth what the moves for the held do beyond a plain blow, in each round that it lasts."""
    attacks = [each for each in creature.moves if not each.is_aid and each.takes == w.ACTION]
    plain = max((_output(each) for each in attacks if not each.only_if and each.cell < 0), default=0)
    for each in attacks:
        if each is not move and each.only_if and each.only_if.other_any_mark & status.marks:
            gain = (_output(each) - plain) * status.lasts_tenths // 10 * _USUAL_CHANCE // 100
            if gain > move.opening:
                move.opening, move.opening_marks = gain, each.only_if.other_any_mark
    move.most += move.opening


def _output(move: Move) -> int:
    return min(move.mean + move.extra, 10 * _USUAL_THREAT) * move.times * min(move.targets, 2)


def _weigh_move(move: Move, creature: Creature) -> None:
    move.mean = sum(part.mean for part in move.parts)
    if not move.is_aid:
        move.extra = sum(_rider(rule, move) for rule in move.rules)
        move.extra += sum(
            _rider(rule, move) for rule in creature.rules if move.rolls and not rule.is_optional
        )
    is_spent = move.takes_slot or move.pool >= 0 or (move.cell >= 0 and not move.recharge)
    if is_spent:
        price = _HEROES_PRICE if creature.is_hero else _MONSTERS_PRICE
        move.price, move.boost_price = price * max(1, move.level), 3 * price // 2
    move.aims_by_worth = move.is_aid or not move.parts or (move.takes_slot and move.targets == 1)
    boost = max(0, creature.top_slot - move.level) * move.takes_slot
    rays = move.times + boost * move.spreads
    move.most = (move.mean + move.extra + boost * (move.upcast.mean if move.upcast else 0)) * rays
    if move.status:
        move.most += abs(move.status.points) * move.status.lasts_tenths // 10
    if move.is_aid and (move.parts or move.rules):
        move.most = _SLAYING
    gives = move.status or move.needs_focus or any(rule.actions or rule.gains for rule in move.rules)
    move.answers = w.HURT * bool(move.parts) | w.AFFLICTED * any(rule.ends for rule in move.rules)
    move.answers |= w.ALWAYS * bool(gives or not move.is_aid)


def _rider(rule: Rule, move: Move) -> int:
    """What a row adds to a hit. One that hangs on a test counts for half."""
    likely = move.kinds | move.damage_kinds | HIT | ALLY_NEAR | w.NEAR | w.OWN_TURN
    if rule.trigger not in (w.ON_HIT, w.ON_DEAL) or rule.all_kinds & ~likely or rule.no_kind & likely:
        return 0
    if rule.any_kind and not rule.any_kind & likely:
        return 0
    worth = _points(rule) if rule.trigger == w.ON_DEAL or rule.harms_other else 0
    worth += rule.mean * rule.heals_dealt
    if rule.status and rule.harms_other:
        worth += max(0, -_for_anyone(rule.status)) // (1 if rule.save < 0 else 2) // (2 if move.parts else 1)
    if rule.slays and not move.parts:
        worth += _SLAYING
    is_tested = rule.any_mark or rule.other_any_mark or rule.tests_numbers or rule.once or rule.last_save
    return max(0, worth // 2 if is_tested else worth)
