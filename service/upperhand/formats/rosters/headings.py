"""What a roster's headings mean: ours, those of d20 games, and those that the GM explains."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from upperhand.formats.reading.coercion import nearest, quoted
from upperhand.formats.rosters.cells import tidy
from upperhand.rules import names
from upperhand.rules.setup.attributes import LONG_NAMES, all_attributes
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.rosters import ROSTER_COLUMNS, Conversion
from upperhand.schemas.setup.worlds import World

FIELDS = ("name", "armor", "defense", "attack", "attack skill", "damage", "skills", "qualities", "powers")
# Everyday words, which other tables use for other things. Such a column counts only if its cells fit.
TENTATIVE = (
    *("attacks", "aids", "actions", "rank", "surprised", "arrives", "chips"),
    *("conditions", "plan", "tactics", "terms", "extras"),
)
ABILITIES = {"STR": "BP", "DEX": "BS", "CON": "BE", "INT": "MS", "WIS": "MP", "CHA": "MI"}
D20_PROSE = ("attacks", "actions", "full attack", "melee", "ranged")
# `Action 2` and so on.
D20_LATER_PROSE = tuple(f"actions {number}" for number in range(2, limits.ATTACKS_PER_SHEET + 1))
D20_FIELDS = ("name", "hit points", "armor class", "attack", "to hit", "damage", *D20_PROSE, "multiattack")
D20_TAKING_PART = ("rank", "surprised", "arrives", "conditions", "plan", "tactics")
IGNORE = "ignore"
# A column of one trait, which its heading names. Its meaning is then `skill:Sword`.
ONE_TRAIT = ("skill", "quality")
LATER_ATTACKS = range(2, limits.ATTACKS_PER_SHEET + 1)

_NAMES = {"character": "name", "character name": "name", "npc": "name"}
_SURE = {"armour": "armor", "defence": "defense", "dmg": "damage"}
_LIKELY_NAMES = dict.fromkeys(("monster name", "creature name", "npc name", "monster", "creature"), "name")
_D20_SURE = {"hp": "hit points", "ac": "armor class", "armour class": "armor class", "dmg": "damage"}
_D20_LIKELY = {
    "hit points": ("max hp", "hp max", "average hp", "avg hp", "hp average", "health", "hp number"),
    "armor class": ("aac",),
    "to hit": ("attack bonus", "hit bonus", "to hit bonus", "attack modifier", "attack mod", "atk", "hit"),
    "attack": ("weapon", "attack name"),
    "damage": ("damage dice", "attack damage", "dam"),
    "damage type": ("damage type",),
    "THAC0": ("thac0", "thaco"),
    "class": ("class",),
    "level": ("level", "lvl"),
    "challenge": ("challenge", "challenge rating", "cr"),
    "type": ("type", "creature type"),
    "saves": ("saves", "saving throws"),
    "initiative": ("initiative", "init"),
    "traits": ("traits", "special abilities"),
    **{each: (each, f"damage {each}") for each in ("resistances", "immunities", "vulnerabilities")},
    **{each: (each,) for each in ("size", "condition immunities", "spells", "extras", *D20_TAKING_PART)},
    **{each: (each,) for each in ("bonus actions", "reactions", "legendary actions")},
    "attacks": ("number of attacks", "no of attacks", "at", "attacks per round"),
    "hit dice": ("hit dice", "hp dice", "hd"),
    "damage bonus": ("damage bonus", "dmg bonus", "damage modifier", "damage mod", "dmg mod"),
    "actions": ("action", "action 1", "full text", "stat block"),
    **{each: (each, each.replace("s", "")) for each in D20_LATER_PROSE},
}
_NUMBERED = ("attack", "attack skill", "damage", "to hit", "damage bonus", "damage type", "actions")
_BRACKETED = re.compile(r"([^()]*)\(([^()]*)\)")
_PLACE = re.compile(r"(?:column)?([a-z]{1,2})|row(\d{1,3})")


class UnknownMeaning(Invalid):
    """The GM has said that a column is something that no column can be."""


class Sense(NamedTuple):
    """Of two columns with one meaning, that of the lower rank has it."""

    rank: int
    meaning: str | None


GIVEN, SURE, LIKELY, UNKNOWN = range(4)


class Headings:
    """The headings that mean something in a world. `given` has meanings by heading, or by `column C`."""

    def __init__(
        self, dice_world: World, conversion: Conversion | None = None, given: Mapping[str, str] | None = None
    ) -> None:
        sure, likely = _d20_spellings() if conversion == "d20" else _our_spellings(dice_world)
        self._spellings = sure
        self._senses = {key_of(each): Sense(LIKELY, meaning) for each, meaning in likely.items()}
        self._senses |= {key_of(each): Sense(SURE, meaning) for each, meaning in sure.items()}
        self._special = (IGNORE,) if conversion == "d20" else (*ONE_TRAIT, IGNORE)
        every = dict.fromkeys((*sure.values(), *likely.values(), *self._special))
        self.choices = [
            each for each in every if each.rpartition(" ")[2] in ("2", "3") or not _is_later(each)
        ]
        if len(given or {}) > ROSTER_COLUMNS:
            raise Invalid(f"a roster has at most {ROSTER_COLUMNS} columns; name fewer", field="columns")
        self.given = {key: self._chosen(meaning) for key, meaning in (given or {}).items()}

    def meaning(self, cell: str) -> str | None:
        return self.sense(cell).meaning

    def sense(self, cell: str) -> Sense:
        """`Strength (BP)` is BP, but `Damage (average)` is some other column."""
        unknown = Sense(UNKNOWN, None)
        if len(cell) > 2 * limits.NAME_CHARS:
            return unknown
        if match := _BRACKETED.fullmatch(tidy(cell)):
            outside, inside = (self._senses.get(key_of(part), unknown) for part in match.groups())
            return max(outside, inside, key=lambda each: each.rank) if outside[1] == inside[1] else unknown
        return self._senses.get(key_of(cell), unknown)

    def senses(self, cells: Sequence[str]) -> list[Sense]:
        """For a whole header. A column that yields to a better one has no meaning."""
        senses = [self.sense(cell) for cell in cells]
        for key, column in self.places(cells).items():
            if column is not None:
                senses += [Sense(UNKNOWN, None)] * (column + 1 - len(senses))
                told, heading = self.given[key], tidy(cells[column]) if column < len(cells) else ""
                told = f"{told}:{heading or key}" if told in ONE_TRAIT else told
                senses[column] = Sense(GIVEN, None if told == IGNORE else told)
        best: dict[str | None, tuple[int, int]] = {}
        for column, (rank, meaning) in enumerate(senses):
            best[meaning] = min(best.get(meaning, (rank, column)), (rank, column))
        for column, (rank, meaning) in enumerate(senses):
            if meaning and (rank > best[meaning][0] or (rank == LIKELY and column > best[meaning][1])):
                senses[column] = Sense(UNKNOWN, None)
        return senses

    def places(self, cells: Sequence[str]) -> dict[str, int | None]:
        """The column that each given key names in a header."""
        if not self.given:
            return {}
        by_heading = {key_of(cell): column for column, cell in reversed(list(enumerate(cells))) if cell}
        return {key: by_heading.get(key_of(key), _column_named(key)) for key in self.given}

    def guess(self, heading: str, taken: Iterable[str | None] = ()) -> str | None:
        """The heading that one which is not known may be a slip for."""
        had = set(taken)
        free = (each for each, meaning in self._spellings.items() if meaning not in had)
        return nearest(heading, free, cutoff=0.7)

    def hint(self, heading: str) -> str:
        return f"; did you mean {guess!r}?" if (guess := self.guess(heading)) else "."

    def _chosen(self, meaning: str) -> str:
        found = names.find(meaning, self._special) or self.meaning(meaning)
        if found is None:
            detail = f"a column cannot mean {quoted(meaning)}; use one of {', '.join(self.choices)}"
            raise UnknownMeaning(detail, field="columns")
        return found


def key_of(heading: str) -> str:
    return re.sub(r"[\s_:*.,#-]+", "", names.fold(tidy(heading)))


def columns_in(pairs: Iterable[str]) -> dict[str, str]:
    """`Foe=name` and the like, as an option or a query writes them."""
    columns = {}
    for pair in filter(str.strip, pairs):
        heading, _, meaning = (part.strip() for part in pair.rpartition("="))
        if not (heading and meaning):
            raise Invalid(f"write {quoted(pair)} like Foe=name or C=BP", field="columns")
        columns[heading] = meaning
    return columns


def is_attribute(meaning: str) -> bool:
    return (
        meaning not in FIELDS and meaning not in TENTATIVE and ":" not in meaning and not _is_later(meaning)
    )


def column_letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def _is_later(meaning: str) -> bool:
    stem, _, number = meaning.rpartition(" ")
    return number.isdecimal() and stem in _NUMBERED


def _column_named(key: str) -> int | None:
    match = _PLACE.fullmatch(key_of(key))
    if not match:
        return None
    column = int(match[2] or 0)
    for letter in match[1] or "":
        column = 26 * column + ord(letter) - ord("a") + 1
    return column - 1 if 0 < column <= ROSTER_COLUMNS else None


def _numbered(spellings: Mapping[str, str]) -> dict[str, str]:
    """`damage 2` and `attack 2 damage` for each of an attack's columns."""
    numbered = {}
    for number in (1, *LATER_ATTACKS):
        for each, meaning in spellings.items():
            later = meaning if number == 1 else f"{meaning} {number}"
            numbered[f"{each} {number}"] = later
            numbered[f"attack {number} {each.removeprefix('attack').strip() or 'name'}"] = later
    return numbered


