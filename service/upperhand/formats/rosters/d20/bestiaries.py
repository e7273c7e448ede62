"""A whole file of creatures as a roster. One that cannot be read is named, and stops no other."""

import re
from functools import partial

import msgspec
from msgspec.structs import replace

from upperhand.formats.reading.coercion import number_in
from upperhand.formats.reading.decoding import convert
from upperhand.formats.reading.tables import Row
from upperhand.formats.rosters import cells, doubts
from upperhand.formats.rosters.d20 import rows
from upperhand.formats.rosters.d20.creatures import SCORES, Creature, modifier_of
from upperhand.formats.rosters.d20.files import Found
from upperhand.formats.rosters.headers import Header
from upperhand.formats.rosters.headings import key_of
from upperhand.formats.rosters.rows import CellReader
from upperhand.formats.stat_blocks.reading import sheet_of
from upperhand.rules import names
from upperhand.rules.d20.sheets.resolve import resolve_sheet
from upperhand.schemas import limits
from upperhand.schemas.errors import Fault, Invalid, Refusal
from upperhand.schemas.setup.rosters import Roster
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet

UNARMORED = 10
_CELL = re.compile(r"(.*?)(?:, ((?:column|row) \w+(?: \(.*)?))?", re.DOTALL)
NO_ARMOR_CLASS = "These have no armor class, so it is 10 plus their DEX modifier"
NO_ATTACK = "These have no attack that could be read"
LOW_ARMOR = (
    "Most armor classes here are below 10. They are read as ascending, in which higher is better; "
    "if lower is better in this game, write them as 19 minus the number."
)
LOW_SCORES = (
    "Every ability is so low that they may be modifiers, but they are read as scores. "
    "If they are modifiers, head the columns 'STR mod' and so on."
)


class BadCells(Exception):
    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults


def roster_of(found: list[Found], warnings: list[str]) -> Roster:
    """It has no characters if none could be read."""
    read: dict[Found, Contestant] = {}
    unread: list[Fault] = []
    noted: dict[str, dict[str, None]] = {}
    for each in found:
        whose = f" ({each.name[: limits.NAME_CHARS]!r})" if each.name else ""
        try:
            creature = each.read()
            read[each] = contestant_of(creature)
        except BadCells as error:
            unread += (
                Fault(fault.field.replace(each.place, each.place + whose, 1), fault.detail)
                for fault in error.faults
            )
        except Refusal as error:
            unread.append(
                Fault(
                    each.place + whose,
                    f"{error.field}: " * bool(error.field and error.field not in error.detail) + error.detail,
                )
            )
        else:
            for note in creature.notes:
                noted.setdefault(note, {})[read[each].name or ""] = None
    contestants = list(read.values())
    sheets = [
        Sheet(**{name: getattr(each, name) for name in Sheet.__struct_fields__}) for each in contestants
    ]
    takes_part = any(
        getattr(each, name) != usual for each in contestants for name, usual in _TAKING_PART.items()
    )
    return Roster(
        ruleset="d20",
        characters=sheets,
        rows=[each.number for each in read],
        warnings=[
            *_left_out(unread),
            *(f"{note}: {_listing(list(holders))}." for note, holders in noted.items()),
            *warnings,
            *doubts.odd_characters(sheets),
        ],
        contestants=contestants if takes_part else None,
        unread=unread,
    )


def table_roster(header: Header, table_rows: list[Row], warnings: list[str]) -> Roster:
    faults: list[list[Fault]] = [[] for _ in table_rows]
    readers = [CellReader(header, row, own) for row, own in zip(table_rows, faults, strict=True)]
    to_hit = key_of(header.heading(header.meanings.index("to hit"))) if "to hit" in header.meanings else ""
    habits = rows.habits_of(readers, to_hit)
    scores = [reader.cells[each] for reader in readers for each in SCORES if each in reader.cells]

    def read(reader: CellReader, own: list[Fault]) -> Creature:
        creature = rows.creature_in(reader, habits)
        if own:
            raise BadCells(own)
        return creature

    found = [
        Found(
            row.number, header.line(row), cells.tidy(reader.cells.get("name", "")), partial(read, reader, own)
        )
        for row, reader, own in zip(table_rows, readers, faults, strict=True)
    ]
    classes = [number for each in readers if (number := number_in(each.cells.get("armor class"))) is not None]
    if not (habits.descends or scores) and 2 * sum(each < UNARMORED for each in classes) > len(classes):
        warnings = [LOW_ARMOR, *warnings]
    return roster_of(
        found, [LOW_SCORES] * (not habits.gives_modifiers and doubts.are_all_low(scores)) + warnings
    )


def contestant_of(creature: Creature) -> Contestant:
    """Checked by resolving it, and kept as it is written."""
    block, given = creature.block, creature.given
    if not block.name.strip():
        raise Invalid("it has no name; give one above its statistics")
    if block.hp is None and not block.hit_dice and given.keys().isdisjoint(("class", "hp", "hit_dice")):
        raise Invalid("it has no hit points; give them, or a class and a level")
    if block.ac is None and given.keys().isdisjoint(("class", "ac")):
        block = replace(block, ac=UNARMORED + modifier_of(block.scores.get("DEX", UNARMORED)))
        creature.notes.append(NO_ARMOR_CLASS)
    sheet = sheet_of(block)
    unplayed = tuple(dict.fromkeys((*sheet.unplayed, *creature.unplayed)))[: limits.TRAITS_PER_SHEET]
    fields = msgspec.to_builtins(replace(sheet, unplayed=unplayed)) | given
    try:
        contestant = msgspec.convert(fields, Contestant)
    except msgspec.ValidationError:
        contestant = convert(fields, Contestant)  # Slower, but it takes more spellings and names the limit.
    if not resolve_sheet(contestant, "").attacks:
        creature.notes.append(NO_ATTACK)
    return contestant


_TAKING_PART = {
    name: getattr(Contestant(), name)
    for name in Contestant.__struct_fields__
    if name not in Sheet.__struct_fields__
}


def _left_out(unread: list[Fault]) -> list[str]:
    """The first fault of each creature."""
    told: dict[str, str] = {}
    for fault in unread:
        whose, column = _CELL.fullmatch(fault.field).groups("")  # type: ignore[union-attr]
        told.setdefault(
            whose, f"{whose[0].upper()}{whose[1:]} is left out: {f'{column}: ' * bool(column)}{fault.detail}."
        )
    more = len(told) - names.MOST_LISTED
    return list(told.values())[: names.MOST_LISTED] + [
        f"{more:,} more are left out; `unread` lists them."
    ] * (more > 0)


def _listing(noted: list[str]) -> str:
    return names.listing(noted) + (f" ({len(noted):,} in all)" if len(noted) > names.MOST_LISTED else "")
