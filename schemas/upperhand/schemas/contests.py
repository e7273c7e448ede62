"""Reading live contests: their list, a moment, a page of events."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Record, Request
from upperhand.schemas.campaign.recaps import TAG_CHARS, TAGS_PER_CONTEST, OriginKind
from upperhand.schemas.catalogue import Entry, Listing, PageSize
from upperhand.schemas.play.position import Outcome
from upperhand.schemas.queries import COMMA_LIST

LARGEST_SEQ = 2**53 - 1

After = Annotated[int, Meta(ge=0, le=LARGEST_SEQ, description="Only the events after this `seq`.")]
At = Annotated[int, Meta(ge=1, le=LARGEST_SEQ, description="Just after this event; left out, now.")]


class ContestSummary(Entry, kw_only=True, omit_defaults=False):
    """A fork or an import took events 1 to `origin_at` from `origin`, which is read at `origin_path`.

    In a character's list, `counted` says whether their record counts it: a fight and its copies count once.
    """

    version: int
    status: Literal["active", "ended"]
    outcome: Outcome | None
    tags: tuple[str, ...] = ()
    origin: str | None = None
    origin_kind: OriginKind | None = None
    origin_at: int | None = None
    origin_path: str | None = None
    counted: bool | None = None


class ContestListing(Listing, kw_only=True):
    """Only the contests that pass every filter."""

    tag: Annotated[
        str,
        Meta(max_length=(TAG_CHARS + 2) * TAGS_PER_CONTEST, description="Tags that it has, with commas."),
        COMMA_LIST,
    ] = ""
    status: Literal["active", "ended"] | None = None
    character: Annotated[str, Meta(max_length=100, description="The id of a stored character in it.")] = ""
    since: Annotated[str, Meta(max_length=40, description="Begun on or after this day (UTC) or time.")] = ""
    until: Annotated[str, Meta(max_length=40, description="Begun on or before this day (UTC) or time.")] = ""


class TakenBack(Record):
    """Events `first` to `last` no longer stand. The last of them is the undo or the reopening."""

    first: int
    last: int


class Moment(Request, kw_only=True):
    at: At | None = None


class EventRange(Request, kw_only=True):
    after: After = 0
    limit: PageSize = limits.PAGE_ITEMS
