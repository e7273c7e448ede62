"""A roster: a table with one character a row."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request, Ruleset
from upperhand.schemas.catalogue import Entry, PageSize, Search
from upperhand.schemas.errors import Fault
from upperhand.schemas.queries import COMMA_LIST
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.stat_blocks import Size
from upperhand.schemas.setup.terms import Terms

# Escaped, a character takes up to 12 bytes, and a URL holds 65,535.
COLUMNS_CHARS = 5_000
ROSTER_ROWS = 5_000
ROSTER_COLUMNS = 200

Conversion = Literal["d20", "fudge"]
Rows = Annotated[tuple[Contestant, ...], Meta(min_length=1, max_length=ROSTER_ROWS)]


class RosterFile(Request, kw_only=True):
    """A roster inside JSON: the `csv` text, any roster file in `base64`, or the id of a `stored` roster.

    `sheet` names a worksheet. `columns` says what a column means, by its heading or as `column C`.
    With `mend`, what a fight would take the sheets to mean is written into them.
    """

    csv: str | None = None
    base64: str | None = None
    stored: Name | None = None
    sheet: Name | None = None
    convert: Conversion | None = None
    columns: Annotated[dict[Name, Name], Meta(max_length=ROSTER_COLUMNS)] = {}
    mend: bool = False


Lineup = RosterFile | Rows


class RosterQuery(Request, kw_only=True):
    """`world` is a stored world's id; its attributes may be columns. `sheet` names a worksheet."""

    ruleset: Ruleset | None = None
    world: Name | None = None
    sheet: Name | None = None
    convert: Annotated[Conversion, Meta(description="The game that the file was written for.")] | None = None
    columns: (
        Annotated[
            str,
            Meta(
                max_length=COLUMNS_CHARS,
                description="What columns mean: `Foe=name,column C=BP,Notes=ignore`.",
            ),
            COMMA_LIST,
        ]
        | None
    ) = None
    mend: Annotated[
        bool, Meta(description="An attack that names no skill rolls the skill of its own name.")
    ] = False


class RosterToKeep(RosterQuery, kw_only=True):
    name: Annotated[Name, Meta(description="What the Library calls the roster.")] = "Roster"


class RosterFilter(Request, kw_only=True):
    q: Search = ""
    challenge: Annotated[str, Meta(max_length=20, description="One, or a range: `1/4`, `2..5`, `10..`.")] = ""
    type: Annotated[str, Meta(max_length=limits.NAME_CHARS, description="Such as `beast`.")] = ""
    size: Annotated[Size, Meta(description="Such as `large`.")] | None = None


class RosterSearch(RosterFilter, kw_only=True):
    after: Annotated[int, Meta(ge=0, description="The `next` of the previous page.")] | None = None
    limit: PageSize = 100


class KeptRoster(Entry, kw_only=True):
    """A roster that is stored whole. `count` counts its characters. `starter` has an empty `created`."""

    ruleset: Ruleset
    count: int
    warnings: list[str]


class Roster(Record, kw_only=True):
    """`rows` holds each character's row number in the file. `terms` are those that its contests need.

    `contestants` repeats the characters if any row says how one takes part, such as by a rank or a plan.
    `choices` say what a fight takes the sheets to mean. `unread` are the creatures of a d20 file
    that could not be read, and are left out.
    """

    ruleset: Ruleset
    characters: list[Sheet]
    rows: list[int]
    warnings: list[str]
    terms: Terms | None = None
    contestants: list[Contestant] | None = None
    choices: list[str] = []
    unread: list[Fault] = []


class RosterColumn(Record, kw_only=True):
    """`key` names the column in `columns`. `meaning` is `ignore` if it is not used."""

    key: str
    heading: str
    meaning: str
    samples: list[str]


class RosterPreview(Record, kw_only=True):
    """How a file is understood. `meanings` are what a column may be; a stat block or JSON has no columns.

    `suggests` is a game that the file may be written for, though it is not evident.
    Without a `roster`, `refusal` says why.
    """

    sheets: list[str]
    sheet: str | None
    columns: list[RosterColumn]
    meanings: list[str]
    suggests: Conversion | None
    roster: Roster | None
    refusal: str | None


class RosterToWrite(Request, kw_only=True):
    characters: Rows
    terms: Terms | None = None


class StoredRoster(Record, kw_only=True):
    """The new stored characters, in the order of their rows."""

    characters: list[Entry]
    warnings: list[str]
