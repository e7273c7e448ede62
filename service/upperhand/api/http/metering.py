"""Opens a tab for each request, and stops a request's work when its caller hangs up."""

import asyncio

from litestar.types import ASGIApp, Receive, Scope, Send

from upperhand.schemas.errors import Refusal
from upperhand.store.access.shares import Pools, Tab, current_tab

# Most requests are over sooner, and are spared the task that watches.
WATCH_AFTER_SECONDS = 0.02
# Python 3.11 loses a cancellation that comes just as a command has been written to Redis.
CANCEL_AGAIN_SECONDS = 0.25


class Tabs:
    """Wraps the whole application, since a download holds its share until the last piece is sent."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._pools = Pools()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        tab = Tab(self._pools)
        before = current_tab.set(tab)
        try:
            await self.app(scope, receive, send)
        finally:
            current_tab.reset(before)
            tab.close()


class HungUp(Refusal):
    """Only the log and the metrics see this."""

    status = 408
    code = "hung_up"


class WhileConnected:
    """Cancels its block, and raises `HungUp`, if the client leaves. The body must have been read."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._watching: asyncio.Task[None] | None = None

    def __enter__(self) -> None:
        task = asyncio.current_task()
        assert task
        self._task, self._cancels = task, 0
        self._timer = task.get_loop().call_later(WATCH_AFTER_SECONDS, self._begin)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._timer.cancel()
        if self._watching:
            self._watching.cancel()
        for _each in range(self._cancels):
            self._task.uncancel()
        if kind is asyncio.CancelledError and self._cancels and not self._task.cancelling():
            raise HungUp("the caller hung up, so the work was stopped") from None

    def _begin(self) -> None:
        self._watching = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        await until_disconnected(self._receive)
        while self._task.cancel():
            self._cancels += 1
            await asyncio.sleep(CANCEL_AGAIN_SECONDS)


async def until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
