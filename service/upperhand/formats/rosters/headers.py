"""Finds a roster's header among a file's tables, and the rows of characters under it."""

from collections.abc import Iterable

from msgspec import Struct

from upperhand.formats.reading.coercion import number_in, quoted
from upperhand.formats.reading.tables import TOO_MANY_ROWS, Row, Table
from upperhand.formats.rosters.cells import is_blank, tidy
from upperhand.formats.rosters.headings import FIELDS as FIELDS
from upperhand.formats.rosters.headings import GIVEN, TENTATIVE, column_letters, is_attribute, key_of
from upperhand.formats.rosters.headings import Headings as Headings
from upperhand.rules import names
from upperhand.schemas.errors import Invalid, TooLarge, Unreadable
from upperhand.schemas.setup.rosters import ROSTER_COLUMNS, ROSTER_ROWS

HEADER_WITHIN_ROWS = 50

_TOTALS = ("total", "totals", "grand total", "sum")


class NoHeader(Unreadable):
    """The file has rows, but none names the characters' column."""


class Header(Struct, frozen=True):
    """`meanings` has one for each cell of the `row`, or None. The GM has named the `given` columns."""

    table: Table
    row: Row
    meanings: list[str | None]
    given: frozenset[int] = frozenset()

    @property
    def known(self) -> int:
        return sum(bool(meaning and self.heading(column)) for column, meaning in enumerate(self.meanings))

    def heading(self, column: int) -> str:
        return tidy(self.row.cells[column]) if column < len(self.row.cells) else ""

    def key(self, column: int) -> str:
        return f"row {column + 1}" if self.table.turned else f"column {column_letters(column)}"

    def place(self, column: int) -> str:
        """A column as messages name it: `column D ('BE')`."""
        heading = self.heading(column)
        return self.key(column) + (f" ({quoted(heading)})" if heading else "")

    def line(self, row: Row) -> str:
        """A character's place as messages name it."""
        return f"column {column_letters(row.number - 1)}" if self.table.turned else f"row {row.number}"

    def field(self, row: Row, meaning: str) -> str:
        column = f", {self.place(self.meanings.index(meaning))}" if meaning in self.meanings else ""
        return self.line(row) + column

    def filled(self, row: Row) -> dict[str, str]:
        """A row's cells by their meaning. A dash means nothing in any column but the name."""
        return {
            meaning: cell
            for meaning, cell in zip(self.meanings, row.cells, strict=False)
            if meaning
            and (tidy(cell) if meaning == "name" else not is_blank(cell, is_attribute=is_attribute(meaning)))
        }

    def overflows(self, row: Row) -> bool:
        """In text, a cell just past the header's end means that an unquoted delimiter has split another."""
        width = max(len(self.row.cells), len(self.meanings))
        is_text = self.table.title is None and self.row.number > 0
        return is_text and any(map(str.strip, row.cells[width : width + 1]))


def find_header(tables: Iterable[Table], headings: Headings, sheet: str | None) -> tuple[Header, list[str]]:
    """The header with the most known columns, and warnings about what else the file holds."""
    tables = list(tables)
    titles = [table.title for table in tables if table.title is not None]
    if sheet is not None:
        title = names.choose(sheet, titles, "a visible worksheet of this file", "sheet")
        tables = [table for table in tables if table.title == title]
    headers = [header for table in tables if (header := _best_header(table, headings))]
    if not headers:
        raise _no_header(tables)
    best = max(headers, key=_merit)
    if best.table.fault:
        raise (TooLarge if best.table.fault == TOO_MANY_ROWS else Unreadable)(best.table.fault)
    if any(cell.strip() for row in best.table.rows for cell in row.cells[ROSTER_COLUMNS:]):
        raise TooLarge(f"a roster has at most {ROSTER_COLUMNS} columns; remove those that are not used")
    _check_columns(best, headings)
    others = [repr(header.table.title) for header in headers if titles and header is not best]
    warning = f"Only the worksheet {best.table.title!r} is read, not {names.listing(others)}."
    warnings = [f"{warning} Name the sheet to choose another."] if others else []
    warnings += tables[0].warnings
    if best.row.number and not any(
        key_of(cell) in map(key_of, headings.given) or headings.meaning(cell)
        for cell in best.row.cells[:ROSTER_COLUMNS]
    ):
        warnings.append(
            f"The header is taken to be {best.line(best.row)}; if that is a character, add a header."
        )
    return best, warnings


def character_rows(header: Header, warnings: list[str]) -> list[Row]:
    """The rows under the header, less repeats of it and, with a warning, remarks and totals."""
    rows, skipped = [], []
    for row in header.table.rows:
        if row.number <= header.row.number or row.cells == header.row.cells or _is_rule(row):
            continue
        filled = header.filled(row)
        is_remark = (
            row.cells[0].lstrip().startswith(("#", "```")) and len(filled) <= 1 and len(header.meanings) > 1
        )
        is_total = row is header.table.rows[-1] and names.fold(filled.get("name", "")).strip(":") in _TOTALS
        if is_remark or is_total or not filled:
            skipped.append(str(row.number))
        else:
            rows.append(row)
    if skipped:
        warnings.append(f"Rows that hold only a remark or a total are left out: {names.listing(skipped)}.")
    if not rows:
        raise Invalid(f"no character follows the header in {header.line(header.row)}; add a row for each")
    check_count(len(rows))
    return rows


