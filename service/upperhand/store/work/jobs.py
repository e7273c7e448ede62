"""Jobs as the API sees them: submit, follow, read, cancel and delete."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from redis.exceptions import RedisError

from upperhand.analysis.planning.ledger import Ledger, close
from upperhand.analysis.planning.plans import Count, JobPlan, Result
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.errors import NotFound, TooOften, Unavailable
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.tally import Tally
from upperhand.store.access import shares
from upperhand.store.core import names, records, settings
from upperhand.store.core.catalogue import Catalogue
from upperhand.store.core.commit import Expectation, Once, RedisCommand, commit, recall
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.fitness import why_full
from upperhand.store.core.quota import Room, require_room, workspace_bytes
from upperhand.store.core.scripts import Script
from upperhand.store.work import queues
from upperhand.store.work.job_records import (
    ASKER_SECONDS,
    PARTS,
    QUESTION,
    TRIALS_PLAYED_KEY,
    Job,
    advancing,
    count_field,
    dropping,
    opening,
    unpack_plan,
)
from upperhand.store.work.workers import BEAT_SECONDS, count_workers

MAX_UNFINISHED_JOBS = 100
ANSWER_SECONDS = 60
# A waiter looks again after a twentieth of the time it has waited, within these bounds.
LEAST_PAUSE_SECONDS = 0.004
MOST_PAUSE_SECONDS = 0.2

# A script, because a Redis that is full refuses even a MULTI that only reads.
_LEDGER_AND_COUNTS = Script("""#!lua flags=no-writes
return {redis.call('GET', KEYS[1]), redis.call('HVALS', KEYS[2])}
""")

Kept = TypeVar("Kept")
AnyPlan = TypeVar("AnyPlan", bound=JobPlan[Any, Any])


@dataclass(frozen=True)
class JobCatalogue(Catalogue):
    """One kind of job that stays until it is deleted. `record` is a small struct of the kind's own."""

    parts: tuple[str, ...] = ("record", *PARTS)

    def job(self, workspace: str, job_id: str) -> Job:
        return Job(workspace, self.kind, job_id)

    async def submit(
        self,
        redis: AsyncRedis,
        workspace: str,
        entry: Entry,
        plan: JobPlan[Any, Any],
        record: object,
        *,
        once: Once | None = None,
        answer: bytes = b"",
    ) -> None:
        """List the job, set room aside for it and enqueue it, as one commit."""
        job = self.job(workspace, entry.id)
        writes: list[RedisCommand] = [
            ("SET", job.key("record"), records.pack(record)),
            ("HSET", job.reserved_key, job.id, plan.expected_bytes),
            *self.listing(workspace, entry),
            *opening(redis, job, plan, workspace_bytes()),
        ]
        while True:
            await recall(redis, once)
            if (unfinished := await redis.llen(job.siblings_key)) >= MAX_UNFINISHED_JOBS:
                raise _no_room(job)
            reserved = sum(map(int, await redis.hvals(job.reserved_key)))
            await require_room(redis, workspace, reserved + plan.expected_bytes)
            none_since: Expectation = ("LLEN", job.siblings_key), unfinished
            if await commit(redis, writes, expect=[none_since], once=once, answer=answer, room=Room.NEW):
                return

    async def overviews(
        self, redis: AsyncRedis, workspace: str, listing: Listing, kind: type[Kept]
    ) -> Page[tuple[Entry, Kept, Progress]]:
        """A page of the list, with each job's record and progress."""
        page = await self.page(redis, workspace, listing)
        keys = [self.key(workspace, entry.id, part) for entry in page.items for part in ("record", "ledger")]
        stored = await redis.mget(keys) if keys else []
        items = [
            (entry, records.unpack(record, kind), records.unpack(ledger, Ledger).progress)
            for entry, record, ledger in zip(page.items, stored[::2], stored[1::2], strict=True)
            if record and ledger
        ]
        return Page(items, page.next)

    async def delete(
        self, redis: AsyncRedis, workspace: str, item_id: str, also: Sequence[RedisCommand] = ()
    ) -> None:
        await cancel(redis, self.job(workspace, item_id))
        await super().delete(redis, workspace, item_id, also)


async def compute(redis: AsyncRedis, workspace: str, plan: JobPlan[Any, Result]) -> Result:
    """Have the workers answer a question now, and keep nothing. Raises `Unavailable` if they cannot."""
    await shares.take(shares.QUESTIONS)
    await require_worker(redis)
    job = Job(workspace, QUESTION, names.new_id())
    opened = asyncio.create_task(
        commit(redis, opening(redis, job, plan), expect=[_has_room(job)], room=Room.UNCOUNTED)
    )
    try:
        if not await asyncio.shield(opened):
            raise _no_room(job)
        await _await_answer(redis, job)
        result: Result = await read_result(redis, job, plan.result_type)
        return result
    except NotFound:
        raise Unavailable(
            "the question was lost while Redis was away; ask again", code="job_failed"
        ) from None
    finally:
        await asyncio.shield(_drop(redis, job, opened))


async def _drop(redis: AsyncRedis, job: Job, opened: asyncio.Task[bool]) -> None:
    """If Redis is away, a worker's sweep does this later."""
    with suppress(RedisError):
        await opened
        stored = await redis.get(job.key("ledger"))
        await commit(redis, dropping(job, records.unpack(stored, Ledger) if stored else None), frees=True)


