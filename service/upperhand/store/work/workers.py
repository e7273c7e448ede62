"""Which workers are alive, and which chunks they hold. Each says so every second, by Redis's clock."""

from typing import Any

from upperhand.store.core.connection import AsyncRedis, SyncRedis
from upperhand.store.core.fitness import why_full
from upperhand.store.work.generations import GENERATIONS, generation_key

BEAT_SECONDS = 1.0
ALIVE_SECONDS = 4
NO_WORKER = "No worker is alive, so this waits in the queue until one is. Start `upperhand-worker`."

# Sorted sets, scored by the time until which each member counts.
WORKERS_KEY = generation_key("workers")
HELD_KEY = generation_key("held")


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
    """By workers of this generation or an earlier one."""
    keys = [generation_key("held", each) for each in GENERATIONS]
    return [chunk_id for key in keys for chunk_id in _current(*_ask(redis, key).execute())]


async def count_workers(redis: AsyncRedis) -> int:
    """Workers of this generation. One that is killed stops counting within `ALIVE_SECONDS`."""
    return len(_current(*await _ask(redis, WORKERS_KEY).execute()))


async def why_waiting(redis: AsyncRedis) -> str | None:
    """Why no job can go on. A worker cannot say that it is alive to a Redis that is full."""
    if await count_workers(redis):
        return None
    refusal = await why_full(redis)
    return f"This waits in the queue: {refusal.detail}." if refusal else NO_WORKER


def _ask(redis: SyncRedis | AsyncRedis, key: str) -> Any:
    pipeline: Any = redis.pipeline(transaction=False)
    return pipeline.time().zrange(key, 0, -1, withscores=True)


def _current(time: tuple[int, int], members: list[tuple[bytes, float]]) -> list[str]:
    return sorted(member.decode() for member, until in members if until > _seconds(time))


def _seconds(time: tuple[int, int]) -> float:
    return time[0] + time[1] / 1e6
