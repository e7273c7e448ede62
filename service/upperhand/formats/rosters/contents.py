"""What a roster's cells tell about its columns, where the headings alone do not."""

from msgspec.structs import replace

from upperhand.formats.reading.coercion import number_in
from upperhand.formats.reading.tables import Row
from upperhand.formats.rosters import cells
from upperhand.formats.rosters.headers import Header
from upperhand.formats.rosters.headings import is_attribute, key_of
from upperhand.formats.rosters.rows import CARDS_COLUMNS, tentative_readers
from upperhand.schemas.errors import Refusal
from upperhand.schemas.setup.worlds import World

CELLS_TRIED = 20

# Good is no level here.
_NEVER_TRAITS = ("alignment", "notes", "note")


def cells_under(column: int, rows: list[Row]) -> list[str]:
    found = (row.cells[column] for row in rows if column < len(row.cells))
    return [cell for cell in found if not cells.is_blank(cell, is_attribute=False)]


def with_level_columns(header: Header, rows: list[Row], *, is_cards: bool | None) -> Header:
    """Columns of level words as qualities. If the ruleset is open, other columns may tell against that."""
    free = [
        column
        for column, meaning in enumerate(header.meanings)
        if (meaning is None or is_attribute(meaning))
        and column not in header.given
        and key_of(header.heading(column)) not in ("", *_NEVER_TRAITS)
    ]
    levels = [] if is_cards is False else [each for each in free if _holds_levels(cells_under(each, rows))]
    if not levels or (is_cards is None and _tells_of_dice(header, rows, levels)):
        return header
    # Beside columns of words, a Strength of 100 is a quality too.
    levels += [column for column in free if header.meanings[column]]
    meanings = list(header.meanings)
    for column in levels:
        meanings[column] = f"quality:{header.heading(column)}"
    return replace(header, meanings=meanings)


def tells_of_cards(header: Header, rows: list[Row]) -> bool:
    return any(
        meaning and (meaning in CARDS_COLUMNS or meaning.startswith("quality:")) and cells_under(column, rows)
        for column, meaning in enumerate(header.meanings)
    )


def without_misfits(header: Header, rows: list[Row], world: World) -> tuple[Header, dict[int, str]]:
    """Gives up each tentative column in which most cells are something else, with the cause by column."""
    readers, meanings, causes = tentative_readers(world), list(header.meanings), {}
    for column, meaning in enumerate(header.meanings):
        if meaning not in readers or column in header.given:
            continue
        tried, refused = cells_under(column, rows)[:CELLS_TRIED], []
        for cell in tried:
            try:
                if meaning != "extras":
                    cells.check_value(cell)
                readers[meaning](cell)
            except Refusal as error:
                refused.append(error.detail)
        if 2 * len(refused) > len(tried):
            meanings[column], causes[column] = None, refused[0]
    return replace(header, meanings=meanings), causes


def _holds_levels(filled: list[str]) -> bool:
    words = [cell for cell in filled[:CELLS_TRIED] if number_in(cell) is None]
    return bool(words) and 2 * sum(map(cells.is_level_word, words)) >= len(words)


def _tells_of_dice(header: Header, rows: list[Row], levels: list[int]) -> bool:
    """A column of Good and Poor beside `BP` or `1d8` is a remark, such as morale."""
    if tells_of_cards(header, rows) or any(header.meanings[column] for column in levels):
        return False
    for column, meaning in enumerate(header.meanings):
        filled = cells_under(column, rows) if meaning else []
        if filled and meaning and (is_attribute(meaning) or meaning.startswith("skill")):
            return True
        if meaning == "damage" and any(number_in(cell) is None for cell in filled):
            return True
    return False
