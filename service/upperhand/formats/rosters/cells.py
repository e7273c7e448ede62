"""One cell of a roster, as people type it. Each reader raises `Invalid` with the cause and the mend."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from upperhand.formats.dice.printed import nearest_hint, range_as_dice, without_words
from upperhand.formats.reading.coercion import number_in, quoted
from upperhand.formats.reading.decoding import convert
from upperhand.formats.reading.tables import UNCALCULATED, undefused
from upperhand.rules import names
from upperhand.rules.luck import cards, dice
from upperhand.rules.rulesets import rules_of
from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, Name, Points
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Power
from upperhand.schemas.setup.worlds import World

Value = TypeVar("Value")
# Gives the level that a word or number means.
Ladder = Callable[[str], int]

CELL_CHARS = 4_000
FUDGE_WORDS = ("Terrible", "Poor", "Mediocre", "Fair", "Good", "Great", "Superb", "Legendary")
FUDGE_ADVICE = (
    "these are Fudge's level words, whose Poor is our Inferior; "
    "read the file with --convert fudge (?convert=fudge)"
)

_LEVEL_WORDS = {names.fold(word) for word in (*cards.LEVELS, *FUDGE_WORDS)}
_DASHES = {"", "-", "--", "\u2013", "\u2014"}
_NOTHING = {*_DASHES, "n/a", "none"}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC|ERROR)!)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),00?$")
_THOUSAND = re.compile(r"[+-]?1[.,]000")
_ITEM = re.compile(r"(?:\([^()]*\)|[^;,|\n])+")
_BONUS_AFTER = re.compile(r"(?P<name>.*?[^\s:=(+-])[\s:=(]*(?P<value>(?:\+ ?|-|(?<=[\s:=(]))[\d.]+)\)?")
_BONUS_BEFORE = re.compile(r"(?P<value>[+-]\d+) (?P<name>.+)")
_LEVEL = re.compile(r"(?P<name>.*?[^\s:=(])[\s:=(]+(?P<value>[\w.+-]+)\)?")
_TERMS = re.compile(r"(?P<head>.+?) ?\((?P<terms>[^()]*)\)")
_BONUS_INSIDE = re.compile(r"[\s+:=-]\d+\s|\+\d")
_NUMBER_FOR_SKILL = re.compile(r"^[\d\s.,+()-]+$|\+ ?\d|[\s(]-\d")
_SCORE_AND_MODIFIER = re.compile(r"(\d+) ?\( ?(?:[+-] ?\d+|0) ?\)")
_SIGNS = str.maketrans("\u2212\u2013", "--")


def tidy(cell: str) -> str:
    """A cell with single spaces, and none around it."""
    return " ".join(cell.translate(_INVISIBLE).split())


def is_blank(cell: str, *, is_attribute: bool) -> bool:
    """A blank attribute is 10, which is not what someone who writes `none` means."""
    return tidy(cell).casefold() in (_DASHES if is_attribute else _NOTHING)


def check_value(cell: str) -> None:
    if cell == UNCALCULATED:
        raise Invalid("this formula has no saved value; open the workbook in a spreadsheet and save it")
    if _SPREADSHEET_ERROR.fullmatch(cell.strip()):
        raise Invalid(f"the spreadsheet left the error {cell.strip()} here; mend its formula")
    if len(cell) > CELL_CHARS:
        raise Invalid(f"a cell holds at most {CELL_CHARS:,} characters; shorten it")


def name_in(cell: str) -> str:
    return str(convert(undefused(tidy(cell)), Name))


def skill_name_in(cell: str) -> str:
    """`+3` or `Sword +3` would name a skill that nobody has, and so lose the bonus."""
    if _NUMBER_FOR_SKILL.search(tidy(cell).translate(_SIGNS)):
        raise Invalid(
            f"{quoted(tidy(cell))} is not a skill's name; write one like 'Sword' here, "
            "and its number under skills or qualities"
        )
    return name_in(cell)


def points_in(cell: str) -> int:
    return int(convert(_number_text(cell), Points))


def score_in(cell: str) -> int:
    """An attribute, perhaps with its modifier: `14 (+2)`."""
    match = _SCORE_AND_MODIFIER.fullmatch(tidy(cell).translate(_SIGNS))
    return points_in(match[1] if match else cell)


def bonus_in(cell: str) -> int:
    return int(convert(_number_text(undefused(cell)), Bonus))


def damage_in(cell: str, world: World) -> tuple[int, str | None]:
    """The points, and the dice if the cell gave any."""
    text = without_words(tidy(cell))
    if not rules_of(world).rolls_dice or number_in(_number_text(text)) is not None:
        return points_in(text), None
    try:
        thrown = dice.substitute(text, None, world.dice, "")
    except Invalid as error:
        hint = nearest_hint(text, world.dice)
        is_range = range_as_dice(text) != text
        cause = f"{quoted(text)} is a range, not dice" if is_range else error.detail.partition(";")[0]
        raise Invalid(f"{cause}; {hint}" if hint else error.detail) from None
    return thrown.worth, thrown.text


def level_in(cell: str) -> int:
    """`Good` or `9`"""
    level = tidy(cell)
    if level[0] in "+-":
        raise Invalid(f"{quoted(level)} is a bonus, which belongs to the dice ruleset; give a level")
    if names.find(level, FUDGE_WORDS) and not names.find(level, cards.LEVELS):
        raise Invalid(FUDGE_ADVICE)
    return cards.level_of(level if number_in(level) is None else points_in(level), "")


def fudge_level_in(cell: str) -> int:
    """Fudge's ladder has seven rungs, as ours has, and numbers them from -3."""
    word = undefused(tidy(cell))
    if (number := number_in(word)) is None:
        return FUDGE_WORDS.index(names.choose(word, FUDGE_WORDS, "a level of Fudge", "")) + 1
    if number != int(number) or not 0 < number + cards.AVERAGE <= len(FUDGE_WORDS):
        raise Invalid(f"{quoted(word)} is not a level of Fudge; give a word, or -3 to +4")
    return int(number) + cards.AVERAGE


