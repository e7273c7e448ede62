"""Live contests in Redis. The stream of events is the truth; an event's stream id is `SEQ-0`.

Beside it lie `head` (the last event's hash, which an append checks), `secret`, `outcome`, `tokens`, the
ids of its stored `characters`, which of them were `carried` back, and `snapshots`, which may be dropped.
"""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from redis.exceptions import OutOfMemoryError

from upperhand.rules.evolve import replay
from upperhand.schemas.base import FORMAT_VERSION, Page, Record
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.contests import ContestSummary
from upperhand.schemas.errors import Invalid, Unavailable
from upperhand.schemas.events import ContestStarted, Event
from upperhand.schemas.position import Contest, Outcome
from upperhand.store.core import names, records
from upperhand.store.core.catalogue import Catalogue
from upperhand.store.core.commit import Once, RedisCommand, commit, recall
from upperhand.store.core.connection import AsyncRedis

CONTESTS = Catalogue(
    "contest", parts=("events", "head", "secret", "outcome", "tokens", "characters", "carried", "snapshots")
)

EVENTS_PER_READ = 1_000
EVENTS_ON_THE_LOOP = 100
EVENTS_PER_COMMIT = 4_000
STAGING_SECONDS = 600

_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Secret(Record):
    """`guessable` says that the log began from a seed, which can be found by trying each against a hash."""

    text: str
    guessable: bool


def events_key(workspace: str, contest_id: str) -> str:
    return CONTESTS.key(workspace, contest_id, "events")


def stored_json(entry: Any) -> bytes:
    """The event in one entry of an XRANGE or XREAD reply, as it was sealed."""
    fields = entry[1]
    records.check_format(int(fields[b"format"]))
    data: bytes = fields[b"event"]
    return data


def decode_events(stored: Iterable[bytes]) -> list[Event]:
    return [_EVENTS.decode(data) for data in stored]


async def read_stored(
    redis: AsyncRedis, workspace: str, contest_id: str, after: int, limit: int
) -> list[bytes]:
    """Up to `limit` events after `after`, as sealed. An unknown contest has none."""
    entries: Any = await redis.xrange(events_key(workspace, contest_id), f"{after + 1}-0", "+", limit)
    return [stored_json(entry) for entry in entries]


async def read_events(
    redis: AsyncRedis, workspace: str, contest_id: str, after: int, limit: int
) -> list[Event]:
    return decode_events(await read_stored(redis, workspace, contest_id, after, limit))


async def create(
    redis: AsyncRedis,
    workspace: str,
    entry: Entry,
    sealed: Sequence[bytes],
    contest: Contest,
    secret: str,
    *,
    once: Once | None = None,
    answer: bytes = b"",
) -> None:
    """Store a contest with the whole log `sealed`, of any length, whose fold is `contest`: all or nothing."""
    first, last = decode_events((sealed[0], sealed[-1]))
    assert isinstance(first, ContestStarted)
    # A simulated trial's events have no time, and its dice come from the simulation's seed.
    kept = Secret(secret, guessable=first.setup.seed is not None or first.time is None)
    stream = events_key(workspace, entry.id)
    staged = len(sealed) - 1 if len(sealed) > EVENTS_PER_COMMIT else 0
    if staged:
        await recall(redis, once)
        await _stage(redis, stream, sealed[:staged])
    writes: list[RedisCommand] = [
        *step_writes(workspace, entry.id, None, contest, sealed[staged:], last.hash or ""),
        ("PERSIST", stream),
        ("SET", CONTESTS.key(workspace, entry.id, "secret"), records.pack(kept)),
        *CONTESTS.listing(workspace, entry),
    ]
    if not await commit(redis, writes, expect=[(("XLEN", stream), staged)], once=once, answer=answer):
        raise Unavailable("Redis lost part of the log while it was being stored; send it again")


async def _stage(redis: AsyncRedis, stream: str, sealed: Sequence[bytes]) -> None:
    """Write a long log in pieces, so that Redis serves others meanwhile. Uncommitted, it expires."""
    for start in range(0, len(sealed), EVENTS_PER_READ):
        piece = _appends(stream, start + 1, sealed[start : start + EVENTS_PER_READ])
        await commit(redis, [*piece, ("EXPIRE", stream, STAGING_SECONDS)])


