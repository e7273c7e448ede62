"""A roster file into character sheets. Every bad cell is reported at once, by row and column."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from upperhand.formats.reading.files import is_setup_name
from upperhand.formats.reading.tables import Row, is_workbook, read_tables, read_text, text_tables
from upperhand.formats.rosters import cells, contents, doubts
from upperhand.formats.rosters.d20 import bestiaries, files
from upperhand.formats.rosters.headers import Header, NoHeader, character_rows, find_header
from upperhand.formats.rosters.headings import Headings
from upperhand.formats.rosters.notation import fields_text
from upperhand.formats.rosters.rows import RowReader
from upperhand.rules import names
from upperhand.rules.meaning.reading import Reading
from upperhand.rules.meaning.setups import fighter_as_meant, texts_of
from upperhand.rules.meaning.terms import with_everyday_skills
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.dice_worlds import USUAL_WORLD
from upperhand.rules.setup.terms import with_defaults
from upperhand.rules.setup.warnings import sheet_notices
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Fault, Invalid, Refusal
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.setup.reviews import Notice
from upperhand.schemas.setup.rosters import Conversion, Roster, RosterFile
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.terms import Terms
from upperhand.schemas.setup.worlds import World

FAULTS_LISTED = 500
HEADER_WITHIN_CHARS = 20_000

_RULESET_OF: dict[Conversion | None, Ruleset] = {"d20": "d20", "fudge": "cards"}


class Layout(NamedTuple):
    """A table's columns, settled, and its rows of characters. `world` is resolved."""

    header: Header
    rows: list[Row]
    world: World
    warnings: list[str]


def read_roster(
    data: bytes,
    ruleset: Ruleset | None = None,
    world: World | None = None,
    sheet: str | None = None,
    *,
    convert: Conversion | None = None,
    columns: Mapping[str, str] | None = None,
    mend: bool = False,
) -> Roster:
    """The characters in a file. With no ruleset or world, the file tells the ruleset."""
    asked = _ruleset(ruleset, world, convert)
    if not columns and (bestiary := bestiary_in(data)):
        if asked not in (None, "d20"):
            raise Invalid(
                f"this file holds d20 stat blocks, but the ruleset here is {asked}", field="ruleset"
            )
        return _not_empty(bestiaries.roster_of(*bestiary))
    layout = lay_out(data, ruleset, world, sheet, convert, columns)
    if rules_of(layout.world).has_stat_blocks:
        return _not_empty(bestiaries.table_roster(layout.header, layout.rows, layout.warnings))
    try:
        return _read_rows(layout, cells.fudge_level_in if convert else cells.level_in, mend)
    except Invalid as error:
        if convert or all(fault.detail != cells.FUDGE_ADVICE for fault in error.errors):
            raise
    return read_roster(data, ruleset, world, sheet, convert="fudge", columns=columns, mend=mend)


def bestiary_in(data: bytes) -> tuple[list[files.Found], list[str]] | None:
    """The creatures of a file that is no table, and the warnings about its text."""
    if is_workbook(data) or not data.strip():
        return None
    text, warnings = read_text(data)
    text = text.removeprefix("\ufeff")
    if not files.is_data(text):
        start = [replace(table, fault=None) for table in text_tables(text[:HEADER_WITHIN_CHARS])]
        with suppress(Refusal):
            if contents.is_whole_table(find_header(start, Headings(USUAL_WORLD, "d20"), None)[0]):
                return None
    return (found, warnings) if (found := files.found_in(text)) else None


def lay_out(
    data: bytes,
    ruleset: Ruleset | None,
    world: World | None,
    sheet: str | None,
    convert: Conversion | None,
    columns: Mapping[str, str] | None,
) -> Layout:
    ruleset, tables = _ruleset(ruleset, world, convert), list(read_tables(data))
    if ruleset is None:
        with suppress(Refusal):
            header, _ = find_header(tables, Headings(USUAL_WORLD, "d20", columns), sheet)
            ruleset = "d20" if contents.tells_of_d20(header, (columns or {}).values()) else None
    is_d20 = rules_of(ruleset).has_stat_blocks
    headings = headings_for(world, "d20" if is_d20 else convert, columns)
    try:
        header, warnings = find_header(tables, headings, sheet)
    except NoHeader as error:
        if any(len(row.cells) > 1 for table in tables for row in table.rows[:1]):
            raise
        raise NoHeader(
            f"this file is in no format that is known; {files.FORMATS}. As a table, {error.detail}"
        ) from None
    if not is_d20:
        below = [row for row in header.table.rows if row.number > header.row.number]
        is_cards = None if ruleset is None else rules_of(ruleset).has_qualities
        header = contents.with_level_columns(header, below, is_cards=is_cards)
    rows = character_rows(header, warnings)
    resolved = resolve_world(world, ruleset or ("cards" if contents.tells_of_cards(header, rows) else "dice"))
    header, misfits = contents.without_misfits(header, rows, resolved)
    of_d20 = [] if convert or is_d20 else doubts.d20_columns(header)
    warnings += doubts.unused_columns(header, rows, headings, misfits, of_d20)
    return Layout(header, rows, resolved, warnings)


