"""Lua scripts that belong to no client."""

import hashlib
from collections.abc import Sequence
from typing import Any

from redis.exceptions import NoScriptError

from upperhand.store.core.batching import Batcher
from upperhand.store.core.connection import AsyncRedis

Argument = bytes | str | int | float


class Script:
    """Runs by its hash, and sends its source only to a Redis that has not seen it."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()

    async def __call__(
        self, redis: AsyncRedis | Batcher, keys: Sequence[str], args: Sequence[Argument] = ()
    ) -> Any:
        try:
            return await redis.execute_command("EVALSHA", self._sha, len(keys), *keys, *args)
        except NoScriptError:
            return await redis.execute_command("EVAL", self._source, len(keys), *keys, *args)
