"""The qualities, powers and wound tracks on a `cards` sheet."""

from collections.abc import Iterable

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.names import path
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Power, Sheet


def quality_level(sheet: Sheet, name: str) -> int:
    return int(sheet.qualities.get(name, cards.AVERAGE))


def track_size(sheet: Sheet, track: str) -> int:
    return 2 * quality_level(sheet, cards.TRACK_QUALITIES[track])


def powers_of(sheet: Sheet) -> dict[str, Power]:
    """The powers of a resolved sheet."""
    return {name: power for name, power in sheet.powers.items() if isinstance(power, Power)}


def choose_track(name: str, field: str) -> str:
    return names.choose(name, cards.TRACK_QUALITIES, "a wound track", field)


def refuse_powers_as_qualities(sheet: Sheet, powers: Iterable[str], field: str) -> None:
    for name in powers:
        if name in sheet.qualities:
            raise Invalid(
                f"{name} is both a power and a quality; make it one or the other everywhere",
                field=path(field, f"qualities.{name}"),
            )
