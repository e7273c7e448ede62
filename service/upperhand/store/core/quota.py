"""How much each workspace stores, and may store.

Every commit adds what it writes to the workspace's count, and a deletion takes off what Redis says that it
frees. That drifts, and misses what expires and what was never counted, so a census puts it right.
"""

import asyncio
import logging
import time
from collections import Counter
from enum import Enum
from functools import cached_property
from typing import Any

from redis.exceptions import RedisError

from upperhand.schemas.errors import WrongMoment
from upperhand.store.core import names, settings
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.scripts import Script

WORKSPACE_BYTES = 2 * 2**30
USAGE_KEY = f"{names.PREFIX}:usage"

CENSUS_SECONDS = 600
LOOK_SECONDS = 5
NEARLY_FULL = 0.75
# A census is followed by a rest of so many times its length.
REST = 20

log = logging.getLogger(__name__)

# A piece of a scan, with the workspace and size of each key.
_MEASURE = Script("""#!lua flags=no-writes,no-cluster
local found = redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', 200)
local sizes = {}
for _, key in ipairs(found[2]) do
  if not string.find(key, '}:question:') and not string.find(key, '}:rate:') then
    sizes[#sizes + 1] = {string.match(key, '{(.-)}'), redis.call('MEMORY', 'USAGE', key, 'SAMPLES', 0) or 0}
  end
end
return {found[1], sizes}
""")
# What was written during the scan may have been missed by it, and stays counted.
_CORRECT = Script("""#!lua flags=allow-oom
local since = tonumber(redis.call('HGET', KEYS[1], ARGV[1]) or 0) - tonumber(ARGV[2])
local used = tonumber(ARGV[3]) + math.max(0, since)
if used > 0 then redis.call('HSET', KEYS[1], ARGV[1], used) else redis.call('HDEL', KEYS[1], ARGV[1]) end
""")


class Room(Enum):
    """The percentage of the quota up to which a commit is taken. The last tenth is for play under way."""

    NEW = 90
    PLAY = 100
    UNCOUNTED = 0

    @cached_property
    def most_bytes(self) -> int:
        return workspace_bytes() * self.value // 100


class StorageFull(WrongMoment):
    code = "storage_full"


def workspace_bytes() -> int:
    """By default at most half of Redis's memory, so that one full workspace does not stop the others."""
    half_of_redis = settings.REDIS_MIB.value_or(0) * 2**20 // 2 or WORKSPACE_BYTES
    return settings.WORKSPACE_MIB.value_or(0) * 2**20 or min(WORKSPACE_BYTES, half_of_redis)


def workspace_full(room: Room) -> StorageFull:
    reserve = ", of which the last tenth is kept for contests under way" if room is Room.NEW else ""
    return StorageFull(
        f"this workspace may store {workspace_bytes() // 2**20:,} MiB{reserve}, and this would be more; "
        f"delete something, or raise {settings.WORKSPACE_MIB.variable}"
    )


async def require_room(redis: AsyncRedis, workspace: str, size: int) -> None:
    """Refuse something new of about `size` bytes before the work of making it."""
    if int(await redis.hget(USAGE_KEY, workspace) or 0) + size > Room.NEW.most_bytes:
        raise workspace_full(Room.NEW)


async def size_of(redis: AsyncRedis, key: str) -> int:
    return int(await redis.memory_usage(key, samples=0) or 0)


async def read_usage(redis: AsyncRedis) -> dict[str, int]:
    """Bytes, by workspace."""
    stored: Any = await redis.hgetall(USAGE_KEY)
    return {workspace.decode(): int(used) for workspace, used in stored.items()}


async def take_census(redis: AsyncRedis) -> None:
    """Measure every workspace, in pieces so short that no other caller waits."""
    before, measured, cursor = await read_usage(redis), Counter[str](), b"0"
    while True:
        cursor, sizes = await _MEASURE(redis, [], [cursor, names.key("*", "*")])
        for workspace, size in sizes:
            measured[workspace.decode()] += size
        if cursor == b"0":
            break
    for workspace in before.keys() | measured.keys():
        await _CORRECT(redis, [USAGE_KEY], [workspace, before.get(workspace, 0), measured[workspace]])


async def keep_counting(redis: AsyncRedis) -> None:
    """A census at the start, then now and again, and soon after any change to a workspace that is filling."""
    due, counted = 0.0, dict[str, int]()
    while True:
        began = time.monotonic()
        try:
            near = NEARLY_FULL * workspace_bytes()
            usage = await read_usage(redis)
            is_filling = any(near < used != counted.get(each) for each, used in usage.items())
            # A backup may be restored with no counts.
            if began >= due or is_filling or not usage:
                due = began + CENSUS_SECONDS
                await take_census(redis)
                counted = await read_usage(redis)
                await asyncio.sleep(REST * (time.monotonic() - began))
        except RedisError as error:
            due = 0.0
            log.debug("The census of storage failed, and will be taken again: %s", error)
        await asyncio.sleep(LOOK_SECONDS)
