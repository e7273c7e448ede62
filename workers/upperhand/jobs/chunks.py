"""The one RQ job: play a chunk, add its counts to the job's, and enqueue what is left."""

import logging
from typing import Any

from redis import RedisError
from rq import get_current_job

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.planning.cursor import Conclusion, Cursor
from upperhand.analysis.planning.ledger import Chunk, Ledger, close, retry, settle, stage_of
from upperhand.analysis.planning.plans import AnyCount, Stage
from upperhand.analysis.planning.shares import OPENING_SECONDS, Share
from upperhand.jobs.ledgers import Changed, change_chunk, read_ledger, read_share
from upperhand.jobs.play import Played, play
from upperhand.schemas.errors import NotFound, Refusal
from upperhand.store.core import records
from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import SyncRedis
from upperhand.store.core.scripts import Argument
from upperhand.store.work.compiling import noting_compiling
from upperhand.store.work.job_records import TRIALS_PLAYED_KEY, Job, count_field, unpack_plan

CACHED_PLANS = 8
COUNTS_PER_READ = 2_000
CAUSE_CHARS = 500

log = logging.getLogger(__name__)

# The jobs that this worker played last, the latest at the end.
_cursors: dict[tuple[SyncRedis, Job], Cursor] = {}


def run_chunk(workspace: str, kind: str, job_id: str, number: int) -> None:
    """Does nothing if the chunk is no longer open, so it is safe to run twice."""
    running = get_current_job()
    assert running, "a chunk runs inside an RQ worker"
    redis, job = running.connection, Job(workspace, kind, job_id)
    ledger = read_ledger(redis, job)
    if ledger is None or (chunk := ledger.chunk(number)) is None:
        return
    share = read_share(redis, job)
    try:
        _work(redis, job, chunk, stage_of(ledger, chunk), share)
    except RedisError:
        raise  # Not the chunk's fault. It stays open, and the sweep hands it out again.
    except Refusal as refusal:
        detail = refusal.detail
        change_chunk(redis, job, number, share, lambda now, _: Changed(close(now, "failed", detail)))
    except Exception as error:
        log.exception("Chunk %s of %s %s failed", number, kind, job_id)
        cause = f"{type(error).__name__}: {error}"[:CAUSE_CHARS]
        change_chunk(redis, job, number, share, lambda now, failed: Changed(retry(now, failed, cause)))


def _work(redis: SyncRedis, job: Job, chunk: Chunk, index: int, share: Share) -> None:
    stage = _stage(redis, job, index)
    if isinstance(stage, Conclusion):
        result = records.pack(stage.result)
        writes: list[RedisCommand] = [("SET", job.key("result"), result)]
        grown = len(result)
        if not stage.keeps_counts:
            writes.append(("UNLINK", job.key("counts")))
            grown -= redis.memory_usage(job.key("counts"), samples=0) or 0
        change_chunk(
            redis, job, chunk.number, share, lambda now, _: Changed(close(now, "done"), writes, grown)
        )
        return
    if chunk.end is None:
        played = play(stage, 0, stage.size, OPENING_SECONDS, patience=share.slice_seconds)
    else:
        resumed, seconds = stage.resumes(chunk.start), share.slice_seconds
        stored = None if resumed is None else redis.hget(job.key("counts"), count_field(index, resumed))
        earlier = stored and records.unpack(stored, _cursors[redis, job].plan.counted_as)
        played = play(stage, chunk.start, chunk.end, seconds, patience=seconds, earlier=earlier)

    def settled(now: Ledger, _: Chunk) -> Changed:
        writes, grown = _counting(redis, job, index, played)
        after = settle(
            now,
            chunk,
            size=stage.size,
            grain=stage.grain(share.window),
            reached=played.reached,
            trials=played.trials,
            seconds=played.seconds,
            window=share.window,
            grown=grown,
        )
        return Changed(after, writes, grown)

    change_chunk(redis, job, chunk.number, share, settled)


def _counting(redis: SyncRedis, job: Job, index: int, played: Played) -> tuple[list[RedisCommand], int]:
    """The writes that add a chunk's counts, and their growth. Only a cell played in part has one yet."""
    grown = 0
    packed: list[Argument] = []
    for cell, count in played.counts.items():
        field = count_field(index, cell)
        earlier = redis.hget(job.key("counts"), field) if cell in played.shared else None
        total: AnyCount = merge(records.unpack(earlier, type(count)), count) if earlier else count
        packed += (field, data := records.pack(total))
        grown += len(data) - len(earlier or "")
    writes: list[RedisCommand] = [("INCRBY", TRIALS_PLAYED_KEY, played.trials)]
    if packed:
        writes.append(("HSET", job.key("counts"), *packed))
    if played.awaits_kernel:
        writes.append(noting_compiling())
    return writes, grown


def _stage(redis: SyncRedis, job: Job, index: int) -> Stage[Any] | Conclusion:
    """Run the plan on over the stored counts, as far as stage `index`."""
    # Taken out, so that one that raises is not met again. A restored backup can put a job back.
    cursor = _cursors.pop((redis, job), None)
    if cursor is None or cursor.index > index:
        cursor = Cursor(unpack_plan(_present(redis.get(job.key("plan")))))
    kind, needed_of = cursor.plan.counted_as, cursor.plan.needed_of

    def counts_of(stage: int, cells: int) -> list[Any]:
        fields = [count_field(stage, cell) for cell in range(cells)]
        return [
            needed_of(records.unpack(_present(data), kind))
            for first in range(0, cells, COUNTS_PER_READ)
            for data in redis.hmget(job.key("counts"), fields[first : first + COUNTS_PER_READ])
        ]

    stage = cursor.go_to(index, counts_of)
    if isinstance(stage, Stage):
        _cursors[redis, job] = cursor
        if len(_cursors) > CACHED_PLANS:
            del _cursors[next(iter(_cursors))]
    return stage


def _present(data: bytes | str | None) -> bytes | str:
    if data is None:
        raise NotFound("part of the job is gone from Redis")
    return data
