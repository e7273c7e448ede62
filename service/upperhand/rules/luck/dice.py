"""Dice, their worth in points, and what may be substituted for what."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from upperhand.rules.arithmetic import pick
from upperhand.rules.luck.overruling import Decreed
from upperhand.rules.names import number_or_name
from upperhand.schemas import limits
from upperhand.schemas.commands import TableRoll, Total
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Throw

SIZES = (20, 12, 10, 8, 6, 4)
DIE_WORTH = 10
USUAL_DIE = "1d20"
# One 32-bit fraction decides a handful, so no outcome's chance is off by more than 1 part in 4 million.
HANDFUL_OUTCOMES = 1024

_TERM = r"(?:([0-9]*)\s*[dw]\s*([0-9]+)|([0-9]+))"
_EXPRESSION = re.compile(rf"\+?\s*{_TERM}(?:\s*[+-]\s*{_TERM})*")
_SIGNED_TERM = re.compile(rf"([+-]?)\s*{_TERM}")
_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\uff0b": "+"})


class Dice(NamedTuple):
    """One entry in `sizes` for each die, in the order written: 2d6+1 is `Dice((6, 6), 1)`."""

    sizes: tuple[int, ...]
    flat: int

    @property
    def worth(self) -> int:
        return sum(self.sizes) // 2 + self.flat

    @property
    def text(self) -> str:
        return _text(self)

    def same_as(self, other: "Dice") -> bool:
        return (sorted(self.sizes), self.flat) == (sorted(other.sizes), other.flat)


@lru_cache(maxsize=4096)
def _text(dice: Dice) -> str:
    terms = [f"{len(list(run))}d{size}" for size, run in groupby(dice.sizes)]
    return "+".join([*terms, str(dice.flat)] if dice.flat or not terms else terms)


@lru_cache(maxsize=4096)
def parse(written: str | int, field: str = "dice") -> Dice:
    """Dice as people type them: `d20`, `3D6 + 1`, `1+3d6`, `2W6`, or a flat `10`."""
    text = str(number_or_name(written)).translate(_SIGNS).strip().lower()
    if not _EXPRESSION.fullmatch(text):
        raise Invalid(f"{written!r} is not dice; write them like 1d20, 3d6+1 or 10", field=field)
    sizes: list[int] = []
    flat = 0
    for sign, count, size, number in _SIGNED_TERM.findall(text):
        if number:
            flat += int(sign + number)
            continue
        if sign == "-":
            raise Invalid(f"{written!r} subtracts dice; dice can only be added", field=field)
        if int(size) not in SIZES:
            raise Invalid(f"a d{size} has no worth; use d4, d6, d8, d10, d12 or d20", field=field)
        if not 0 < int(count or 1) <= limits.DICE_PER_ROLL - len(sizes):
            raise Invalid(f"a roll has 1 to {limits.DICE_PER_ROLL} dice; change {written!r}", field=field)
        sizes += [int(size)] * int(count or 1)
    if flat < 0:
        raise Invalid(
            f"the number added to dice cannot be negative, as in {written!r}; "
            "use smaller dice, such as 1d6 for 1d8-1",
            field=field,
        )
    dice = Dice(tuple(sizes), flat)
    if dice.worth > limits.POINTS:
        raise Invalid(f"{written!r} is worth over the limit of {limits.POINTS} points; use less", field=field)
    return dice


def substitute(written: str | int, worth: int | None, on_hand: tuple[int, ...] | None, field: str) -> Dice:
    """The dice written, if they are worth `worth` points (None: any) and the world has them."""
    dice = parse(written, field)
    if worth is not None and dice.worth != worth:
        raise Invalid(
            f"{dice.text} is worth {dice.worth} points, not {worth}; use dice worth {worth} "
            "(d4 is 2, d6 3, d8 4, d10 5, d12 6, d20 10)",
            field=field,
        )
    lacking = [size for size in dice.sizes if on_hand is not None and size not in on_hand]
    if lacking:
        have = ", ".join(f"d{size}" for size in on_hand or ()) or "no dice"
        raise Invalid(f"this world has no d{lacking[0]} on hand; use {have} or a flat number", field=field)
    return dice


def die_for_roll(written: str | int, on_hand: tuple[int, ...] | None, field: str) -> Dice:
    """The die of a roll. The usual one is no substitution, so no world rules it out."""
    is_usual = parse(written, field) == parse(USUAL_DIE)
    return substitute(written, DIE_WORTH, None if is_usual else on_hand, field)


@cache
def dice_for_rolls(on_hand: tuple[int, ...] | None) -> tuple[str, ...]:
    """Every die that a roll may use, the usual one first."""

    def sets(sizes: tuple[int, ...], points: int) -> Iterator[tuple[int, ...]]:
        yield ()
        for index, size in enumerate(sizes):
            if size // 2 <= points:
                yield from ((size, *rest) for rest in sets(sizes[index:], points - size // 2))

    allowed = tuple(size for size in SIZES if on_hand is None or size in on_hand)
    texts = (Dice(sizes, DIE_WORTH - sum(sizes) // 2).text for sizes in sets(allowed, DIE_WORTH))
    return tuple(dict.fromkeys((USUAL_DIE, *texts)))


@lru_cache(maxsize=4096)
def handfuls(sizes: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """The dice in groups, each thrown with one random fraction. Any die worth 10 is one handful."""
    groups: list[tuple[int, ...]] = []
    for size in sizes:
        if groups and math.prod(groups[-1]) * size <= HANDFUL_OUTCOMES:
            groups[-1] += (size,)
        else:
            groups.append((size,))
    return tuple(groups)


def faces_of(handful: tuple[int, ...], outcome: int) -> list[int]:
    """The faces that a handful shows in its numbered outcome."""
    faces = []
    for size in handful:
        outcome, face = divmod(outcome, size)
        faces.append(face + 1)
    return faces


def throw(dice: Dice, fraction: Callable[[int], int]) -> tuple[int, ...]:
    """The faces shown. `fraction(n)` is the random 32-bit fraction for handful n."""
    faces: tuple[int, ...] = ()
    for index, outcomes in numbered_outcomes(dice.sizes):
        faces += outcomes[pick(fraction(index), len(outcomes))]
    return faces


@lru_cache(maxsize=64)
def numbered_outcomes(sizes: tuple[int, ...]) -> list[tuple[int, list[tuple[int, ...]]]]:
    """Each handful's number, and all that it can show."""
    return list(enumerate(map(_outcomes, handfuls(sizes))))


