"""One row of a roster in our own columns, read into a contestant."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from upperhand.formats.reading.decoding import convert, parse_json
from upperhand.formats.reading.tables import Row
from upperhand.formats.rosters import cells, notation
from upperhand.formats.rosters.headers import Header
from upperhand.formats.rosters.headings import LATER_ATTACKS, is_attribute
from upperhand.rules import names
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.sheet_moves import resolve_conditions
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas.errors import Fault, Invalid, Refusal
from upperhand.schemas.setup.setups import Contestant, Tactics
from upperhand.schemas.setup.sheets import Aid, Attack
from upperhand.schemas.setup.terms import Terms
from upperhand.schemas.setup.worlds import World

T = TypeVar("T")

CARDS_COLUMNS = ("qualities", "powers")
OVERFLOW = "it has more cells than the header; quote any cell that holds the separator"


def tentative_readers(world: World) -> dict[str, Callable[[str], Any]]:
    return {
        "attacks": partial(notation.moves_in, kind=Attack, world=world),
        "aids": partial(notation.moves_in, kind=Aid, world=world),
        **{name: partial(_one_field, name) for name in ("actions", "rank", "surprised", "arrives", "chips")},
        "conditions": notation.conditions_in,
        "plan": notation.plan_in,
        "tactics": partial(notation.fields_in, kind=Tactics),
        "terms": partial(notation.fields_in, kind=Terms),
        "extras": _extras_in,
    }


class CellReader:
    """Reads one row, adding to `faults` and going on, so that no bad cell hides another."""

    def __init__(self, header: Header, row: Row, faults: list[Fault]) -> None:
        self._header, self._row, self._faults = header, row, faults
        self.cells = header.filled(row)

    def name(self) -> str | None:
        if "name" not in self.cells:
            self.fault("name", "the character has no name; give one, or clear the row")
        if self._header.overflows(self._row):
            self.fault("", OVERFLOW)
        return self.read("name", cells.name_in)

    def read(self, meaning: str, reader: Callable[[str], T]) -> T | None:
        if meaning in self.cells:
            try:
                if meaning != "extras":
                    cells.check_value(self.cells[meaning])
                return reader(self.cells[meaning])
            except Refusal as error:
                self.fault(meaning, error.detail)
        return None

    def fault(self, meaning: str, detail: str) -> None:
        self._faults.append(Fault(self._header.field(self._row, meaning), detail))


class RowReader(CellReader):
    """With `ladder` from another game, `skills` are levels too."""

    def __init__(
        self, header: Header, row: Row, faults: list[Fault], world: World, ladder: cells.Ladder
    ) -> None:
        super().__init__(header, row, faults)
        self._world, self._ladder, self._readers = world, ladder, tentative_readers(world)

    def contestant(self) -> Contestant:
        faults_before = len(self._faults)
        name = self.name()
        self._refuse_other_ruleset()
        attributes = {each: self.read(each, cells.score_in) for each in self.cells if is_attribute(each)}
        given = {each: self.read(each, self._readers[each]) for each in self._readers if each != "terms"}
        tactics, plan = given.pop("tactics") or Tactics(), given.pop("plan")
        extras, listed = given.pop("extras") or {}, given.pop("attacks") or ()
        levels = partial(cells.qualities_in, ladder=self._ladder)
        skills_are_levels = rules_of(self._world).has_qualities
        fields = {
            "name": name,
            "attributes": {each: value for each, value in attributes.items() if value is not None},
            "armor": self.read("armor", cells.points_in),
            "defense": self.read("defense", cells.skill_name_in),
            "attacks": (*self._attacks_in_columns(), *listed),
            "skills": {} if skills_are_levels else self._traits("skill", cells.bonus_in, cells.skills_in),
            "qualities": self._traits("quality", self._ladder, levels),
            "powers": self.read("powers", partial(cells.powers_in, ladder=self._ladder)),
            "tactics": replace(tactics, plan=plan) if plan else tactics,
            **given,
        }
        if len(self._faults) == faults_before:
            try:
                return self._checked({key: value for key, value in fields.items() if value} | extras)
            except Invalid as error:
                field = error.field or ""
                self.fault(field.split(".")[0].split("[")[0], error.detail.removeprefix(f"{field}: "))
        return Contestant()

    def terms(self) -> Terms | None:
        terms: Terms | None = self.read("terms", self._readers["terms"])
        return terms

    def _checked(self, fields: dict[str, Any]) -> Contestant:
        contestant = _with_one_apostrophe(Contestant(**fields))
        try:
            msgspec.convert(msgspec.to_builtins(contestant), Contestant)
        except msgspec.ValidationError:
            convert(msgspec.to_builtins(contestant), Contestant)  # Slower, but it names the limit.
        resolved = resolve_sheet(contestant, self._world, "")
        resolve_conditions(contestant.conditions, self._world, "conditions")
        moves = [move.name for move in (*resolved.attacks, *resolved.aids)]
        for line in contestant.tactics.plan:
            if line.use:
                names.choose(line.use, moves, "one of the row's moves", "plan")
        return contestant

    def _refuse_other_ruleset(self) -> None:
        is_cards = rules_of(self._world).has_qualities
        for meaning in list(self.cells):
            is_for_dice = is_attribute(meaning) or meaning.startswith("skill:")
            is_for_dice |= meaning == "skills" and self._ladder is cells.level_in
            is_for_cards = meaning in CARDS_COLUMNS or meaning.startswith("quality:")
            if is_for_dice if is_cards else is_for_cards:
                self.fault(meaning, f"the {self._world.ruleset} ruleset has no such column; clear it")
                del self.cells[meaning]

    def _traits(
        self, kind: str, one: Callable[[str], int], many: Callable[[str], dict[str, int]]
    ) -> dict[str, int]:
        """Those listed in a cell, and those that have a column each."""
        is_cards = rules_of(self._world).has_qualities
        traits: dict[str, int] = {}
        for meaning in self.cells:
            found = None
            if meaning.startswith(f"{kind}:"):
                value = self.read(meaning, one)
                found = None if value is None else {meaning.partition(":")[2]: value}
            elif meaning in ("skills", "qualities") and is_cards == (kind == "quality"):
                found = self.read(meaning, many)
            for name in set(found or ()).intersection(traits):
                self.fault(meaning, f"{name!r} is in another column too; keep one")
            traits |= found or {}
        return traits

    def _attacks_in_columns(self) -> list[Attack]:
        suffixes = ("", *(f" {number}" for number in LATER_ATTACKS))
        numbered = any(meaning[-1].isdecimal() for meaning in self.cells)
        return [attack for suffix in suffixes[: None if numbered else 1] if (attack := self._attack(suffix))]

    def _attack(self, suffix: str) -> Attack | None:
        name = self.read(f"attack{suffix}", cells.name_in)
        skill = self.read(f"attack skill{suffix}", cells.skill_name_in)
        damage, dice = self.read(f"damage{suffix}", partial(cells.damage_in, world=self._world)) or (0, None)
        if f"damage{suffix}" not in self.cells:
            if not (name or skill):
                return None
            if not rules_of(self._world).deals_margin:
                detail = "the attack has no damage; give points or dice in the damage column"
                self.fault(f"damage{suffix}", detail)
        return Attack(name=name or skill or "Attack", skill=skill, damage=damage, dice=dice)


def _with_one_apostrophe(sheet: Contestant) -> Contestant:
    """A spreadsheet curls the apostrophe in one cell and not in the next."""
    had = (*sheet.skills, *sheet.qualities, *sheet.powers)

    def spelt(name: str | None) -> str | None:
        found = names.find(name, had) if name and "'" in names.loose(name) else None
        return found or name

    return replace(
        sheet,
        defense=spelt(sheet.defense),
        attacks=tuple(replace(each, skill=spelt(each.skill)) for each in sheet.attacks),
        aids=tuple(replace(each, skill=spelt(each.skill)) for each in sheet.aids),
    )


def _one_field(name: str, cell: str) -> object:
    return getattr(convert({name: cells.tidy(cell)}, Contestant), name)


def _extras_in(cell: str) -> dict[str, object]:
    """Any fields of a contestant, as JSON."""
    contestant = convert(parse_json(cell.encode()), Contestant)
    return {name: getattr(contestant, name) for name in msgspec.to_builtins(contestant)}
