"""The rolls of a command with `overrule`, which need not be ones that the dice can give."""

from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules.names import number_or_name
from upperhand.schemas.commands import BaseCommand, TableRoll, Total

AnyCommand = TypeVar("AnyCommand", bound=BaseCommand)

_ROLLS = ("roll", "damage_roll", "heal_roll", "damage_rolls", "heal_rolls")


class Decreed(Total):
    """It is as `written` if the dice can show that, and else it comes to `total`. No log holds it."""

    written: TableRoll


def unbounded(command: AnyCommand) -> AnyCommand:
    if not getattr(command, "overrule", False):
        return command
    rolls: dict[str, Any] = {}
    for name in _ROLLS:
        if isinstance(given := getattr(command, name, None), dict):
            rolls[name] = {who: decreed(roll) for who, roll in given.items()}
        elif given is not None:
            rolls[name] = decreed(given)
    return replace(command, **rolls)


def decreed(roll: TableRoll) -> TableRoll:
    """Only a single number can be."""
    one = roll[0] if isinstance(roll, tuple) and len(roll) == 1 else roll
    total = one.total if isinstance(one, Total) else one if isinstance(one, tuple) else number_or_name(one)
    return Decreed(total, roll) if isinstance(total, int) and total >= 0 else roll
