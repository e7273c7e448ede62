"""Finds a roster's header, and what each of its columns means."""

import re
from collections.abc import Iterable

from msgspec import Struct

from upperhand.formats.coercion import nearest, quoted
from upperhand.formats.roster_cells import tidy
from upperhand.formats.tables import Row, Table
from upperhand.rules import names
from upperhand.rules.setup.attributes import LONG_NAMES, all_attributes
from upperhand.schemas.errors import Invalid, TooLarge, Unreadable
from upperhand.schemas.worlds import World

HEADER_WITHIN_ROWS = 50
ROSTER_COLUMNS = 200

FIELDS = ("name", "armor", "defense", "attack", "attack skill", "damage", "skills", "qualities", "powers")
_OTHER_HEADINGS = {
    "armour": "armor",
    "defence": "defense",
    "dmg": "damage",
    "character": "name",
    "character name": "name",
    "npc": "name",
}
_BRACKETED = re.compile(r"([^()]*)\(([^()]*)\)")


class Header(Struct, frozen=True):
    """`meanings` has, for each cell of the `row`, one of `FIELDS`, an attribute's short name, or None."""

    table: Table
    row: Row
    meanings: list[str | None]

    @property
    def known(self) -> int:
        return sum(meaning is not None for meaning in self.meanings)

    def heading(self, column: int) -> str:
        return tidy(self.row.cells[column]) if column < len(self.row.cells) else ""

    def place(self, column: int) -> str:
        """A column as messages name it: `column D ('BE')`."""
        heading = self.heading(column)
        return f"column {column_letters(column)}" + (f" ({quoted(heading)})" if heading else "")


class Headings:
    """The headings that mean something in a world."""

    def __init__(self, dice_world: World) -> None:
        spellings = {field: field for field in FIELDS} | _OTHER_HEADINGS
        for attribute in all_attributes(dice_world):
            spellings |= dict.fromkeys((attribute, *LONG_NAMES.get(attribute, ())), attribute)
        self._spellings = list(spellings)
        self._meanings = {_key(spelling): meaning for spelling, meaning in spellings.items()}

    def meaning(self, cell: str) -> str | None:
        """`Strength (BP)` is BP, but `Damage (average)` is some other column."""
        if match := _BRACKETED.fullmatch(tidy(cell)):
            outside, inside = (self._meanings.get(_key(part)) for part in match.groups())
            return outside if outside == inside else None
        return self._meanings.get(_key(cell))

    def hint(self, heading: str) -> str:
        guess = nearest(heading, self._spellings, cutoff=0.7)
        return f"; did you mean {guess!r}?" if guess else "."


def find_header(tables: Iterable[Table], headings: Headings, sheet: str | None) -> tuple[Header, list[str]]:
    """The header with the most known columns, and warnings about what else the file holds."""
    tables = list(tables)
    titles = [table.title for table in tables if table.title is not None]
    if sheet is not None:
        title = names.choose(sheet, titles, "a visible worksheet of this file", "sheet")
        tables = [table for table in tables if table.title == title]
    headers = [header for table in tables if (header := _header_of(table, headings))]
    if not headers:
        raise _no_header(tables)
    best = max(headers, key=lambda header: header.known)
    if best.table.fault:
        raise Unreadable(best.table.fault)
    if any(cell.strip() for row in best.table.rows for cell in row.cells[ROSTER_COLUMNS:]):
        raise TooLarge(f"a roster has at most {ROSTER_COLUMNS} columns; remove those that are not used")
    _refuse_doubles(best)
    others = [repr(header.table.title) for header in headers if titles and header is not best]
    warning = f"Only the worksheet {best.table.title!r} is read, not {names.listing(others)}."
    return best, [f"{warning} Name the sheet to choose another."] if others else []


def column_letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def _key(heading: str) -> str:
    return re.sub(r"[\s_:*.#-]+", "", names.fold(tidy(heading)))


def _header_of(table: Table, headings: Headings) -> Header | None:
    candidates = (
        Header(table, row, [headings.meaning(cell) for cell in row.cells[:ROSTER_COLUMNS]])
        for row in table.rows[:HEADER_WITHIN_ROWS]
    )
    named = (header for header in candidates if "name" in header.meanings)
    return max(named, key=lambda header: header.known, default=None)


def _no_header(tables: list[Table]) -> Unreadable:
    first = next((table.rows[0] for table in tables if table.rows), None)
    if first is None:
        return Unreadable(
            tables[0].fault or "the roster is empty; give a header and a row for each character"
        )
    return Unreadable(
        f"no header has a 'name' column (row {first.number} starts {quoted(','.join(first.cells))}); "
        "put a row such as 'name,BP,BS,BE,attack,damage' above the characters, in CSV or xlsx"
    )


def _refuse_doubles(header: Header) -> None:
    for column, meaning in enumerate(header.meanings):
        if meaning is not None and (first := header.meanings.index(meaning)) != column:
            raise Invalid(
                f"{header.place(first)} already gives {meaning}; keep one of them",
                field=f"row {header.row.number}, {header.place(column)}",
            )
