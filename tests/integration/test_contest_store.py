"""The store under the routes: long logs, the kept heads, formats and the limit on requests."""

import asyncio
import secrets
import time
import weakref

import msgspec
import pytest
from redis import ResponseError

from tests.support.contests import example
from upperhand.history.chain import seal
from upperhand.rules.decide import decide, start
from upperhand.rules.luck.chance import Chance
from upperhand.rules.play.cast import cast_of
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.access import Caller
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.commands import Note
from upperhand.schemas.errors import NotFound, TooOften, Unavailable
from upperhand.schemas.setup.setups import Setup
from upperhand.store.access import rate
from upperhand.store.core import records
from upperhand.store.core.batching import COMMANDS_PER_BATCH, Batcher
from upperhand.store.core.catalogue import SEARCH_BATCH, Catalogue, new_entry
from upperhand.store.core.commit import AlreadyDone, Once, commit
from upperhand.store.core.connection import connect_async
from upperhand.store.live import contests
from upperhand.store.live.heads import Heads


@pytest.fixture
def run(server):
    """Runs `work(redis, workspace)` in a workspace of its own."""

    async def connected(work):
        async with connect_async(server.redis_url) as redis:
            return await work(redis, secrets.token_hex(4))

    return lambda work: asyncio.run(connected(work))


def log_of(length, note="a note"):
    events, contest = start(resolve(msgspec.convert(example("duel"), Setup)), Chance("secret"))
    while contest.version < length:
        more, contest = decide(contest, Note(text=note), Chance("secret"))
        events += more
    return seal(events, "", "2026-01-01T00:00:00.000Z", "owner"), contest


def test_a_long_log_is_stored_whole_and_once_and_never_expires(run):
    sealed, contest = log_of(contests.EVENTS_PER_COMMIT + 1_500)

    async def work(redis, workspace):
        entry, once = new_entry("Long"), Once(f"{workspace}:once", "fingerprint")
        await contests.create(redis, workspace, entry, sealed, contest, "secret", once=once, answer=b"first")
        with pytest.raises(AlreadyDone):
            await contests.create(redis, workspace, new_entry("Again"), sealed, contest, "secret", once=once)
        assert await contests.read_stored(redis, workspace, entry.id, 0, 10**6) == sealed
        assert [await redis.ttl(key) for key in await redis.keys(f"*{workspace}*:events")] == [-1]
        assert (await Heads(redis).head(workspace, entry.id)).contest == contest

    run(work)


def test_a_kept_head_is_dropped_when_the_log_was_replaced_by_another_as_long(run):
    async def work(redis, workspace):
        entry, heads = new_entry(None), Heads(redis)
        await contests.create(redis, workspace, entry, *log_of(3), "secret")
        old = await heads.head(workspace, entry.id)
        await contests.delete(redis, workspace, entry.id)
        await contests.create(redis, workspace, entry, *log_of(3, "another note"), "secret")
        sealed, longer = log_of(4)
        assert not await heads.append(old, old._replace(contest=longer), sealed[-1:], None, b"")
        assert (await heads.head(workspace, entry.id)).hash != old.hash
        await contests.delete(redis, workspace, entry.id)
        with pytest.raises(NotFound):
            await heads.head(workspace, entry.id)

    run(work)


def test_only_the_most_recently_used_heads_are_kept(run):
    async def work(redis, workspace):
        entries, heads = [new_entry(None) for _ in range(20)], Heads(redis, kept_json_bytes=10_000)
        for entry in entries:
            await contests.create(redis, workspace, entry, *log_of(1), "secret")
            await heads.head(workspace, entry.id)
        return [heads.last_seen(workspace, entry.id) is not None for entry in entries]

    kept = run(work)
    assert kept == sorted(kept)
    assert 1 < sum(kept) < 10


def test_what_the_rules_work_out_for_a_contest_lasts_while_its_head_is_kept(run):
    async def work(redis, workspace):
        entries, heads, casts = [new_entry(None) for _ in range(40)], Heads(redis), []
        for entry in entries:
            await contests.create(redis, workspace, entry, *log_of(1), "secret")
            casts.append(weakref.ref(cast_of((await heads.head(workspace, entry.id)).contest)))
        kept = sum(each() is not None for each in casts)
        del heads
        return kept, casts[0]()

    assert run(work) == (40, None)


def test_a_search_finds_a_name_beyond_its_first_batch(run):
    async def work(redis, workspace):
        things = Catalogue("thing")
        entries = [new_entry("Needle"), *(new_entry("Hay") for _ in range(2 * SEARCH_BATCH))]
        await commit(redis, [write for entry in entries for write in things.listing(workspace, entry)])
        page = await things.page(redis, workspace, Listing(q=" NEED"))
        assert (page.items, page.next) == (entries[:1], None)

    run(work)


def test_a_record_of_a_newer_format_is_refused_clearly():
    assert records.unpack(records.pack([7]), list[int]) == [7]
    with pytest.raises(Unavailable, match="upgrade"):
        records.unpack(b'{"format": 99, "value": {"anything": "else"}}', list[int])


def test_processes_together_never_pass_a_keys_limit(run):
    async def work(redis, workspace):
        greedy, modest = (Caller(id=id_, workspace=workspace, role="owner", read_only=False) for id_ in "ab")
        processes = [rate.RateLimit(redis, 3_000) for _ in range(4)]
        asked = (process.admit(greedy) for _ in range(800) for process in processes)
        window = time.time() // rate.WINDOW_SECONDS
        refusals = await asyncio.gather(*asked, return_exceptions=True)
        await processes[0].admit(modest)
        return refusals if window == time.time() // rate.WINDOW_SECONDS else None

    # A run that crosses into the next minute has two allowances.
    refusals = run(work) or run(work)
    assert 2_980 <= refusals.count(None) <= 3_000
    assert all(isinstance(refusal, TooOften) for refusal in refusals if refusal)


def test_batched_commands_each_get_their_own_reply_whatever_befalls_their_neighbours(run):
    async def work(redis, workspace):
        batcher, count = Batcher(redis), 2 * COMMANDS_PER_BATCH + 5
        commands = [("ECHO", number) for number in range(count)]
        commands[3] = ("INCRBY", workspace, "not a number")
        calls = [asyncio.create_task(batcher.execute_command(*command)) for command in commands]
        await asyncio.sleep(0)
        calls[1].cancel()
        replies = await asyncio.gather(*calls, return_exceptions=True)
        assert isinstance(replies.pop(3), ResponseError)
        assert isinstance(replies.pop(1), asyncio.CancelledError)
        assert replies == [b"%d" % number for number in range(count) if number not in (1, 3)]

    run(work)