def step_writes(
    workspace: str,
    contest_id: str,
    before: Contest | None,
    after: Contest,
    sealed: Sequence[bytes],
    last_hash: str,
) -> list[RedisCommand]:
    """What one commit writes to take a contest from `before` to `after`."""
    writes = _appends(events_key(workspace, contest_id), after.version - len(sealed) + 1, sealed)
    writes.append(("SET", CONTESTS.key(workspace, contest_id, "head"), last_hash))
    if after.outcome:
        writes.append(("SET", CONTESTS.key(workspace, contest_id, "outcome"), records.pack(after.outcome)))
    newcomers = after.sheets[len(before.sheets) if before else 0 :]
    for character in {sheet.character for sheet in newcomers if sheet.character}:
        writes.append(("SADD", CONTESTS.key(workspace, contest_id, "characters"), character))
        writes.append(("ZADD", _contests_of(workspace, character), 0, contest_id))
    spacing = _snapshot_spacing(after)
    if after.version // spacing > (before.version if before else 0) // spacing:
        writes.append(_snapshot(workspace, contest_id, after))
    return writes


def _appends(stream: str, first_seq: int, sealed: Sequence[bytes]) -> list[RedisCommand]:
    return [
        ("XADD", stream, f"{seq}-0", "format", FORMAT_VERSION, "event", data)
        for seq, data in enumerate(sealed, first_seq)
    ]


def _contests_of(workspace: str, character: str) -> str:
    return names.key(workspace, "character", character, "contests")


def _snapshot_spacing(contest: Contest) -> int:
    """Events between snapshots: more in a crowd, so that snapshots stay smaller than the log."""
    return 30 + 5 * len(contest.sheets)


def _snapshot(workspace: str, contest_id: str, contest: Contest) -> RedisCommand:
    return "ZADD", CONTESTS.key(workspace, contest_id, "snapshots"), contest.version, records.pack(contest)


async def load(
    redis: AsyncRedis, workspace: str, contest_id: str, at: int | None = None, known: Contest | None = None
) -> Contest:
    """The contest just after event `at`, or now, from the nearest snapshot or an earlier `known` state."""
    version = await redis.xlen(events_key(workspace, contest_id))
    if not version:
        raise CONTESTS.not_found(contest_id)
    if at is not None and not 1 <= at <= version:
        raise Invalid(f"this contest has events 1 to {version}; name one of them", field="at")
    at = at or version
    snapshots: Any = await redis.zrevrangebyscore(
        CONTESTS.key(workspace, contest_id, "snapshots"), at, known.version + 1 if known else 0, 0, 1
    )
    contest = records.unpack(snapshots[0], Contest) if snapshots else known
    while contest is None or contest.version < at:
        done = contest.version if contest else 0
        stored = await read_stored(redis, workspace, contest_id, done, min(at - done, EVENTS_PER_READ))
        if not stored:
            raise CONTESTS.not_found(contest_id)
        short = len(stored) <= EVENTS_ON_THE_LOOP
        contest = _fold(stored, contest) if short else await asyncio.to_thread(_fold, stored, contest)
        spacing = max(_snapshot_spacing(contest), EVENTS_PER_READ)
        if len(stored) == EVENTS_PER_READ and contest.version // spacing > done // spacing:
            await _rebuild_snapshot(redis, workspace, contest_id, contest)
    return contest


def _fold(stored: list[bytes], contest: Contest | None) -> Contest:
    return replay(decode_events(stored), contest)


async def _rebuild_snapshot(redis: AsyncRedis, workspace: str, contest_id: str, contest: Contest) -> None:
    """A long replay leaves snapshots behind, so that the next is short."""
    try:
        await commit(
            redis, [_snapshot(workspace, contest_id, contest)], expect=[CONTESTS.holds(workspace, contest_id)]
        )
    except OutOfMemoryError:
        return  # Reads go on while Redis is full, only slower.


async def page(
    redis: AsyncRedis, workspace: str, listing: Listing, *, character: str | None = None
) -> Page[ContestSummary]:
    """The workspace's contests, or those that a stored `character` took part in."""
    index = _contests_of(workspace, character) if character else None
    entries = await CONTESTS.page(redis, workspace, listing, index=index)
    async with redis.pipeline(transaction=False) as reads:
        for entry in entries.items:
            reads.get(CONTESTS.key(workspace, entry.id, "outcome"))
            reads.xlen(events_key(workspace, entry.id))
        replies = await reads.execute()
    summaries = [
        ContestSummary(
            **msgspec.structs.asdict(entry),
            version=version,
            status="ended" if outcome else "active",
            outcome=records.unpack(outcome, Outcome) if outcome else None,
        )
        for entry, outcome, version in zip(entries.items, replies[::2], replies[1::2], strict=True)
    ]
    return Page(summaries, entries.next)


async def delete(redis: AsyncRedis, workspace: str, contest_id: str) -> None:
    characters: Any = await redis.smembers(CONTESTS.key(workspace, contest_id, "characters"))
    unlisting: list[RedisCommand] = [
        ("ZREM", _contests_of(workspace, character.decode()), contest_id) for character in characters
    ]
    await CONTESTS.delete(redis, workspace, contest_id, also=unlisting)
