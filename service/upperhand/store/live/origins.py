"""Works out the origin of a contest that was stored with no filing."""

from typing import Any

from upperhand.schemas.campaign.recaps import Filing, Origin
from upperhand.schemas.play.events import ContestEnded, Event, Forked
from upperhand.store.core import names, records
from upperhand.store.core.catalogue import SEARCH_BATCH
from upperhand.store.core.commit import RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.live import contests
from upperhand.store.live.contests import CONTESTS, EVENTS_PER_READ

_FORKED = b'{"type":"forked"'


async def stored_filing(redis: AsyncRedis, workspace: str, contest_id: str) -> bytes:
    """The filing as Redis has it. One that is missing is made, once."""
    key = CONTESTS.key(workspace, contest_id, "filing")
    while not isinstance(stored := await redis.get(key), bytes):
        filing = Filing(origin=await _origin(redis, workspace, contest_id))
        # Its snapshots do not know whose joining was taken back.
        writes: list[RedisCommand] = [
            ("SET", key, records.pack(filing), "NX"),
            ("UNLINK", CONTESTS.key(workspace, contest_id, "snapshots")),
        ]
        # It is a few bytes, and lists must go on while Redis is full.
        await commit(redis, writes, expect=[CONTESTS.holds(workspace, contest_id)], frees=True)
    return stored


async def read_filing(redis: AsyncRedis, workspace: str, contest_id: str) -> Filing:
    return records.unpack(await stored_filing(redis, workspace, contest_id), Filing)


async def _origin(redis: AsyncRedis, workspace: str, contest_id: str) -> Origin | None:
    """A contest that began here was listed before its first event was stamped. A copy was listed later."""
    created = (await CONTESTS.entry(redis, workspace, contest_id)).created
    version = await redis.xlen(contests.events_key(workspace, contest_id))
    first, last = [await _event(redis, workspace, contest_id, seq) for seq in (1, max(version, 1))]
    if first.time and first.time >= created:
        return None
    is_whole_copy = isinstance(last, ContestEnded) and (last.time or "") < created
    if not is_whole_copy and (forked := await _last_fork(redis, workspace, contest_id, version)):
        return Origin(id=forked.origin, kind="copy", at=forked.seq - 1, path=path_of(forked.origin))
    twin = await _older_twin(redis, workspace, contest_id, last.hash or "")
    source = twin or ("an import" if last.time else "a simulated trial")
    return Origin(id=source, kind="copy", at=version, path=path_of(source))


def path_of(origin: str) -> str | None:
    """Where the history with this id is read, if it is a contest's, a simulation's or a batch's."""
    job, *numbers = origin.split("-")
    if not names.is_id(job) or not all(each.isascii() and each.isdigit() for each in numbers):
        return None
    match numbers:
        case []:
            return f"/v1/contests/{job}"
        case [trial]:
            return f"/v1/simulations/{job}/trials/{trial}"
        case [index, trial]:
            return f"/v1/batches/{job}/matchups/{index}/trials/{trial}"
    return None


async def _event(redis: AsyncRedis, workspace: str, contest_id: str, seq: int) -> Event:
    events = await contests.read_events(redis, workspace, contest_id, seq - 1, 1)
    if not events:
        raise CONTESTS.not_found(contest_id)
    return events[0]


async def _last_fork(redis: AsyncRedis, workspace: str, contest_id: str, version: int) -> Forked | None:
    for after in reversed(range(0, version, EVENTS_PER_READ)):
        pieces = contests.read_span(
            redis, workspace, contest_id, after, min(version, after + EVENTS_PER_READ)
        )
        forks = [data async for piece in pieces for data in piece if data.startswith(_FORKED)]
        for event in reversed(contests.decode_events(forks)):
            if isinstance(event, Forked):
                return event
    return None


async def _older_twin(redis: AsyncRedis, workspace: str, contest_id: str, last_hash: str) -> str | None:
    """The oldest contest that ends on the same event."""
    start = "-"
    while True:
        found: Any = await redis.zrangebylex(
            CONTESTS.index_key(workspace), start, f"({contest_id}", 0, SEARCH_BATCH
        )
        if not found:
            return None
        ids: list[str] = [each.decode() for each in found]
        heads = await redis.mget([CONTESTS.key(workspace, each, "head") for each in ids])
        if last_hash.encode() in heads:
            return ids[heads.index(last_hash.encode())]
        start = f"({ids[-1]}"
