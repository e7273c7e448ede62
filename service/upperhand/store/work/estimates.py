"""What a job's counts show while it is being played."""

import asyncio
from functools import reduce
from typing import Any

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.planning.kept import KeptPlan
from upperhand.analysis.simulations.simulation import RunPlan
from upperhand.analysis.study.batches import BatchPlan, Totals
from upperhand.analysis.study.rankings import batch_result
from upperhand.analysis.study.subjects import SubjectTally
from upperhand.schemas.jobs.common import Progress
from upperhand.store.access import shares
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.work.job_records import Job
from upperhand.store.work.jobs import read_counts, read_tallies

# So many tallies are decoded in one turn of the event loop.
TALLIES_PER_READ = 500


async def read_estimate(
    redis: AsyncRedis, job: Job, plan: KeptPlan[Any, Any], progress: Progress
) -> tuple[Progress, Any]:
    """The result so far, for a kind of job that has one, and the progress that it goes with."""
    if isinstance(plan, RunPlan):
        progress, counts = await read_tallies(redis, job, plan.counted_as)
        if counts:
            return progress, await asyncio.to_thread(lambda: plan.result(reduce(merge, counts)))
    if isinstance(plan, BatchPlan):
        tallies = await read_matchups(redis, job, plan, progress, range(plan.grid.size), to_rank=True)
        if any(tallies):
            return progress, await asyncio.to_thread(batch_result, plan.grid, tallies)
    return progress, None


async def read_matchups(
    redis: AsyncRedis, job: Job, plan: BatchPlan, progress: Progress, wanted: range, *, to_rank: bool = False
) -> list[SubjectTally | None]:
    """What is counted so far of the `wanted` match-ups, over all stages. Less of it is needed `to_rank`."""
    size = await redis.memory_usage(job.key("counts")) or 0
    await shares.take_to_decode(size if progress.stage else size * len(wanted) // plan.grid.size)
    if progress.stage == 0:
        return await _read_stage(redis, job, plan, 0, wanted, to_rank)
    # A match-up's place in a later stage depends on which others were still open.
    totals = Totals(plan)
    for stage in range(progress.stage + 1):
        await asyncio.to_thread(
            totals.add, await _read_stage(redis, job, plan, stage, range(len(totals.open)), to_rank)
        )
    return totals.tallies[wanted.start : wanted.stop]


async def _read_stage(
    redis: AsyncRedis, job: Job, plan: BatchPlan, stage: int, cells: range, to_rank: bool
) -> list[SubjectTally | None]:
    tallies: list[SubjectTally | None] = []
    for start in range(0, len(cells), TALLIES_PER_READ):
        counts = await read_counts(
            redis, job, stage, cells[start : start + TALLIES_PER_READ], plan.counted_as
        )
        tallies += [each and plan.needed_of(each) for each in counts] if to_rank else counts
    return tallies
