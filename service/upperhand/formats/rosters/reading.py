"""A roster file into character sheets. Every bad cell is reported at once, by row and column."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from upperhand.formats.reading.files import is_setup_name
from upperhand.formats.reading.tables import Row, read_tables, read_text
from upperhand.formats.rosters import cells, contents, doubts
from upperhand.formats.rosters.d20 import bestiaries
from upperhand.formats.rosters.headers import Header, NoHeader, character_rows, find_header
from upperhand.formats.rosters.headings import Headings
from upperhand.formats.rosters.notation import fields_text
from upperhand.formats.rosters.rows import RowReader
from upperhand.rules import names
from upperhand.rules.notices.attack_names import says_more
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.mends import mended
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

_RULESET_OF: dict[Conversion | None, Ruleset] = {"d20": "dice", "fudge": "cards"}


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
    """The characters in a CSV or xlsx file. With no ruleset or world, its columns tell the ruleset."""
    if convert == "d20" and not columns and (text := bestiaries.text_with_no_table(data)):
        resolved = resolve_world(world, _ruleset(ruleset, world, convert) or "dice")
        return _converted(bestiaries.from_text(text, resolved), read_text(data)[1])
    try:
        layout = lay_out(data, ruleset, world, sheet, convert, columns)
    except NoHeader:
        if bestiaries.text_with_no_table(data):
            raise NoHeader(f"this is a stat block or JSON, not a table; {doubts.D20_ADVICE}") from None
        raise
    if convert == "d20":
        return _converted(bestiaries.from_table(layout.header, layout.rows, layout.world), layout.warnings)
    return _read_rows(layout, cells.fudge_level_in if convert else cells.level_in, mend)


def lay_out(
    data: bytes,
    ruleset: Ruleset | None,
    world: World | None,
    sheet: str | None,
    convert: Conversion | None,
    columns: Mapping[str, str] | None,
) -> Layout:
    ruleset = _ruleset(ruleset, world, convert)
    headings = headings_for(world, convert, columns)
    header, warnings = find_header(read_tables(data), headings, sheet)
    if convert != "d20":
        below = [row for row in header.table.rows if row.number > header.row.number]
        is_cards = None if ruleset is None else rules_of(ruleset).has_qualities
        header = contents.with_level_columns(header, below, is_cards=is_cards)
    rows = character_rows(header, warnings)
    resolved = resolve_world(world, ruleset or ("cards" if contents.tells_of_cards(header, rows) else "dice"))
    misfits: dict[int, str] = {}
    if convert != "d20":
        header, misfits = contents.without_misfits(header, rows, resolved)
    of_d20 = [] if convert else doubts.d20_columns(header)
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


def is_party_setup(data: bytes, filename: str) -> bool:
    """Whether a party comes as a set-up. Foundry's actors are JSON too."""
    return is_setup_name(filename) and b'"abilities"' not in data


def party_file(data: bytes, convert: Conversion | None = None, mend: bool = False) -> RosterFile:
    """A party in our own columns may meet a d20 bestiary, so it is converted only if it is d20 too."""
    if convert == "d20":
        with suppress(Refusal):
            if not doubts.d20_columns(lay_out(data, None, None, None, None, None).header):
                convert = None
    return roster_file(data, convert=convert, mend=mend)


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
    world = request.contest.world if isinstance(request.contest.world, World) else None
    for field in ("roster", "party"):
        file = getattr(request, field)
        if isinstance(file, RosterFile):
            try:
                roster = read_roster_file(file, request.contest.ruleset, world)
            except Refusal as error:
                raise type(error)(error.detail, field=field, code=error.code, errors=error.errors) from None
            unsaid = [text for text in roster.warnings if text not in warnings]
            warnings += [f"In the party: {text}" if field == "party" else text for text in unsaid]
            contest = with_defaults(request.contest, roster.terms)
            request = replace(request, contest=contest, **{field: contestants_of(roster)})
    return request, warnings


def _first_of(fields: list[str]) -> str:
    if len(fields) <= names.MOST_LISTED:
        return "; ".join(fields)
    return f"{'; '.join(fields[: names.MOST_LISTED])} and {len(fields) - names.MOST_LISTED} more"


def _content(file: RosterFile) -> bytes:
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
        raise Invalid(f"{convert} converts to {made}, but the ruleset here is {ruleset}", field="convert")
    return ruleset or made


def _converted(bestiary: bestiaries.Bestiary, warnings: list[str]) -> Roster:
    if bestiary.faults:
        raise refusal_of(bestiary.faults)
    return Roster(
        ruleset="dice",
        characters=bestiary.sheets,
        rows=bestiary.rows,
        warnings=[*bestiary.warnings(), *warnings, *doubts.odd_characters(bestiary.sheets)],
        terms=bestiaries.TERMS,
    )


def _read_rows(layout: Layout, ladder: cells.Ladder, mend: bool) -> Roster:
    header, rows, world, warnings = layout
    faults: list[Fault] = []
    readers = [RowReader(header, row, faults, world, ladder) for row in rows]
    contestants = [reader.contestant() for reader in readers]
    terms = _agreed_terms(readers)
    if faults:
        is_d20 = doubts.d20_columns(header)
        raise refusal_of(faults, f"\n(If this is a d20 bestiary, {doubts.D20_ADVICE}.)" if is_d20 else "")
    reviewed = [_reviewed(each, world, mend) for each in contestants]
    contestants = [contestant for contestant, _ in reviewed]
    notices = [notice for _, found in reviewed for notice in found]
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
            *doubts.misspelt_skills(header, rows, sheets),
            *doubts.noticed(notices),
        ],
        terms=terms,
        mendable=any(notice.code == doubts.MENDABLE for notice in notices),
    )
    return (
        roster if contestants_of(roster) == tuple(contestants) else replace(roster, contestants=contestants)
    )


def _reviewed(contestant: Contestant, world: World, mend: bool) -> tuple[Contestant, list[Notice]]:
    """A row, mended if that was asked, and the warnings that any set-up with it would give."""
    moves = (*contestant.attacks, *contestant.aids)
    # That takes longer than reading the row, and most rows have one attack with its skill.
    is_plain = all(each.skill and each.uses is None and not says_more(each.name) for each in moves)
    if len(moves) == len(contestant.attacks) <= 1 and is_plain:
        return contestant, []
    notices = sheet_notices(contestant, world.ruleset, world)
    mends = [each.mend for each in notices if mend and each.mend and each.code == doubts.MENDABLE]
    if not mends:
        return contestant, notices
    return _reviewed(mended(contestant, [edit for each in mends for edit in each.edits]), world, False)


def _agreed_terms(readers: list[RowReader]) -> Terms | None:
    agreed = None
    for reader in readers:
        terms = reader.terms()
        if terms and agreed and terms != agreed:
            reader.fault("terms", "an earlier row has other terms, and they hold for all; make them agree")
        agreed = agreed or terms
    return agreed
