"""What all stored things share: an entry in a list, and the way to ask for a page of it."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Record, Request

PageSize = Annotated[int, Meta(ge=1, le=limits.PAGE_ITEMS, description="The most items to return.")]
Cursor = Annotated[str, Meta(max_length=100, description="The `next` of the previous page.")]
Search = Annotated[
    str,
    Meta(
        max_length=limits.NAME_CHARS, description="Words that the name holds, in any order, case or accent."
    ),
]


class Entry(Record, kw_only=True):
    """`created` is an RFC 3339 time in UTC."""

    id: str
    name: str | None
    created: str


class Listing(Request, kw_only=True):
    """One page of a list, newest first."""

    q: Search = ""
    after: Cursor = ""
    limit: PageSize = 100


class CharacterListing(Listing, kw_only=True):
    world: Annotated[
        str, Meta(max_length=100, description="The id of the stored world that they are in.")
    ] = ""
