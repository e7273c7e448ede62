"""Stored characters: their commands, their history, and what contests leave on them."""

from upperhand.api.http.routing import Allow, Call, Encoded, route
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.character_commands import CarryBack, CharacterCommand
from upperhand.schemas.campaign.character_events import CharacterEvent
from upperhand.schemas.campaign.characters import (
    CarriedBack,
    CharacterHistoryQuery,
    CharacterMoment,
    CharacterState,
    CharacterStep,
)
from upperhand.schemas.catalogue import CharacterListing, Entry
from upperhand.schemas.contests import ContestListing, ContestSummary
from upperhand.schemas.play.history import Undoable
from upperhand.schemas.setup.costs import SheetInWorld
from upperhand.store.library import characters as stored
from upperhand.store.library.characters import CHARACTERS
from upperhand.usecases.campaign import careers, characters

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
    return await characters.create(call, body)


@route("GET", "/v1/characters")
async def list_characters(call: Call, query: CharacterListing) -> Page[Entry]:
    """List characters, newest first."""
    return await stored.page(call.redis, call.workspace, query)


@route("GET", "/v1/characters/{character_id}")
async def get_character(call: Call, character_id: str, query: CharacterMoment) -> CharacterState:
    """Read a character, now or just after an event."""
    return await characters.read(call, character_id, query.at)


@route("DELETE", "/v1/characters/{character_id}")
async def delete_character(call: Call, character_id: str) -> None:
    """Delete a character with their history. Their contests keep their own copies of the sheet."""
    await CHARACTERS.delete(call.redis, call.workspace, character_id)


@route("POST", "/v1/characters/{character_id}/commands", examples=COMMANDS)
async def send_character_command(
    call: Call, character_id: str, body: CharacterCommand
) -> Encoded[CharacterStep]:
    """Hurt, heal, rest, check, grow, amend or move a character, or take the last of these back.

    A refused command stores nothing.
    """
    return await characters.run_command(call, character_id, body)


@route("GET", "/v1/characters/{character_id}/undo")
async def preview_character_undo(call: Call, character_id: str) -> Undoable:
    """Say what `undo` would take back."""
    return await characters.undoable(call, character_id)


@route("GET", "/v1/characters/{character_id}/events")
async def list_character_events(
    call: Call, character_id: str, query: CharacterHistoryQuery
) -> Page[CharacterEvent]:
    """Read a character's history, oldest first."""
    return await characters.history(call, character_id, query)


@route("GET", "/v1/characters/{character_id}/contests")
async def list_character_contests(
    call: Call, character_id: str, query: ContestListing
) -> Page[ContestSummary]:
    """List the contests that a character entered, newest first."""
    return await careers.contests_of(call, character_id, query)


@route("POST", "/v1/contests/{contest_id}/carry-back", allow=Allow.GM, examples={"everyone": {}})
async def carry_contest_back(call: Call, contest_id: str, body: CarryBack) -> Encoded[CarriedBack]:
    """Add an ended contest's damage, fatigue and spent uses to its stored characters.

    Each character takes them once, however often this is called, and from a contest or its fork, never both.
    """
    return await characters.carry_back(call, contest_id, body)


ROUTES = [
    create_character,
    list_characters,
    get_character,
    delete_character,
    send_character_command,
    preview_character_undo,
    list_character_events,
    list_character_contests,
    carry_contest_back,
]
