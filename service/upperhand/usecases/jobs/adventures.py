"""Finding or opening any of an adventure's trials, and its scenes."""

import asyncio
from functools import lru_cache

import msgspec

from upperhand.analysis.adventures.search import adventure_search
from upperhand.analysis.adventures.trials import check_scene, trial_of
from upperhand.analysis.kinds import ADVENTURE
from upperhand.analysis.simulations.simulation import check_trial
from upperhand.history.day_log import DayReplay
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.adventure_runs import (
    AdventureMatch,
    AdventureTrial,
    AdventureTrialQuery,
)
from upperhand.schemas.setup.adventures import Adventure
from upperhand.store.work import jobs
from upperhand.usecases.contests.histories import History, trial_history
from upperhand.usecases.contests.replays import Index, Trial
from upperhand.usecases.context import CallContext
from upperhand.usecases.jobs.kept import Jobs

KEPT_DAYS = 8

ADVENTURES = Jobs(ADVENTURE)


async def find_trials(
    call: CallContext, adventure_id: str, query: AdventureTrialQuery
) -> Page[AdventureMatch]:
    plan, trials = await ADVENTURES.replayable(call, adventure_id)
    run = await ADVENTURES.read(call, adventure_id)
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
    plan, trials = await ADVENTURES.replayable(call, adventure_id)
    check_trial(trial, trials)
    day = await asyncio.to_thread(_replay, msgspec.json.encode(plan.adventure), plan.seed, trial)
    while await asyncio.to_thread(day.advance, before):
        pass
    return day, plan.seed


@lru_cache(maxsize=KEPT_DAYS)
def _replay(written: bytes, seed: int, trial: int) -> DayReplay:
    return DayReplay(resolve_adventure(msgspec.json.decode(written, type=Adventure)), seed, trial)
