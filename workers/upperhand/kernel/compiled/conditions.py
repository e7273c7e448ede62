"""Conditions come and go. A fighter has a slot for each name, and the sums of what they hold."""

from upperhand.kernel.compiler.machine import Ref, condition_at, keep_rolled, slot_at
from upperhand.kernel.records import SLOT

SLOT_BYTES = SLOT.itemsize


def has_condition(fighter: Ref, condition: int) -> bool:
    """Whether they have one of its name."""
    return bool(slot_at(fighter.slots + condition_at(condition).slot).condition)


def give_condition(fighter: Ref, condition: int, until: int, source: int) -> None:
    slot = slot_at(fighter.slots + condition_at(condition).slot)
    end_condition(fighter, slot)
    slot.condition, slot.until, slot.source = condition, until, source
    _add_up(fighter, condition_at(condition), 1)


def end_condition(fighter: Ref, slot: Ref) -> None:
    if slot.condition:
        _add_up(fighter, condition_at(slot.condition), -1)
        slot.condition = 0


def end_all_conditions(fighter: Ref) -> None:
    address = fighter.slots
    while fighter.held:
        end_condition(fighter, slot_at(address))
        address += SLOT_BYTES


def let_run_out(field: Ref, fighter: Ref) -> None:
    for address in range(fighter.slots, fighter.slots + field.slot_bytes, SLOT_BYTES):
        keep_rolled()
        if slot_at(address).until <= field.round:
            end_condition(fighter, slot_at(address))


def _add_up(fighter: Ref, condition: Ref, sign: int) -> None:
    fighter.held += sign
    fighter.added_modifier += sign * condition.adds_modifier
    fighter.added_armor += sign * condition.adds_armor
    fighter.drain += sign * condition.adds_drain
    fighter.stuns += sign * condition.adds_stun
