"""Requests that stay open: counted, and let go when the client leaves or the server stops."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from litestar import Litestar
from litestar.types import Receive

from upperhand.api.http.calls import services_of
from upperhand.api.http.metering import until_disconnected
from upperhand.api.settings import OPEN_FEEDS, OPEN_FEEDS_SETTING
from upperhand.schemas.access import Caller
from upperhand.store.access.holders import Holders, holders_of
from upperhand.store.access.pools import Pool, Resource
from upperhand.store.access.shares import current_holders

# However few there are, a table can be followed.
FEEDS = Resource("feeds and long polls open", "too_many_feeds", OPEN_FEEDS_SETTING, OPEN_FEEDS, least=8)


class OpenRequests:
    """One process's open feeds and long polls."""

    def __init__(self, most: int) -> None:
        self._pool = Pool(FEEDS, most)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._is_closing = False

    def check_room(self, caller: Caller) -> None:
        if not self._pool.has_room(holders := _holders(caller)):
            raise self._pool.refusal(holders)

    @asynccontextmanager
    async def hold(
        self, caller: Caller, receive: Receive, work: Coroutine[Any, Any, Any]
    ) -> AsyncIterator[asyncio.Task[Any]]:
        """Run `work` as a task, which is cancelled if the client leaves or the server stops."""
        task = asyncio.create_task(work)
        leaving = asyncio.create_task(until_disconnected(receive))
        leaving.add_done_callback(lambda _: task.cancel())
        self._tasks.add(task)
        self._pool.add(holders := _holders(caller))
        if self._is_closing:
            task.cancel()
        try:
            yield task
        finally:
            task.cancel()
            leaving.cancel()
            self._tasks.remove(task)
            self._pool.give_back(holders)

    def close(self) -> None:
        """Let everything go. A server that is stopping waits for its answers, and feeds have no end."""
        self._is_closing = True
        for task in self._tasks:
            task.cancel()


def open_requests_of(app: Litestar) -> OpenRequests:
    if "holds" not in app.state:
        app.state["holds"] = OpenRequests(services_of(app).settings.open_feeds)
    holds: OpenRequests = app.state["holds"]
    return holds


def _holders(caller: Caller) -> Holders:
    return current_holders() or holders_of(caller)