async def require_worker(redis: AsyncRedis) -> None:
    if not await count_workers(redis):
        raise await why_full(redis) or Unavailable(
            "this needs a worker and none is alive; start `upperhand-worker`, or wait for one to warm up",
            code="no_worker",
        )


async def read_progress(redis: AsyncRedis, job: Job) -> Progress:
    return records.unpack(await _read(redis, job, "ledger"), Ledger).progress


async def read_record(redis: AsyncRedis, job: Job, kind: type[Kept]) -> Kept:
    return records.unpack(await _read(redis, job, "record"), kind)


async def read_plan(redis: AsyncRedis, job: Job, kind: type[AnyPlan]) -> AnyPlan:
    plan: AnyPlan = unpack_plan(await _read_large(redis, job, "plan"), kind)
    return plan


async def read_result(redis: AsyncRedis, job: Job, kind: type[Result]) -> Result:
    """The result of a job that is `done`."""
    return records.unpack(await _read_large(redis, job, "result"), kind)


async def read_counts(
    redis: AsyncRedis, job: Job, stage: int, cells: Sequence[int], kind: type[Count]
) -> list[Count | None]:
    """What is counted so far in these cells; None where nothing is. A count's `trials` says how many."""
    fields = [count_field(stage, cell) for cell in cells]
    stored = await redis.hmget(job.key("counts"), fields) if fields else []
    return [records.unpack(data, kind) if data else None for data in stored]


async def read_tallies(redis: AsyncRedis, job: Job, kind: Any = Tally) -> tuple[Progress, list[Any]]:
    """A job's progress and, as of the same moment, every tally of every stage, in no order."""
    ledger, tallies = await _LEDGER_AND_COUNTS(redis, [job.key("ledger"), job.key("counts")])
    if ledger is None:
        raise _not_found(job)
    return records.unpack(ledger, Ledger).progress, [records.unpack(data, kind) for data in tallies]


async def trials_run(redis: AsyncRedis) -> int:
    """All trials that workers have counted, for any job, since this Redis was empty."""
    return int(await redis.get(TRIALS_PLAYED_KEY) or 0)


async def follow(redis: AsyncRedis, job: Job) -> AsyncIterator[Progress]:
    """The job's progress, again and again until it is over. No connection is held in between."""
    began = time.monotonic()
    while not (progress := await read_progress(redis, job)).over:
        yield progress
        pause = (time.monotonic() - began) / 20
        await asyncio.sleep(min(max(pause, LEAST_PAUSE_SECONDS), MOST_PAUSE_SECONDS))
    yield progress


async def wait_for(redis: AsyncRedis, job: Job, seconds: float) -> Progress:
    """The job's progress as soon as it is over, or after `seconds`, up to the limit on waiting."""
    deadline = time.monotonic() + min(seconds, settings.WAIT_SECONDS.value_or(limits.WAIT_SECONDS))
    async for progress in follow(redis, job):
        if progress.over or time.monotonic() >= deadline:
            break
    return progress


async def cancel(redis: AsyncRedis, job: Job) -> Progress:
    """Stop a job and keep what it has counted. One that is over stays as it is."""
    while True:
        stored = await _read(redis, job, "ledger")
        before = records.unpack(stored, Ledger)
        if before.progress.over:
            return before.progress
        after = close(before, "cancelled")
        writes = advancing(redis, job, before, after, queues.INTERACTIVE)
        if await commit(redis, writes, expect=[(("GET", job.key("ledger")), stored)], frees=True):
            return after.progress


async def _await_answer(redis: AsyncRedis, job: Job) -> None:
    most = settings.ANSWER_SECONDS.value_or(ANSWER_SECONDS)
    began = checked = time.monotonic()
    async for progress in follow(redis, job):
        if progress.error:
            raise Unavailable(f"the workers could not answer: {progress.error}", code="job_failed")
        if progress.over or (now := time.monotonic()) - checked < min(BEAT_SECONDS, most):
            continue
        checked = now
        await commit(redis, [("EXPIRE", job.key("asker"), ASKER_SECONDS)], frees=True)
        await require_worker(redis)
        if now - began > most:
            raise Unavailable(
                f"the workers gave no answer in {most} s; ask for fewer trials, or add workers",
                code="workers_busy",
            )


async def _read(redis: AsyncRedis, job: Job, part: str) -> bytes | str:
    data = await redis.get(job.key(part))
    if data is None:
        raise _not_found(job)
    return data


async def _read_large(redis: AsyncRedis, job: Job, part: str) -> bytes | str:
    await shares.take_to_decode(await redis.strlen(job.key(part)))
    return await _read(redis, job, part)


def _not_found(job: Job) -> NotFound:
    return Catalogue(job.kind).not_found(job.id)


def _has_room(job: Job) -> Expectation:
    return ("LINDEX", job.siblings_key, MAX_UNFINISHED_JOBS - 1), ""


def _no_room(job: Job) -> TooOften:
    what, mend = (
        ("questions", "ask again shortly")
        if job.kind == QUESTION
        else ("jobs", "wait for one, or cancel one")
    )
    return TooOften(
        f"this workspace has {MAX_UNFINISHED_JOBS} unfinished {what} already; {mend}",
        code="too_many_jobs",
    )
