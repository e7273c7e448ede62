"""Whether a contest has room for the names on its sheets, without making its records."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from upperhand.rules.d20.building.creatures import bestiary_of
from upperhand.rules.memo import Memo
from upperhand.schemas import limits
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.sheets import Condition

_MOST = (*[limits.TESTED_NAMES] * 3, limits.D20_CONDITION_NAMES, limits.POOL_NAMES)
_names_on = Memo[list[set[str]]](most_bytes=2**23)


def check_room(sheets: Sequence[ResolvedContestant], held: Sequence[Condition]) -> None:
    """Raises as `bestiary_of` would."""
    parts = [_names([], held)] if held else []
    for sheet in sheets:
        parts.append(_names_on.of(replace(sheet, id="", name=""), partial(_names, [sheet], ())))
    if any(len(set().union(*named)) > most for most, *named in zip(_MOST, *parts, strict=True)):
        bestiary_of(sheets, held)


def _names(sheets: Sequence[ResolvedContestant], held: Sequence[Condition]) -> list[set[str]]:
    book = bestiary_of(sheets, held).book
    return [set(each) for each in (book.kinds, book.marks, book.once, book.conditions, book.pools)]
