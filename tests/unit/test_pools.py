"""Shares of one process: who gets a turn, and that all is given back."""

import asyncio
import random
import threading
from functools import partial

import msgspec
import pytest

from tests.support.loads import skilled
from upperhand.analysis.study import subjects
from upperhand.analysis.study.balancing import plan_balance
from upperhand.api.threads import THREADS, SharedThreads
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import TooOften
from upperhand.schemas.jobs.balances import BalanceRequest
from upperhand.store.access import shares
from upperhand.store.access.holders import holders_of
from upperhand.store.access.pools import Pool

MIB = 2**20


def key_of(workspace, contest=None):
    return holders_of(
        Caller(id=f"key-{workspace}", workspace=workspace, role="owner", read_only=False), contest
    )


async def as_request(pools, holders, work):
    shares.current_tab.set(tab := shares.Tab(pools))
    try:
        tab.open_for(holders)
        return await work()
    finally:
        tab.close()


def test_one_keys_work_leaves_threads_for_its_tables_and_for_others():
    gate, started = threading.Event(), []

    def heavy():
        started.append(1)
        gate.wait(60)

    async def main():
        asyncio.get_running_loop().set_default_executor(SharedThreads())

        def request(holders, work):
            return asyncio.create_task(as_request(shares.Pools(), holders, partial(asyncio.to_thread, work)))

        crowd = [request(key_of("busy"), heavy) for _ in range(3 * THREADS)]
        for holders in (key_of("busy", "table"), key_of("other")):
            assert await request(holders, lambda: "served") == "served"
        assert not any(each.done() for each in crowd)
        for each in crowd[5:]:
            each.cancel()
        await asyncio.wait(crowd[5:])
        gate.set()
        await asyncio.wait(crowd)

    asyncio.run(main())
    assert len(started) == 5


def test_lines_take_turns():
    pool, served = Pool(shares.QUESTIONS, 1), []
    for workspace in "aaaabb":
        pool.join_line(key_of(workspace), 1, partial(served.append, workspace))
    for turn in range(6):
        pool.give_back(key_of(served[turn]))
    assert "".join(served) == "aababa"


def test_work_larger_than_a_share_runs_alone():
    async def main():
        pools, huge = shares.Pools(), partial(shares.take, shares.MEMORY, 10**12, waits=False)

        async def twice():
            await huge()
            with pytest.raises(TooOften, match="one key may have 135 MiB"):
                await asyncio.create_task(as_request(pools, key_of("a"), huge))

        await as_request(pools, key_of("a"), twice)

    asyncio.run(main())


def test_all_is_given_back_however_requests_end():
    chance, pools = random.Random(1), shares.Pools()

    async def work():
        await shares.take(shares.MEMORY, chance.randrange(200 * MIB), waits=chance.random() < 0.8)
        shares.keep_only(shares.MEMORY, chance.randrange(200 * MIB))
        await shares.take(shares.QUESTIONS, 10)
        await asyncio.sleep(0)

    async def main():
        holders = [key_of(workspace, contest) for workspace in "abc" for contest in "xy"]
        tasks = [asyncio.create_task(as_request(pools, chance.choice(holders), work)) for _ in range(300)]
        for task in chance.sample(tasks, 150):
            await asyncio.sleep(0)
            task.cancel()
        return await asyncio.gather(*tasks, return_exceptions=True)

    assert set(map(type, asyncio.run(main()))) == {type(None), TooOften, asyncio.CancelledError}
    assert [pool.has_room((), resource.whole) for resource, pool in pools.items()] == [True] * 3


@pytest.mark.parametrize("knob", ["A0.BE", "A0.count", "A0.skills.Skill 0"])
def test_accepting_a_balance_tries_only_the_ends_of_its_range(monkeypatch, knob):
    resolve, resolved = subjects.resolve, []
    monkeypatch.setattr(
        subjects, "resolve", lambda *given, **how: resolved.append(1) or resolve(*given, **how)
    )
    request = msgspec.convert({"contest": skilled(4, 3), "knob": knob, "target": 0.6}, BalanceRequest)
    assert len(plan_balance(request, 1).values) >= 10
    assert 1 < len(resolved) <= 4
