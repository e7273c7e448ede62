"""CSV and xlsx files as rows of text, and rows back to CSV."""

import codecs
import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from upperhand.schemas import limits
from upperhand.schemas.errors import Refusal, TooLarge, Unreadable

UNPACKED_BYTES = 8 * 2**20
WORKBOOK_TAGS = 250_000
TEXT_LINES = 20_000
TABLE_CELLS = 2_000_000
DELIMITERS = ",;\t|"
UNCALCULATED = "=(a formula that was never calculated)"

# How much an untidy reading tells against each. In short files, more code pages would be mixed up.
_ENCODINGS = {"ascii": 0, "utf_8": 0, "utf_16": 0, "cp1252": 1, "cp1251": 2}
_ZIP_MAGIC = b"PK\x03\x04"
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
_MERGED_CELL = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_FORMULA_STARTS = ("=", "+", "-", "@")


class Row(Struct, frozen=True):
    """A row that is not blank. `number` is the one that a spreadsheet shows beside it."""

    number: int
    cells: list[str]


class Table(Struct, frozen=True):
    """A worksheet, with its `title`, or a text file split at one delimiter. A `fault` ended it early.

    In one that is `turned`, the rows here are the file's columns.
    """

    rows: list[Row]
    title: str | None = None
    fault: str | None = None
    turned: bool = False


def read_tables(data: bytes) -> Iterator[Table]:
    """Each table that a file may hold: every visible worksheet, or the text under every delimiter."""
    _check_size(data)
    if not data.removeprefix(codecs.BOM_UTF8):
        return iter([Table([])])
    if data.startswith(_OLD_EXCEL_MAGIC):
        raise Unreadable("this is an old .xls file or has a password; save it as plain xlsx or CSV")
    if data.startswith(_ZIP_MAGIC):
        return iter(_worksheets(data))
    text = read_text(data)
    return (_split(text, delimiter) for delimiter in DELIMITERS)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_MAGIC, _OLD_EXCEL_MAGIC))


def read_text(data: bytes) -> str:
    """A text file, in any encoding that spreadsheets and editors save."""
    _check_size(data)
    text = _decoded(data)
    if (lines := max(text.count("\n"), text.count("\r"))) > TEXT_LINES:
        raise TooLarge(
            f"the file has {lines:,} lines and the limit is {TEXT_LINES:,}; split it, or remove blank rows"
        )
    from ftfy import fix_encoding  # Slow to import.

    # One stray byte makes any detector take UTF-8 for a code page.
    return "\n".join(map(fix_encoding, text.split("\n")))


def write_csv(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text is taken for a formula by a spreadsheet."""
    output = io.StringIO()
    csv.writer(output).writerows([_defused(cell) for cell in row] for row in rows)
    return output.getvalue()


def undefused(cell: str) -> str:
    """The text that `write_csv` was given."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _check_size(data: bytes) -> None:
    if len(data) > limits.BODY_BYTES:
        raise TooLarge(f"the file is over the limit of {limits.BODY_BYTES:,} bytes; split it")


def _decoded(data: bytes) -> str:
    # Here, like openpyxl, because it is slow to import.
    from charset_normalizer import from_bytes

    # A table is not prose, so no reading is too untidy to count, and its language tells nothing.
    readings = from_bytes(data, cp_isolation=[*_ENCODINGS], threshold=math.inf, preemptive_behaviour=False)
    best = min(
        readings,
        key=lambda each: (_ENCODINGS[each.encoding] * each.chaos, _ENCODINGS[each.encoding]),
        default=None,
    )
    if best is None or "\0" in str(best):
        raise Unreadable(
            "this is neither xlsx nor text in UTF-8, UTF-16, Windows-1252 or 1251; save it as CSV UTF-8"
        )
    return str(best)


def _split(text: str, delimiter: str) -> Table:
    lines = (line.rstrip(" \r\n") + "\n" for line in io.StringIO(text, newline=None))
    rows, number = [], 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if any(cell.strip() for cell in cells):
                rows.append(Row(number, cells))
    except csv.Error as error:
        return Table(rows, fault=f"row {number + 1} is not CSV ({error}); check its double quotes")
    return Table(rows)


def _worksheets(data: bytes) -> list[Table]:
    # Imported here because it takes longer than most commands run.
    from openpyxl import load_workbook

    try:
        _check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
        # openpyxl warns of styles and extensions that it drops; only values are wanted.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(data), read_only=True)
            titles = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
            share = TABLE_CELLS // len(titles)
            return [_worksheet(values[title], formulas[title], share) for title in titles]
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets whatever its parsers raise through
        cause = type(error).__name__
        raise Unreadable(f"this is not an xlsx workbook, or is damaged ({cause}); save it again") from error


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    mend = "save the roster's sheet alone, or as CSV"
    # zipfile never unpacks more than a member declares, so this bounds the memory.
    size = sum(member.file_size for member in archive.infolist())
    if size > UNPACKED_BYTES:
        raise TooLarge(f"the workbook unpacks to {size:,} bytes and the limit is {UNPACKED_BYTES:,}; {mend}")
    # And this the time, which goes by the tag.
    tags = sum(archive.read(name).count(b"<") for name in archive.namelist())
    if tags > WORKBOOK_TAGS:
        raise TooLarge(f"the workbook has {tags:,} XML tags and the limit is {WORKBOOK_TAGS:,}; {mend}")


def _worksheet(values: Any, formulas: Any, cells_left: int) -> Table:
    # The size that a sheet declares is often wrong.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows: dict[int, list[str]] = {}
    for number, (cells, sources) in enumerate(zip(values.rows, formulas.values, strict=True), 1):
        cells_left -= 1 + len(cells)
        _check_span(cells_left)
        texts = [_cell_text(cell, source) for cell, source in zip(cells, sources, strict=True)]
        if any(text.strip() for text in texts):
            rows[number] = texts
    for column, top, bottom in _merged_downwards(values):
        cells_left -= abs(bottom - top)
        _check_span(cells_left)
        shown = rows.get(top, [])[column : column + 1]
        for number in range(top + 1, bottom + 1):
            if shown and number in rows:
                cells_left -= column
                _check_span(cells_left)
                rows[number] += [""] * (column + 1 - len(rows[number]))
                rows[number][column] = shown[0]
    return Table([Row(*row) for row in rows.items()], title=values.title)


def _merged_downwards(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """The column (from 0), first row and last row of each merged cell. Its value holds for all its rows.

    openpyxl tells of these only when it loads a sheet whole, with no bound on the cells that takes.
    """
    from openpyxl.utils import column_index_from_string

    # A private name, so pyproject.toml bounds the version.
    with sheet._get_source() as source:
        for letters, top, bottom in _MERGED_CELL.findall(source.read()):
            yield column_index_from_string(letters.decode()) - 1, int(top), int(bottom)


def _check_span(cells_left: int) -> None:
    if cells_left < 0:
        raise TooLarge(f"the workbook spans over {TABLE_CELLS:,} cells, the limit; save the roster alone")


def _cell_text(cell: Any, source: object) -> str:
    if cell.value is None:
        # A formula that gave empty text has the type "str"; one that never ran has no value at all.
        return "" if source is None or cell.data_type == "str" else UNCALCULATED
    # Fifteen digits are what a spreadsheet shows, so 14.000000000000002 is 14.
    return f"{cell.value:.15g}" if isinstance(cell.value, float) else str(cell.value)
