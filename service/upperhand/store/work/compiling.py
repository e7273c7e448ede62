"""Whether some job waits for a worker to compile the kernel."""

from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.work.generations import generation_key

COMPILING_KEY = generation_key("compiling")
# A chunk that waits says so each time that its turn comes, which is oftener than this.
NOTE_SECONDS = 2


def noting_compiling() -> RedisCommand:
    return ("SET", COMPILING_KEY, 1, "EX", NOTE_SECONDS)


async def is_compiling(redis: AsyncRedis) -> bool:
    return bool(await redis.exists(COMPILING_KEY))
