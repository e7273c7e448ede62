"""Which workers are alive, and which chunks they hold. Each says so every second, by Redis's clock."""

from typing import Any

from upperhand.schemas.base import RULES_VERSION
from upperhand.store.core import names
from upperhand.store.core.connection import AsyncRedis, SyncRedis

BEAT_SECONDS = 1.0
ALIVE_SECONDS = 4
NO_WORKER = "No worker is alive, so this waits in the queue until one is. Start `upperhand-worker`."

# Sorted sets, scored by the time until which each member counts.
WORKERS_KEY = f"{names.PREFIX}:rules-{RULES_VERSION}:workers"
HELD_KEY = f"{names.PREFIX}:rules-{RULES_VERSION}:held"


def beat(redis: SyncRedis, worker: str, chunk_id: str | None) -> None:
    now = _seconds(redis.time())
    with redis.pipeline(transaction=False) as pipeline:
        for key, member in ((WORKERS_KEY, worker), (HELD_KEY, chunk_id)):
            pipeline.zremrangebyscore(key, "-inf", now)
            if member:
                pipeline.zadd(key, {member: now + ALIVE_SECONDS})
                pipeline.expire(key, 2 * ALIVE_SECONDS)
        pipeline.execute()


def leave(redis: SyncRedis, worker: str) -> None:
    redis.zrem(WORKERS_KEY, worker)


def living_workers(redis: SyncRedis) -> list[str]:
    return _current(*_ask(redis, WORKERS_KEY).execute())


def held_chunks(redis: SyncRedis) -> list[str]:
    return _current(*_ask(redis, HELD_KEY).execute())


async def count_workers(redis: AsyncRedis) -> int:
    """Workers of this rules version. One that is killed stops counting within `ALIVE_SECONDS`."""
    return len(_current(*await _ask(redis, WORKERS_KEY).execute()))


def _ask(redis: SyncRedis | AsyncRedis, key: str) -> Any:
    pipeline: Any = redis.pipeline(transaction=False)
    return pipeline.time().zrange(key, 0, -1, withscores=True)


def _current(time: tuple[int, int], members: list[tuple[bytes, float]]) -> list[str]:
    return sorted(member.decode() for member, until in members if until > _seconds(time))


def _seconds(time: tuple[int, int]) -> float:
    return time[0] + time[1] / 1e6
