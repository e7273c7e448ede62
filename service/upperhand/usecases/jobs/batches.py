"""A batch's match-ups, and any trial of any of them."""

import asyncio

from upperhand.analysis.kinds import BATCH
from upperhand.analysis.simulations.simulation import check_trial
from upperhand.analysis.study.batches import BatchPlan
from upperhand.formats.study_tables import batch_csv
from upperhand.schemas.base import Page
from upperhand.schemas.errors import NotFound
from upperhand.schemas.jobs.batches import (
    Batch,
    Matchup,
    MatchupDetail,
    MatchupQuery,
)
from upperhand.schemas.jobs.common import Progress
from upperhand.store.work.estimates import read_matchups
from upperhand.usecases.contests.histories import History, trial_history
from upperhand.usecases.contests.replays import Index, Trial
from upperhand.usecases.context import CallContext
from upperhand.usecases.jobs.kept import Jobs

BATCHES = Jobs(BATCH)


async def matchups(call: CallContext, batch_id: str, query: MatchupQuery) -> Page[Matchup]:
    plan, progress = await BATCHES.open(call, batch_id)
    first = 0 if query.after is None else query.after + 1
    wanted = range(first, min(first + query.limit, plan.grid.size))
    tallies = await read_matchups(call.redis, BATCHES.job(call, batch_id), plan, progress, wanted)
    items = await asyncio.to_thread(plan.matchups, tallies, first)
    return Page(items, str(wanted.stop - 1) if wanted.stop < plan.grid.size else None)


async def table(call: CallContext, batch_id: str) -> tuple[Batch, str]:
    """The batch, and its match-ups so far as CSV."""
    batch = await BATCHES.read(call, batch_id, partial=False)
    plan, progress = await BATCHES.open(call, batch_id)
    tallies = await read_matchups(
        call.redis, BATCHES.job(call, batch_id), plan, progress, range(plan.grid.size)
    )
    return batch, await asyncio.to_thread(lambda: batch_csv(batch, plan.matchups(tallies)))


async def matchup(call: CallContext, batch_id: str, index: int) -> MatchupDetail:
    return await _detail(call, batch_id, index, *await BATCHES.open(call, batch_id))


async def matchup_trial(call: CallContext, batch_id: str, index: int, trial: int) -> Trial:
    plan, progress = await BATCHES.open(call, batch_id)
    found = await _detail(call, batch_id, index, plan, progress)
    if found.contest is None:
        raise NotFound(
            "this match-up is a whole adventure; run it with its seed to open its trials", field="trial"
        )
    check_trial(trial, found.trials if progress.status == "done" else plan.trials)
    return Trial(found.contest, found.seed, trial, f"{batch_id}-{index}-{trial}")


async def matchup_history(
    call: CallContext, batch_id: str, index: Index, trial: Index, *, until: int | None = None
) -> History:
    return await trial_history(*await matchup_trial(call, batch_id, index, trial), until=until)


async def _detail(
    call: CallContext, batch_id: str, index: int, plan: BatchPlan, progress: Progress
) -> MatchupDetail:
    plan.check_index(index)
    job = BATCHES.job(call, batch_id)
    (tally,) = await read_matchups(call.redis, job, plan, progress, range(index, index + 1))
    return await asyncio.to_thread(plan.detail, index, tally)
