"""The limit on requests per key, held across processes.

A process leases a few requests at a time from the minute's count in Redis. So the limit is never passed,
and most requests cost no round trip.
"""

import math
import time
from collections import Counter

from upperhand.schemas.access import Caller
from upperhand.schemas.errors import TooOften
from upperhand.store.core import names
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.scripts import Script

WINDOW_SECONDS = 60
LARGEST_LEASE = 200

# Reads go on while Redis is full, so their counting must too.
_LEASE = Script("""#!lua flags=allow-oom
local left = tonumber(ARGV[1]) - tonumber(redis.call('GET', KEYS[1]) or 0)
local lease = math.min(left, tonumber(ARGV[2]))
if lease <= 0 then return 0 end
redis.call('INCRBY', KEYS[1], lease)
redis.call('EXPIRE', KEYS[1], ARGV[3])
return lease
""")


class RateLimited(TooOften):
    def __init__(self, per_minute: int, retry_seconds: int) -> None:
        super().__init__(
            f"this key may make {per_minute:,} requests a minute; try again in {retry_seconds} s"
        )
        self.retry_seconds = retry_seconds


class RateLimit:
    """`per_minute` 0 is no limit."""

    def __init__(self, redis: AsyncRedis, per_minute: int) -> None:
        self._redis = redis
        self._per_minute = per_minute
        self._lease = max(1, min(LARGEST_LEASE, per_minute // 1000))
        self._window = 0
        self._leased: Counter[str] = Counter()

    async def admit(self, caller: Caller) -> None:
        if not self._per_minute:
            return
        now = time.time()
        window = int(now // WINDOW_SECONDS)
        if window != self._window:
            self._window, self._leased = window, Counter()
        leased = self._leased
        if not leased[caller.id]:
            key = names.key(caller.workspace, "rate", caller.id, window)
            lease = await _LEASE(self._redis, [key], [self._per_minute, self._lease, 2 * WINDOW_SECONDS])
            leased[caller.id] += lease
        if not leased[caller.id]:
            raise RateLimited(self._per_minute, math.ceil(WINDOW_SECONDS - now % WINDOW_SECONDS))
        leased[caller.id] -= 1
