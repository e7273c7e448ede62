"""How a roster file is understood, column by column, so that the GM can put it right."""

from collections.abc import Mapping
from contextlib import suppress

from upperhand.formats.reading.tables import Row, is_workbook, read_tables
from upperhand.formats.rosters import cells
from upperhand.formats.rosters.contents import cells_under
from upperhand.formats.rosters.doubts import d20_columns
from upperhand.formats.rosters.headers import Header, NoHeader
from upperhand.formats.rosters.headings import IGNORE, UnknownMeaning
from upperhand.formats.rosters.reading import bestiary_in, headings_for, lay_out, read_roster
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid, Refusal
from upperhand.schemas.setup.rosters import ROSTER_COLUMNS, Conversion, RosterColumn, RosterPreview
from upperhand.schemas.setup.worlds import World

SAMPLES = 3
SAMPLE_CHARS = 60


def preview_roster(
    data: bytes,
    ruleset: Ruleset | None = None,
    world: World | None = None,
    sheet: str | None = None,
    *,
    convert: Conversion | None = None,
    columns: Mapping[str, str] | None = None,
    mend: bool = False,
) -> RosterPreview:
    """Refuses only a file that cannot be read at all, or a meaning that no column can have."""
    roster, refusal, header, shown = None, None, None, []
    try:
        roster = read_roster(data, ruleset, world, sheet, convert=convert, columns=columns, mend=mend)
    except (Invalid, NoHeader) as error:
        if isinstance(error, UnknownMeaning):
            raise
        refusal = error.detail
    is_d20 = is_text = bool(not columns and bestiary_in(data))
    # If need be without what the GM said, and then as if the first column had the names.
    for given in () if is_text else (columns, None, {"column A": "name"}):
        with suppress(Refusal):
            header, rows, laid, _ = lay_out(data, ruleset, world, sheet, convert, given)
            shown = _columns(header, rows, guessed=given is not columns and given is not None)
            is_d20 = rules_of(laid).has_stat_blocks
            break
    return RosterPreview(
        sheets=[table.title or "" for table in read_tables(data)] if is_workbook(data) else [],
        sheet=header.table.title if header else None,
        columns=shown,
        meanings=headings_for(world, "d20" if is_d20 else convert, None).choices,
        suggests="d20" if header and not (convert or is_d20) and d20_columns(header) else None,
        roster=roster,
        refusal=refusal,
    )


def _columns(header: Header, rows: list[Row], *, guessed: bool) -> list[RosterColumn]:
    shown = []
    for column in range(min(max(len(header.meanings), *(len(row.cells) for row in rows)), ROSTER_COLUMNS)):
        meaning = header.meanings[column] if column < len(header.meanings) else None
        samples = [cells.tidy(cell)[:SAMPLE_CHARS] for cell in cells_under(column, rows)[:SAMPLES]]
        if samples or header.heading(column):
            unused = meaning is None or (guessed and column == 0)
            shown.append(
                RosterColumn(
                    key=header.key(column),
                    heading=header.heading(column)[:SAMPLE_CHARS],
                    meaning=IGNORE if unused else str(meaning).partition(":")[0],
                    samples=samples,
                )
            )
    return shown
