"""Stored simulations."""

from dataclasses import dataclass
from functools import reduce

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.simulations.simulation import SimulationPlan, simulation_of, trial_count
from upperhand.schemas.base import RULES_VERSIONS
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.jobs.simulations import Simulation, SimulationRecord, SimulationResult
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.work import jobs
from upperhand.store.work.job_records import Job

SIMULATIONS = jobs.JobCatalogue("simulation")


@dataclass(frozen=True)
class TrialSource:
    """All that is needed to play any of a simulation's `count` trials again."""

    setup: ResolvedSetup
    seed: int
    count: int


async def read_simulation(redis: AsyncRedis, workspace: str, simulation_id: str) -> Simulation:
    """With its `result` if it is done, and else with what is counted so far as `partial`."""
    job = SIMULATIONS.job(workspace, simulation_id)
    entry = await SIMULATIONS.entry(redis, workspace, simulation_id)
    record = await jobs.read_record(redis, job, SimulationRecord)
    progress, tallies = await jobs.read_tallies(redis, job)
    estimates = None
    if progress.status == "done":
        estimates = await jobs.read_result(redis, job, SimulationResult)
    elif tallies:
        plan = await jobs.read_plan(redis, job, SimulationPlan)
        estimates = plan.result(reduce(merge, tallies))
    return simulation_of(entry, record, progress, estimates)


async def read_trials(redis: AsyncRedis, workspace: str, simulation_id: str) -> TrialSource:
    job = SIMULATIONS.job(workspace, simulation_id)
    count = await replayable_trials(redis, job)
    plan = await jobs.read_plan(redis, job, SimulationPlan)
    return TrialSource(plan.setup, plan.seed, count)


async def replayable_trials(redis: AsyncRedis, job: Job) -> int:
    """How many trials a simulation, or an adventure's run, has. One under unknown rules is refused."""
    record = await jobs.read_record(redis, job, SimulationRecord)
    if record.rules_version not in RULES_VERSIONS:
        raise WrongMoment(
            f"this was simulated under rules version {record.rules_version}, which this server does not "
            "play; upgrade Upperhand, or simulate it again",
            code="other_rules",
        )
    return trial_count(record, await jobs.read_progress(redis, job))
