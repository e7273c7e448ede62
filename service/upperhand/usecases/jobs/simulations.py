"""Simulations: submit, read, cancel, and find or open any of their trials."""

import asyncio
import secrets
from typing import TypeVar

from msgspec.structs import replace

from upperhand.analysis.simulations.search import search_plan
from upperhand.analysis.simulations.simulation import check_trial, prepare, simulation_of, summary_of
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs.adventure_runs import AdventureRun
from upperhand.schemas.jobs.common import OVER, Progress
from upperhand.schemas.jobs.simulations import (
    Simulation,
    SimulationRecord,
    SimulationRequest,
    SimulationSummary,
    TrialMatch,
    TrialQuery,
)
from upperhand.store.core.catalogue import new_entry
from upperhand.store.library.inline import inline_setup
from upperhand.store.work import jobs
from upperhand.store.work.simulations import SIMULATIONS, read_simulation, read_trials
from upperhand.store.work.workers import why_waiting
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.campaign.pending_wounds import uncarried_notices
from upperhand.usecases.contests.histories import History, trial_history
from upperhand.usecases.contests.replays import Index, Trial
from upperhand.usecases.context import CallContext

Run = TypeVar("Run", Simulation, AdventureRun)


async def submit(call: CallContext, request: SimulationRequest) -> Encoded[Simulation]:
    contest = await inline_setup(call.redis, call.workspace, request.contest, "contest")
    plan, record = await asyncio.to_thread(prepare, replace(request, contest=contest), secrets.randbits(32))
    reminders = [each.text for each in await uncarried_notices(call, contest)]
    record = replace(record, warnings=[*reminders, *record.warnings])
    entry = new_entry(request.name or plan.setup.name)
    answer = encoded(await noting_no_worker(call, simulation_of(entry, record, Progress())))
    await SIMULATIONS.submit(call.redis, call.workspace, entry, plan, record, once=call.once, answer=answer)
    return answer


async def page(call: CallContext, listing: Listing) -> Page[SimulationSummary]:
    found = await SIMULATIONS.overviews(call.redis, call.workspace, listing, SimulationRecord)
    return Page([summary_of(*overview) for overview in found.items], found.next)


async def read(call: CallContext, simulation_id: str, wait: float = 0) -> Simulation:
    if wait:
        await jobs.wait_for(call.redis, SIMULATIONS.job(call.workspace, simulation_id), wait)
    return await noting_no_worker(call, await read_simulation(call.redis, call.workspace, simulation_id))


async def cancel(call: CallContext, simulation_id: str) -> Simulation:
    await jobs.cancel(call.redis, SIMULATIONS.job(call.workspace, simulation_id))
    return await read_simulation(call.redis, call.workspace, simulation_id)


async def find_trials(call: CallContext, simulation_id: str, query: TrialQuery) -> Page[TrialMatch]:
    trials = await read_trials(call.redis, call.workspace, simulation_id)
    simulation = await read_simulation(call.redis, call.workspace, simulation_id)
    estimates = simulation.result or simulation.partial
    mean_rounds = estimates.rounds.mean if estimates else None
    plan = search_plan(trials.setup, trials.seed, trials.count, mean_rounds, query)
    return await jobs.compute(call.redis, call.workspace, plan)


async def simulated_trial(call: CallContext, simulation_id: str, trial: int) -> Trial:
    trials = await read_trials(call.redis, call.workspace, simulation_id)
    check_trial(trial, trials.count)
    return Trial(trials.setup, trials.seed, trial, f"{simulation_id}-{trial}")


async def simulated_history(
    call: CallContext, simulation_id: str, trial: Index, *, until: int | None = None
) -> History:
    return await trial_history(*await simulated_trial(call, simulation_id, trial), until=until)


async def noting_no_worker(call: CallContext, simulation: Run) -> Run:
    if simulation.status not in OVER and (cause := await why_waiting(call.redis)):
        return replace(simulation, warnings=[*simulation.warnings, cause])
    return simulation
