"""Finding or opening any of a simulation's trials."""

from upperhand.analysis.kinds import SIMULATION
from upperhand.analysis.simulations.search import search_plan
from upperhand.analysis.simulations.simulation import check_trial
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.simulations import (
    TrialMatch,
    TrialQuery,
)
from upperhand.store.work import jobs
from upperhand.usecases.contests.histories import History, trial_history
from upperhand.usecases.contests.replays import Index, Trial
from upperhand.usecases.context import CallContext
from upperhand.usecases.jobs.kept import Jobs

SIMULATIONS = Jobs(SIMULATION)


async def find_trials(call: CallContext, simulation_id: str, query: TrialQuery) -> Page[TrialMatch]:
    plan, trials = await SIMULATIONS.replayable(call, simulation_id)
    simulation = await SIMULATIONS.read(call, simulation_id)
    estimates = simulation.result or simulation.partial
    mean_rounds = estimates.rounds.mean if estimates else None
    search = search_plan(plan.setup, plan.seed, trials, mean_rounds, query)
    return await jobs.compute(call.redis, call.workspace, search)


async def simulated_trial(call: CallContext, simulation_id: str, trial: int) -> Trial:
    plan, trials = await SIMULATIONS.replayable(call, simulation_id)
    check_trial(trial, trials)
    return Trial(plan.setup, plan.seed, trial, f"{simulation_id}-{trial}")


async def simulated_history(
    call: CallContext, simulation_id: str, trial: Index, *, until: int | None = None
) -> History:
    return await trial_history(*await simulated_trial(call, simulation_id, trial), until=until)
