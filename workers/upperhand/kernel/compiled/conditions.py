"""Conditions come and go. A fighter has a slot for each name, and the sums of what they hold."""

from upperhand.kernel.compiler.machine import keep_rolled
from upperhand.kernel.records import ENDED, Bearer, Condition, Field, Fighter, Slot
from upperhand.rules import arithmetic as rule

# A key is later than every round, and has the round in its low bits.
_FIRST_KEY, _ROUND_BITS = 1 << 40, 16


def turn_key(seat: int, stage: int, round_: int) -> int:
    """Stands for the moment at which someone's turn comes to a stage."""
    return _FIRST_KEY + ((seat * ENDED + stage) << _ROUND_BITS) + round_


def until_of(field: Field, condition: Condition, by: Fighter, to: Fighter, waits: bool) -> int:
    if not condition.ends:
        return field.round + condition.rounds
    timer = by if condition.ends_with_source else to
    has_passed = waits or Bearer.at(timer.bearer).stage >= condition.ends
    return turn_key(timer.seat, condition.ends, rule.turn_round(field.round, has_passed, condition.rounds))


def end_with_turn(field: Field, holder: Fighter, seat: int, stage: int) -> None:
    first, now = turn_key(seat, stage, 0), turn_key(seat, stage, field.round)
    for address in range(holder.slots, holder.slots + field.slot_bytes * (holder.held > 0), Slot.BYTES):
        keep_rolled()
        if first <= Slot.at(address).until <= now:
            end_condition(holder, Slot.at(address))


def has_condition(fighter: Fighter, condition: int) -> bool:
    """Whether they have one of its name."""
    return bool(Slot.at(fighter.slots + Condition.at(condition).slot).condition)


def give_condition(fighter: Fighter, condition: int, until: int, source: int) -> None:
    slot = Slot.at(fighter.slots + Condition.at(condition).slot)
    end_condition(fighter, slot)
    slot.condition, slot.until, slot.source = condition, until, source
    _add_up(fighter, Condition.at(condition), 1)


def end_condition(fighter: Fighter, slot: Slot) -> None:
    if slot.condition:
        _add_up(fighter, Condition.at(slot.condition), -1)
        slot.condition = 0


def end_all_conditions(fighter: Fighter) -> None:
    address = fighter.slots
    while fighter.held:
        end_condition(fighter, Slot.at(address))
        address += Slot.BYTES


def let_run_out(field: Field, fighter: Fighter) -> None:
    for address in range(fighter.slots, fighter.slots + field.slot_bytes, Slot.BYTES):
        keep_rolled()
        if Slot.at(address).until <= field.round:
            end_condition(fighter, Slot.at(address))


def _add_up(fighter: Fighter, condition: Condition, sign: int) -> None:
    fighter.held += sign
    fighter.added_modifier += sign * condition.adds_modifier
    fighter.added_armor += sign * condition.adds_armor
    fighter.drain += sign * condition.adds_drain
    fighter.stuns += sign * condition.adds_stun
