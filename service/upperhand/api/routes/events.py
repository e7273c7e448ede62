"""A contest's events: by the page, by long poll, as a stream, and ready to post."""

import asyncio

from upperhand.api.feeds import feeds_of, running_feeds
from upperhand.api.http import sse
from upperhand.api.http.open_requests import open_requests_of
from upperhand.api.http.routing import Allow, Call, route
from upperhand.formats.telling.posts import posts_of
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.contests import TakenBack
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.feeds import EventPoll, FeedStart, Post, PostPoll
from upperhand.store.core import settings
from upperhand.store.live import contests
from upperhand.store.live.heads import Head
from upperhand.usecases.access.visibility import events_for
from upperhand.usecases.contests.histories import (
    contest_history,
    standing_at,
    take_memory,
    take_memory_to_read,
)


@route("GET", "/v1/contests/{contest_id}/events", allow=Allow.SPECTATOR)
async def list_events(call: Call, contest_id: str, query: EventPoll) -> Page[Event]:
    """List a contest's events, oldest first.

    `next` is the `after` of the following page, which may come before `limit` if events are large. With
    `wait`, the list is empty if nothing has happened by then. A contest that has ended is not waited for.
    """
    return await _poll(call, contest_id, query)


@route("GET", "/v1/contests/{contest_id}/taken-back", allow=Allow.SPECTATOR)
async def list_taken_back(call: Call, contest_id: str) -> Page[TakenBack]:
    """List the stretches of a contest's events that an undo or a reopening took back, oldest first."""
    past = await take_memory_to_read(call, await contest_history(call, contest_id))
    return Page((await standing_at(past, past.latest.version)).taken_back(), None)


@route("GET", "/v1/contests/{contest_id}/posts", allow=Allow.SPECTATOR)
async def list_posts(call: Call, contest_id: str, query: PostPoll) -> Page[Post]:
    """List a contest's events as chat messages: plain text, Markdown, HTML, or HTML with Foundry's rolls.

    `after`, `limit` and `wait` count events, as they do for the list of events.
    """
    page = await _poll(call, contest_id, query)
    return Page(await asyncio.to_thread(posts_of, page.items, query.format), page.next)


@route(
    "GET",
    "/v1/contests/{contest_id}/stream",
    allow=Allow.SPECTATOR,
    answer=Event,
    media=(sse.MEDIA_TYPE,),
    when_away=sse.come_back_later,
)
async def stream_events(call: Call, contest_id: str, query: FeedStart) -> sse.EventStream | None:
    """Follow a contest as server-sent events.

    Each message is one event as JSON, and its id is the `seq`. `Last-Event-ID` overrides `after`. The stream
    closes after the contest's last event, and a client that has had that one gets a 204.
    """
    resumed = sse.last_event_id(call)
    after = query.after if resumed is None else resumed
    contest = (await call.contests.head(call.workspace, contest_id)).contest
    if contest.outcome and after >= contest.version:
        return None
    return sse.EventStream(call, feeds_of(call.request.app).messages(call, contest_id, after))


async def _poll(call: Call, contest_id: str, query: EventPoll) -> Page[Event]:
    head = await call.contests.head(call.workspace, contest_id)
    if query.wait and head.contest.version <= query.after and not head.contest.outcome:
        await _wait(call, head, query)
        head = await call.contests.head(call.workspace, contest_id)
    await take_memory(call, head, max(0, min(query.limit, head.contest.version - query.after)))
    sealed = await contests.read_stored(call.redis, call.workspace, contest_id, query.after, query.limit)
    head = await call.contests.head(call.workspace, contest_id)

    def shown() -> list[Event]:
        return events_for(call.caller, head, contests.decode_events(sealed))

    events = shown() if contests.is_brief(sealed) else await asyncio.to_thread(shown)
    has_more = bool(events) and events[-1].seq < head.contest.version
    return Page(events, str(events[-1].seq) if has_more else None)


async def _wait(call: Call, head: Head, query: EventPoll) -> None:
    holds = open_requests_of(call.request.app)
    holds.check_room(call.caller)
    work = feeds_of(call.request.app).until_news(call, head, query.after)
    async with holds.hold(call.caller, call.request.receive, work) as news:
        await asyncio.wait(
            [news], timeout=min(query.wait, settings.WAIT_SECONDS.value_or(limits.WAIT_SECONDS))
        )
        if news.done() and not news.cancelled():
            news.result()


ROUTES = [list_events, list_taken_back, list_posts, stream_events]
LIFESPAN = running_feeds
