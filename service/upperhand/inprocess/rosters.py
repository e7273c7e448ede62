"""Reading a roster from Python."""

from collections.abc import Mapping

from msgspec.structs import asdict

from upperhand.formats import rosters
from upperhand.formats.rosters.writing import roster_csv, roster_rows
from upperhand.inprocess.drawing import Row, page, table
from upperhand.inprocess.sources import Fields, FilePath, Frame, checked, plain, table_bytes, warn
from upperhand.schemas.base import Ruleset
from upperhand.schemas.setup.rosters import Conversion, Roster, RosterFile, RosterQuery
from upperhand.schemas.setup.worlds import World


class ReadRoster(Roster, kw_only=True):
    """Its `rows` are row numbers, as in the API, so those for pandas are `records()`."""

    def records(self) -> list[Row]:
        """For `pandas.DataFrame(roster.records())`: the cells of `to_csv`."""
        return roster_rows(rosters.contestants_of(self), self.terms)

    def to_csv(self) -> str:
        """In our own columns. It reads back as the same roster."""
        return roster_csv(rosters.contestants_of(self), self.terms)

    def _repr_html_(self) -> str:
        records = self.records()
        text = f"Characters for the {self.ruleset} ruleset: {len(records):,}."
        return page(text, self.warnings, table(records, *records[0]))


def read_roster(
    file: FilePath | bytes | Frame,
    *,
    convert: Conversion | None = None,
    columns: Mapping[str, str] | None = None,
    mend: bool = False,
    sheet: str | None = None,
    ruleset: Ruleset | None = None,
    world: Fields | None = None,
) -> ReadRoster:
    """Read the characters in a table or a bestiary, given by its path or as its bytes, or in a `DataFrame`.

    roster = upperhand.read_roster("monsters.csv", columns={"Foe": "name"})
    """
    how = checked(RosterFile, {"convert": convert, "columns": columns, "mend": mend, "sheet": sheet})
    roster = rosters.read_roster(
        table_bytes(file),
        checked(RosterQuery, {"ruleset": ruleset}).ruleset,
        None if world is None else checked(World, plain(world)),
        how.sheet,
        convert=how.convert,
        columns=how.columns,
        mend=how.mend,
    )
    warn(roster.warnings)
    return ReadRoster(**asdict(roster))
