"""Looking back: contests' names and tags, a tag's recap, and a character's record."""

from litestar import Response

from upperhand.api.http import downloads
from upperhand.api.http.routing import Allow, Call, route
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import (
    CharacterRecord,
    ContestChange,
    RecapQuery,
    RecordQuery,
    TagListing,
    TagRecap,
    TagSummary,
)
from upperhand.schemas.contests import ContestSummary
from upperhand.store.live import listing
from upperhand.usecases.campaign import careers
from upperhand.usecases.contests import filing, recaps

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


@route("GET", "/v1/tags/{tag}/recap", answer=TagRecap, media=downloads.TRANSCRIPT_MEDIA)
async def get_tag_recap(call: Call, tag: str, query: RecapQuery) -> Response[bytes]:
    """Tell all the contests that have a tag, oldest first.

    A fight is told once, whatever its forks, and hidden sheets stay hidden.
    """
    return downloads.told(await recaps.tag_recap(call, tag), query)


@route(
    "GET", "/v1/characters/{character_id}/record", answer=CharacterRecord, media=downloads.TRANSCRIPT_MEDIA
)
async def get_character_record(call: Call, character_id: str, query: RecordQuery) -> Response[bytes]:
    """Sum up what a character did in live contests, and how their dice fell.

    A fight counts once, whatever its forks, and a step that was taken back does not count.
    """
    return downloads.told(await careers.record(call, character_id, query.tag), query)


ROUTES = [get_contest_summary, change_contest, list_tags, get_tag_recap, get_character_record]
