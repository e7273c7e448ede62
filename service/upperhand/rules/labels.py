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
    """By seat. When one copy is renamed, the others keep their numbers."""
    listed = list(sheets)
    first = _numbered_lately(tuple([sheet.entered_as or sheet.name for sheet in listed]))
    if not any(sheet.entered_as for sheet in listed):
        return first
    called = (sheet.name if sheet.entered_as else label for sheet, label in zip(listed, first, strict=True))
    return _numbered_lately(tuple(called))


def rolling_as(sheets: Sequence[ResolvedContestant]) -> list[int]:
    """By seat: the first of the copies with whom they share their initiative, or else their own seat."""
    firsts: dict[object, int] = {}
    return [
        firsts.setdefault((each.entered_as or each.name, each.tactics.die), seat)
        if each.group_initiative
        else seat
        for seat, each in enumerate(sheets)
    ]


def seat_labelled(sheets: Iterable[ResolvedContestant], who: str) -> int | None:
    folded = names.fold(who)
    return next((seat for seat, label in enumerate(labels(sheets)) if names.fold(label) == folded), None)
