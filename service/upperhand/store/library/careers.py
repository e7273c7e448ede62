"""A stored character's totals over their contests, kept so that reading them is one look-up.

`record` holds the totals of all contests and of each tag. `fights` holds what each contest added. A contest
and its copies are one fight, known by the hash of their first event, and `ranks` keeps each fight's contests
in order, so that a change reads only the first few. `stale` marks the contests that have changed since, each
with a token that is new at every change.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from upperhand.rules.names import fold
from upperhand.schemas.base import Record
from upperhand.store.core import names, records, upgrades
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
    ranked = sorted(family, key=_rank)
    return ranked[: max(1, sum(each.is_original for each in ranked))]


def _rank(telling: Telling) -> str:
    return f"{not telling.was_carried:d}{not telling.has_ended:d}:{telling.contest}"


async def totals(redis: AsyncRedis, workspace: str, character: str, tag: str = "") -> Counter[str]:
    stored = await redis.hget(CHARACTERS.key(workspace, character, "record"), f"of:{fold(tag)}")
    return Counter(records.unpack(stored, dict[str, int]) if stored else {})


async def latest_fight(redis: AsyncRedis, workspace: str, character: str) -> list[Part]:
    """Their newest contest and the copies that stand for its fight, as they were last counted."""
    newest: Any = await redis.zrange(contests_of(workspace, character), -1, -1)
    part = await _part_of(redis, workspace, character, newest[0].decode()) if newest else None
    return [part, *await _contenders(redis, workspace, character, part.fight, "")] if part else []


async def is_counted(redis: AsyncRedis, workspace: str, character: str, contest: str) -> bool:
    """Whether the contest stands for its fight in the totals of all contests."""
    part = await _part_of(redis, workspace, character, contest)
    return bool(part and part in counted_once(await _contenders(redis, workspace, character, part.fight, "")))


async def stale(redis: AsyncRedis, workspace: str, character: str) -> list[str]:
    """The contests to count before `totals` is right. The first call adds any that were never counted."""
    record, fights, _, marks = _keys(workspace, character)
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
    record, fights, ranks, marks = _keys(workspace, character)
    while await redis.hexists(CHARACTERS.entries_key(workspace), character):
        revision = await redis.hget(record, "revision")
        old = await _part_of(redis, workspace, character, contest)
        writes: list[RedisCommand] = [("HINCRBY", record, "revision", 1)]
        writes += _unfiling(fights, ranks, old) if old else []
        writes += _filing(fights, ranks, part) if part else []
        if either := part or old:
            await _spread(redis, workspace, character, either.fight)
            for tag in _tags(old) | _tags(part):
                before = await _contenders(redis, workspace, character, either.fight, tag)
                after = [each for each in before if each.contest != contest]
                after += [part] if part and tag in _tags(part) else []
                total = await totals(redis, workspace, character, tag)
                for family, apply in ((after, total.update), (before, total.subtract)):
                    for each in counted_once(family):
                        apply(each.counts)
                writes.append(
                    _setting(record, f"of:{tag}", records.pack(total) if total["contests"] else None)
                )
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


async def _part_of(redis: AsyncRedis, workspace: str, character: str, contest: str) -> Part | None:
    fights = CHARACTERS.key(workspace, character, "fights")
    fight: Any = await redis.hget(fights, f"contest:{contest}")
    if fight:
        await _spread(redis, workspace, character, fight.decode())
    stored = await redis.hget(fights, f"part:{contest}")
    return records.unpack(stored, Part) if stored else None


async def _contenders(redis: AsyncRedis, workspace: str, character: str, fight: str, tag: str) -> list[Part]:
    """All of a fight's contests with this tag that count, or could after one of them has changed."""
    _, fights, ranks, _ = _keys(workspace, character)
    originals, copies = (_group(fight, tag, is_original=each) for each in (True, False))
    found: Any = await redis.zrangebylex(ranks, f"[{originals}:", f"({originals};")
    found += await redis.zrangebylex(ranks, f"[{copies}:", f"({copies};", 0, len(found) + 2)
    stored = (
        await redis.hmget(fights, [b"part:" + each.rpartition(b":")[2] for each in found]) if found else []
    )
    return [records.unpack(each, Part) for each in stored if each]


async def _spread(redis: AsyncRedis, workspace: str, character: str, fight: str) -> None:
    """File one by one the parts of a fight that are stored as one list."""
    _, fights, ranks, _ = _keys(workspace, character)
    field = upgrades.whole_fight_field(fight)
    while isinstance(stored := await redis.hget(fights, field), bytes):
        writes = [
            write for part in records.unpack(stored, list[Part]) for write in _filing(fights, ranks, part)
        ]
        await commit(
            redis, [*writes, ("HDEL", fights, field)], expect=[(("HGET", fights, field), stored)], frees=True
        )


def _filing(fights: str, ranks: str, part: Part) -> list[RedisCommand]:
    fields = f"contest:{part.contest}", part.fight, f"part:{part.contest}", records.pack(part)
    return [("HSET", fights, *fields), *(("ZADD", ranks, 0, place) for place in _places(part))]


def _unfiling(fights: str, ranks: str, part: Part) -> list[RedisCommand]:
    return [
        ("HDEL", fights, f"contest:{part.contest}", f"part:{part.contest}"),
        ("ZREM", ranks, *_places(part)),
    ]


def _places(part: Part) -> list[str]:
    """Members of `ranks`, which sort as text."""
    return [f"{_group(part.fight, tag, is_original=part.is_original)}:{_rank(part)}" for tag in _tags(part)]


def _group(fight: str, tag: str, *, is_original: bool) -> str:
    return f"{fight}:{tag.encode().hex()}:{is_original:d}"


def _tags(part: Part | None) -> set[str]:
    """The empty one stands for all contests."""
    return {"", *part.tags} if part else set()


def _setting(key: str, field: str, value: bytes | None) -> RedisCommand:
    return ("HDEL", key, field) if value is None else ("HSET", key, field, value)


def _keys(workspace: str, character: str) -> list[str]:
    return [CHARACTERS.key(workspace, character, part) for part in ("record", "fights", "ranks", "stale")]
