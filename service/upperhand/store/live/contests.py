"""Live contests in Redis. The stream of events is the truth; an event's stream id is `SEQ-0`.

Beside it lie `head` (the last event's hash, which an append checks), `secret`, `outcome`, `tokens`, its
`filing`, the ids of its stored `characters`, `snapshots`, which may be dropped, its `clock`, and the
bytes that its tokens have `forked` today.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from redis.exceptions import OutOfMemoryError, RedisError

from upperhand.rules.evolve import replay
from upperhand.schemas.base import FORMAT_VERSION, Record
from upperhand.schemas.campaign.recaps import Filing
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import Invalid, Unavailable
from upperhand.schemas.play.events import ContestStarted, Event, Noted
from upperhand.schemas.play.position import Contest
from upperhand.store.core import names, records
from upperhand.store.core.catalogue import Catalogue
from upperhand.store.core.commit import Once, RedisCommand, commit, recall
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import Room, StorageFull
from upperhand.store.core.streams import PAGE_BYTES, read_sealed
from upperhand.store.live import request_keys
from upperhand.store.live.clocks import Clock, scheduling
from upperhand.store.live.filing import retagging, shares_key

CONTESTS = Catalogue(
    "contest",
    parts=(
        "events",
        "head",
        "secret",
        "outcome",
        "tokens",
        "filing",
        "characters",
        "snapshots",
        "forked",
        "clock",
    ),
)

EVENTS_PER_READ = 1_000
BYTES_PER_READ = 2**20
EVENTS_ON_THE_LOOP = 100
BYTES_ON_THE_LOOP = 64 * 2**10
# An undo spells out the whole position, so a few may cost more to fold than a snapshot does to keep.
BYTES_BETWEEN_SNAPSHOTS = 4 * 2**20
EVENTS_PER_COMMIT = 4_000
STAGING_SECONDS = 600

_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Secret(Record):
    """`guessable` says that the log began from a seed, which can be found by trying each against a hash.

    `first_secret_note` is the `seq` of that event, if there is one.
    """

    text: str
    guessable: bool
    first_secret_note: int = 0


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


def first_secret_note_in(events: Iterable[Event]) -> int:
    return next((event.seq for event in events if isinstance(event, Noted) and event.secret), 0)


async def read_stored(
    redis: AsyncRedis, workspace: str, contest_id: str, after: int, limit: int, most_bytes: int = PAGE_BYTES
) -> list[bytes]:
    """Up to `limit` events after `after`, as sealed: fewer if they are large. An unknown contest has none."""
    return await read_sealed(redis, events_key(workspace, contest_id), after, limit, most_bytes)


async def read_events(
    redis: AsyncRedis, workspace: str, contest_id: str, after: int, limit: int, most_bytes: int = PAGE_BYTES
) -> list[Event]:
    return decode_events(await read_stored(redis, workspace, contest_id, after, limit, most_bytes))


async def read_span(
    redis: AsyncRedis, workspace: str, contest_id: str, after: int, last: int
) -> AsyncIterator[list[bytes]]:
    """All the events after `after` up to `last`, as sealed, in small pieces."""
    while after < last:
        limit = min(last - after, EVENTS_PER_READ)
        stored = await read_stored(redis, workspace, contest_id, after, limit, BYTES_PER_READ)
        if not stored:
            raise CONTESTS.not_found(contest_id)
        after += len(stored)
        yield stored


def is_brief(sealed: Sequence[bytes]) -> bool:
    """Whether these may be decoded on the event loop."""
    return len(sealed) <= EVENTS_ON_THE_LOOP and sum(map(len, sealed)) <= BYTES_ON_THE_LOOP


def in_pieces(sealed: Iterable[bytes], most_events: int, most_bytes: int) -> Iterator[list[bytes]]:
    piece: list[bytes] = []
    size = 0
    for data in sealed:
        if piece and (len(piece) == most_events or size + len(data) > most_bytes):
            yield piece
            piece, size = [], 0
        piece.append(data)
        size += len(data)
    if piece:
        yield piece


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
    filing: Filing | None = None,
    clock: Clock | None = None,
) -> None:
    """Store a contest with the whole log `sealed`, of any length, whose fold is `contest`: all or nothing."""
    first, last = decode_events((sealed[0], sealed[-1]))
    assert isinstance(first, ContestStarted)
    # A simulated trial's events have no time, and its dice come from the simulation's seed.
    is_guessable = first.setup.seed is not None or first.time is None
    notes = (_EVENTS.decode(data) for data in sealed if _may_be_secret_note(data))
    kept = Secret(secret, is_guessable, first_secret_note_in(notes))
    stream = events_key(workspace, entry.id)
    is_long = len(sealed) > EVENTS_PER_COMMIT or sum(map(len, sealed)) > PAGE_BYTES
    staged = len(sealed) - 1 if is_long else 0
    writes: list[RedisCommand] = [
        *step_writes(workspace, entry.id, None, contest, sealed[staged:], last.hash or ""),
        ("PERSIST", stream),
        *request_keys.listing(workspace, entry.id, once),
        ("SET", CONTESTS.key(workspace, entry.id, "secret"), records.pack(kept)),
        *CONTESTS.listing(workspace, entry),
    ]
    if clock:
        writes += clock_writes(workspace, entry.id, clock)
    if filing:
        writes.append(("SET", CONTESTS.key(workspace, entry.id, "filing"), records.pack(filing)))
        writes += retagging(workspace, entry.id, (), filing.tags)
    try:
        if staged:
            await recall(redis, once)
            await _stage(redis, stream, sealed[:staged])
        is_whole = ("XLEN", stream), staged
        if not await commit(redis, writes, expect=[is_whole], once=once, answer=answer, room=Room.NEW):
            raise Unavailable("Redis lost part of the log while it was being stored; send it again")
    except (StorageFull, asyncio.CancelledError):
        with suppress(RedisError):
            is_unlisted = ("HEXISTS", CONTESTS.entries_key(workspace), entry.id), 0
            await commit(redis, [("UNLINK", stream)], expect=[is_unlisted], frees=True)
        raise


def _may_be_secret_note(data: bytes) -> bool:
    """Decoding every note of a long log would hold up the event loop."""
    return data.startswith(b'{"type":"note"') and b'"secret":true' in data


async def _stage(redis: AsyncRedis, stream: str, sealed: Sequence[bytes]) -> None:
    """Write a long log in pieces, so that Redis serves others meanwhile. Uncommitted, it expires."""
    seq = 1
    for piece in in_pieces(sealed, EVENTS_PER_READ, BYTES_PER_READ):
        writes: list[RedisCommand] = [*_appends(stream, seq, piece), ("EXPIRE", stream, STAGING_SECONDS)]
        await commit(redis, writes, room=Room.NEW)
        seq += len(piece)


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
    elif before and before.outcome:
        writes.append(("DEL", CONTESTS.key(workspace, contest_id, "outcome")))
    sheets = max(after.sheets, before.sheets if before else (), key=len)
    if cast := {sheet.character for sheet in sheets if sheet.character}:
        newcomers = after.sheets[len(before.sheets) if before else 0 :]
        for character in {sheet.character for sheet in newcomers if sheet.character}:
            writes.append(("SADD", CONTESTS.key(workspace, contest_id, "characters"), character))
            writes.append(("ZADD", contests_of(workspace, character), 0, contest_id))
        writes += recounting(workspace, contest_id, cast)
    spacing = _snapshot_spacing(after)
    if after.version // spacing > (before.version if before else 0) // spacing:
        writes.append(_snapshot(workspace, contest_id, after))
    return writes


def clock_writes(workspace: str, contest_id: str, clock: Clock | None) -> list[RedisCommand]:
    key = CONTESTS.key(workspace, contest_id, "clock")
    return [
        ("SET", key, records.pack(clock)) if clock else ("DEL", key),
        scheduling(workspace, contest_id, clock),
    ]


def _appends(stream: str, first_seq: int, sealed: Sequence[bytes]) -> list[RedisCommand]:
    return [
        ("XADD", stream, f"{seq}-0", "format", FORMAT_VERSION, "event", data)
        for seq, data in enumerate(sealed, first_seq)
    ]


def contests_of(workspace: str, character: str) -> str:
    return names.key(workspace, "character", character, "contests")


def recounting(workspace: str, contest_id: str, characters: Iterable[str]) -> list[RedisCommand]:
    """Tells each character's record that this contest has changed since it was counted."""
    return [
        ("HSET", names.key(workspace, "character", each, "stale"), contest_id, names.new_id())
        for each in characters
    ]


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
    start, size = contest.version if contest else 0, 0
    async for stored in read_span(redis, workspace, contest_id, start, at):
        contest = (
            _fold(stored, contest) if is_brief(stored) else await asyncio.to_thread(_fold, stored, contest)
        )
        size += sum(map(len, stored))
        is_far = contest.version - start >= max(_snapshot_spacing(contest), EVENTS_PER_READ)
        if is_far or size >= BYTES_BETWEEN_SNAPSHOTS:
            await _rebuild_snapshot(redis, workspace, contest_id, contest)
            start, size = contest.version, 0
    assert contest
    return contest


