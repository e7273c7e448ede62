"""Reading live contests: their list, a moment, a page of events."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Request
from upperhand.schemas.catalogue import Entry, PageSize
from upperhand.schemas.position import Outcome

LARGEST_SEQ = 2**53 - 1

After = Annotated[int, Meta(ge=0, le=LARGEST_SEQ, description="Only the events after this `seq`.")]
At = Annotated[int, Meta(ge=1, le=LARGEST_SEQ, description="Just after this event; left out, now.")]


class ContestSummary(Entry, kw_only=True):
    version: int
    status: Literal["active", "ended"]
    outcome: Outcome | None


class Moment(Request, kw_only=True):
    at: At | None = None


class EventRange(Request, kw_only=True):
    after: After = 0
    limit: PageSize = limits.PAGE_ITEMS
