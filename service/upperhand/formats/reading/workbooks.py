"""The visible worksheets of an xlsx file, as text.

A small workbook can name one long text, or one whole part, many times over, so each use is counted.
This leans on openpyxl's private names, and pyproject.toml bounds its version.
"""

import io
import warnings
import zipfile
from collections import Counter
from contextlib import suppress
from typing import IO, Any, NoReturn
from xml.parsers import expat

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from upperhand.schemas.errors import Refusal, TooLarge, Unreadable

UNPACKED_BYTES = 8 * 2**20
WORKBOOK_TAGS = 250_000
TABLE_CELLS = 2_000_000
FORMAT_CHARS = 255

_READS_OF_A_PART = 4
_MEND = "save the roster's sheet alone, or as CSV"


def worksheets(data: bytes, uncalculated: str) -> dict[str, dict[int, list[str]]]:
    """By title and row number, the rows that are not blank. `uncalculated` stands for a formula never run."""
    try:
        _check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
        # openpyxl warns of styles and extensions that it drops; only values are wanted.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            reader = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
            reader.archive = _Archive(data)
            reader.read()
            room = _Room()
            visible = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _rows(sheet, room, uncalculated) for sheet in visible}
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets whatever its parsers raise through
        cause = type(error).__name__
        raise Unreadable(f"this is not an xlsx workbook, or is damaged ({cause}); save it again") from error


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    # zipfile never unpacks more than a member declares, so this bounds the memory.
    size = sum(member.file_size for member in archive.infolist())
    if size > UNPACKED_BYTES:
        raise TooLarge(f"the workbook unpacks to {size:,} bytes and the limit is {UNPACKED_BYTES:,}; {_MEND}")
    parts = [archive.read(member) for member in archive.infolist()]
    # And this the time, which goes by the tag.
    tags = sum(part.count(b"<") for part in parts)
    if tags > WORKBOOK_TAGS:
        raise TooLarge(f"the workbook has {tags:,} XML tags and the limit is {WORKBOOK_TAGS:,}; {_MEND}")
    for part in parts:
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = _check_attributes
        # Not every part is XML.
        with suppress(expat.ExpatError):
            parser.Parse(part, True)


def _refuse_doctype(*_: object) -> NoReturn:
    raise Unreadable("the workbook declares an XML document type, which no spreadsheet does; save it again")


def _check_attributes(_: str, attributes: dict[str, str]) -> None:
    """A namespace is copied into each name under it, and a number format is read for each style."""
    for name, value in attributes.items():
        if len(value) > FORMAT_CHARS and name.startswith(("xmlns", "formatCode")):
            detail = f"the workbook has a number format or XML namespace of over {FORMAT_CHARS} characters"
            raise TooLarge(f"{detail}, the limit; save the roster as CSV")


class _Archive(zipfile.ZipFile):
    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._reads: Counter[object] = Counter()

    def open(self, name: Any, *args: Any, **kwargs: Any) -> IO[bytes]:
        self._reads[name] += 1
        if self._reads[name] > _READS_OF_A_PART:
            raise TooLarge(f"the workbook uses one of its parts over and over; {_MEND}")
        return super().open(name, *args, **kwargs)


class _Room:
    """What all the worksheets together may still hold."""

    def __init__(self) -> None:
        self._cells, self._bytes = TABLE_CELLS, UNPACKED_BYTES

    def span(self, cells: int) -> None:
        self._cells -= cells
        if self._cells < 0:
            raise TooLarge(f"the workbook spans over {TABLE_CELLS:,} cells, the limit; save the roster alone")

    def put(self, text: str, row: list[str], column: int) -> None:
        """`column` counts from 1."""
        self._bytes -= len(text.encode())
        if self._bytes < 0:
            raise TooLarge(f"the workbook's cells hold over {UNPACKED_BYTES:,} bytes, the limit; {_MEND}")
        self.span(max(column - len(row), 1))
        row += [""] * (column - len(row))
        row[column - 1] = text


class _Parser(WorkSheetParser):
    """Tells of formulas without reading them: openpyxl would write a shared one out for each of its cells."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        # A formula that gave empty text has the type "str"; one that never ran has no value at all.
        never_ran = cell["value"] is None and cell["data_type"] != "str"
        return cell | {"uncalculated": never_ran and element.find(FORMULA_TAG) is not None}


def _rows(sheet: Any, room: _Room, uncalculated: str) -> dict[int, list[str]]:
    book = sheet.parent
    rows: dict[int, list[str]] = {}
    with sheet._get_source() as source:
        parser = _Parser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        for number, cells in parser.parse():
            row: list[str] = []
            for cell in cells:
                room.put(uncalculated if cell["uncalculated"] else _text(cell["value"]), row, cell["column"])
            if any(text.strip() for text in row):
                rows[number] = row
    # A merged cell's value holds for all its rows.
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        room.span(merged.max_row - merged.min_row)
        for shown in rows.get(merged.min_row, [])[merged.min_col - 1 : merged.min_col]:
            for number in range(merged.min_row + 1, merged.max_row + 1):
                if number in rows:
                    room.put(shown, rows[number], merged.min_col)
    return rows


def _text(value: object) -> str:
    # Fifteen digits are what a spreadsheet shows, so 14.000000000000002 is 14.
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
