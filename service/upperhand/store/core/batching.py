"""Sends the commands of concurrent requests to Redis together.

redis-py spends more on one round trip than the rules do on a move. Commands that come up in one turn of the
event loop share a write, a connection and a sync to disk. None waits for another to come.
"""

import asyncio
import math
from typing import Any

import hiredis
from redis import exceptions
from redis.asyncio import Connection

from upperhand.store.core.connection import AsyncRedis

COMMANDS_PER_BATCH = 32

_Batch = list[tuple[bytes, "asyncio.Future[Any]"]]


class Batcher:
    """Replies come as Redis gives them, without redis-py's conversions. Nothing is ever sent twice."""

    def __init__(self, redis: AsyncRedis) -> None:
        self._pool = redis.connection_pool
        self._open: _Batch | None = None
        self._sending: set[asyncio.Task[None]] = set()

    async def execute_command(self, *arguments: Any) -> Any:
        command = hiredis.pack_command(arguments)
        if self._open is None or len(self._open) == COMMANDS_PER_BATCH:
            self._open = []
            task = asyncio.create_task(self._send(self._open))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)
        reply = asyncio.get_running_loop().create_future()
        self._open.append((command, reply))
        return await reply

    async def _send(self, batch: _Batch) -> None:
        if self._open is batch:
            self._open = None
        try:
            await self._exchange(batch)
        except Exception as error:
            for _, reply in batch:
                if not reply.done():
                    reply.set_exception(error)

    async def _exchange(self, batch: _Batch) -> None:
        connection = await self._pool.get_connection()  # type: ignore[no-untyped-call]
        try:
            await connection.send_packed_command(b"".join([command for command, _ in batch]))
            await _read_replies(connection, batch)
        except BaseException:
            # Replies that are still unread must not reach the connection's next user.
            await connection.disconnect(nowait=True)
            raise
        finally:
            await self._pool.release(connection)


async def _read_replies(connection: Connection, batch: _Batch) -> None:
    """One timer serves them all: a timer for each costs more than reading it."""
    try:
        async with asyncio.timeout(connection.socket_timeout):
            for _, reply in batch:
                try:
                    value = await connection.read_response(timeout=math.inf)
                except exceptions.ResponseError as refusal:
                    if not reply.done():
                        reply.set_exception(refusal)
                else:
                    if not reply.done():
                        reply.set_result(value)
    except TimeoutError:
        raise exceptions.TimeoutError("Redis did not answer in time") from None
