"""One blocking read, on one connection, that wakes all who wait for any stream to grow.

It hands over no entries. Whoever is woken reads the stream from their own place, so none can be lost here.
"""

import asyncio
import logging
import time
from dataclasses import dataclass, field
from typing import Any

from redis.exceptions import RedisError

from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.scripts import Script

BLOCK_MS = 2_000
ENTRIES_PER_READ = 16
RETRY_SECONDS = 0.25
# A long poll comes straight back, and finds its stream still in the read.
LINGER_SECONDS = 10

# A pipeline of a thousand commands would hold up the event loop for far longer.
_LENGTHS = Script("""#!lua flags=no-writes
local lengths = {}
for index, key in ipairs(KEYS) do lengths[index] = redis.call('XLEN', key) end
return lengths
""")

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Tail:
    seq: int
    waiters: set[asyncio.Future[None]] = field(default_factory=set)
    last_wanted: float = 0.0


class StreamWatcher:
    """For streams whose ids are `SEQ-0`. `run` must be running, and `redis` serve nothing else."""

    def __init__(self, redis: AsyncRedis) -> None:
        self._redis = redis
        self._tails: dict[str, _Tail] = {}
        self._added = asyncio.Event()

    async def wait(self, stream: str, seq: int) -> None:
        """Return once `stream`, which has reached `seq`, goes past it, or on `wake`."""
        tail = self._tails.get(stream)
        if tail is None:
            tail = self._tails[stream] = _Tail(seq)
            self._added.set()
        if tail.seq > seq:
            return
        self._advance(stream, seq)
        waiter = asyncio.get_running_loop().create_future()
        tail.waiters.add(waiter)
        try:
            await waiter
        finally:
            tail.waiters.discard(waiter)
            tail.last_wanted = time.monotonic()

    def wake(self, stream: str) -> None:
        for waiter in self._tails[stream].waiters if stream in self._tails else ():
            if not waiter.done():
                waiter.set_result(None)

    async def sweep(self, redis: AsyncRedis) -> None:
        """Forget streams that nobody wants, and those that have shrunk: deletion wakes no blocked read."""
        long_ago = time.monotonic() - LINGER_SECONDS
        self._tails = {
            stream: tail
            for stream, tail in self._tails.items()
            if tail.waiters or tail.last_wanted > long_ago
        }
        reached = {stream: tail.seq for stream, tail in self._tails.items()}
        lengths = await _LENGTHS(redis, list(reached), []) if reached else []
        for (stream, seq), length in zip(reached.items(), lengths, strict=True):
            if length < seq:
                self.wake(stream)
                self._tails.pop(stream, None)

    async def run(self) -> None:
        while True:
            self._added.clear()
            if not self._tails:
                await self._added.wait()
                continue
            # A blocked XREAD cannot take on another stream, so it is dropped and made again.
            tasks: list[asyncio.Task[Any]] = [
                asyncio.create_task(self._read()),
                asyncio.create_task(self._added.wait()),
            ]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
            await asyncio.wait(tasks)
            for task in done:
                task.result()

    async def _read(self) -> None:
        while self._tails and not self._added.is_set():
            places: Any = {stream: f"{tail.seq}-0" for stream, tail in self._tails.items()}
            try:
                reply: Any = await self._redis.xread(places, count=ENTRIES_PER_READ, block=BLOCK_MS)
            except RedisError as error:
                log.debug("The feeds' read failed, and will be made again: %s", error)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            for key, entries in reply or ():
                self._advance(key.decode(), int(entries[-1][0].partition(b"-")[0]))

    def _advance(self, stream: str, seq: int) -> None:
        tail = self._tails.get(stream)
        if tail and seq > tail.seq:
            self.wake(stream)
            tail.seq = seq
