"""Stored characters: their commands, their history, and what contests leave on them."""

import asyncio
import secrets
import time
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from upperhand.api.http.routing import Allow, Call, Encoded, encoded, route
from upperhand.api.play import CONTENTION_SECONDS, author
from upperhand.formats.chronicle import chronicle
from upperhand.rules.campaign.decide import decide
from upperhand.rules.campaign.view import state_of
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.character_commands import CarryBack, CharacterCommand, Visit
from upperhand.schemas.character_events import CharacterEvent
from upperhand.schemas.characters import (
    CarriedBack,
    Character,
    CharacterHistoryQuery,
    CharacterMoment,
    CharacterState,
    CharacterStep,
)
from upperhand.schemas.contests import ContestSummary
from upperhand.schemas.costs import SheetInWorld
from upperhand.schemas.errors import Unavailable, WrongMoment
from upperhand.store.core.commit import commit
from upperhand.store.library import carrying, characters, worlds
from upperhand.store.library.characters import CHARACTERS
from upperhand.store.live import contests

KNIGHT = {
    "name": "Knight",
    "attributes": {"BP": 12, "BE": 14},
    "skills": {"Sword": 4},
    "attacks": [{"name": "Longsword", "skill": "Sword", "dice": "1d8+1"}],
}
COMMANDS = {
    "hurt": {"type": "hurt", "damage": {"BE": 3}, "reason": "A fall"},
    "rest": {"type": "rest", "days": 2},
    "check": {"type": "check", "skill": "Climbing", "push": 2},
    "petition": {"type": "petition", "trait": "Sword", "argument": "A winter of drill"},
    "ruling": {"type": "ruling", "granted": True},
}


@route("POST", "/v1/characters", status=201, examples={"knight": {"character": KNIGHT}})
async def create_character(call: Call, body: SheetInWorld) -> Encoded[CharacterStep]:
    """Store a character.

    The sheet must keep the budget and the other limits of its world.
    """
    home = await worlds.copy_of(call.redis, call.workspace, body.world)
    new = await asyncio.to_thread(
        characters.newcomer, body.character, body.ruleset, home, author(call.caller)
    )
    answer = await _step(new.entry.id, new.events, new.character)
    await characters.create_all(call.redis, call.workspace, [new], once=call.once, answer=answer)
    return answer


@route("GET", "/v1/characters")
async def list_characters(call: Call, query: Listing) -> Page[Entry]:
    """List characters, newest first."""
    return await CHARACTERS.page(call.redis, call.workspace, query)


@route("GET", "/v1/characters/{character_id}")
async def get_character(call: Call, character_id: str, query: CharacterMoment) -> CharacterState:
    """Read a character, now or just after an event."""
    character = await characters.load(call.redis, call.workspace, character_id, query.at)
    return await asyncio.to_thread(state_of, character, character_id)


@route("DELETE", "/v1/characters/{character_id}")
async def delete_character(call: Call, character_id: str) -> None:
    """Delete a character with their history. Their contests keep their own copies of the sheet."""
    await CHARACTERS.delete(call.redis, call.workspace, character_id)


@route("POST", "/v1/characters/{character_id}/commands", examples=COMMANDS)
async def send_character_command(
    call: Call, character_id: str, body: CharacterCommand
) -> Encoded[CharacterStep]:
    """Hurt, heal, rest, check, grow or move a character.

    A refused command stores nothing.
    """
    redis, workspace = call.redis, call.workspace
    for _ in _attempts():
        before = await characters.load(redis, workspace, character_id)
        if body.expected_version not in (None, before.version):
            raise WrongMoment(
                f"the character is at version {before.version}, not {body.expected_version}; "
                "read them again, and send the command if it still applies",
                field="expected_version",
                code="stale_version",
            )
        if isinstance(body, Visit):
            here = await worlds.copy_of(redis, workspace, body.world)
        else:
            here = await worlds.latest(redis, workspace, before.world)
        events, after = await asyncio.to_thread(decide, before, body, here, secrets.token_hex(32))
        events = characters.stamped(events, author(call.caller))
        writes = characters.appends(workspace, character_id, events, after)
        if after.name != before.name:
            entry = await CHARACTERS.entry(redis, workspace, character_id)
            writes += CHARACTERS.listing(workspace, replace(entry, name=after.name))
        answer = await _step(character_id, events, after)
        expect = [characters.unchanged(workspace, character_id, before)]
        if await commit(redis, writes, expect=expect, once=call.once, answer=answer):
            break
    return answer


@route("GET", "/v1/characters/{character_id}/events")
async def list_character_events(
    call: Call, character_id: str, query: CharacterHistoryQuery
) -> Page[CharacterEvent]:
    """Read a character's history, oldest first."""
    entry = await CHARACTERS.entry(call.redis, call.workspace, character_id)
    events = await characters.read_events(
        call.redis, call.workspace, character_id, query.after, query.limit + 1
    )
    shown = chronicle(events[: query.limit], entry.name or character_id)
    return Page(shown, str(shown[-1].seq) if len(events) > query.limit else None)


@route("GET", "/v1/characters/{character_id}/contests")
async def list_character_contests(call: Call, character_id: str, query: Listing) -> Page[ContestSummary]:
    """List the contests that a character entered, newest first."""
    await CHARACTERS.entry(call.redis, call.workspace, character_id)
    return await contests.page(call.redis, call.workspace, query, character=character_id)


@route("POST", "/v1/contests/{contest_id}/carry-back", allow=Allow.GM, examples={"everyone": {}})
async def carry_contest_back(call: Call, contest_id: str, body: CarryBack) -> Encoded[CarriedBack]:
    """Add an ended contest's damage, fatigue and spent uses to its stored characters.

    Each character takes them once, however often this is called, and from a contest or its fork, never both.
    """
    redis, workspace = call.redis, call.workspace
    contest = await contests.load(redis, workspace, contest_id)
    for _ in _attempts():
        plan = await carrying.prepare(
            redis, workspace, contest_id, contest, body.contestants, author(call.caller)
        )
        answer = encoded(CarriedBack(contest=contest_id, characters=plan.report))
        if await commit(redis, plan.writes, expect=plan.expect, once=call.once, answer=answer):
            break
    return answer


def _attempts() -> Iterator[None]:
    """Tries at a write that another may get in before. Running out of them is a refusal."""
    deadline = time.monotonic() + CONTENTION_SECONDS
    yield
    while time.monotonic() < deadline:
        yield
    raise Unavailable(
        f"other commands kept a character busy for {CONTENTION_SECONDS} s; send this again",
        code="character_busy",
    )


async def _step(
    character_id: str, events: Sequence[CharacterEvent], after: Character
) -> Encoded[CharacterStep]:
    state = await asyncio.to_thread(state_of, after, character_id)
    return encoded(
        CharacterStep(
            id=character_id, version=after.version, events=chronicle(events, after.name), state=state
        )
    )


ROUTES = [
    create_character,
    list_characters,
    get_character,
    delete_character,
    send_character_command,
    list_character_events,
    list_character_contests,
    carry_contest_back,
]
