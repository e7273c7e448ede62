"""A trial is played again only as far as someone reads it."""

import asyncio
import json
import random
from types import SimpleNamespace
from unittest.mock import AsyncMock

import msgspec
import pytest

from tests.support.generate import resolved
from tests.support.generate_fights import any_adventure
from tests.support.simulations import stalemate
from upperhand.history import trial_log
from upperhand.history.day_log import DayReplay
from upperhand.rules.adventure import trial as adventure_trial
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.schemas.jobs.simulations import TrialPaging
from upperhand.schemas.setup.adventures import Adventure
from upperhand.usecases.contests.histories import trial_history, trial_state
from upperhand.usecases.contests.replays import replayed, trial_page
from upperhand.usecases.jobs import adventures


def test_a_page_or_a_state_of_the_longest_trial_plays_only_up_to_its_place():
    setup = resolved(stalemate(128, 1_000))

    async def steps():
        return (await replayed(setup, 1, 0, until=1)).steps

    async def read():
        page = json.loads(await trial_page(setup, 1, 0, "id", TrialPaging(state=False)))
        assert (len(page["events"]), page["next"], await steps()) == (2_000, "2000", 2)
        await trial_page(setup, 1, 0, "id", TrialPaging(state=False, after=2_000))
        assert await steps() == 3
        state = await trial_state(await trial_history(setup, 1, 0, "id", until=5_000), 5_000)
        assert (state.version, await steps()) == (5_000, 4)

    asyncio.run(read())


def test_a_page_of_large_events_comes_short_and_the_next_goes_on_from_it(monkeypatch):
    replay = trial_log.TrialReplay(resolved(stalemate(4, 5)), 1, 0)
    while not replay.finished:
        replay.advance()
    whole = replay.page(None, 0, 2_000).events
    monkeypatch.setattr(trial_log, "PAGE_BYTES", 2_000)
    pages = [replay.page(None, 0, 2_000)]
    while pages[-1].next:
        pages.append(replay.page(None, int(pages[-1].next), 2_000))
    assert [event for page in pages for event in page.events] == whole
    assert len(pages) > len(whole) / 10


@pytest.mark.parametrize("seed", [0, 3, 5, 6, 7])
def test_a_scene_is_opened_by_playing_only_those_before_it(seed, monkeypatch):
    adventure = resolve_adventure(msgspec.convert(any_adventure(random.Random(seed)), Adventure))
    setups = {each.number: each.setup for each in adventure_trial.played_scenes(adventure, seed, 0)}
    played, steps = [], adventure_trial.trial_steps
    monkeypatch.setattr(
        adventure_trial, "trial_steps", lambda *trial: played.append(trial[-1]) or steps(*trial)
    )
    day = DayReplay(adventure, seed, 0)
    for number in range(len(adventure.scenes) + 2):
        assert day.setup_of(number) == setups.get(number)
        assert played == [each for each in setups if each < number and setups[each]]
    assert [each.number for each in day.scenes()] == list(setups)


def test_an_adventure_is_played_no_further_once_its_reader_has_left(monkeypatch):
    party, foes = stalemate(16)["sides"]
    written = {"party": party, "scenes": [{"name": "Wall", "foes": foes["contestants"]}], "max_rounds": 1_000}
    plan = SimpleNamespace(adventure=msgspec.convert(written, Adventure), seed=1)
    monkeypatch.setattr(type(adventures.ADVENTURES), "replayable", AsyncMock(return_value=(plan, 1)))
    played, steps = [], adventure_trial.trial_steps

    async def read_and_leave():
        loop = asyncio.get_running_loop()

        def counted(*trial):
            for step in steps(*trial):
                played.append(step)
                loop.call_soon_threadsafe(reading.cancel)
                yield step

        monkeypatch.setattr(adventure_trial, "trial_steps", counted)
        call = SimpleNamespace(redis=None, workspace="any")
        reading = asyncio.create_task(adventures.trial_scenes(call, "any", 0))
        await reading

    # `run` waits for the threads, so whatever went on playing is counted.
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(read_and_leave())
    assert len(played) == 1
