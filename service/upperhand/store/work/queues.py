"""The RQ queues. Chunks are enqueued as plain commands, so that they join the commit that cuts them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Any

from rq import Queue
from rq.job import Job, JobStatus
from rq.serializers import JSONSerializer

from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import AsyncRedis, SyncRedis
from upperhand.store.work.generations import GENERATION, GENERATIONS

INTERACTIVE = f"interactive-v{GENERATION}"
BULK = f"bulk-v{GENERATION}"
QUEUE_NAMES = (INTERACTIVE, BULK)
# What a worker listens on. Earlier generations come first, or new work could starve their jobs.
ALL_INTERACTIVE = tuple(f"interactive-v{each}" for each in GENERATIONS)
ALL_BULK = tuple(f"bulk-v{each}" for each in GENERATIONS)
ALL_QUEUES = ALL_INTERACTIVE + ALL_BULK

# Every stored chunk holds this name, so the function stays where it is.
CHUNK_FUNCTION = "upperhand.jobs.chunks.run_chunk"
CHUNK_TIMEOUT_SECONDS = 120
RECORD_SECONDS = 3_600
# Not 0, since RQ takes seven more round trips to delete a record than to let it expire.
SUCCESS_RECORD_SECONDS = 5


def enqueuing(
    redis: SyncRedis | AsyncRedis, queue: str, chunk_id: str, args: Sequence[str | int]
) -> list[RedisCommand]:
    """The writes that enqueue one chunk. Its record expires soon after it has run, or in an hour."""
    connection: Any = redis  # RQ insists on a connection, and sends nothing on it here.
    job = Job.create(
        CHUNK_FUNCTION,
        args=tuple(args),
        connection=connection,
        id=chunk_id,
        origin=queue,
        status=JobStatus.QUEUED,
        serializer=JSONSerializer,
        timeout=CHUNK_TIMEOUT_SECONDS,
        result_ttl=SUCCESS_RECORD_SECONDS,
        failure_ttl=RECORD_SECONDS,
    )
    job.enqueued_at = datetime.now(UTC)
    return [
        ("HSET", _record_key(chunk_id), *chain.from_iterable(job.to_dict().items())),
        ("EXPIRE", _record_key(chunk_id), RECORD_SECONDS),
        ("SADD", Queue.redis_queues_keys, _queue_key(queue)),
        ("RPUSH", _queue_key(queue), chunk_id),
    ]


def withdrawing(chunk_id: str) -> list[RedisCommand]:
    """The writes that take a chunk off its queue, if it is still there."""
    return [("LREM", _queue_key(queue), 0, chunk_id) for queue in ALL_QUEUES]


def expiring(chunk_id: str) -> RedisCommand:
    """RQ takes the expiry off a record while it runs, and a worker that dies never puts it back."""
    return "EXPIRE", _record_key(chunk_id), RECORD_SECONDS, "NX"


def queued_chunks(redis: SyncRedis) -> list[str]:
    queues: list[Any] = [redis.lrange(_queue_key(queue), 0, -1) for queue in ALL_QUEUES]
    return [chunk_id.decode() for chunk_id in chain.from_iterable(queues)]


async def queue_depths(redis: AsyncRedis) -> dict[str, int]:
    """Chunks that wait for a worker, by queue."""
    return {queue: await redis.llen(_queue_key(queue)) for queue in ALL_QUEUES}


def _queue_key(queue: str) -> str:
    return Queue.redis_queue_namespace_prefix + queue


def _record_key(chunk_id: str) -> str:
    return Job.redis_job_namespace_prefix + chunk_id
