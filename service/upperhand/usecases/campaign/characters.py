"""Stored characters: their commands, their history, and what contests leave on them."""

import asyncio
import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from upperhand.formats.telling.chronicle import chronicle
from upperhand.rules.campaign.decide import decide
from upperhand.rules.campaign.view import state_of
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.character_commands import CarryBack, CharacterCommand, TakeBack, Visit
from upperhand.schemas.campaign.character_events import CharacterEvent, GrowthRuled
from upperhand.schemas.campaign.characters import (
    CarriedBack,
    Character,
    CharacterHistoryQuery,
    CharacterState,
    CharacterStep,
)
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.play.history import Undoable
from upperhand.schemas.setup.costs import SheetInWorld
from upperhand.store.core.commit import commit
from upperhand.store.library import carrying, characters, worlds
from upperhand.store.library.characters import CHARACTERS
from upperhand.store.live import request_keys
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.campaign import careers
from upperhand.usecases.context import CallContext, attempts, author


async def create(call: CallContext, request: SheetInWorld) -> Encoded[CharacterStep]:
    home = await worlds.copy_of(call.redis, call.workspace, request.world)
    new = await asyncio.to_thread(
        characters.newcomer, request.character, request.ruleset, home, author(call.caller)
    )
    answer = await _step(new.entry.id, new.events, new.character)
    await characters.create_all(call.redis, call.workspace, [new], once=call.once, answer=answer)
    return answer


async def read(call: CallContext, character_id: str, at: int | None = None) -> CharacterState:
    character = await characters.load(call.redis, call.workspace, character_id, at)
    return await asyncio.to_thread(state_of, character, character_id)


async def run_command(
    call: CallContext, character_id: str, command: CharacterCommand
) -> Encoded[CharacterStep]:
    redis, workspace = call.redis, call.workspace
    for _ in attempts("character"):
        before = await characters.load(redis, workspace, character_id)
        if command.expected_version not in (None, before.version):
            raise WrongMoment(
                f"the character is at version {before.version}, not {command.expected_version}; "
                "read them again, and send the command if it still applies",
                field="expected_version",
                code="stale_version",
            )
        if isinstance(command, Visit):
            here = await worlds.copy_of(redis, workspace, command.world)
        else:
            here = await worlds.latest(redis, workspace, before.world)
        earlier, receipts = None, []
        if isinstance(command, TakeBack) and before.undo_to:
            earlier = await characters.load(redis, workspace, character_id, before.undo_to)
            receipts = await carrying.withdrawing(redis, workspace, character_id, before.undo_to + 1)
        events, after = await asyncio.to_thread(decide, before, command, here, secrets.token_hex(32), earlier)
        events = characters.stamped(events, author(call.caller))
        writes = characters.appends(workspace, character_id, events, after) + receipts
        if after.name != before.name:
            entry = await CHARACTERS.entry(redis, workspace, character_id)
            writes += CHARACTERS.listing(workspace, replace(entry, name=after.name))
        answer = await _step(character_id, events, after)
        expect = [characters.unchanged(workspace, character_id, before)]
        if await commit(redis, writes, expect=expect, once=call.once, answer=answer):
            break
    return answer


async def undoable(call: CallContext, character_id: str) -> Undoable:
    character = await characters.load(call.redis, call.workspace, character_id)
    if not character.undo_to:
        return Undoable(version=character.version, text="There is nothing to take back.")
    events = await characters.read_events(call.redis, call.workspace, character_id, character.undo_to, 2)
    if not events:
        raise CHARACTERS.not_found(character_id)
    is_granted = isinstance(events[0], GrowthRuled) and events[0].granted
    told = chronicle(events if is_granted else events[:1], character.name, character.names)
    return Undoable(
        version=character.version,
        command="undo",
        first=told[0].seq,
        last=told[-1].seq,
        text=" ".join(event.text or "" for event in told),
    )


async def history(call: CallContext, character_id: str, query: CharacterHistoryQuery) -> Page[CharacterEvent]:
    character = await characters.load(call.redis, call.workspace, character_id)
    events = await characters.read_events(
        call.redis, call.workspace, character_id, query.after, query.limit + 1
    )
    shown = chronicle(events[: query.limit], character.name, character.names)
    return Page(shown, str(shown[-1].seq) if shown and shown[-1].seq < character.version else None)


async def carry_back(call: CallContext, contest_id: str, request: CarryBack) -> Encoded[CarriedBack]:
    redis, workspace = call.redis, call.workspace
    for _ in attempts("character"):
        head = await call.contests.head(workspace, contest_id)
        # Their history tells of it under its present name.
        setup = replace(head.contest.setup, name=head.filing.name or head.contest.setup.name)
        contest = replace(head.contest, setup=setup)
        plan = await carrying.prepare(
            redis, workspace, contest_id, contest, request.contestants, author(call.caller)
        )
        answer = encoded(CarriedBack(contest=contest_id, characters=plan.report))
        writes = [*plan.writes, *request_keys.listing(call.workspace, contest_id, call.once)]
        if await commit(redis, writes, expect=plan.expect, once=call.once, answer=answer):
            break
    await careers.catch_up(call, contest_id, careers.stored_in(contest))
    return answer


async def _step(
    character_id: str, events: Sequence[CharacterEvent], after: Character
) -> Encoded[CharacterStep]:
    state = await asyncio.to_thread(state_of, after, character_id)
    return encoded(
        CharacterStep(
            id=character_id,
            version=after.version,
            events=chronicle(events, after.name, after.names),
            state=state,
        )
    )