def check_count(characters: int) -> None:
    if characters > ROSTER_ROWS:
        raise TooLarge(f"the roster has {characters:,} characters and the limit is {ROSTER_ROWS:,}; split it")


def _is_rule(row: Row) -> bool:
    """The line under the header of a Markdown table."""
    return len(row.cells) > 1 and "--" in "".join(row.cells) and not "".join(row.cells).strip("-: ")


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells[:ROSTER_COLUMNS])


def _merit(header: Header) -> tuple[int, int]:
    """A column given by its letter is known in any row and under any delimiter, so then the wider wins."""
    first = header.row if header.row.number else header.table.rows[0]
    return (_width(first) if header.given else 0), header.known


def _as_header(table: Table, row: Row, headings: Headings) -> Header:
    senses = headings.senses(row.cells[:ROSTER_COLUMNS])
    given = frozenset(column for column, sense in enumerate(senses) if sense.rank == GIVEN)
    return Header(table, row, [sense.meaning for sense in senses], given)


def _best_header(table: Table, headings: Headings) -> Header | None:
    header = _header_of(table, headings)
    if not (header and header.known > 1 + len(header.given)) and (turned := _turned(table, headings)):
        return _header_of(turned, headings) or header
    return header


def _header_of(table: Table, headings: Headings) -> Header | None:
    found, widest = [], 0
    for row in table.rows[:HEADER_WITHIN_ROWS]:
        header = _as_header(table, row, headings)
        if "name" in header.meanings and not _is_data(header, headings, widest):
            found.append(header)
        widest = max(widest, _width(row))
    if not found and table.rows and "name" in (bare := _as_header(table, Row(0, []), headings)).meanings:
        return bare
    return max(found, key=_merit, default=None)


def _is_data(header: Header, headings: Headings, widest_above: int) -> bool:
    """Whether a row only happens to hold a word like `npc`. Any two of three signs tell."""
    cells = header.row.cells[:ROSTER_COLUMNS]
    if key_of(header.heading(header.meanings.index("name"))) == "name":
        return False
    has_number = any(number_in(cell) is not None for cell in cells)
    has_header_above = widest_above >= max(_width(header.row), 2)
    knows_little = sum(headings.meaning(cell) is not None for cell in cells) <= 1
    return has_number + has_header_above + knows_little >= 2


def _turned(table: Table, headings: Headings) -> Table | None:
    """The table on its side, if its headings run down the first column."""
    rows = [row for row in table.rows if row.number <= ROSTER_COLUMNS]
    while rows and _width(rows[0]) < 2 and not (len(rows[0].cells) > 1 and rows[0].cells[1].strip()):
        del rows[0]
    if not rows or len(table.rows) > ROSTER_COLUMNS or table.rows[-1] is not rows[-1]:
        return None
    first = min(next(at for at, cell in enumerate(row.cells) if cell.strip()) for row in rows)
    meanings = [headings.meaning(row.cells[first]) for row in rows]
    traits = sum(meaning not in (None, "name", *TENTATIVE) for meaning in meanings[1:])
    if traits + ("name" in meanings) < 2:
        return None
    if meanings[0] not in (None, "name") and "name" not in meanings:
        return None
    width = max(at for row in rows for at, cell in enumerate(row.cells) if cell.strip()) + 1
    check_count(width - first - 1)
    columns = [[""] * rows[-1].number for _ in range(first, width)]
    for row in rows:
        for column, cell in zip(columns, row.cells[first:], strict=False):
            column[row.number - 1] = cell
    if "name" not in meanings:
        columns[0][rows[0].number - 1] = "name"
    turned = [Row(first + at + 1, cells) for at, cells in enumerate(columns) if "".join(cells).strip()]
    return Table(turned, table.title, table.fault, turned=True)


def _no_header(tables: list[Table]) -> Unreadable:
    first = next((table.rows[0] for table in tables if table.rows), None)
    if first is None:
        return Unreadable(
            tables[0].fault or "the roster is empty; give a header and a row for each character"
        )
    return NoHeader(
        f"no header has a 'name' column (row {first.number} starts {quoted(','.join(first.cells))}); "
        "put a row such as 'name,BP,BS,BE,attack,damage' above the characters, in CSV or xlsx, "
        "or say which column has the names: --column A=name"
    )


def _check_columns(header: Header, headings: Headings) -> None:
    width = max(len(row.cells) for row in header.table.rows)
    for key, column in headings.places(header.row.cells[:ROSTER_COLUMNS]).items():
        if column is None or column >= width:
            had = names.listing(
                quoted(tidy(cell)) for cell in header.row.cells[:ROSTER_COLUMNS] if tidy(cell)
            )
            raise Invalid(f"no column is {quoted(key)}; name a letter, or one of {had}", field="columns")
    for column, meaning in enumerate(header.meanings):
        if meaning is not None and (first := header.meanings.index(meaning)) != column:
            raise Invalid(
                f"{header.place(first)} already gives {meaning}; keep one of them",
                field=f"{header.line(header.row)}, {header.place(column)}",
            )
