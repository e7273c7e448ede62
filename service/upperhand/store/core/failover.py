"""After a failover the old primary stays up as a replica, and keeps its connections open.

Its first refusal is taken as a lost connection, so that the next one goes wherever the URL leads by then.
"""

from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import redis
import redis.asyncio.connection
import redis.connection
from redis.asyncio.connection import AbstractConnection


class Demoted(redis.ConnectionError):
    """The node is a replica. `seen` counts these errors in this process."""

    seen: ClassVar[int] = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Demoted.seen += 1


_ERRORS = redis.connection.DefaultParser.EXCEPTION_CLASSES | dict.fromkeys(
    ("READONLY", "MASTERDOWN", "UNBLOCKED"), Demoted
)


class SyncParser(redis.connection.DefaultParser):  # type: ignore[misc,valid-type]
    EXCEPTION_CLASSES = _ERRORS


class AsyncParser(redis.asyncio.connection.DefaultParser):  # type: ignore[misc,valid-type]
    EXCEPTION_CLASSES = _ERRORS


_seen_when_last_used = WeakKeyDictionary[AbstractConnection, int]()


class AsyncPool(redis.asyncio.BlockingConnectionPool):
    """One refusal renews every connection. Otherwise each would fail a write, and read from the replica."""

    async def ensure_connection(self, connection: AbstractConnection) -> None:
        if _seen_when_last_used.get(connection) != Demoted.seen:
            _seen_when_last_used[connection] = Demoted.seen
            await connection.disconnect(nowait=True)
        await super().ensure_connection(connection)
