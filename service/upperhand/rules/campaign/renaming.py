"""Which moves and pools of an amended sheet are old ones renamed. What was spent of them stays so."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import pools_of
from upperhand.schemas.setup.sheets import Move, Sheet

T = TypeVar("T")


def renamed_moves(before: Sheet, after: Sheet) -> dict[str, str]:
    """New names by old ones."""

    def nameless(sheet: Sheet, kind: str) -> dict[str, Move]:
        return {move.name: replace(move, name="", spent=0) for move in getattr(sheet, kind)}

    renamed: dict[str, str] = {}
    for kind in ("attacks", "aids"):
        renamed |= _renamed(nameless(before, kind), nameless(after, kind), lambda move: (move.uses, move.per))
    return renamed


def renamed_pools(before: Sheet, after: Sheet) -> dict[str, str]:
    old, new = (
        {name: replace(pool, spent=0) for name, pool in pools_of(sheet).items()} for sheet in (before, after)
    )
    return _renamed(old, new, lambda pool: pool.per)


def respelled(spent: Mapping[str, int], renamed: Mapping[str, str]) -> dict[str, int]:
    kept = {name: count for name, count in spent.items() if name not in renamed}
    return kept | {now: spent[was] for was, now in renamed.items() if was in spent}


def _renamed(old: Mapping[str, T], new: Mapping[str, T], limit: Callable[[T], object]) -> dict[str, str]:
    """One that is gone lives on in a newcomer that is the same, or that has its place and its limit."""
    renamed = {name: found for name in old if (found := names.find(name, new))}
    places = dict(zip(old, new, strict=False))
    tests: tuple[Callable[[str, str], bool], ...] = (
        lambda was, now: old[was] == new[now],
        lambda was, now: places.get(was) == now and limit(old[was]) == limit(new[now]),
    )
    for is_heir in tests:
        for was in old:
            heirs = (now for now in new if now not in renamed.values() and is_heir(was, now))
            if was not in renamed and (heir := next(heirs, None)):
                renamed[was] = heir
    return renamed
