"""Tells the format of a file that is not a table, and finds the creatures in it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import msgspec

from upperhand.formats.reading.decoding import parse_json
from upperhand.formats.reading.files import parse_yaml
from upperhand.formats.rosters.d20 import fight_club, pages, records
from upperhand.formats.rosters.d20.creatures import Creature
from upperhand.formats.rosters.d20.foundry import actors
from upperhand.formats.rosters.d20.values import at
from upperhand.formats.rosters.headers import check_count
from upperhand.formats.stat_blocks.block import Block
from upperhand.schemas.errors import Invalid, Refusal, Unreadable

# One YAML document. A file may hold many.
YAML_BYTES = 4 * 2**20
FORMATS = (
    "a roster is a table in CSV or xlsx, stat blocks as text or Markdown, Fantasy Statblocks, "
    "Fight Club's XML, or the JSON or YAML of 5e-bits, Open5e, Improved Initiative, 5etools "
    "or Foundry's actors"
)

_LISTS = ("results", "monster", "monsters", "creatures", "Creatures", "actors", "characters")
_JSON = re.compile(r"\s*(?:\{\s*[\"}]|\[\s*[{\]])")
_XML = re.compile(r"\s*<(?:\?xml|compendium|monster)\b")
_YAML = re.compile(r"(?:\s*(?:#.*|---)\n){0,50}\s*(?:- )?\w+:\s")
_YAML_KEY = re.compile(r"^[ -]{0,6}(?:system|data|ac|armor_class):", re.MULTILINE)
_FENCE = re.compile(r"^[> ]*```statblock[ \t]*\n((?:(?![> ]*```).*\n)*)", re.MULTILINE)


class Found(NamedTuple):
    """A creature that is yet to be read. `number` is its line, its row, or its place in a list."""

    number: int
    place: str
    name: str
    read: Callable[[], Creature]


def is_data(text: str) -> bool:
    return bool(_JSON.match(text) or _XML.match(text))


def found_in(text: str) -> list[Found]:
    """Empty for text that may be a table. JSON or XML that holds no creature is refused."""
    if is_data(text):
        is_xml = _XML.match(text)
        found = _of_records(fight_club.records_in(text) if is_xml else _listed(_json(text)))
        if not found:
            raise Unreadable(f"this {'XML' if is_xml else 'JSON'} holds no creature that is known; {FORMATS}")
        return found
    text = text.replace("\r\n", "\n")
    if (
        "```statblock" not in text
        and _YAML.match(text)
        and _YAML_KEY.search(text)
        and (found := _of_yaml(text))
    ):
        return found
    found = list(_of_fences(text)) if "```statblock" in text else []
    if found:
        text = _FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), text)
    if pages.MAY_HOLD_BLOCKS.search(text):
        found += (Found(line, f"line {line}", name, read) for line, name, read in pages.creatures_in(text))
    check_count(len(found))
    return sorted(found, key=lambda each: each.number)


def _json(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        # Foundry's older compendiums have one document on each line.
        if re.match(r"\{.*\}\r?\n\{", text):
            return [parse_json(line.encode()) for line in text.split("\n") if line.strip()]
        return parse_json(text.encode())


def _listed(document: object) -> list[object]:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or _reader(document):
        return [document]
    if inner := next((document[key] for key in _LISTS if isinstance(document.get(key), list)), None):
        return list(inner)
    # Improved Initiative's own export has a key for each creature, whose value may be JSON again.
    own = [value for key, value in document.items() if "Creatures." in key]
    return [_json(each) if isinstance(each, str) else each for each in own] or list(document.values())


def _reader(record: object) -> Callable[[object], Creature] | None:
    if actors.is_actor(record):
        return actors.creature_in
    attacks = at(record, "attacks")
    is_hero = at(record, "class") and at(record, "level") and not at(record, "actions")
    if is_hero or (records.is_monster(record) and isinstance(attacks, list) and not at(record, "actions")):
        return _as_written
    return records.creature_in if records.is_monster(record) else None


def _as_written(sheet: object) -> Creature:
    """One of our own sheets."""
    assert isinstance(sheet, dict)
    return Creature(Block(name=str(sheet.get("name") or sheet.get("class") or "")), given=sheet)


def _of_records(listed: list[object]) -> list[Found]:
    if not any(map(_reader, listed)):
        return []
    check_count(len(listed))
    return [_found(record, number, f"creature {number}") for number, record in enumerate(listed, 1)]


def _found(record: object, number: int, place: str) -> Found:
    return Found(
        number, place, records.name_of(record), partial(_reader(record) or records.creature_in, record)
    )


def _of_yaml(text: str) -> list[Found]:
    """A note may start with front matter and go on as Markdown, so only the first document must be YAML."""
    listed: list[object] = []
    for document in filter(str.strip, re.split(r"(?m)^--- *$", text)):
        try:
            listed += _listed(parse_yaml(document.encode(), YAML_BYTES))
        except Refusal as error:
            if not listed and not pages.MAY_HOLD_BLOCKS.search(text):
                raise
            listed += [error] if _YAML.match(document) else []
    kept: list[object] = [each for each in listed if isinstance(each, dict | Refusal)]
    return [
        each._replace(read=partial(_refuse, record)) if isinstance(record, Refusal) else each
        for each, record in zip(_of_records(kept), kept, strict=False)
    ]


def _of_fences(text: str) -> Iterator[Found]:
    line, counted = 1, 0
    for number, fence in enumerate(_FENCE.finditer(text), 1):
        check_count(number)
        line, counted = line + text.count("\n", counted, fence.start()), fence.start()
        try:
            record = parse_yaml(re.sub(r"(?m)^> ?", "", fence[1]).encode(), YAML_BYTES)
            yield _found(record, line, f"line {line}")
        except Refusal as error:
            named = re.search(r"(?m)^name: (.{1,100})", fence[1])
            yield Found(line, f"line {line}", named[1] if named else "", partial(_refuse, error))


def _refuse(error: Refusal) -> Creature:
    raise Invalid(error.detail)
