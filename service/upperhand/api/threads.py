"""The threads behind `asyncio.to_thread`, shared so that no caller's work stands in front of another's."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from litestar import Litestar

from upperhand.store.access.shares import Holders, Pool, Resource, current_tab
from upperhand.store.core import settings

THREADS = 10
_THREADS = Resource("threads", "too_much_at_once", settings.THREADS, THREADS)


class SharedThreads(ThreadPoolExecutor):
    """Each holder has a line of its own, and the lines take turns. Use it from the event loop alone."""

    def __init__(self) -> None:
        super().__init__(_THREADS.whole, thread_name_prefix="work")
        self._loop = asyncio.get_running_loop()
        self._pool = Pool(_THREADS)
        self._lines: dict[Holders, deque[tuple[Future[Any], Callable[[], Any]]]] = {}

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        tab = current_tab.get()
        future: Future[Any] = Future()
        line = self._lines.setdefault(tab.holders if tab else (), deque())
        line.append((future, partial(function, *args, **kwargs)))
        self._start_next()
        return future

    def _start_next(self) -> None:
        while (holders := next(filter(self._pool.has_room, self._lines), None)) is not None:
            line = self._lines.pop(holders)
            future, work = line.popleft()
            if line:
                self._lines[holders] = line
            if future.set_running_or_notify_cancel():
                self._pool.add(holders)
                super().submit(self._run, holders, future, work)

    def _run(self, holders: Holders, future: Future[Any], work: Callable[[], Any]) -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._finished, holders)

    def _finished(self, holders: Holders) -> None:
        self._pool.give_back(holders)
        self._start_next()


@asynccontextmanager
async def sharing_threads(_: Litestar) -> AsyncIterator[None]:
    asyncio.get_running_loop().set_default_executor(SharedThreads())
    yield
