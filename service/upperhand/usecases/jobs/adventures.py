"""Runs of adventures: submit, read, cancel, and find or open any of their trials and its scenes."""

import asyncio
import secrets
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from upperhand.analysis.adventures.run import AdventurePlan, prepare_adventure, run_of
from upperhand.analysis.adventures.search import adventure_search
from upperhand.analysis.adventures.trials import check_scene, trial_of
from upperhand.analysis.simulations.simulation import check_trial, summary_of
from upperhand.history.day_log import DayReplay
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs.adventure_runs import (
    AdventureMatch,
    AdventureRequest,
    AdventureRun,
    AdventureTrial,
    AdventureTrialQuery,
)
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.simulations import SimulationRecord, SimulationSummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.store.core.catalogue import new_entry
from upperhand.store.library.inline import inline_adventure
from upperhand.store.work import jobs
from upperhand.store.work.adventures import ADVENTURES, read_run
from upperhand.store.work.simulations import replayable_trials
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.campaign.pending_wounds import uncarried_notices
from upperhand.usecases.contests.histories import History, trial_history
from upperhand.usecases.contests.replays import Index, Trial
from upperhand.usecases.context import CallContext
from upperhand.usecases.jobs.simulations import noting_no_worker

KEPT_DAYS = 8


async def submit(call: CallContext, request: AdventureRequest) -> Encoded[AdventureRun]:
    adventure = await inline_adventure(call.redis, call.workspace, request.adventure, "adventure")
    filled = replace(request, adventure=adventure)
    plan, record = await asyncio.to_thread(prepare_adventure, filled, secrets.randbits(32))
    reminders = [each.text for each in await uncarried_notices(call, adventure)]
    record = replace(record, warnings=[*reminders, *record.warnings])
    entry = new_entry(request.name or adventure.name)
    answer = encoded(await noting_no_worker(call, run_of(entry, record, Progress())))
    await ADVENTURES.submit(call.redis, call.workspace, entry, plan, record, once=call.once, answer=answer)
    return answer


async def page(call: CallContext, listing: Listing) -> Page[SimulationSummary]:
    found = await ADVENTURES.overviews(call.redis, call.workspace, listing, SimulationRecord)
    return Page([summary_of(*overview) for overview in found.items], found.next)


async def read(call: CallContext, adventure_id: str, wait: float = 0) -> AdventureRun:
    if wait:
        await jobs.wait_for(call.redis, ADVENTURES.job(call.workspace, adventure_id), wait)
    return await noting_no_worker(call, await read_run(call.redis, call.workspace, adventure_id))


async def cancel(call: CallContext, adventure_id: str) -> AdventureRun:
    await jobs.cancel(call.redis, ADVENTURES.job(call.workspace, adventure_id))
    return await read_run(call.redis, call.workspace, adventure_id)


async def plan_of(call: CallContext, adventure_id: str) -> AdventurePlan:
    return await jobs.read_plan(call.redis, ADVENTURES.job(call.workspace, adventure_id), AdventurePlan)


async def find_trials(
    call: CallContext, adventure_id: str, query: AdventureTrialQuery
) -> Page[AdventureMatch]:
    trials = await replayable_trials(call.redis, ADVENTURES.job(call.workspace, adventure_id))
    plan, run = await plan_of(call, adventure_id), await read_run(call.redis, call.workspace, adventure_id)
    estimates = run.result or run.partial
    exchanges = estimates.table_time.exchanges if estimates else None
    search = await asyncio.to_thread(adventure_search, plan.adventure, plan.seed, trials, exchanges, query)
    return await jobs.compute(call.redis, call.workspace, search)


async def trial_scenes(call: CallContext, adventure_id: str, trial: int) -> AdventureTrial:
    day, _ = await _day(call, adventure_id, trial)
    return await asyncio.to_thread(lambda: trial_of(day.adventure, trial, day.scenes()))


async def scene_trial(call: CallContext, adventure_id: str, trial: int, index: int) -> Trial:
    """To be played with `index` as its scene."""
    day, seed = await _day(call, adventure_id, trial, index)
    setup = await asyncio.to_thread(day.setup_of, index)
    if setup is None:
        check_scene(await trial_scenes(call, adventure_id, trial), index)
    assert setup, "a scene that has a log is a contest"
    return Trial(setup, seed, trial, f"{adventure_id}-{trial}-{index}")


async def scene_history(
    call: CallContext, adventure_id: str, trial: Index, index: Index, *, until: int | None = None
) -> History:
    return await trial_history(*await scene_trial(call, adventure_id, trial, index), index, until)


async def _day(
    call: CallContext, adventure_id: str, trial: int, before: int | None = None
) -> tuple[DayReplay, int]:
    """Played up to that scene, or to its end. It goes by steps, and so stops if the caller hangs up."""
    check_trial(trial, await replayable_trials(call.redis, ADVENTURES.job(call.workspace, adventure_id)))
    plan = await plan_of(call, adventure_id)
    day = await asyncio.to_thread(_replay, msgspec.json.encode(plan.adventure), plan.seed, trial)
    while await asyncio.to_thread(day.advance, before):
        pass
    return day, plan.seed


@lru_cache(maxsize=KEPT_DAYS)
def _replay(written: bytes, seed: int, trial: int) -> DayReplay:
    return DayReplay(resolve_adventure(msgspec.json.decode(written, type=Adventure)), seed, trial)