def _fold(stored: list[bytes], contest: Contest | None) -> Contest:
    return replay(decode_events(stored), contest)


async def _rebuild_snapshot(redis: AsyncRedis, workspace: str, contest_id: str, contest: Contest) -> None:
    """A long replay leaves snapshots behind, so that the next is short."""
    try:
        await commit(
            redis,
            [_snapshot(workspace, contest_id, contest)],
            expect=[CONTESTS.holds(workspace, contest_id)],
            room=Room.NEW,
        )
    except (OutOfMemoryError, StorageFull):
        return  # Reads go on while Redis or the workspace is full, only slower.


async def characters_in(redis: AsyncRedis, workspace: str, contest_id: str) -> list[str]:
    """The ids of the stored characters who entered, though an undo may have taken that back."""
    found: Any = await redis.smembers(CONTESTS.key(workspace, contest_id, "characters"))
    return sorted(character.decode() for character in found)


async def delete(redis: AsyncRedis, workspace: str, contest_id: str) -> None:
    key = CONTESTS.key(workspace, contest_id, "filing")
    while True:
        await CONTESTS.entry(redis, workspace, contest_id)
        filed, cast = await redis.get(key), await characters_in(redis, workspace, contest_id)
        filing = records.unpack(filed, Filing) if filed else Filing()
        writes: list[RedisCommand] = [
            *CONTESTS.removal(workspace, contest_id),
            scheduling(workspace, contest_id, None),
            *[("ZREM", contests_of(workspace, character), contest_id) for character in cast],
            *retagging(workspace, contest_id, filing.tags, ()),
            *recounting(workspace, contest_id, cast),
        ]
        path = filing.origin and filing.origin.path
        if path and await redis.hget(shares_key(workspace), path) == contest_id.encode():
            writes.append(("HDEL", shares_key(workspace), path))
        expect = [CONTESTS.holds(workspace, contest_id), (("GET", key), filed or "")]
        if await commit(redis, writes, expect=expect, frees=True):
            break
    await request_keys.drop_all(redis, workspace, contest_id)
