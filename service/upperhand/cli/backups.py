"""What `upperhand backup` and `upperhand restore` share."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from redis import RedisError

from upperhand.cli.launcher.private_redis import redis_url_of
from upperhand.schemas.errors import Unavailable
from upperhand.store.core.connection import SyncRedis, connect

REPLY_SECONDS = 600


@contextmanager
def redis_of(data_dir: Path) -> Iterator[SyncRedis]:
    """The server's Redis, whether or not the server is running."""
    with redis_url_of(data_dir) as url:
        try:
            with connect(url, reply_seconds=REPLY_SECONDS) as redis:
                yield redis
        except RedisError as error:
            raise Unavailable(f"Redis did not do it: {error}") from error


def in_words(census: Counter[str]) -> str:
    """Such as `2 batches, 1 contest`."""
    counts = [
        f"{count:,} {kind}{'' if count == 1 else 'es' if kind.endswith('ch') else 's'}"
        for kind, count in sorted(census.items())
    ]
    return ", ".join(counts) or "no contests, characters, worlds or jobs"
