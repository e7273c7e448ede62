"""What contestants are called. Copies share a name, and are told apart by a number: "Goblin 2"."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from upperhand.rules import names
from upperhand.schemas.setup.setups import ResolvedContestant


def numbered(given: Sequence[str]) -> tuple[str, ...]:
    """Those that occur more than once, numbered in order. A number that someone's name has is skipped."""
    folded = [names.fold(name) for name in given]
    holders, last = Counter(folded), Counter[str]()
    called = []
    for name, key in zip(given, folded, strict=True):
        if holders[key] == 1:
            called.append(name)
            continue
        last[key] += 1
        while f"{key} {last[key]}" in holders:
            last[key] += 1
        called.append(f"{name} {last[key]}")
    return tuple(called)


# Every state and every page of sentences asks again.
_numbered_lately = lru_cache(maxsize=256)(numbered)


def labels(sheets: Iterable[ResolvedContestant]) -> tuple[str, ...]:
    """By seat."""
    return _numbered_lately(tuple([sheet.name for sheet in sheets]))


def seat_labelled(sheets: Iterable[ResolvedContestant], who: str) -> int | None:
    folded = names.fold(who)
    return next((seat for seat, label in enumerate(labels(sheets)) if names.fold(label) == folded), None)
