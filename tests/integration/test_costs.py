"""An undo and a fork cost no more after many than after few. Work is counted, not timed."""

import asyncio
import secrets
import sys
from collections import Counter
from contextlib import contextmanager
from random import Random

import pytest

import upperhand
from tests.support.characters import Hero, duel
from tests.support.contests import example
from upperhand.schemas.access import Caller
from upperhand.store.core import records
from upperhand.store.core.connection import connect_async
from upperhand.store.library import careers
from upperhand.store.library.careers import Part, counted_once
from upperhand.store.library.characters import CHARACTERS
from upperhand.store.live.heads import Heads
from upperhand.usecases.contests import forks, histories
from upperhand.usecases.context import DirectCall


@contextmanager
def counting_calls():
    """Calls of this project's own functions, in this thread."""
    count = Counter()

    def note(frame, event, _):
        count["calls"] += event == "call" and frame.f_globals.get("__name__", "").startswith("upperhand.")

    sys.setprofile(note)
    try:
        yield count
    finally:
        sys.setprofile(None)


def test_an_undo_in_the_library_costs_the_same_after_many_steps():
    def cost(steps):
        contest = upperhand.start(example("duel", seed=1))
        for step in range(steps):
            contest.send({"type": "adjust", "actor": "c1", "hidden": step % 2 == 0})
        with counting_calls() as count:
            contest.send({"type": "undo"})
        return count["calls"]

    assert 0 < cost(200) < 1.1 * cost(2)


def test_the_library_undoes_and_reopens_step_by_step_and_its_log_is_sound():
    contest, states = upperhand.start(example("duel", seed=1)), []
    while contest.state.status != "ended":
        states.append(contest.state.contestants)
        contest.send({"type": "auto", "until": "exchange"})
    for back, state in enumerate(reversed(states)):
        assert contest.send({"type": "undo" if back else "reopen"}).state.contestants == state
    with pytest.raises(upperhand.WrongMoment):
        contest.send({"type": "undo"})
    assert upperhand.verify(contest.export()).events == contest.state.version


def test_a_further_fork_of_a_stored_character_s_contest_costs_the_same(server, client):
    table = duel(client, Hero(client).entry, {"name": "Rat"})

    async def costs():
        async with connect_async(server.redis_url) as redis:
            owner = Caller(id="owner", workspace="default", role="owner", read_only=False)
            call = DirectCall(redis, owner, Heads(redis))
            past = await histories.contest_history(call, table.id)
            for _ in range(60):
                with counting_calls() as count:
                    await forks.fork_history(call, past, None)
                yield count["calls"]

    async def all_costs():
        return [cost async for cost in costs()]

    found = asyncio.run(all_costs())
    assert 0 < min(found[-5:]) <= max(found[5:10])


@pytest.mark.parametrize("seed", range(3))
def test_totals_equal_a_count_from_nothing_whatever_changes_even_from_the_lists_of_0_2_0(
    server, client, seed
):
    random, hero, tags = Random(seed), Hero(client).id, ("a", "a:0", "ü")
    record, fights, marks = (CHARACTERS.key("default", hero, part) for part in ("record", "fights", "stale"))

    def part_of(number):
        return Part(
            contest=f"{number:020x}",
            fight=f"fight{number % 2}",
            is_original=number in (3, 4, 6, 10),
            has_ended=random.random() < 0.5,
            was_carried=random.random() < 0.2,
            tags=tuple(random.sample(tags, random.randrange(3))),
            counts={"contests": 1, "actions": random.randrange(1, 10**6)},
        )

    def family(fight, tag=""):
        return [part for part in parts.values() if part.fight == fight and tag in ("", *part.tags)]

    def expected(tag):
        counted = (part for fight in ("fight0", "fight1") for part in counted_once(family(fight, tag)))
        return sum((Counter(part.counts) for part in counted), Counter())

    async def change():
        async with connect_async(server.redis_url) as redis:
            lists = {f"fight:{fight}": records.pack(family(fight)) for fight in ("fight0", "fight1")}
            await redis.hset(fights, mapping=lists | {f"contest:{id}": p.fight for id, p in parts.items()})
            await redis.hset(
                record, mapping={f"of:{tag}": records.pack(expected(tag)) for tag in ("", *tags)}
            )
            for _ in range(80):
                part, mark = part_of(random.randrange(16)), secrets.token_hex().encode()
                parts[part.contest] = part
                if random.random() < 0.3:
                    del parts[part.contest]
                await redis.hset(marks, part.contest, mark)
                await careers.recount(redis, "default", hero, part.contest, parts.get(part.contest), mark)
                for tag in ("", *tags):
                    assert await careers.totals(redis, "default", hero, tag) == expected(tag)

    parts = {part.contest: part for part in map(part_of, range(8))}
    asyncio.run(change())
