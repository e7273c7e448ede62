"""Dice as dice bots take them, for a plain roll: `1d20-1`, `d100`, `4dF`, `2d20kh1 to sneak`.

These have no worth, so no contest takes them. The libraries are imported late, since they are slow to.
"""

import operator
import random
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from upperhand.formats.dice.printed import MINUS_SIGNS
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import Substitution

ODDS_FACES = 1_000
ODDS_POOL = 20

_GROUP = re.compile(r"(\d*) ?[dw] ?(\d+|f|%)(!?)")
# A label in square brackets, as in `1d6[fire]`, changes nothing.
_LABEL = re.compile(r"\[[^\[\]]*\]")
_WORDS = re.compile(r"\s+(?![^\[]*\])(?!\d*[dw]\s*(?:\d|%|f\b))(?=[^\W\d_]|#)", re.IGNORECASE)
_AMOUNT_IN_WORDS = re.compile(r"(?:\+|\s-)\s*\d|\b\d*d\d", re.IGNORECASE)
_ADVANTAGE = re.compile(r"(adv|dis|disadv)(?:antage)?\b\s*", re.IGNORECASE)
_ONE_D20 = re.compile(r"1?d20(?=\s*(?:[+-]|$))", re.IGNORECASE)
_SUMS = {"+": operator.add, "-": operator.sub}


class Thrown(NamedTuple):
    """`faces` are those that count."""

    faces: list[int]
    dropped: list[int]
    total: int


def split_words(written: str) -> tuple[str, str]:
    """The dice, and the words after them. Words that hold more to add are not taken for a remark."""
    dice, *words = _WORDS.split(written.strip(), maxsplit=1)
    if not words or _AMOUNT_IN_WORDS.search(words[0].translate(MINUS_SIGNS)):
        return written, ""
    if (edge := _ADVANTAGE.match(words[0])) and (d20 := _ONE_D20.match(dice)):
        kept = "h" if edge[1].lower() == "adv" else "l"
        return f"2d20k{kept}1{dice[d20.end() :]}", words[0][edge.end() :].lstrip("# ")
    return dice, words[0].lstrip("# ")


def throw(written: str, seed: int | None = None) -> Thrown:
    import d20

    tree = _parsed(written)
    # The library rolls with the `random` module itself.
    before = random.getstate()
    random.seed(seed)
    try:
        rolled = d20.Roller(d20.RollContext(limits.DICE_PER_ROLL)).roll(tree)
        total = rolled.total
    except d20.TooManyRolls:
        raise Invalid(
            f"a roll has 1 to {limits.DICE_PER_ROLL} dice; change {written!r}", field="DICE"
        ) from None
    except (d20.RollError, OverflowError) as error:
        raise Invalid(f"{written!r} cannot be rolled: {error}", field="DICE") from None
    finally:
        random.setstate(before)
    thrown = Thrown([], [], total)
    for (_, size, _), group in zip(_GROUP.findall(_tidy(written)), _groups(rolled.expr), strict=True):
        for die in group.values:
            (thrown.faces if die.kept else thrown.dropped).append(die.values[-1].number - 2 * (size == "f"))
    return thrown


def odds(written: str) -> Substitution:
    """Of sums of dice and numbers, in which the highest or lowest dice may be kept."""
    import icepool
    from d20 import diceast

    faces_left = ODDS_FACES

    def spread(node: Any) -> Any:
        nonlocal faces_left
        if isinstance(node, diceast.Literal) and isinstance(node.value, int):
            return icepool.Die([node.value])
        if isinstance(node, diceast.BinOp) and node.op in _SUMS:
            return _SUMS[node.op](spread(node.left), spread(node.right))
        if isinstance(node, diceast.UnOp):
            return _SUMS[node.op](0, spread(node.value))
        if isinstance(node, diceast.Dice) and node.num and node.size:
            if (faces_left := faces_left - node.num * node.size) < 0:
                raise Invalid(f"odds are for dice with at most {ODDS_FACES:,} faces in all", field="DICE")
            # The library's own `@` recurses once for each die.
            return sum([icepool.d(node.size)] * node.num)
        operations = getattr(node, "operations", [])
        if isinstance(node, diceast.OperatedDice) and len(operations) == 1 and operations[0].op == "k":
            pool, (kept, *others) = node.value, operations[0].sels
            if kept.cat in ("h", "l") and not others and 0 < kept.num <= pool.num <= ODDS_POOL:
                spread(pool)
                die = icepool.d(pool.size)
                return (die.highest if kept.cat == "h" else die.lowest)(pool.num, kept.num)
        elif not operations and len(node.children) == 1:
            return spread(node.children[0])
        raise Invalid(
            f"{written!r} has no odds here; use sums of dice, and kh or kl of up to {ODDS_POOL}",
            field="DICE",
        )

    totals = spread(_parsed(written))
    chances = {total: ways / totals.denominator() for total, ways in totals.items()}
    return Substitution(written, min(chances), max(chances), float(totals.mean()), chances)


def _tidy(written: str) -> str:
    return " ".join(_LABEL.sub(" ", written).translate(MINUS_SIGNS).lower().split())


def _parsed(written: str) -> Any:
    import d20

    def spelt_out(group: re.Match[str]) -> str:
        count, size = int(group[1] or 1), "100" if group[2] == "%" else group[2]
        if size == "f":
            return f"({count}d3-{2 * count})"
        return f"{count}d{size}" + (f"e{size}" if group[3] else "")

    text = re.sub(r"k([hl])(?!\d)", r"k\g<1>1", _GROUP.sub(spelt_out, _tidy(written)))
    text = re.sub(r"(?<=\d)d([hl])(\d*)", lambda drop: f"p{drop[1]}{drop[2] or 1}", text)
    if re.search(r"[\d)] ?[<>=]", text):
        # One bot counts the dice that pass, and another compares their sum.
        raise Invalid(
            f"{written!r} compares, which bots do in different ways; give only the dice", field="DICE"
        )
    try:
        return d20.Roller().parse(re.sub(r"k(?=\d)", "kh", text))
    except d20.RollError:
        detail = f"{written!r} is not dice; write them like 1d20-1, 3d6+1, d100, 4dF or 2d20kh1"
        raise Invalid(detail, field="DICE") from None


def _groups(node: Any) -> Iterator[Any]:
    import d20

    if isinstance(node, d20.Dice):
        yield node
    else:
        for child in node.children:
            yield from _groups(child)
