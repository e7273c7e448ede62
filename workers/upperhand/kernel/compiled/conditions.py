"""Conditions come and go. A fighter has a slot for each name, and the sums of what they hold."""

from upperhand.kernel.compiler.machine import keep_rolled
from upperhand.kernel.records import Condition, Field, Fighter, Slot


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
