"""Requests that stay open: counted, and let go when the client leaves or the server stops."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from litestar import Litestar
from litestar.types import Receive

from upperhand.api.http.calls import services_of
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import TooOften


class OpenRequests:
    """One process's open feeds and long polls. No one key may take more than half of them."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._tasks: set[asyncio.Task[Any]] = set()
        self._by_caller: Counter[str] = Counter()
        self._is_closing = False

    def check_room(self, caller: Caller) -> None:
        most_for_one = (self._most + 1) // 2
        if self._by_caller[caller.id] >= most_for_one:
            whose = f"one key may have {most_for_one:,} feeds and long polls open"
        elif len(self._tasks) >= self._most:
            whose = f"this server keeps {self._most:,} feeds and long polls open"
        else:
            return
        raise TooOften(f"{whose}; close one, or raise UPPERHAND_OPEN_FEEDS", code="too_many_feeds")

    @asynccontextmanager
    async def hold(
        self, caller: Caller, receive: Receive, work: Coroutine[Any, Any, Any]
    ) -> AsyncIterator[asyncio.Task[Any]]:
        """Run `work` as a task, which is cancelled if the client leaves or the server stops."""
        task = asyncio.create_task(work)
        leaving = asyncio.create_task(_until_disconnected(receive))
        leaving.add_done_callback(lambda _: task.cancel())
        self._tasks.add(task)
        self._by_caller[caller.id] += 1
        if self._is_closing:
            task.cancel()
        try:
            yield task
        finally:
            task.cancel()
            leaving.cancel()
            self._tasks.remove(task)
            self._by_caller[caller.id] -= 1
            if not self._by_caller[caller.id]:
                del self._by_caller[caller.id]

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


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
