"""A worker's reads and writes of a job's ledger."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from upperhand.analysis.planning.ledger import Chunk, Ledger, close
from upperhand.analysis.planning.plans import STAGE_BYTES
from upperhand.analysis.planning.shares import Share
from upperhand.store.core import records, settings
from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import SyncRedis
from upperhand.store.core.quota import USAGE_KEY
from upperhand.store.work import queues
from upperhand.store.work.job_records import QUESTION, Job, advancing
from upperhand.store.work.workers import living_workers


class Changed(NamedTuple):
    """A new ledger, the writes that must land with it, and the bytes that they add to the workspace."""

    ledger: Ledger
    writes: Sequence[RedisCommand] = ()
    grown: int = 0


Change = Callable[[Ledger, Chunk], Changed]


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
        after, writes, grown = change(before, chunk)
        if job.kind != QUESTION:
            used = int(pipeline.hget(USAGE_KEY, job.workspace) or 0)
            if grown > 0 and (cause := _why_too_large(after, used + grown)):
                after, writes = close(before, "failed", cause), ()
            else:
                writes = [*writes, ("HINCRBY", USAGE_KEY, job.workspace, max(grown, -used))]
        queue = queues.INTERACTIVE if share.is_interactive(after.busy_seconds) else queues.BULK
        pipeline.multi()
        for write in (*writes, *advancing(redis, job, before, after, queue)):
            pipeline.execute_command(*write)

    redis.transaction(attempt, job.key("ledger"))


def _why_too_large(ledger: Ledger, used: int) -> str | None:
    """What was set aside for a job is an estimate, so the real sizes are held to the limits too."""
    if ledger.quota is None:
        return None
    if used > ledger.quota:
        return (
            f"this workspace may store {ledger.quota // 2**20:,} MiB, and the job's counts would be more; "
            f"delete something, or raise {settings.WORKSPACE_MIB.variable}"
        )
    if ledger.stage_bytes > STAGE_BYTES:
        return f"its counts would take over {STAGE_BYTES // 2**20} MiB, the limit; split it into smaller jobs"
    return None
