"""The idempotency keys that were used on a contest, listed so that they go when it does."""

import time
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError

from upperhand.store.core import names
from upperhand.store.core.commit import IDEMPOTENCY_SECONDS, Once, RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis

KEYS_PER_COMMIT = 500


def _list_key(workspace: str, contest_id: str) -> str:
    """A hash of when each expires."""
    return names.key(workspace, "contest", contest_id, "once")


def listing(workspace: str, contest_id: str, once: Once | None) -> list[RedisCommand]:
    """The writes to make in the commit that uses `once`."""
    if once is None:
        return []
    key, expires = _list_key(workspace, contest_id), int(time.time()) + IDEMPOTENCY_SECONDS
    return [("HSET", key, once.key, expires), ("EXPIRE", key, IDEMPOTENCY_SECONDS)]


async def drop_all(redis: AsyncRedis, workspace: str, contest_id: str) -> None:
    """A few at a time, since there may be a million. If Redis goes away, the rest expire."""
    key, cursor = _list_key(workspace, contest_id), 0
    with suppress(RedisError):
        while True:
            found: Any = await redis.hscan(key, cursor, count=KEYS_PER_COMMIT)
            cursor, expiries = found
            # One that has expired may have been used again, to start another contest.
            gone = [once.decode() for once, expires in expiries.items() if int(expires) > time.time()]
            await commit(redis, [("UNLINK", once) for once in gone], frees=True)
            if not cursor:
                break
        await commit(redis, [("UNLINK", key)], frees=True)
