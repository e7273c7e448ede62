"""A stored character's totals over their contests, kept so that reading them is one look-up.

`record` holds the totals of all contests and of each tag. `fights` holds what each contest added, grouped
by the hash of the first event, which forks and imports share. `stale` marks the contests that have changed
since, each with a token that is new at every change.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeVar

from upperhand.rules.names import fold
from upperhand.schemas.base import Record
from upperhand.store.core import names, records
from upperhand.store.core.commit import Expectation, RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.library.characters import CHARACTERS
from upperhand.store.live.contests import contests_of

MARKS_PER_COMMIT = 1_000


class Part(Record, kw_only=True):
    """What one `contest` adds to a character's totals, if it is the one that stands for its `fight`."""

    contest: str
    fight: str
    is_original: bool
    has_ended: bool
    was_carried: bool
    tags: tuple[str, ...]
    counts: dict[str, int]


class Telling(Protocol):
    @property
    def contest(self) -> str: ...
    @property
    def is_original(self) -> bool: ...
    @property
    def has_ended(self) -> bool: ...
    @property
    def was_carried(self) -> bool: ...


AnyTelling = TypeVar("AnyTelling", bound=Telling)


def counted_once(family: Iterable[AnyTelling]) -> list[AnyTelling]:
    """Of a contest and its copies: the one that was carried back, else the oldest to end, else the oldest.

    Contests that began alike, with one seed and in the same millisecond, share a first event and all count.
    """
    ranked = sorted(family, key=lambda each: (not each.was_carried, not each.has_ended, each.contest))
    return ranked[: max(1, sum(each.is_original for each in ranked))]


async def totals(redis: AsyncRedis, workspace: str, character: str, tag: str = "") -> Counter[str]:
    stored = await redis.hget(CHARACTERS.key(workspace, character, "record"), f"of:{fold(tag)}")
    return Counter(records.unpack(stored, dict[str, int]) if stored else {})


async def latest_fight(redis: AsyncRedis, workspace: str, character: str) -> list[Part]:
    """Their newest contest and its copies, as they were last counted."""
    fights = CHARACTERS.key(workspace, character, "fights")
    newest: Any = await redis.zrange(contests_of(workspace, character), -1, -1)
    fight: Any = newest and await redis.hget(fights, f"contest:{newest[0].decode()}")
    stored = await redis.hget(fights, f"fight:{fight.decode()}") if fight else None
    return records.unpack(stored, list[Part]) if stored else []


async def stale(redis: AsyncRedis, workspace: str, character: str) -> list[str]:
    """The contests to count before `totals` is right. The first call adds any that 0.1.0 stored."""
    record, fights, marks = _keys(workspace, character)
    if not await redis.hexists(record, "whole"):
        entered: Any = await redis.zrange(contests_of(workspace, character), 0, -1)
        counted = set(await redis.hkeys(fights))
        missing = [contest for contest in entered if b"contest:" + contest not in counted]
        writes: list[RedisCommand] = [("HSETNX", marks, contest, names.new_id()) for contest in missing]
        writes.append(("HSET", record, "whole", 1))
        for start in range(0, len(writes), MARKS_PER_COMMIT):
            some = writes[start : start + MARKS_PER_COMMIT]
            await commit(redis, some, expect=[CHARACTERS.holds(workspace, character)], frees=True)
    found: Any = await redis.hkeys(marks)
    return [contest.decode() for contest in found]


async def mark_of(redis: AsyncRedis, workspace: str, character: str, contest: str) -> bytes | None:
    mark: Any = await redis.hget(CHARACTERS.key(workspace, character, "stale"), contest)
    return mark if isinstance(mark, bytes) else None


async def recount(
    redis: AsyncRedis, workspace: str, character: str, contest: str, part: Part | None, mark: bytes
) -> None:
    """Put `part` in the place of what the contest added before. It was counted after `mark` was read.

    The writes are small and allowed while Redis is full, since reads and deletions rely on them.
    """
    record, fights, marks = _keys(workspace, character)
    while await redis.hexists(CHARACTERS.entries_key(workspace), character):
        revision = await redis.hget(record, "revision")
        known: Any = await redis.hget(fights, f"contest:{contest}")
        fight = part.fight if part else (known or b"").decode()
        stored = await redis.hget(fights, f"fight:{fight}")
        before = records.unpack(stored, list[Part]) if stored else []
        after = [each for each in before if each.contest != contest] + ([part] if part else [])
        writes: list[RedisCommand] = [
            ("HINCRBY", record, "revision", 1),
            _setting(fights, f"contest:{contest}", fight.encode() if part else None),
            _setting(fights, f"fight:{fight}", records.pack(after) if after else None),
        ]
        for tag, change in _changes(before, after).items():
            total = await totals(redis, workspace, character, tag)
            total.update(change)
            writes.append(_setting(record, f"of:{tag}", records.pack(total) if total["contests"] else None))
        # If the contest has changed again, this count may be older than another's, and is dropped.
        if await mark_of(redis, workspace, character, contest) != mark:
            return
        expect: list[Expectation] = [
            (("HGET", record, "revision"), revision or ""),
            (("HGET", marks, contest), mark),
        ]
        if await commit(redis, [*writes, ("HDEL", marks, contest)], expect=expect, frees=True):
            return
    await redis.unlink(marks)


def _changes(before: list[Part], after: list[Part]) -> Mapping[str, Counter[str]]:
    """By folded tag. The empty one stands for all contests."""
    changes: dict[str, Counter[str]] = {}
    for family, apply in ((after, Counter.update), (before, Counter.subtract)):
        for tag in {"", *(tag for each in family for tag in each.tags)}:
            for part in counted_once(each for each in family if not tag or tag in each.tags):
                apply(changes.setdefault(tag, Counter()), part.counts)
    return changes


def _setting(key: str, field: str, value: bytes | None) -> RedisCommand:
    return ("HDEL", key, field) if value is None else ("HSET", key, field, value)


def _keys(workspace: str, character: str) -> list[str]:
    return [CHARACTERS.key(workspace, character, part) for part in ("record", "fights", "stale")]
