"""What a roster's cells tell about its columns, where the headings alone do not."""

from collections.abc import Iterable

from msgspec.structs import replace

from upperhand.formats.reading.coercion import number_in
from upperhand.formats.reading.tables import Row
from upperhand.formats.rosters import cells
from upperhand.formats.rosters.headers import Header
from upperhand.formats.rosters.headings import D20_PROSE, D20_TAKING_PART, is_attribute, key_of
from upperhand.formats.rosters.rows import CARDS_COLUMNS, tentative_readers
from upperhand.rules import names
from upperhand.rules.d20.sheets.classes import CLASSES
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import LONG_NAMES
from upperhand.schemas.errors import Refusal
from upperhand.schemas.setup.worlds import World

CELLS_TRIED = 20

# Good is no level here.
_NEVER_TRAITS = ("alignment", "notes", "note")
_OURS_ALONE = {key_of(each) for each in (*LONG_NAMES, "qualities", "attack skill")} - {"mp"}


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


def tells_of_d20(header: Header, given: Iterable[str]) -> bool:
    """Of a header that was read with the headings of d20. `given` are the meanings that the GM named."""
    rows = [row for row in header.table.rows if row.number > header.row.number]
    keys = {key_of(cell) for cell in (*header.row.cells, *given)}
    if keys & _OURS_ALONE:
        return False
    if "armor class" in header.meanings:
        return True
    if "class" in header.meanings:
        classes = cells_under(header.meanings.index("class"), rows)[:CELLS_TRIED]
        has_level = "level" in header.meanings or all(cell.strip()[-1].isdecimal() for cell in classes)
        if has_level and any(names.find(cell.rstrip("0123456789 "), CLASSES) for cell in classes):
            return True
    has_points = "hit points" in header.meanings or "hit dice" in header.meanings
    has_levels = any(_holds_levels(cells_under(column, rows)) for column in range(len(header.meanings)))
    return has_points and not has_levels and not keys & {"skills", "defense", "defence", "powers", "armor"}


def is_whole_table(header: Header) -> bool:
    """Its cells may hold stat blocks. A list of names and challenges above the blocks is no such table."""
    if header.table.turned:
        return "armor class" in header.meanings
    return not {"armor class", "hit points", "hit dice", "class", *D20_PROSE}.isdisjoint(header.meanings)


def without_misfits(header: Header, rows: list[Row], world: World) -> tuple[Header, dict[int, str]]:
    """Gives up each tentative column in which most cells are something else, with the cause by column."""
    readers, meanings, causes = tentative_readers(world), list(header.meanings), {}
    is_d20 = rules_of(world).has_stat_blocks
    for column, meaning in enumerate(header.meanings):
        if meaning not in readers or column in header.given or (is_d20 and meaning not in D20_TAKING_PART):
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
