"""Stored runs of adventures."""

import asyncio
from functools import reduce

from upperhand.analysis.adventures.run import AdventurePlan, run_of
from upperhand.analysis.counting.tallies import merge
from upperhand.schemas.jobs.adventure_runs import AdventureResult, AdventureRun
from upperhand.schemas.jobs.simulations import SimulationRecord
from upperhand.schemas.jobs.tally import AdventureTally
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.work import jobs

ADVENTURES = jobs.JobCatalogue("adventure")


async def read_run(redis: AsyncRedis, workspace: str, adventure_id: str) -> AdventureRun:
    """With its `result` if it is done, and else with what is counted so far as `partial`."""
    job = ADVENTURES.job(workspace, adventure_id)
    entry = await ADVENTURES.entry(redis, workspace, adventure_id)
    record = await jobs.read_record(redis, job, SimulationRecord)
    progress, tallies = await jobs.read_tallies(redis, job, AdventureTally)
    estimates = None
    if progress.status == "done":
        estimates = await jobs.read_result(redis, job, AdventureResult)
    elif tallies:
        plan = await jobs.read_plan(redis, job, AdventurePlan)
        estimates = await asyncio.to_thread(lambda: plan.result(reduce(merge, tallies)))
    return run_of(entry, record, progress, estimates)