@lru_cache(maxsize=128)
def _outcomes(handful: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [tuple(faces_of(handful, outcome)) for outcome in range(math.prod(handful))]


def with_faces(dice: Dice, faces: tuple[int, ...]) -> Throw:
    return Throw(total=sum(faces) + dice.flat, faces=faces)


def table_throw(dice: Dice, shown: TableRoll, field: str) -> Throw:
    """What the table says its dice showed or came to, if those dice can."""
    if isinstance(shown, Decreed):
        with suppress(Invalid):
            return table_throw(dice, shown.written, field)
        return Throw(total=shown.total)
    if not isinstance(shown, Total):
        return with_faces(dice, table_faces(dice, shown, field))
    least, most = len(dice.sizes) + dice.flat, sum(dice.sizes) + dice.flat
    if not least <= shown.total <= most:
        raise Invalid(f"{dice.text} cannot come to {shown.total}; give {least} to {most}", field=field)
    return Throw(total=shown.total)


def table_faces(dice: Dice, shown: TableRoll, field: str) -> tuple[int, ...]:
    """What the table says its dice showed, if those dice can show it."""
    if isinstance(shown, Total):
        raise Invalid(f"a total will not do here; give a number for each die of {dice.text}", field=field)
    shown = shown if isinstance(shown, tuple) else number_or_name(shown)
    if isinstance(shown, str):
        raise Invalid(f"{shown!r} is not a face; give a number for each die of {dice.text}", field=field)
    faces = shown if isinstance(shown, tuple) else (shown,)
    if faces and not dice.sizes:
        raise Invalid(f"{dice.text} is taken flat; name dice of that worth, or leave this out", field=field)
    if len(faces) != len(dice.sizes):
        wanted = "one face" if len(dice.sizes) == 1 else f"{len(dice.sizes)} faces"
        raise Invalid(
            f"{dice.text} shows {wanted}, not {len(faces)}; list each die's own, not the total", field=field
        )
    for face, size in zip(faces, dice.sizes, strict=True):
        if not 1 <= face <= size:
            raise Invalid(f"a d{size} has no face {face}; give 1 to {size}", field=field)
    return faces