def is_level_word(cell: str) -> bool:
    return names.fold(tidy(cell)) in _LEVEL_WORDS


def skills_in(cell: str) -> dict[str, int]:
    """`Sword +4; Dodge 1`"""
    return _by_name(map(_name_and_bonus, _items(cell)))


def qualities_in(cell: str, ladder: Ladder = level_in) -> dict[str, int]:
    """`Sword Superior; Strength 100`"""
    return _by_name(_name_and_level(item, ladder) for item in _items(cell))


def powers_in(cell: str, ladder: Ladder = level_in) -> dict[str, Power]:
    """`Flight Poor; Firebolt Good (magic, uses 3, tax 1)`"""
    return _by_name(_name_and_power(item, ladder) for item in _items(cell))


def _number_text(cell: str) -> str:
    if _THOUSAND.fullmatch(tidy(cell)):
        raise Invalid(f"{tidy(cell)!r} may have decimals or be in thousands; write it with no separator")
    return _DECIMAL_COMMA.sub("", tidy(cell))


def _items(cell: str) -> Iterator[str]:
    items = [item for item in map(tidy, _ITEM.findall(cell)) if item]
    if len(items) > limits.TRAITS_PER_SHEET:
        raise Invalid(f"a sheet lists at most {limits.TRAITS_PER_SHEET} traits of a kind; remove some")
    for item in items:
        if len(item) > 2 * limits.NAME_CHARS:
            raise Invalid(f"{quoted(item)} is too long for one trait; put a semicolon between traits")
        yield item


def _by_name(traits: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    by_fold: dict[str, tuple[str, Value]] = {}
    for name, value in traits:
        if names.fold(name) in by_fold:
            raise Invalid(f"{quoted(name)} is listed twice; keep one")
        by_fold[names.fold(name)] = name_in(name), value
    return dict(by_fold.values())


def _name_and_bonus(item: str) -> tuple[str, int]:
    signed = item.translate(_SIGNS)
    match = _BONUS_AFTER.fullmatch(signed) or _BONUS_BEFORE.fullmatch(signed)
    if not match or _BONUS_INSIDE.search(match["name"]):
        raise Invalid(f"{quoted(item)} is not one skill and its bonus; write 'Sword +4; Dodge +1'")
    return item[slice(*match.span("name"))], convert(match["value"], Bonus)


def _name_and_power(item: str, ladder: Ladder) -> tuple[str, Power]:
    match = _TERMS.fullmatch(item)
    head, terms = match.groups() if match and not _is_level(match["terms"]) else (item, "")
    name, level = _name_and_level(head, ladder)
    fields: dict[str, object] = {"level": level}
    for key, value in map(_term, _items(terms)):
        if key in fields:
            raise Invalid(f"{quoted(name)} has its {key} twice; write terms like '(magic, uses 3, tax 1)'")
        fields[key] = value
    return name, convert(fields, Power)


def _is_level(word: str) -> bool:
    return is_level_word(word) or number_in(word) is not None


def _name_and_level(item: str, ladder: Ladder) -> tuple[str, int]:
    match = _LEVEL.fullmatch(item)
    # Fudge's words are everyday ones, as in `Two-handed great sword`, so only ours tell of a lost separator.
    inside = match["name"].split()[1:] if match else []
    if not match or any(names.find(word, cards.LEVELS) or number_in(word) is not None for word in inside):
        raise Invalid(f"{quoted(item)} is not one name and its level; write 'Sword Good; Strength 9'")
    return match["name"], ladder(match["value"])


def _term(term: str) -> tuple[str, str]:
    """`uses 3` or `3 uses` as a field and its value. A word alone is the power's kind."""
    words = re.split(r"[\s:=]+", term, maxsplit=1)
    if len(words) == 1:
        return "kind", term
    key, value = reversed(words) if words[0].isdecimal() else words
    return key.casefold(), value
