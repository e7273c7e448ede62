"""A worker's reads and writes of a job's ledger."""

from collections.abc import Callable
from typing import Any

from upperhand.analysis.planning.ledger import Chunk, Ledger
from upperhand.analysis.planning.shares import Share
from upperhand.store.core import records
from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import SyncRedis
from upperhand.store.core.quota import USAGE_KEY
from upperhand.store.work import queues
from upperhand.store.work.job_records import QUESTION, Job, advancing
from upperhand.store.work.workers import living_workers

# Gives the new ledger, and the writes that must land with it.
Change = Callable[[Ledger, Chunk], tuple[Ledger, list[RedisCommand]]]


def read_ledger(redis: SyncRedis, job: Job) -> Ledger | None:
    data = redis.get(job.key("ledger"))
    return records.unpack(data, Ledger) if data else None


def read_share(redis: SyncRedis, job: Job) -> Share:
    return Share(workers=max(1, len(living_workers(redis))), jobs=max(1, redis.llen(job.siblings_key)))


def change_chunk(redis: SyncRedis, job: Job, number: int, share: Share, change: Change) -> None:
    """Settle, retry or close, if chunk `number` is still open. So no chunk is ever counted twice."""

    def attempt(pipeline: Any) -> None:
        before = read_ledger(pipeline, job)
        if before is None or (chunk := before.chunk(number)) is None:
            return
        after, writes = change(before, chunk)
        queue = queues.INTERACTIVE if share.is_interactive(after.busy_seconds) else queues.BULK
        if job.kind != QUESTION:
            size = sum(len(part) for write in writes for part in write if isinstance(part, bytes))
            writes = [*writes, ("HINCRBY", USAGE_KEY, job.workspace, size)]
        pipeline.multi()
        for write in (*writes, *advancing(redis, job, before, after, queue)):
            pipeline.execute_command(*write)

    redis.transaction(attempt, job.key("ledger"))
