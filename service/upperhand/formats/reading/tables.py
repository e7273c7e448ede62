"""CSV and xlsx files as rows of text, and rows back to CSV."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import chardet
from msgspec import Struct
from msgspec.structs import replace

from upperhand.formats.telling.escaping import printable
from upperhand.schemas import limits
from upperhand.schemas.errors import TooLarge, Unreadable

TEXT_LINES = 2_000_000
TABLE_ROWS = 20_000
TABLE_CELLS = 4_000_000
TOO_MANY_ROWS = f"a table has at most {TABLE_ROWS:,} rows, blank ones too; split it"
DELIMITERS = ",;\t|"
UNCALCULATED = "=(a formula that was never calculated)"

# With a second code page to choose from, chardet misreads short rosters: `Dúnedain` becomes `Dъnedain`.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAVE_AS_UTF_8 = 'save the file as UTF-8 ("CSV UTF-8" in a spreadsheet) or as xlsx'
_NOT_UNICODE = f"The file was read as Windows-1252; if a letter looks wrong, {_SAVE_AS_UTF_8}."
_ZIP_MAGIC = b"PK\x03\x04"
_OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
_FORMULA_STARTS = ("=", "+", "-", "@")


class Row(Struct, frozen=True):
    """A row that is not blank. `number` is the one that a spreadsheet shows beside it."""

    number: int
    cells: list[str]


class Table(Struct, frozen=True):
    """A worksheet, with its `title`, or a text file split at one delimiter. A `fault` ended it early.

    In one that is `turned`, the rows here are the file's columns. `warnings` are those of `read_text`.
    """

    rows: list[Row]
    title: str | None = None
    fault: str | None = None
    turned: bool = False
    warnings: Sequence[str] = ()


def read_tables(data: bytes) -> Iterator[Table]:
    """Each table that a file may hold: every visible worksheet, or the text under every delimiter."""
    _check_size(data)
    if not data.removeprefix(codecs.BOM_UTF8):
        return iter([Table([])])
    if data.startswith(_OLD_EXCEL_MAGIC):
        raise Unreadable("this is an old .xls file or has a password; save it as plain xlsx or CSV")
    if data.startswith(_ZIP_MAGIC):
        from upperhand.formats.reading.workbooks import worksheets  # Slower to import than most commands run.

        sheets = worksheets(data, UNCALCULATED)
        return (Table([Row(*row) for row in rows.items()], title) for title, rows in sheets.items())
    text, warnings = read_text(data)
    return (replace(table, warnings=warnings) for table in text_tables(text))


def text_tables(text: str) -> Iterator[Table]:
    if max(map(text.count, DELIMITERS)) > TABLE_CELLS:
        raise TooLarge(f"a table has at most {TABLE_CELLS:,} cells; remove the empty rows and columns")
    return (_split(text, delimiter) for delimiter in DELIMITERS)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_MAGIC, _OLD_EXCEL_MAGIC))


def read_text(data: bytes) -> tuple[str, list[str]]:
    """Warns unless it is Unicode: the same bytes are `Łucja` in one code page, `£ucja` in another."""
    _check_size(data)
    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=limits.BODY_BYTES, compat_names=False
    )
    encoding = found["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise Unreadable(f"line {line} is not UTF-8 text; {_SAVE_AS_UTF_8}") from None
    if "\0" in text:
        raise Unreadable(f"this is neither xlsx nor text; {_SAVE_AS_UTF_8}")
    if (lines := max(text.count("\n"), text.count("\r"))) > TEXT_LINES:
        raise TooLarge(
            f"the file has {lines:,} lines and the limit is {TEXT_LINES:,}; split it, or remove blank rows"
        )
    return text, [_NOT_UNICODE] if encoding == "cp1252" else []


def write_csv(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text is taken for a formula by a spreadsheet."""
    output = io.StringIO()
    csv.writer(output).writerows([_defused(cell) for cell in row] for row in rows)
    return output.getvalue()


def undefused(cell: str) -> str:
    """The text that `write_csv` was given."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def _defused(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _check_size(data: bytes) -> None:
    if len(data) > limits.ROSTER_BYTES:
        raise TooLarge(f"the file is over the limit of {limits.ROSTER_BYTES:,} bytes; split it")


def _split(text: str, delimiter: str) -> Table:
    lines = (line.rstrip(" \r\n") + "\n" for line in io.StringIO(text, newline=None))
    rows: list[Row] = []
    number = 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if number > TABLE_ROWS:
                return Table(rows, fault=TOO_MANY_ROWS)
            if any(cell.strip() for cell in cells):
                rows.append(Row(number, cells))
    except csv.Error as error:
        return Table(rows, fault=f"row {number + 1} is not CSV ({error}); check its double quotes")
    return Table(rows)
