"""Following contests. Each follower keeps its own place in the stream, and those at one place share a read.

So a slow client costs one batch of memory, and nothing is lost when Redis or a connection goes away.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from litestar import Litestar
from redis.exceptions import RedisError

from upperhand.api.access import auth
from upperhand.api.http import sse
from upperhand.api.http.calls import Call, Services, services_of
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Unauthorized
from upperhand.schemas.play.events import Event
from upperhand.store.access.revocations import Grant, grant_of, revoked_among
from upperhand.store.core.connection import connect_async, is_away
from upperhand.store.core.stream_watcher import StreamWatcher
from upperhand.store.live import contests
from upperhand.store.live.heads import Head
from upperhand.usecases.access.visibility import events_for, view_of

EVENTS_PER_BATCH = 200
BYTES_PER_BATCH = 128 * 2**10
SWEEP_SECONDS = 1
AWAY_SECONDS = 0.5

log = logging.getLogger(__name__)


class _Place(NamedTuple):
    workspace: str
    contest_id: str
    after: int


@dataclass(slots=True)
class _Batch:
    """`head` and `revoked` are read after the events, so that hiding and revoking hold at once."""

    events: list[Event]
    head: Head
    revoked: set[Grant]
    _by_view: dict[object, bytes] = field(default_factory=dict)

    def messages_for(self, caller: Caller) -> bytes:
        view = view_of(caller, self.head.contest)
        if view not in self._by_view:
            events = events_for(caller, self.head, self.events)
            self._by_view[view] = b"".join(sse.message(event, event.seq) for event in events)
        return self._by_view[view]


class Feeds:
    def __init__(self, services: Services, tails: StreamWatcher) -> None:
        self._redis = services.redis
        self._heads = services.contests
        self._tails = tails
        self._reads: dict[_Place, tuple[asyncio.Task[_Batch], set[Grant]]] = {}
        self._followers: Counter[tuple[str, Grant]] = Counter()

    async def messages(self, call: Call, contest_id: str, after: int) -> AsyncGenerator[bytes, None]:
        """Every event after `after`, to the contest's end."""
        with self._following(call, contest_id) as grant:
            while True:
                batch = await self._next(_Place(call.workspace, contest_id, after), grant)
                if batch.events:
                    yield batch.messages_for(call.caller)
                    after = batch.events[-1].seq
                if after >= batch.head.contest.version:
                    if batch.head.contest.outcome:
                        return
                    await self._wait(batch.head)

    async def until_news(self, call: Call, head: Head, after: int) -> None:
        """Return once the contest has an event after `after`, or has ended."""
        with self._following(call, head.id) as grant:
            while head.contest.version <= after and not head.contest.outcome:
                await self._wait(head)
                head = (await self._next(_Place(call.workspace, head.id, after), grant)).head

    async def sweep(self) -> None:
        """Wake quiet feeds whose contest or key is gone. They find that out as they read."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            followers = list(self._followers)
            try:
                await self._tails.sweep(self._redis)
                revoked = await revoked_among(self._redis, {grant for _, grant in followers})
            except RedisError as error:
                log.debug("The feeds' sweep failed, and will be made again: %s", error)
                continue
            for stream, grant in followers:
                if grant in revoked:
                    self._tails.wake(stream)

    @contextmanager
    def _following(self, call: Call, contest_id: str) -> Iterator[Grant | None]:
        if call.caller is auth.OWNER:
            yield None
            return
        grant = grant_of(call.caller, call.bearer)
        follower = contests.events_key(call.workspace, contest_id), grant
        self._followers[follower] += 1
        try:
            yield grant
        finally:
            self._followers[follower] -= 1
            if not self._followers[follower]:
                del self._followers[follower]

    async def _wait(self, head: Head) -> None:
        await self._tails.wait(contests.events_key(head.workspace, head.id), head.contest.version)

    async def _next(self, place: _Place, grant: Grant | None) -> _Batch:
        """The batch at `place`, which may be empty. This outwaits a Redis that is away."""
        while True:
            if place not in self._reads:
                task = asyncio.create_task(self._read(place))
                # Its followers may all have left by the time it fails.
                task.add_done_callback(lambda done: done.cancelled() or done.exception())
                self._reads[place] = task, set()
            task, asking = self._reads[place]
            if grant:
                asking.add(grant)
            try:
                batch = await asyncio.shield(task)
            except RedisError as error:
                if not is_away(error):
                    raise
                await asyncio.sleep(AWAY_SECONDS)
                continue
            if grant in batch.revoked:
                raise Unauthorized("this key has been revoked; ask for a new one", field="Authorization")
            return batch

    async def _read(self, place: _Place) -> _Batch:
        try:
            events = await contests.read_events(self._redis, *place, EVENTS_PER_BATCH, BYTES_PER_BATCH)
        finally:
            _, asking = self._reads.pop(place)
        head = await self._heads.head(place.workspace, place.contest_id)
        return _Batch(events, head, await revoked_among(self._redis, asking))


def feeds_of(app: Litestar) -> Feeds:
    feeds: Feeds = app.state["feeds"]
    return feeds


@asynccontextmanager
async def running_feeds(app: Litestar) -> AsyncIterator[None]:
    services = services_of(app)
    async with connect_async(services.settings.redis_url, connections=1) as reader:
        tails = StreamWatcher(reader)
        app.state["feeds"] = feeds = Feeds(services, tails)
        tasks = [asyncio.create_task(tails.run()), asyncio.create_task(feeds.sweep())]
        for task in tasks:
            task.add_done_callback(_report_failure)
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)


def _report_failure(task: asyncio.Task[None]) -> None:
    if not task.cancelled():
        log.critical("Feeds have stopped; restart the server.", exc_info=task.exception())