def _our_spellings(dice_world: World) -> tuple[dict[str, str], dict[str, str]]:
    attributes = all_attributes(dice_world)
    sure = {field: field for field in FIELDS} | _NAMES | _SURE
    for attribute in attributes:
        sure |= dict.fromkeys((attribute, *LONG_NAMES.get(attribute, ())), attribute)
    likely = {field: field for field in TENTATIVE} | _LIKELY_NAMES
    likely |= {short: attribute for short, attribute in ABILITIES.items() if attribute in attributes}
    return sure, likely | _numbered({each: each for each in ("attack", "attack skill", "damage")})


def _d20_spellings() -> tuple[dict[str, str], dict[str, str]]:
    sure = {field: field for field in D20_FIELDS} | _NAMES | _D20_SURE
    likely = _LIKELY_NAMES | {each: meaning for meaning, all_of in _D20_LIKELY.items() for each in all_of}
    for short, attribute in ABILITIES.items():
        sure |= dict.fromkeys((short, LONG_NAMES[attribute][0]), short)
        for stem in (short, LONG_NAMES[attribute][0]):
            likely |= dict.fromkeys((f"{stem} mod", f"{stem} modifier"), f"{short} modifier")
    parts = {"attack": "attack", "to hit": "to hit", "attack bonus": "to hit", "damage": "damage"}
    parts |= {each: each for each in ("damage bonus", "damage type")}
    return sure, likely | _numbered(parts)
