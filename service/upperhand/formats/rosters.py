"""A roster file into character sheets. Every bad cell is reported at once, by row and column."""

import base64
import difflib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from msgspec.structs import asdict, replace

from upperhand.formats import roster_cells as cells
from upperhand.formats.roster_headers import FIELDS, Header, Headings, find_header
from upperhand.formats.tables import Row, read_tables
from upperhand.rules import names
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.base import Ruleset
from upperhand.schemas.batches import BatchRequest
from upperhand.schemas.errors import Fault, Invalid, Refusal, TooLarge
from upperhand.schemas.rosters import ROSTER_ROWS, Roster, RosterFile
from upperhand.schemas.setups import Contestant
from upperhand.schemas.sheets import Attack, Sheet
from upperhand.schemas.worlds import World

T = TypeVar("T")

FAULTS_LISTED = 500
SPELLINGS_COMPARED = 4
LETTERS_COMPARED = 30

_CARDS_COLUMNS = ("qualities", "powers")
_TOTALS = ("total", "totals", "grand total", "sum")


def read_roster(
    data: bytes, ruleset: Ruleset | None = None, world: World | None = None, sheet: str | None = None
) -> Roster:
    """The characters in a CSV or xlsx file. With no ruleset or world, its columns tell the ruleset."""
    ruleset = ruleset or (world.ruleset if world else None)
    headings = Headings(resolve_world(world if rules_of(ruleset).has_attributes else None, "dice"))
    header, warnings = find_header(read_tables(data), headings, sheet)
    rows = _character_rows(header, warnings)
    if ruleset is None:
        filled = {meaning for row in rows for meaning in _filled_cells(header, row)}
        ruleset = "cards" if filled.intersection(_CARDS_COLUMNS) else "dice"
    resolved = resolve_world(world, ruleset)
    faults: list[Fault] = []
    characters = [_RowReader(header, row, resolved, faults).sheet() for row in rows]
    if faults:
        raise refusal_of(faults)
    warnings += _unused_columns(header, rows, headings) + _odd_characters(characters)
    warnings += islice(_misspelt_skills(rows, characters), names.MOST_LISTED)
    return Roster(
        ruleset=ruleset, characters=characters, rows=[row.number for row in rows], warnings=warnings
    )


def refusal_of(faults: list[Fault]) -> Invalid:
    """One refusal that lists what is wrong all over a roster."""
    listed = tuple(faults[:FAULTS_LISTED])
    if len(faults) == 1:
        return Invalid(faults[0].detail, field=faults[0].field, code="bad_roster", errors=listed)
    lines = "".join(f"\n  {fault.field}: {fault.detail}" for fault in listed)
    more = f"\n  and {len(faults) - len(listed):,} more" if len(faults) > len(listed) else ""
    return Invalid(f"the roster has {len(faults):,} faults:{lines}{more}", code="bad_roster", errors=listed)


def with_files_read(request: BatchRequest) -> tuple[BatchRequest, list[str]]:
    """The request with its roster files turned into contestants, and the warnings about them."""
    warnings: list[str] = []
    world = request.contest.world if isinstance(request.contest.world, World) else None
    for field in ("roster", "party"):
        file = getattr(request, field)
        if isinstance(file, RosterFile):
            try:
                roster = read_roster(_content(file), request.contest.ruleset, world, file.sheet)
            except Refusal as error:
                raise type(error)(error.detail, field=field, code=error.code, errors=error.errors) from None
            warnings += [f"In the party: {text}" if field == "party" else text for text in roster.warnings]
            contestants = tuple(Contestant(**asdict(sheet)) for sheet in roster.characters)
            request = replace(request, **{field: contestants})
    return request, warnings


def _content(file: RosterFile) -> bytes:
    if (file.csv is None) == (file.base64 is None):
        raise Invalid("give either csv, the text, or base64, the file")
    if file.csv is not None:
        return file.csv.encode()
    try:
        return base64.b64decode("".join((file.base64 or "").split()), validate=True)
    except ValueError:
        raise Invalid("base64 is not in base64; encode the file's bytes, with no prefix") from None


def _character_rows(header: Header, warnings: list[str]) -> list[Row]:
    """The rows under the header, less repeats of it and, with a warning, remarks and totals."""
    rows, skipped = [], []
    for row in header.table.rows:
        if row.number <= header.row.number or row.cells == header.row.cells:
            continue
        filled = _filled_cells(header, row)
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
        raise Invalid(f"no character follows the header in row {header.row.number}; add a row for each")
    if len(rows) > ROSTER_ROWS:
        raise TooLarge(f"the roster has {len(rows):,} characters and the limit is {ROSTER_ROWS:,}; split it")
    return rows


def _filled_cells(header: Header, row: Row) -> dict[str, str]:
    """A row's cells by their meaning. A dash means nothing in any column but the name."""
    return {
        meaning: cell
        for meaning, cell in zip(header.meanings, row.cells, strict=False)
        if meaning
        and (
            cells.tidy(cell)
            if meaning == "name"
            else not cells.is_blank(cell, is_attribute=meaning not in FIELDS)
        )
    }


