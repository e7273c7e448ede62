"""Who may be met together. A sheet has no habitat, so `haunts.json` goes by name and type."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from msgspec import Struct, json

from upperhand.rules import names
from upperhand.schemas.setup.sheets import Sheet

SEA = "the sea"
# A skeleton archer keeps company with the dead, and not with archers.
TYPES_BEFORE_WORDS = ("undead", "construct")


class Haunt(Struct):
    """Both are lists with commas. `types` take in those whose names hold no word of any haunt."""

    words: str
    types: str


class Table(Struct):
    haunts: dict[str, Haunt]
    peaceable: str


@cache
def _table() -> Table:
    return json.decode(files(__package__).joinpath("haunts.json").read_bytes(), type=Table)


@cache
def _haunts_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {word: [] for word in _table().peaceable.split(", ")}
    for name, haunt in _table().haunts.items():
        for word in haunt.words.split(", "):
            found.setdefault(word, []).append(name)
    return found


def _known_words(name: str) -> list[str]:
    """The one that says most comes last: a giant wolf spider is a spider, and a winter wolf no plain wolf."""
    words = re.findall(r"[\w'-]+", names.fold(name))
    runs = (" ".join(words[start:end]) for end in range(len(words) + 1) for start in reversed(range(end)))
    return [each for run in runs for each in (run.removesuffix("s"), run) if each in _haunts_by_word()]


def species_of(sheet: Sheet) -> str:
    """The forms of a shapechanger are one species."""
    return re.split(r",| \(", sheet.name or "")[0]


def is_unexpected(sheet: Sheet) -> bool:
    """Livestock, bystanders, the good, a shapechanger's lesser forms, and what needs a fight in the water."""
    known = _known_words(sheet.name or "")
    is_peaceable = bool(known) and known[-1] in _table().peaceable.split(", ")
    return is_peaceable or sheet.type == "celestial" or _haunts_of(sheet) == [SEA]


def _haunts_of(sheet: Sheet) -> list[str]:
    known = [_haunts_by_word()[word] for word in _known_words(species_of(sheet))]
    kind = names.fold(sheet.type or "").partition(" ")[0]
    of_type = [name for name, haunt in _table().haunts.items() if kind and kind in haunt.types.split(", ")]
    if any(SEA in each for each in known):
        return [SEA]
    if not known or (kind in TYPES_BEFORE_WORDS and of_type[0] not in known[-1]):
        return of_type
    return known[-1]


def companies(roster: Sequence[Sheet]) -> list[list[int]]:
    """Lists of rows that go together. Every row is in one at least, if only by itself."""
    haunts = [_haunts_of(sheet) for sheet in roster]
    found = [[row for row, own in enumerate(haunts) if name in own] for name in _table().haunts]
    # Of a row with no type and no known word, nothing says that it would shun the others.
    untyped = [row for row, sheet in enumerate(roster) if not sheet.type and haunts[row] != [SEA]]
    if not all(haunts[row] for row in untyped):
        found.append(untyped)
    return [*filter(None, found), *([row] for row, own in enumerate(haunts) if not own and roster[row].type)]
