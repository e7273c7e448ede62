"""Use cases run with no request and no app."""

import asyncio

import msgspec

from tests.support.contests import example
from upperhand.formats.reading.decoding import convert
from upperhand.schemas.access import Caller
from upperhand.schemas.commands import Auto
from upperhand.schemas.play.state import Step
from upperhand.schemas.setup.setups import Setup
from upperhand.store.core.connection import connect_async
from upperhand.store.live.heads import Heads
from upperhand.usecases.contests import forks, histories, play
from upperhand.usecases.context import DirectCall


def test_a_contest_is_started_played_and_forked_from_python(server):
    async def use():
        async with connect_async(server.redis_url) as redis:
            owner = Caller(id="owner", workspace="direct", role="owner", read_only=False)
            call = DirectCall(redis, owner, Heads(redis))
            started = await play.start_contest(call, convert(example("duel", seed=3), Setup))
            contest_id = msgspec.json.decode(started, type=Step).id
            await play.run_command(call, contest_id, Auto(until="contest"))
            fork = await forks.fork_history(call, await histories.contest_history(call, contest_id), 2)
            return await play.read_state(call, contest_id), msgspec.json.decode(fork, type=Step)

    ended, fork = asyncio.run(use())
    assert (ended.status, fork.state.status) == ("ended", "active")
    assert type(fork.events[2]).__name__ == "Forked"