def _unused_columns(header: Header, rows: list[Row], headings: Headings) -> list[str]:
    holding = {column for row in rows for column, cell in enumerate(row.cells) if cell.strip()}
    holding |= {column for column in range(len(header.meanings)) if header.heading(column)}
    used = {column for column, meaning in enumerate(header.meanings) if meaning}
    return [
        f"The {header.place(column)} is not used{headings.hint(header.heading(column))}"
        for column in sorted(holding - used)
    ]


def _odd_characters(characters: list[Sheet]) -> list[str]:
    warnings = []
    if bare := [repr(sheet.name) for sheet in characters if sheet == Sheet(name=sheet.name)]:
        warnings.append(
            f"Rows with a name and nothing else are read as average characters: {names.listing(bare)}. "
            "Remove any that is a heading or a note."
        )
    counts = Counter(names.fold(sheet.name or "") for sheet in characters)
    if shared := {repr(each.name): None for each in characters if counts[names.fold(each.name or "")] > 1}:
        warnings.append(f"Rows that share a name stay separate characters: {names.listing(shared)}.")
    return warnings


def _misspelt_skills(rows: list[Row], characters: list[Sheet]) -> Iterator[str]:
    """A skill that a row rolls and lacks is rolled untrained, which is seldom meant if it has one like it."""
    for row, sheet in zip(rows, characters, strict=True):
        had = {names.fold(name): name for name in (*sheet.skills, *sheet.qualities, *sheet.powers)}
        for name in filter(None, (sheet.defense, *(attack.skill for attack in sheet.attacks))):
            if (folded := names.fold(name)) in had:
                continue
            # Comparing is slow, and a roster may hold 100,000 long names.
            alike = [each for each in had if each[:1] == folded[:1]][:SPELLINGS_COMPARED]
            if near := difflib.get_close_matches(folded[:LETTERS_COMPARED], alike, n=1, cutoff=0.75):
                yield f"Row {row.number} rolls {name!r}, which it lacks; did you mean {had[near[0]]!r}?"


class _RowReader:
    """Reads one row, adding to `faults` and going on, so that no bad cell hides another."""

    def __init__(self, header: Header, row: Row, world: World, faults: list[Fault]) -> None:
        self._header, self._row, self._world, self._faults = header, row, world, faults
        self._cells = _filled_cells(header, row)

    def sheet(self) -> Sheet:
        faults_before = len(self._faults)
        self._check_shape()
        attributes = {name: self._read(name, cells.points_in) for name in self._cells if name not in FIELDS}
        sheet = Sheet(
            name=self._read("name", cells.name_in),
            attributes={name: value for name, value in attributes.items() if value is not None},
            armor=self._read("armor", cells.points_in) or 0,
            defense=self._read("defense", cells.skill_name_in),
            attacks=self._attacks(),
            skills=self._read("skills", cells.skills_in) or {},
            qualities={**(self._read("qualities", cells.qualities_in) or {})},
            powers={**(self._read("powers", cells.powers_in) or {})},
        )
        if len(self._faults) == faults_before:
            try:
                resolve_sheet(sheet, self._world, "")
            except Invalid as error:
                field = error.field or ""
                self._fault(field.split(".")[0], error.detail.removeprefix(f"{field}: "))
        return sheet

    def _check_shape(self) -> None:
        if "name" not in self._cells:
            self._fault("name", "the character has no name; give one, or clear the row")
        # In text, a cell past the header's end means that an unquoted delimiter has split another.
        if self._header.table.title is None and any(map(str.strip, self._row.cells[self._width() :])):
            self._fault("", "it has more cells than the header; quote any cell that holds the separator")
        is_cards = rules_of(self._world).has_qualities
        for meaning in list(self._cells):
            is_for_dice = meaning == "skills" or meaning not in FIELDS
            if is_for_dice if is_cards else meaning in _CARDS_COLUMNS:
                self._fault(meaning, f"the {self._world.ruleset} ruleset has no such column; clear it")
                del self._cells[meaning]

    def _width(self) -> int:
        return max(column for column, cell in enumerate(self._header.row.cells) if cell.strip()) + 1

    def _attacks(self) -> tuple[Attack, ...]:
        name, skill = self._read("attack", cells.name_in), self._read("attack skill", cells.skill_name_in)
        damage, dice = self._read("damage", lambda cell: cells.damage_in(cell, self._world)) or (0, None)
        if "damage" not in self._cells:
            if not (name or skill):
                return ()
            if not rules_of(self._world).deals_margin:
                self._fault("damage", "the attack has no damage; give points or dice in the damage column")
        return (Attack(name=name or skill or "Attack", skill=skill, damage=damage, dice=dice),)

    def _read(self, meaning: str, reader: Callable[[str], T]) -> T | None:
        if meaning in self._cells:
            try:
                cells.check_value(self._cells[meaning])
                return reader(self._cells[meaning])
            except Invalid as error:
                self._fault(meaning, error.detail)
        return None

    def _fault(self, meaning: str, detail: str) -> None:
        meanings = self._header.meanings
        column = f", {self._header.place(meanings.index(meaning))}" if meaning in meanings else ""
        self._faults.append(Fault(f"row {self._row.number}{column}", detail))
