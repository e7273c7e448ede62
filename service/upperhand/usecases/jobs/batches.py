"""Batches: submitting one, its match-ups, and any trial of any of them."""

import asyncio
import secrets
from typing import Any

from msgspec.structs import asdict, replace

from upperhand.analysis.simulations.simulation import check_trial
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.batches import BatchPlan
from upperhand.analysis.study.rankings import batch_result
from upperhand.formats.rosters import with_files_read
from upperhand.formats.study_tables import batch_csv
from upperhand.schemas.base import Page
from upperhand.schemas.errors import NotFound
from upperhand.schemas.jobs.batches import (
    Batch,
    BatchRequest,
    BatchResult,
    BatchSetup,
    Matchup,
    MatchupDetail,
    MatchupQuery,
)
from upperhand.schemas.jobs.common import Progress
from upperhand.store.library.inline import inline_adventure, inline_casts, inline_setup
from upperhand.store.work.job_records import Job
from upperhand.store.work.studies import BATCHES, read_tallies
from upperhand.usecases.answers import Encoded
from upperhand.usecases.campaign.pending_wounds import uncarried_notices, uncarried_warnings
from upperhand.usecases.contests.histories import History, trial_history
from upperhand.usecases.contests.replays import Index, Trial
from upperhand.usecases.context import CallContext
from upperhand.usecases.jobs.studies import Studies


class Batches(Studies[BatchPlan, Batch]):
    async def estimate(
        self, call: CallContext, job: Job, plan: BatchPlan, progress: Progress
    ) -> BatchResult | None:
        tallies = await read_tallies(call.redis, job, plan, progress, range(plan.grid.size))
        return await asyncio.to_thread(batch_result, plan.grid, tallies) if any(tallies) else None


STUDIES = Batches(BATCHES, BatchPlan, Batch)


async def submit(call: CallContext, request: BatchRequest) -> Encoded[Batch]:
    read, warnings = await asyncio.to_thread(with_files_read, await _with_stored(call, request))
    reminders = [each.text for each in await uncarried_notices(call, read.adventure or read.contest)]
    reminders += await uncarried_warnings(call, read.party if isinstance(read.party, tuple) else ())
    plan = await asyncio.to_thread(plan_batch, read, secrets.randbits(32), [*reminders, *warnings])
    return await STUDIES.submit(call, request.name or (request.adventure or request.contest).name, plan)


async def matchups(call: CallContext, batch_id: str, query: MatchupQuery) -> Page[Matchup]:
    plan, progress = await STUDIES.open(call, batch_id)
    first = 0 if query.after is None else query.after + 1
    wanted = range(first, min(first + query.limit, plan.grid.size))
    tallies = await read_tallies(call.redis, STUDIES.job(call, batch_id), plan, progress, wanted)
    items = await asyncio.to_thread(plan.matchups, tallies, first)
    return Page(items, str(wanted.stop - 1) if wanted.stop < plan.grid.size else None)


async def table(call: CallContext, batch_id: str) -> tuple[Batch, str]:
    """The batch, and its match-ups so far as CSV."""
    batch = await STUDIES.read(call, batch_id, partial=False)
    plan, progress = await STUDIES.open(call, batch_id)
    tallies = await read_tallies(
        call.redis, STUDIES.job(call, batch_id), plan, progress, range(plan.grid.size)
    )
    return batch, await asyncio.to_thread(lambda: batch_csv(batch, plan.matchups(tallies)))


async def matchup(call: CallContext, batch_id: str, index: int) -> MatchupDetail:
    return await _detail(call, batch_id, index, *await STUDIES.open(call, batch_id))


async def matchup_trial(call: CallContext, batch_id: str, index: int, trial: int) -> Trial:
    plan, progress = await STUDIES.open(call, batch_id)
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
    job = STUDIES.job(call, batch_id)
    (tally,) = await read_tallies(call.redis, job, plan, progress, range(index, index + 1))
    return await asyncio.to_thread(plan.detail, index, tally)


async def _with_stored(call: CallContext, request: BatchRequest) -> BatchRequest:
    """The request with its stored world and characters written out."""
    if request.adventure:
        adventure = await inline_adventure(call.redis, call.workspace, request.adventure, "adventure")
        request = replace(request, adventure=adventure)
    casts: dict[str, Any] = {}
    if request.contest.sides:
        terms = await inline_setup(call.redis, call.workspace, request.contest, "contest")
    else:
        lineups = {"roster": request.roster, "party": request.party}
        lists = {field: lineup for field, lineup in lineups.items() if isinstance(lineup, tuple)}
        terms, casts = await inline_casts(call.redis, call.workspace, request.contest, lists, "contest")
    return replace(request, contest=BatchSetup(**asdict(terms)), **casts)
