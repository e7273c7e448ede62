"""The dice that may stand in for so many points, the simplest first.

Simplest means fewest terms, then fewest dice, then no added number, then the largest dice. A large worth has
millions of substitutes, so a page walks on from its cursor and never enters a branch that holds none.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from upperhand.rules.campaign.spread import ways_to_roll
from upperhand.rules.luck.dice import SIZES, Dice
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import Substitution

TOTALS_PER_PAGE = 50_000

_CURSOR = re.compile(r"[0-9]{1,3}(-[0-9]{1,3}){5}")

Counts = tuple[int, ...]


class _Shape(NamedTuple):
    """Shapes sort from the simplest."""

    terms: int
    dice: int
    has_flat: bool


def sizes_in(text: str, field: str = "dice") -> tuple[int, ...]:
    """The dice on hand, from a list such as `6,20` or `d6, d20`."""
    by_word = {f"{letter}{size}": size for size in SIZES for letter in ("", "d", "w")}
    words = re.findall(r"[^,;\s]+", text.lower())
    for word in words or [text]:
        if word not in by_word:
            raise Invalid(f"{word!r} is not a die with a worth; list any of 4,6,8,10,12,20", field=field)
    return tuple(by_word[word] for word in words)


def describe(dice: Dice) -> Substitution:
    ways = ways_to_roll(dice)
    throws = sum(ways.values())
    least, most = min(ways), max(ways)
    distribution = {total: count / throws for total, count in ways.items()}
    return Substitution(dice.text, least, most, (least + most) / 2, distribution)


def page_of_substitutes(
    points: int, on_hand: tuple[int, ...] | None, after: str = "", limit: int = 100
) -> Page[Substitution]:
    """Up to `limit` substitutes; fewer when their distributions are long."""
    items: list[Substitution] = []
    totals = 0
    for dice in substitutes(points, on_hand, _dice_at(after, points, on_hand) if after else None):
        if len(items) == limit or totals >= TOTALS_PER_PAGE:
            return Page(items, after)
        items.append(describe(dice))
        totals += len(items[-1].distribution)
        after = "-".join(str(dice.sizes.count(size)) for size in SIZES)
    return Page(items, None)


def substitutes(points: int, on_hand: tuple[int, ...] | None, after: Dice | None = None) -> Iterator[Dice]:
    """Every roll worth `points` that comes after `after`."""
    sizes = tuple(size for size in SIZES if on_hand is None or size in on_hand)
    if after is None:
        yield Dice((), points)
        after = Dice((), points)
    start = _Shape(len(set(after.sizes)) + bool(after.flat), len(after.sizes), bool(after.flat))
    for shape in _shapes(len(sizes), min(points // 2, limits.DICE_PER_ROLL)):
        if shape < start:
            continue
        wanted = (1 << points) - 1 if shape.has_flat else 1 << points
        below = tuple(after.sizes.count(size) for size in sizes) if shape == start else None
        for counts in _counts(sizes, shape.terms - shape.has_flat, shape.dice, wanted, below):
            yield _dice_of(sizes, counts, points)


def _shapes(most_kinds: int, most_dice: int) -> Iterator[_Shape]:
    for terms in range(1, most_kinds + 2):
        for dice in range(1, most_dice + 1):
            yield from (_Shape(terms, dice, False), _Shape(terms, dice, True))


def _counts(sizes: Counts, kinds: int, dice: int, wanted: int, below: Counts | None) -> Iterator[Counts]:
    """Counts by size, descending from `below`, whose worth is one of the set bits of `wanted`."""
    if not _worths(sizes, kinds, dice) & wanted:
        return
    if not sizes:
        if below is None:
            yield ()
        return
    for count in range(dice if below is None else min(dice, below[0]), -1, -1):
        bound = below[1:] if below is not None and count == below[0] else None
        left = wanted >> count * sizes[0] // 2
        for rest in _counts(sizes[1:], kinds - bool(count), dice - count, left, bound):
            yield (count, *rest)


@cache
def _worths(sizes: Counts, kinds: int, dice: int) -> int:
    """Bit n is set if so many dice, of exactly so many of these sizes, can be worth n."""
    if not 0 < kinds <= min(dice, len(sizes)):
        return int(kinds == dice == 0)
    worths = 0
    for count in range(dice + 1):
        worths |= _worths(sizes[1:], kinds - bool(count), dice - count) << count * sizes[0] // 2
    return worths


def _dice_of(sizes: Counts, counts: Counts, points: int) -> Dice:
    thrown = tuple(size for size, count in zip(sizes, counts, strict=True) for _ in range(count))
    return Dice(thrown, points - sum(thrown) // 2)


def _dice_at(cursor: str, points: int, on_hand: tuple[int, ...] | None) -> Dice:
    if _CURSOR.fullmatch(cursor):
        dice = _dice_of(SIZES, tuple(map(int, cursor.split("-"))), points)
        if dice.flat >= 0 and set(dice.sizes) <= set(SIZES if on_hand is None else on_hand):
            return dice
    raise Invalid("this is no cursor of this list; pass the `next` of the page before", field="after")
