"""Connections to Redis. None resends a command: after a lost reply it would be stored twice."""

import os
from pathlib import Path

import redis
import redis.asyncio
import redis.asyncio.retry
import redis.retry
from redis.asyncio.connection import AbstractConnection
from redis.backoff import NoBackoff

from upperhand.schemas.errors import Invalid
from upperhand.store.core.failover import AsyncParser, AsyncPool, SyncParser

CONNECT_SECONDS = 2.0
REPLY_SECONDS = 5.0
POOL_CONNECTIONS = 64
# Names a file that is there until `serve` has found Redis fit to hold the data.
UNCHECKED_VARIABLE = "UPPERHAND_REDIS_UNCHECKED"

SyncRedis = redis.Redis
AsyncRedis = redis.asyncio.Redis

# Redis is down, starting, busy, full or unable to write: all of which pass.
AWAY = (redis.ConnectionError, redis.TimeoutError)
_PASSING_REPLIES = ("MISCONF", "BUSY ", "NOREPLICAS")


def redis_url() -> str:
    """The Redis named by the environment."""
    url = os.environ.get("UPPERHAND_REDIS_URL", "").strip()
    if not url:
        raise Invalid("not set; give a URL such as redis://localhost:6379/0", field="UPPERHAND_REDIS_URL")
    try:
        redis.ConnectionPool.from_url(url).make_connection()  # Opens nothing.
    except (ValueError, TypeError, redis.RedisError):
        # The library's message may quote the password.
        raise Invalid(
            "this cannot be read; give redis://:PASSWORD@HOST:6379/0, rediss:// for TLS, or unix:///PATH, "
            "with any / ? # or @ in the password percent-encoded",
            field="UPPERHAND_REDIS_URL",
        ) from None
    return url


def connect(url: str, *, reply_seconds: float | None = REPLY_SECONDS) -> SyncRedis:
    """A client for workers and the shell. A blocking read needs a longer `reply_seconds`."""
    return redis.Redis.from_url(
        url,
        protocol=2,
        parser_class=SyncParser,
        retry=redis.retry.Retry(NoBackoff(), 0),
        socket_connect_timeout=CONNECT_SECONDS,
        socket_timeout=reply_seconds,
    )


class _CheckedPool(AsyncPool):
    """To the API, a Redis is away until it has been checked."""

    _is_checked = False

    async def ensure_connection(self, connection: AbstractConnection) -> None:
        if not self._is_checked:
            if (mark := os.environ.get(UNCHECKED_VARIABLE)) and Path(mark).exists():
                raise redis.ConnectionError("Redis has yet to be checked")
            self._is_checked = True
        await super().ensure_connection(connection)


def connect_async(
    url: str, *, reply_seconds: float | None = REPLY_SECONDS, connections: int = POOL_CONNECTIONS
) -> AsyncRedis:
    """A client for the API. Requests queue for a connection when all are taken."""
    pool = _CheckedPool.from_url(
        url,
        protocol=2,
        parser_class=AsyncParser,
        retry=redis.asyncio.retry.Retry(NoBackoff(), 0),
        socket_connect_timeout=CONNECT_SECONDS,
        socket_timeout=reply_seconds,
        max_connections=connections,
        timeout=REPLY_SECONDS,
    )
    return AsyncRedis.from_pool(pool)


def is_full(error: BaseException) -> bool:
    return isinstance(error, redis.OutOfMemoryError) or (
        isinstance(error, redis.ResponseError) and "maxmemory" in str(error)
    )


def is_away(error: BaseException) -> bool:
    return isinstance(error, AWAY) or (
        isinstance(error, redis.ResponseError) and str(error).startswith(_PASSING_REPLIES)
    )
