"""Stored worlds. Contests and characters keep copies, so an edit or a deletion changes no history."""

from upperhand.schemas.campaign.character_events import WorldCopy
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.stored_worlds import StoredWorld
from upperhand.schemas.setup.worlds import World
from upperhand.store.core import records
from upperhand.store.core.catalogue import Catalogue
from upperhand.store.core.commit import Once, RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import Room

WORLDS = Catalogue("world")


async def create(
    redis: AsyncRedis, workspace: str, stored: StoredWorld, *, once: Once | None, answer: bytes
) -> None:
    await commit(redis, _writes(workspace, stored), once=once, answer=answer, room=Room.NEW)


async def find(redis: AsyncRedis, workspace: str, world_id: str) -> StoredWorld | None:
    data = await redis.hget(WORLDS.key(workspace, world_id), "world")
    return None if data is None else records.unpack(data, StoredWorld)


async def load(redis: AsyncRedis, workspace: str, world_id: str) -> StoredWorld:
    stored = await find(redis, workspace, world_id)
    if stored is None:
        raise WORLDS.not_found(world_id)
    return stored


async def store_edit(redis: AsyncRedis, workspace: str, edited: StoredWorld) -> bool:
    """Store the next version, unless the world has changed or gone meanwhile."""
    previous = ("HGET", WORLDS.key(workspace, edited.id), "version"), edited.version - 1
    return await commit(redis, _writes(workspace, edited), expect=[previous])


async def copy_of(
    redis: AsyncRedis, workspace: str, world: World | str | None, field: str = "world"
) -> WorldCopy:
    """The world that a request gives inline or by id. With none, it is that of the plain rules."""
    if not isinstance(world, str):
        return WorldCopy(world=world or World())
    stored = await find(redis, workspace, world.strip())
    if stored is None:
        raise Invalid(
            f"no stored world has the id {world!r}; choose another, or write the world here",
            field=field,
            code="unknown_world",
        )
    return _copy(stored)


async def latest(redis: AsyncRedis, workspace: str, copy: WorldCopy) -> WorldCopy:
    """The stored world as it now is; or the copy itself, if it was inline or the world is deleted."""
    stored = copy.id and await find(redis, workspace, copy.id)
    return _copy(stored) if stored else copy


def _copy(stored: StoredWorld) -> WorldCopy:
    return WorldCopy(world=stored.world, id=stored.id, version=stored.version)


def _writes(workspace: str, stored: StoredWorld) -> list[RedisCommand]:
    return [
        ("HSET", WORLDS.key(workspace, stored.id), "version", stored.version, "world", records.pack(stored)),
        *WORLDS.listing(workspace, Entry(id=stored.id, name=stored.name, created=stored.created)),
    ]
