"""A condition's `modifier`, `armor`, `damage`, `heals` and `stuns`, which are short ways to write rows."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from upperhand.rules.abilities.survey import AnyCondition
from upperhand.schemas.setup.sheets import Ability, Effects

_FIELDS = attrgetter("modifier", "armor", "damage", "heals", "stuns")


class Sums(NamedTuple):
    """Those rows test nothing, so `dice` and `cards` fold them. `drain` is damage less healing."""

    modifier: int = 0
    armor: int = 0
    drain: int = 0
    stuns: int = 0


def rows_of(condition: AnyCondition, *, is_d20: bool) -> Iterator[Ability]:
    return _rows(*_FIELDS(condition), is_d20=is_d20)


def sums_of(conditions: Iterable[AnyCondition]) -> Sums:
    return _folded(tuple(map(_FIELDS, conditions)))


def _rows(
    modifier: int, armor: int, damage: int, heals: int, stuns: bool, *, is_d20: bool
) -> Iterator[Ability]:
    if modifier:
        yield Ability(on="roll", do=Effects(add=modifier))
        yield Ability(on="save" if is_d20 else "defend", do=Effects(add=modifier))
    if armor:
        yield Ability(on="defend" if is_d20 else "take", do=Effects(add=armor if is_d20 else -armor))
    if damage or heals:
        yield Ability(on="round_end", do=Effects(damage=damage or None, heal=heals or None))
    if stuns:
        yield Ability(on="always", do=Effects(bars=("actions", "reactions")))


@lru_cache(maxsize=4096)
def _folded(held: tuple[tuple[int, int, int, int, bool], ...]) -> Sums:
    rows = [row for fields in held for row in _rows(*fields, is_d20=False)]

    def total(on: str, effect: str) -> int:
        return sum(getattr(row.do, effect) or 0 for row in rows if row.on == on)

    drain = total("round_end", "damage") - total("round_end", "heal")
    return Sums(total("roll", "add"), -total("take", "add"), drain, sum(bool(row.do.bars) for row in rows))
