"""Stored characters. The stream of events is the truth; an event's stream id is `SEQ-0`.

Beside it lie a `snapshot` of its fold, which may be dropped, the `contests` that the character entered, and
those that were `carried` back. `record`, `fights` and `stale` are those of `careers`.
"""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from upperhand.rules.campaign import decide
from upperhand.rules.campaign.evolve import replay
from upperhand.schemas.base import FORMAT_VERSION, Page, Ruleset
from upperhand.schemas.campaign.character_events import CharacterEvent, WorldCopy
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.catalogue import CharacterListing, Entry
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Sheet
from upperhand.store.core import names, records, settings, upgrades
from upperhand.store.core.catalogue import Catalogue, new_entry
from upperhand.store.core.commit import Expectation, Once, RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import Room
from upperhand.store.core.streams import read_sealed

CHARACTERS = Catalogue(
    "character", parts=("events", "snapshot", "contests", "carried", "record", "fights", "ranks", "stale")
)

EVENTS_PER_READ = 1_000

_EVENTS: msgspec.json.Decoder[CharacterEvent] = msgspec.json.Decoder(CharacterEvent)


class Newcomer(NamedTuple):
    """A character who has passed their world's limits, and is not stored yet."""

    entry: Entry
    events: list[CharacterEvent]
    character: Character


def newcomer(
    sheet: Sheet, ruleset: Ruleset | None, home: WorldCopy, by: str, field: str = "character"
) -> Newcomer:
    """Check a sheet against its world. `field` is the sheet's path in the request."""
    events, character = decide.create(sheet, ruleset, home, field)
    return Newcomer(new_entry(character.name), stamped(events, by), character)


async def create_all(
    redis: AsyncRedis,
    workspace: str,
    newcomers: Sequence[Newcomer],
    *,
    once: Once | None = None,
    answer: bytes = b"",
) -> None:
    """Store every one of them, or none."""
    writes: list[RedisCommand] = []
    for entry, events, character in newcomers:
        writes += [*appends(workspace, entry.id, events, character), *CHARACTERS.listing(workspace, entry)]
    await commit(redis, writes, once=once, answer=answer, room=Room.NEW)


def stamped(events: Sequence[CharacterEvent], by: str) -> list[CharacterEvent]:
    now = names.now()
    return [replace(event, time=now, by=by) for event in events]


def appends(
    workspace: str, character_id: str, events: Sequence[CharacterEvent], after: Character
) -> list[RedisCommand]:
    """The writes that add `events`, whose outcome is `after`. Commit them expecting `unchanged`."""
    most = settings.EVENTS_PER_CHARACTER.value_or(decide.EVENTS_PER_CHARACTER)
    if events and after.version > most:
        raise Invalid(
            f"{after.name} has reached this server's limit of {most:,} events; "
            f"store their sheet as a new character, or raise {settings.EVENTS_PER_CHARACTER.variable}",
            code="history_full",
        )
    stream = CHARACTERS.key(workspace, character_id, "events")
    writes: list[RedisCommand] = [
        ("XADD", stream, f"{event.seq}-0", "format", FORMAT_VERSION, "event", msgspec.json.encode(event))
        for event in events
    ]
    return [*writes, ("SET", CHARACTERS.key(workspace, character_id, "snapshot"), records.pack(after))]


def unchanged(workspace: str, character_id: str, character: Character) -> Expectation:
    """That the character has been neither changed nor deleted since they were loaded."""
    return ("XLEN", CHARACTERS.key(workspace, character_id, "events")), character.version


async def read_events(
    redis: AsyncRedis, workspace: str, character_id: str, after: int, limit: int
) -> list[CharacterEvent]:
    """Up to `limit` events after `after`, or fewer if they are large."""
    sealed = await read_sealed(redis, CHARACTERS.key(workspace, character_id, "events"), after, limit)
    return [_EVENTS.decode(data) for data in sealed]


async def find(
    redis: AsyncRedis, workspace: str, character_id: str, at: int | None = None
) -> Character | None:
    """The character now, or just after event `at`; None if there is no such character."""
    async with redis.pipeline() as reads:
        reads.xlen(CHARACTERS.key(workspace, character_id, "events"))
        reads.get(CHARACTERS.key(workspace, character_id, "snapshot"))
        version, snapshot = await reads.execute()
    if not version:
        return None
    if at is not None and at > version:
        raise Invalid(f"this character has events 1 to {version}; name one of them", field="at")
    at = at or version
    character = upgrades.snapshot(records.unpack(snapshot, Character)) if snapshot and at == version else None
    while (done := character.version if character else 0) < at:
        events = await read_events(redis, workspace, character_id, done, min(at - done, EVENTS_PER_READ))
        if not events:
            return None
        character = await asyncio.to_thread(replay, events, character)
    return character


async def page(redis: AsyncRedis, workspace: str, listing: CharacterListing) -> Page[Entry]:
    world = listing.world.strip()

    async def sift(entries: list[Entry]) -> list[Entry]:
        return [
            entry
            for entry in entries
            if (character := await find(redis, workspace, entry.id)) and character.world.id == world
        ]

    return await CHARACTERS.page(redis, workspace, listing, sift=sift if world else None)


async def load(redis: AsyncRedis, workspace: str, character_id: str, at: int | None = None) -> Character:
    character = await find(redis, workspace, character_id, at)
    if character is None:
        raise CHARACTERS.not_found(character_id)
    return character
