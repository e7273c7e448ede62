"""Finding the chunks that were lost with a worker or a connection, and handing them out again."""

import logging
from typing import Any

import msgspec

from upperhand.analysis.planning.ledger import retry
from upperhand.jobs.ledgers import Changed, change_chunk, read_ledger, read_share
from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import SyncRedis
from upperhand.store.work.job_records import (
    ALL_UNFINISHED_KEYS,
    QUESTION,
    UNFINISHED_KEY,
    Job,
    dropping,
    retiring,
)
from upperhand.store.work.queues import queued_chunks
from upperhand.store.work.workers import BEAT_SECONDS, held_chunks

# Longer than a beat, so that a chunk in play at two sweeps has been reported as held in between.
SWEEP_SECONDS = 2 * BEAT_SECONDS
LOST = "the worker that took it died, or lost its connection to Redis"

log = logging.getLogger(__name__)


def sweep(redis: SyncRedis, suspects: set[str]) -> set[str]:
    """Retry each open chunk that is neither queued nor held, if it was so at the previous sweep too.

    Returns the `suspects` for the next sweep.
    """
    members: Any = redis.sunion(ALL_UNFINISHED_KEYS)
    jobs = [msgspec.json.decode(member, type=Job) for member in members]
    in_hand = {*queued_chunks(redis), *held_chunks(redis)} if jobs else set()
    missing = set()
    for job in jobs:
        ledger = read_ledger(redis, job)
        if ledger is None:
            _write(redis, retiring(job))
            continue
        if _is_orphan(redis, job):
            _write(redis, dropping(job, ledger))
            continue
        for chunk in ledger.chunks:
            chunk_id = job.chunk_id(chunk)
            if chunk_id in in_hand:
                continue
            missing.add(chunk_id)
            if chunk_id in suspects:
                log.warning("Chunk %s of %s %s was lost", chunk.number, job.kind, job.id)
                share = read_share(redis, job)
                change_chunk(
                    redis, job, chunk.number, share, lambda now, lost: Changed(retry(now, lost, LOST))
                )
    return missing


def _is_orphan(redis: SyncRedis, job: Job) -> bool:
    """A question with no `asker`, whose API process has died."""
    return (
        job.kind == QUESTION
        and not redis.exists(job.key("asker"))
        and bool(redis.sismember(UNFINISHED_KEY, msgspec.json.encode(job).decode()))
    )


def _write(redis: SyncRedis, writes: list[RedisCommand]) -> None:
    pipeline: Any = redis.pipeline()
    for write in writes:
        pipeline.execute_command(*write)
    pipeline.execute()
