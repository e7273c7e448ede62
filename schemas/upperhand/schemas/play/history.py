"""A contest's past: its exported log, what an audit of one finds, forks and transcripts."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Record, Request
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Outcome

Seq = Annotated[int, Meta(ge=1, le=limits.EVENTS_PER_CONTEST * 2)]
TranscriptFormat = Literal["text", "markdown"]


class ForkRequest(Request, kw_only=True):
    """`at` is the last event that the fork shares; left out, the latest."""

    at: Seq | None = None


class ExportQuery(Request, kw_only=True):
    text: Annotated[bool, Meta(description="Add each event's sentence. An import ignores it.")] = False


class TranscriptQuery(Request, kw_only=True):
    format: TranscriptFormat = "text"


class Undoable(Record, kw_only=True, omit_defaults=False):
    """`command` would take back events `first` to `last`, which `text` tells. With none, `text` says why.

    Send `version` as the `expected_version`, so that what is taken back is what was shown.
    An ending that was `carried_back` to stored characters cannot be taken back. `not_carried` then has the
    ids of the stored characters that it has not reached.
    """

    version: int
    command: Literal["undo", "reopen"] | None = None
    first: int | None = None
    last: int | None = None
    text: str
    carried_back: bool = False
    not_carried: tuple[str, ...] = ()


class Export(Record, kw_only=True):
    """One self-contained log. `id` says where it was taken from, and `name` what it was renamed to.

    No hash covers those two. All else about it is in the events.
    """

    format_version: int
    rules_version: int
    id: str | None = None
    name: str | None = None
    events: list[Event]


class Inheritance(Record, kw_only=True):
    """Events `first` to `last` came from `origin`. Their server `rolls` are `checked` only with a seed."""

    origin: str
    first: int
    last: int
    rolls: int
    checked: bool


class Verification(Record, kw_only=True):
    """What an audit found in a sound log.

    The server's rolls since the last fork are `rolls_checked` against the secret, or `rolls_unrevealed`
    while the contest is active. `table_rolls` holds the `seq` of each event with a roll from the table, and
    `interventions` every ruling, undo, reopening, adjustment, reinforcement and ending by the GM.
    """

    events: int
    head: str
    commitment: str
    outcome: Outcome | None
    secret_from: Literal["ending", "seed"] | None
    rolls_checked: int
    rolls_unrevealed: int
    table_rolls: list[int]
    inherited: list[Inheritance]
    interventions: list[Event]
