"""Damage as books print it, and the legal dice that come nearest to those that have no worth."""

import math
import re
from functools import lru_cache

from upperhand.rules.luck import dice
from upperhand.schemas import limits

# A number before a bracket is the average of the next part: `1d4 + 3 (1d6)`.
DICE = r"\d{0,4}d\d{1,4}(?:\s{0,3}[+-]\s{0,3}(?:\d{0,4}d\d{1,4}|\d{1,4}(?!\d|\s?\(\s?\d*d\d))){0,9}"
MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")

_AVERAGED = re.compile(rf"(?<![\dd])\d{{1,4}} ?\( ?({DICE}) ?\)|({DICE}) ?\(\d{{1,4}}\)", re.IGNORECASE)
# Words that change the amount, and so must not be dropped as a kind of damage.
_TELLING = "d|w|x|or|and|per|each|times|twice|half|double|with|minus|to|if|vs"
_KIND = re.compile(rf"(?<= )\(?(?!(?:{_TELLING})\b)[^\W\d_]+\)?(?= |$)", re.IGNORECASE)
_RANGE = re.compile(r"(\d{1,3}) ?- ?(\d{1,3})")
_TERM = re.compile(r"([+-]?)(?:(\d{0,4})d(\d{1,4})|(\d{1,4}))(?=[+-]|$)")


def without_averages(text: str) -> str:
    """`5 (1d6+2)` as `1d6+2`."""
    return _AVERAGED.sub(lambda found: found[1] or found[2], text.translate(MINUS_SIGNS))


def without_words(text: str) -> str:
    """`5 (1d6+2) piercing plus 1d4 fire` as `1d6+2 + 1d4`."""
    return " ".join(_KIND.sub("", without_averages(text).replace(" plus ", " + ")).split())


def range_as_dice(text: str) -> str:
    """`2-8` as `2d4`, and `2-7` as `1d6+1`, as older books mean them. Other text is kept."""
    found = _RANGE.fullmatch(text)
    low, high = map(int, found.groups()) if found else (0, 0)
    if low >= high:
        return text
    if low and high % low == 0 and high // low in dice.SIZES:
        return f"{low}d{high // low}"
    return f"1d{high - low + 1}{low - 1:+}".removesuffix("+0")


def mean_and_variance(text: str) -> tuple[float, float] | None:
    """Of any sum of dice and numbers. None if the text is no such sum."""
    packed = text.lower().replace(" ", "")
    terms = list(_TERM.finditer(packed))
    if not terms or sum(len(term[0]) for term in terms) != len(packed):
        return None
    mean = variance = 0.0
    for sign, count, size, number in (term.groups() for term in terms):
        part = int(number) if number else int(count or 1) * (int(size) + 1) / 2
        mean += -part if sign == "-" else part
        variance += 0 if number else int(count or 1) * max(int(size) ** 2 - 1, 0) / 12
    return mean, variance


@lru_cache(maxsize=1024)
def nearest_legal(text: str, on_hand: tuple[int, ...] | None) -> list[dice.Dice]:
    """The nearest by mean, then by spread. If that is a flat number, the nearest dice follow it."""
    moments = mean_and_variance(text)
    if moments is None or moments[0] > limits.POINTS:
        return []
    mean, variance = max(moments[0], 1), moments[1]
    ranked = [(mean % 1, variance, 0, 0, int(mean))]
    for size in dice.SIZES if on_hand is None else on_hand:
        spread, each = (size**2 - 1) / 12, (size + 1) / 2
        likeliest = min(round(variance / spread), int(mean / each), limits.DICE_PER_ROLL - 1)
        for count in range(max(likeliest - 1, 1), likeliest + 2):
            flat = max(math.floor(mean - count * each), 0)
            ranked.append(
                (abs(count * each + flat - mean), abs(count * spread - variance), count, size, flat)
            )
    found = [dice.Dice((size,) * count, flat) for *_, count, size, flat in sorted(ranked)]
    return found[:1] if found[0].sizes else found[:2]


def nearest_hint(text: str, on_hand: tuple[int, ...] | None) -> str:
    """The mend for dice that are refused, if they are dice at all."""
    nearest = [each.text for each in nearest_legal(range_as_dice(text), on_hand)]
    return f"the nearest legal damage is {', or with dice '.join(nearest)}" if nearest else ""
