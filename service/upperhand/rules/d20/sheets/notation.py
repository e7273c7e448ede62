"""Damage, areas and resistances, as a stat block prints them."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from upperhand.rules import names
from upperhand.rules.d20.words import DAMAGE_KINDS
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid

# In a row, this stands for the damage of the blow that set it off.
DEALT = "dealt"
MOST_SIDES = 100
# The weapons that a resistance may be limited to, and the grades that each word leaves out.
GRADES = {"nonmagical": (3,), "nonsilvered": (1, 3), "nonadamantine": (2, 3), "magical": (0, 1, 2)}

_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\uff0b": "+"})
_TERM = re.compile(r"\s*([+-]?)\s*(?:([0-9]{0,4})\s*d\s*([0-9]{1,4})|([0-9]{1,5}))\s*([a-z]*)\s*")
_MEAN_FIRST = re.compile(r"[0-9]+\s*\(([^()]*)\)")
_AREA = re.compile(
    r"([0-9]{1,4})[\s-]*(?:foot|feet|ft\.?|')?[\s-]*(?:long[\s-]+)?(?:(radius)[\s-]*)?([a-z]*)"
)
_FEET_PER_FOE = {"cone": 10, "line": 30, "cube": 5, "sphere": 5, "radius": 5, "cylinder": 5, "emanation": 5}


class Term(NamedTuple):
    """Dice of one size, perhaps taken away, and a number."""

    count_: int
    size: int
    sign: int
    flat: int
    kind: str

    @property
    def mean(self) -> float:
        return self.sign * self.count_ * (self.size + 1) / 2 + self.flat


@lru_cache(maxsize=4096)
def terms_of(written: str | int, field: str = "damage") -> tuple[Term, ...]:
    """`1d8+3 piercing + 2d6 fire`, or `7 (1d8 + 3) piercing damage plus 7 (2d6) fire damage`."""
    text = _MEAN_FIRST.sub(r"\1", names.fold(str(written)).translate(_SIGNS))
    text = re.sub(r"\b(?:plus|and)\b|,", "+", text.replace("damage", "")).rstrip(". ")
    terms: list[Term] = []
    place = unnamed = 0
    while place < len(text) or not terms:
        found = _TERM.match(text, place)
        if not found or (terms and not found[1]):
            raise Invalid(f"{written!r} is not dice; write them like 1d8+3 piercing + 2d6 fire", field=field)
        place, sign = found.end(), -1 if found[1] == "-" else 1
        if found[3]:
            terms.append(Term(int(found[2] or 1), int(found[3]), sign, 0, ""))
        elif len(terms) > unnamed:
            terms[-1] = terms[-1]._replace(flat=terms[-1].flat + sign * int(found[4]))
        else:
            terms.append(Term(0, 0, 1, sign * int(found[4]), ""))
        if found[5]:
            kind = names.choose(found[5], DAMAGE_KINDS, "a kind of damage", field)
            terms[unnamed:] = (each._replace(kind=kind) for each in terms[unnamed:])
            unnamed = len(terms)
    _check(terms, written, field)
    return tuple(terms)


def _check(terms: list[Term], written: str | int, field: str) -> None:
    if any(each.count_ and not 1 <= each.size <= MOST_SIDES for each in terms):
        raise Invalid(f"a die has 1 to {MOST_SIDES} sides; change {written!r}", field=field)
    if sum(each.count_ for each in terms) > limits.DICE_PER_ROLL or len(terms) > limits.PARTS_PER_ROLL:
        most = f"{limits.DICE_PER_ROLL} dice in {limits.PARTS_PER_ROLL} parts"
        raise Invalid(f"a roll has at most {most}; change {written!r}", field=field)
    if sum(abs(each.mean) for each in terms) > limits.POINTS:
        raise Invalid(f"{written!r} comes to over the limit of {limits.POINTS} points; use less", field=field)


def text_of(terms: Iterable[Term]) -> str:
    text, listed = "", list(terms)
    for each, following in zip(listed, [*listed[1:], None], strict=True):
        dice = f"{each.sign * each.count_:+}d{each.size}" if each.count_ else ""
        part = dice + (f"{each.flat:+}" if each.flat or not dice else "")
        text += f" {part[0]} {part[1:]}" if text[-1:].isalpha() else part
        if each.kind and not (following and following.kind == each.kind and following.count_):
            text += f" {each.kind}"
    return text.removeprefix("+")


@lru_cache(maxsize=4096)
def spelled(written: str | int, field: str, kind: str | None = None) -> str | int:
    """In its one spelling. Parts that name no kind get `kind`."""
    usual = kind and names.choose(kind, DAMAGE_KINDS, "a kind of damage", field)
    text = text_of(each._replace(kind=each.kind or usual or "") for each in terms_of(written, field))
    return int(text) if text.lstrip("-").isdigit() else text


def mean_of(written: str | int) -> float:
    return sum(each.mean for each in terms_of(written))


def challenge_of(written: str, field: str) -> str:
    """A whole number or a fraction, as it is printed: 0.25 is `1/4`."""
    text = names.fold(written).replace("\u2044", "/")
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{0,3}|/[1-9])?", text):
        raise Invalid(f"{written!r} is no challenge; write it like 5 or 1/4", field=field)
    return str(Fraction(text))


def foes_caught(area: str, field: str) -> int:
    """With no map: by the length of a cone or a line, the side of a cube or the radius of a sphere."""
    found = _AREA.fullmatch(names.fold(area))
    shape = found and (found[3] or found[2])
    if not found or shape not in _FEET_PER_FOE:
        raise Invalid(
            f"{area!r} is no area; write it like 30-foot cone, with {names.listing(_FEET_PER_FOE)}",
            field=field,
        )
    return max(1, min(limits.CONTESTANTS, -(-int(found[1]) // _FEET_PER_FOE[shape])))


def defences(written: Iterable[str], field: str) -> tuple[str, ...]:
    """Each as `fire` or `nonmagical slashing`, from those or from a printed phrase."""
    found = (each for index, text in enumerate(written) for each in _defences(text, f"{field}[{index}]"))
    return tuple(dict.fromkeys(found))


def _defences(text: str, field: str) -> Iterator[str]:
    for clause in filter(str.strip, names.fold(text).split(";")):
        words = re.findall(r"[a-z]+", re.sub(r"non[- ]", "non", clause))
        kinds = [word for word in words if word in DAMAGE_KINDS]
        if not kinds:
            raise names.unknown(clause.strip(), list(DAMAGE_KINDS), "a kind of damage", field)
        grade = next(
            (
                f"{name} "
                for name, signs in (
                    ("nonsilvered", ("nonsilvered", "nonsilver", "silvered", "silver")),
                    ("nonadamantine", ("nonadamantine", "adamantine")),
                    ("nonmagical", ("nonmagical", "nonmagic")),
                    ("magical", ("magical", "magic")),
                )
                if not set(signs).isdisjoint(words)
            ),
            "",
        )
        # In a list that runs on, only blows from weapons can be meant by the limit.
        of_weapons = [kind for kind in kinds if kind in ("bludgeoning", "piercing", "slashing")] or kinds
        yield from (grade * (kind in of_weapons) + kind for kind in kinds)
