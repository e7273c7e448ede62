"""A roster: a table with one character a row."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas.base import Name, Record, Request, Ruleset
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.setups import Contestant
from upperhand.schemas.sheets import Sheet

ROSTER_ROWS = 1_000


class RosterFile(Request, kw_only=True):
    """A roster inside JSON: the `csv` text, or any roster file in `base64`. `sheet` names a worksheet."""

    csv: str | None = None
    base64: str | None = None
    sheet: Name | None = None


Lineup = RosterFile | Annotated[tuple[Contestant, ...], Meta(min_length=1, max_length=ROSTER_ROWS)]


class RosterQuery(Request, kw_only=True):
    """`world` is a stored world's id; its attributes may be columns. `sheet` names a worksheet."""

    ruleset: Ruleset | None = None
    world: Name | None = None
    sheet: Name | None = None


class Roster(Record, kw_only=True):
    """`rows` holds each character's row number in the file."""

    ruleset: Ruleset
    characters: list[Sheet]
    rows: list[int]
    warnings: list[str]


class StoredRoster(Record, kw_only=True):
    """The new stored characters, in the order of their rows."""

    characters: list[Entry]
    warnings: list[str]
