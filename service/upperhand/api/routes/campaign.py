"""Looking back: contests' names and tags."""

from upperhand.api.http.routing import Allow, Call, route
from upperhand.schemas.base import Page
from upperhand.schemas.campaign import ContestChange, TagListing, TagSummary
from upperhand.schemas.contests import ContestSummary
from upperhand.store.live import listing
from upperhand.usecases import filing

CONTEST = "/v1/contests/{contest_id}"
CHANGES = {"rename and retag": {"name": "The bridge", "tags": ["Barrow campaign", "session 3"]}}


@route("GET", f"{CONTEST}/summary", allow=Allow.GM)
async def get_contest_summary(call: Call, contest_id: str) -> ContestSummary:
    """Read a contest's row of the list: its name, tags and origin."""
    return await filing.summary(call, contest_id)


@route("PATCH", CONTEST, allow=Allow.GM, examples=CHANGES)
async def change_contest(call: Call, contest_id: str, body: ContestChange) -> ContestSummary:
    """Rename or retag a contest. Its log and its hashes stay as they are."""
    return await filing.change(call, contest_id, body)


@route("GET", "/v1/tags")
async def list_tags(call: Call, query: TagListing) -> Page[TagSummary]:
    """List the tags in use, the most used first."""
    return await listing.tags(call.redis, call.workspace, query)


ROUTES = [get_contest_summary, change_contest, list_tags]
