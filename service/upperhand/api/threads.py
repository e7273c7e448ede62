"""The threads behind `asyncio.to_thread`, shared so that no caller's work stands in front of another's."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from litestar import Litestar

from upperhand.store.access.holders import Holders
from upperhand.store.access.pools import Pool, Resource
from upperhand.store.access.shares import current_holders
from upperhand.store.core import settings

THREADS = 10
# The event loop waits this long for each busy thread, every time that it has touched a socket.
SWITCH_SECONDS = 0.001
_THREADS = Resource("threads", "too_much_at_once", settings.THREADS, THREADS)


class SharedThreads(ThreadPoolExecutor):
    """Work whose request is cancelled before its turn is never run. Use this from the event loop alone."""

    def __init__(self) -> None:
        super().__init__(_THREADS.whole, thread_name_prefix="work")
        self._loop = asyncio.get_running_loop()
        self._pool = Pool(_THREADS)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        holders, future = current_holders(), Future[Any]()
        work = partial(function, *args, **kwargs)
        self._pool.join_line(holders, 1, partial(super().submit, self._run, holders, future, work))
        return future

    def _run(self, holders: Holders, future: Future[Any], work: Callable[[], Any]) -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._pool.give_back, holders)


@asynccontextmanager
async def sharing_threads(_: Litestar) -> AsyncIterator[None]:
    sys.setswitchinterval(SWITCH_SECONDS)
    asyncio.get_running_loop().set_default_executor(SharedThreads())
    yield