def headings_for(
    world: World | None, convert: Conversion | None, columns: Mapping[str, str] | None
) -> Headings:
    has_attributes = rules_of(world.ruleset if world else None).has_attributes
    return Headings(resolve_world(world if has_attributes else None, "dice"), convert, columns)


def roster_file(
    data: bytes,
    sheet: str | None = None,
    convert: Conversion | None = None,
    columns: Mapping[str, str] | None = None,
    mend: bool = False,
) -> RosterFile:
    content = base64.b64encode(data).decode()
    return RosterFile(base64=content, sheet=sheet, convert=convert, columns=dict(columns or {}), mend=mend)


def is_setup_file(data: bytes, filename: str) -> bool:
    """Bestiaries are JSON and YAML too."""
    try:
        return is_setup_name(filename) and not bestiary_in(data)
    except Refusal:
        return True


def read_roster_file(file: RosterFile, ruleset: Ruleset | None = None, world: World | None = None) -> Roster:
    return read_roster(
        _content(file), ruleset, world, file.sheet, convert=file.convert, columns=file.columns, mend=file.mend
    )


def contestants_of(roster: Roster) -> tuple[Contestant, ...]:
    return tuple(roster.contestants or (Contestant(**asdict(sheet)) for sheet in roster.characters))


def warnings_on_storing(roster: Roster, world: World | None) -> list[str]:
    """A stored character is a sheet, and holds nothing about contests."""
    warnings = list(roster.warnings)
    if roster.contestants:
        warnings.append("Ranks, conditions, plans and tactics are not stored; give them in each set-up.")
    usual = (world and world.terms) or Terms()
    if roster.terms and with_defaults(usual, roster.terms) != usual:
        terms = fields_text(msgspec.to_builtins(roster.terms), ", ")
        warnings.append(f"Terms are not stored; set {terms} in each contest, or in the terms of a world.")
    return warnings


def refusal_of(faults: list[Fault], advice: str = "") -> Invalid:
    """One refusal that lists what is wrong all over a roster. Its text gives each cause once."""
    listed = tuple(faults[:FAULTS_LISTED])
    if len(faults) == 1:
        return Invalid(faults[0].detail + advice, field=faults[0].field, code="bad_roster", errors=listed)
    places: dict[str, list[str]] = {}
    for fault in listed:
        places.setdefault(fault.detail, []).append(fault.field)
    lines = "".join(f"\n  {_first_of(fields)}: {detail}" for detail, fields in places.items())
    more = f"\n  and {len(faults) - len(listed):,} more" if len(faults) > len(listed) else ""
    detail = f"the roster has {len(faults):,} faults:{lines}{more}{advice}"
    return Invalid(detail, code="bad_roster", errors=listed)


def with_files_read(request: BatchRequest) -> tuple[BatchRequest, list[str]]:
    """The request with its roster files turned into contestants and terms, and the warnings about them."""
    warnings: list[str] = []
    rulesets: set[Ruleset] = set()
    world = request.contest.world if isinstance(request.contest.world, World) else None
    for field in ("roster", "party"):
        file = getattr(request, field)
        if isinstance(file, RosterFile):
            try:
                roster = read_roster_file(file, request.contest.ruleset, world)
            except Refusal as error:
                raise type(error)(error.detail, field=field, code=error.code, errors=error.errors) from None
            rulesets.add(roster.ruleset)
            check_same_game(rulesets)
            unsaid = [text for text in roster.warnings if text not in warnings]
            warnings += [f"In the party: {text}" if field == "party" else text for text in unsaid]
            contest = with_defaults(request.contest, roster.terms)
            request = replace(request, contest=contest, **{field: contestants_of(roster)})
    return request, warnings


