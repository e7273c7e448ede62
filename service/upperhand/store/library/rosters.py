"""Stored rosters. A set-up takes copies of their rows, so a deletion changes no history."""

import asyncio

from upperhand.formats.rosters.starter import STARTER, starter_roster
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import Invalid, NotFound
from upperhand.schemas.setup.rosters import KeptRoster, Roster
from upperhand.store.access import shares
from upperhand.store.core import records
from upperhand.store.core.catalogue import Catalogue
from upperhand.store.core.commit import Once
from upperhand.store.core.connection import AsyncRedis

ROSTERS = Catalogue("roster")


async def create(
    redis: AsyncRedis, workspace: str, kept: KeptRoster, roster: Roster, *, once: Once | None, answer: bytes
) -> None:
    packed = await asyncio.to_thread(records.pack, roster)
    writes = [("HSET", ROSTERS.key(workspace, kept.id), "kept", records.pack(kept), "roster", packed)]
    entry = Entry(id=kept.id, name=kept.name, created=kept.created)
    await ROSTERS.create(redis, workspace, entry, writes, once=once, answer=answer)


async def summary(redis: AsyncRedis, workspace: str, roster_id: str) -> KeptRoster:
    if roster_id == STARTER:
        count = len((await load(redis, workspace, STARTER)).characters)
        return KeptRoster(
            id=STARTER, name="Starter monsters", created="", ruleset="d20", count=count, warnings=[]
        )
    data = await redis.hget(ROSTERS.key(workspace, roster_id), "kept")
    if data is None:
        raise ROSTERS.not_found(roster_id)
    return records.unpack(data, KeptRoster)


async def load(redis: AsyncRedis, workspace: str, roster_id: str) -> Roster:
    if roster_id == STARTER:
        return await asyncio.to_thread(starter_roster)
    key = ROSTERS.key(workspace, roster_id)
    await shares.take_to_decode(await redis.hstrlen(key, "roster"))
    data = await redis.hget(key, "roster")
    if data is None:
        raise ROSTERS.not_found(roster_id)
    return await asyncio.to_thread(records.unpack, data, Roster)


async def named(redis: AsyncRedis, workspace: str, roster_id: str, field: str) -> Roster:
    """The one that a field of a request names."""
    try:
        return await load(redis, workspace, roster_id.strip())
    except NotFound:
        detail = f"no stored roster has the id {roster_id!r}; choose one that is still there"
        raise Invalid(detail, field=field, code="unknown_roster") from None
