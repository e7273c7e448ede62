"""A contest's events."""

from upperhand.api.routing import Allow, Call, route
from upperhand.api.visibility import events_for
from upperhand.schemas.base import Page
from upperhand.schemas.contests import EventRange
from upperhand.schemas.events import Event
from upperhand.store import contests


@route("GET", "/v1/contests/{contest_id}/events", allow=Allow.SPECTATOR)
async def list_events(call: Call, contest_id: str, query: EventRange) -> Page[Event]:
    """List a contest's events, oldest first.

    `next` is the `after` of the following page.
    """
    events = await contests.read_events(call.redis, call.workspace, contest_id, query.after, query.limit)
    head = await call.contests.head(call.workspace, contest_id)
    has_more = bool(events) and events[-1].seq < head.contest.version
    return Page(events_for(call.caller, head, events), str(events[-1].seq) if has_more else None)


ROUTES = [list_events]