def check_same_game(rulesets: set[Ruleset]) -> None:
    if "d20" in rulesets and len(rulesets) > 1:
        raise Invalid(
            f"d20 sheets cannot meet those of {min(rulesets - {'d20'})}; "
            "give both files in one ruleset, such as with the columns class and level, or hp and ac",
            field="party",
        )


def _first_of(fields: list[str]) -> str:
    if len(fields) <= names.MOST_LISTED:
        return "; ".join(fields)
    return f"{'; '.join(fields[: names.MOST_LISTED])} and {len(fields) - names.MOST_LISTED} more"


def _content(file: RosterFile) -> bytes:
    if file.stored:
        raise Invalid("a stored roster lives on a server; use one (--url), or give the file", field="stored")
    if (file.csv is None) == (file.base64 is None):
        raise Invalid("give either csv, the text, or base64, the file")
    if file.csv is not None:
        return file.csv.encode()
    try:
        return base64.b64decode("".join((file.base64 or "").split()), validate=True)
    except ValueError:
        raise Invalid("base64 is not in base64; encode the file's bytes, with no prefix") from None


def _ruleset(asked: Ruleset | None, world: World | None, convert: Conversion | None) -> Ruleset | None:
    ruleset, made = asked or (world.ruleset if world else None), _RULESET_OF.get(convert)
    if ruleset and made and ruleset != made:
        raise Invalid(
            f"{convert} gives {made} sheets, but the ruleset here is {ruleset}; leave one of them out",
            field="convert",
        )
    return ruleset or made


def _not_empty(roster: Roster) -> Roster:
    if not roster.characters:
        raise refusal_of(roster.unread)
    return roster


def _read_rows(layout: Layout, ladder: cells.Ladder, mend: bool) -> Roster:
    header, rows, world, warnings = layout
    faults: list[Fault] = []
    readers = [RowReader(header, row, faults, world, ladder) for row in rows]
    contestants = [reader.contestant() for reader in readers]
    terms = _agreed_terms(readers)
    reading = Reading(with_everyday_skills(world) if rules_of(world).has_attributes else world)
    meant = [] if faults else [_as_meant(reading, *row) for row in zip(readers, contestants, strict=True)]
    if faults:
        is_d20 = doubts.d20_columns(header)
        raise refusal_of(faults, f"\n(If this is a d20 bestiary, {doubts.D20_ADVICE}.)" if is_d20 else "")
    notices = [notice for each in meant for notice in _notices(each, world)]
    contestants = meant if mend else contestants
    sheets = [
        Sheet(**{name: getattr(each, name) for name in Sheet.__struct_fields__}) for each in contestants
    ]
    all_bare = all(map(doubts.is_bare, sheets))
    roster = Roster(
        ruleset=rules_of(world).name,
        characters=sheets,
        rows=[row.number for row in rows],
        warnings=[
            *([doubts.NO_TRAITS] if all_bare else []),
            *warnings,
            *doubts.low_attributes(sheets),
            *doubts.odd_characters(sheets, skip_bare=all_bare),
            *doubts.noticed(notices),
        ],
        terms=terms,
        choices=texts_of(reading.shown()),
    )
    return (
        roster if contestants_of(roster) == tuple(contestants) else replace(roster, contestants=contestants)
    )


def _as_meant(reading: Reading, row: RowReader, contestant: Contestant) -> Contestant:
    """As a fight with no skill of its own would read it."""
    try:
        return fighter_as_meant(reading, contestant)
    except Invalid as refusal:
        row.fault("attacks", refusal.detail)
        return contestant


def _notices(contestant: Contestant, world: World) -> list[Notice]:
    """The warnings that any set-up with this row would give."""
    # That takes longer than reading the row, and most rows have one attack.
    is_plain = not contestant.aids and len(contestant.attacks) <= 1
    if is_plain and all(
        each.uses is None and not each.tax and not world.powers for each in contestant.attacks
    ):
        return []
    return sheet_notices(contestant, world.ruleset, world)


def _agreed_terms(readers: list[RowReader]) -> Terms | None:
    agreed = None
    for reader in readers:
        terms = reader.terms()
        if terms and agreed and terms != agreed:
            reader.fault("terms", "an earlier row has other terms, and they hold for all; make them agree")
        agreed = agreed or terms
    return agreed
