"""The latest state of the contests that this process plays, kept so that a command is one round trip.

Nothing relies on it being fresh: an append names the hash that it builds on, and Redis checks that.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

import msgspec

from upperhand.rules.play.cast import Cast, cast_of
from upperhand.schemas.campaign.recaps import Filing
from upperhand.schemas.play.position import Contest
from upperhand.store.core import records
from upperhand.store.core.batching import Batcher
from upperhand.store.core.commit import Expectation, Once, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import Room
from upperhand.store.live import contests, request_keys
from upperhand.store.live.clocks import Clock
from upperhand.store.live.contests import CONTESTS, Secret
from upperhand.store.live.origins import stored_filing

# Counted as the JSON of the set-up and the sheets, which takes about ten times as much in memory.
KEPT_JSON_BYTES = 8 * 2**20


@lru_cache(maxsize=64)
def _filing_in(filed: bytes) -> Filing:
    return records.unpack(filed, Filing) if filed else Filing()


class Head(NamedTuple):
    """A contest as it stands, with its last event's hash, its secret, and its filing as it is stored."""

    workspace: str
    id: str
    contest: Contest
    hash: str
    secret: Secret
    filed: bytes = b""
    clock: Clock | None = None

    @property
    def filing(self) -> Filing:
        return _filing_in(self.filed)

    @property
    def is_shared_trial(self) -> bool:
        """Whether it is a trial's copy, with no event added."""
        origin = self.filing.origin if self.contest.outcome else None
        return origin is not None and origin.kind == "share" and origin.at == self.contest.version


class _Kept(NamedTuple):
    """The cast is held so that the rules need not work it out again for each command."""

    head: Head
    size: int
    cast: Cast


class Heads:
    def __init__(self, redis: AsyncRedis, kept_json_bytes: int = KEPT_JSON_BYTES) -> None:
        self._redis = redis
        self._batcher = Batcher(redis)
        self._room_bytes = kept_json_bytes
        self._kept: OrderedDict[tuple[str, str], _Kept] = OrderedDict()
        self._locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    def lock(self, workspace: str, contest_id: str) -> asyncio.Lock:
        """For commands to one contest to take turns, and not all be decided on the same state."""
        return self._locks.get((workspace, contest_id)) or self._locks.setdefault(
            (workspace, contest_id), asyncio.Lock()
        )

    def last_seen(self, workspace: str, contest_id: str) -> Head | None:
        kept = self._kept.get((workspace, contest_id))
        return kept.head if kept else None

    def weight(self, head: Head) -> int:
        """The bytes of its set-up and sheets as JSON. Its state and its largest event go by that."""
        kept = self._kept.get((head.workspace, head.id))
        return kept.size if kept else _weigh(head.contest)

    async def head(self, workspace: str, contest_id: str) -> Head:
        """The contest as Redis has it now."""
        keys = [CONTESTS.key(workspace, contest_id, part) for part in ("head", "filing")]
        last_hash, filed = await self._batcher.execute_command("MGET", *keys)
        if last_hash is None:
            self._forget((workspace, contest_id))
            raise CONTESTS.not_found(contest_id)
        filed = filed or await stored_filing(self._redis, workspace, contest_id)
        seen = self.last_seen(workspace, contest_id)
        head = (
            seen
            if seen and seen.hash == last_hash.decode()
            else await self._load(workspace, contest_id, seen)
        )
        if head.filed != filed:
            head = head._replace(filed=filed)
        self.keep(head)
        return head

    async def append(
        self,
        before: Head,
        after: Head,
        sealed: Sequence[bytes],
        once: Once | None,
        answer: bytes,
        also_expect: Sequence[Expectation] = (),
    ) -> bool:
        """Store a step's events, unless the contest has moved on from `before`."""
        workspace, contest_id = before.workspace, before.id
        writes = contests.step_writes(
            workspace, contest_id, before.contest, after.contest, sealed, after.hash
        )
        writes += request_keys.listing(workspace, contest_id, once)
        expect: list[Expectation] = [(("GET", CONTESTS.key(workspace, contest_id, "head")), before.hash)]
        expect += also_expect
        if after.secret != before.secret:
            writes.append(("SET", CONTESTS.key(workspace, contest_id, "secret"), records.pack(after.secret)))
        if after.clock != before.clock:
            writes += contests.clock_writes(workspace, contest_id, after.clock)
        if before.filed:  # The answer holds the contest's name.
            expect.append((("GET", CONTESTS.key(workspace, contest_id, "filing")), before.filed))
        is_ended_now = after.contest.outcome and not before.contest.outcome
        # However full the workspace, a contest can be ended.
        room = Room.UNCOUNTED if is_ended_now else Room.PLAY
        stored = await commit(self._batcher, writes, expect=expect, once=once, answer=answer, room=room)
        if stored:
            self.keep(after)
        return stored

    async def _load(self, workspace: str, contest_id: str, seen: Head | None) -> Head:
        # After a restore from a backup, what was seen may not be this log's past.
        if seen and await self._hash_at(workspace, contest_id, seen.contest.version) != seen.hash:
            seen = None
        contest = await contests.load(
            self._redis, workspace, contest_id, known=seen.contest if seen else None
        )
        last_hash = await self._hash_at(workspace, contest_id, contest.version)
        keys = [CONTESTS.key(workspace, contest_id, part) for part in ("secret", "clock")]
        secret, wound = await self._batcher.execute_command("MGET", *keys)
        if last_hash is None or secret is None:
            raise CONTESTS.not_found(contest_id)
        clock = records.unpack(wound, Clock) if wound else None
        return Head(workspace, contest_id, contest, last_hash, records.unpack(secret, Secret), clock=clock)

    async def _hash_at(self, workspace: str, contest_id: str, seq: int) -> str | None:
        events = await contests.read_events(self._redis, workspace, contest_id, seq - 1, 1)
        return events[0].hash if events else None

    def keep(self, head: Head) -> None:
        place = (head.workspace, head.id)
        old = self._forget(place)
        contest = head.contest
        size = old.size if old and old.head.contest.sheets is contest.sheets else _weigh(contest)
        self._kept[place] = _Kept(head, size, cast_of(contest))
        self._room_bytes -= size
        while self._room_bytes < 0 and len(self._kept) > 1:
            self._forget(next(iter(self._kept)))

    def _forget(self, place: tuple[str, str]) -> _Kept | None:
        old = self._kept.pop(place, None)
        if old:
            self._room_bytes += old.size
        return old


def _weigh(contest: Contest) -> int:
    return len(msgspec.json.encode((contest.setup, contest.sheets)))
