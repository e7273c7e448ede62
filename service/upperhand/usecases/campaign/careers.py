"""A stored character's record. A contest is counted when it begins or ends, and else when it is asked for."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace
from redis.exceptions import RedisError

from upperhand.formats.telling.records import luck_of, record_of
from upperhand.history.deeds import PIP, Deeds
from upperhand.rules.names import fold
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import CharacterRecord
from upperhand.schemas.contests import ContestListing, ContestSummary
from upperhand.schemas.errors import NotFound
from upperhand.schemas.play.position import Contest
from upperhand.store.access import shares
from upperhand.store.library import careers, carrying
from upperhand.store.library.careers import Part
from upperhand.store.library.characters import CHARACTERS
from upperhand.store.live import contests, listing
from upperhand.usecases.contests.histories import contest_history, first_event, standing_events
from upperhand.usecases.context import CallContext

# A longer log waits for the first reader of the record, and does not hold up the table.
EVENTS_COUNTED_AT_ONCE = 5_000


async def record(call: CallContext, character_id: str, tag: str = "") -> CharacterRecord:
    entry = await CHARACTERS.entry(call.redis, call.workspace, character_id)
    await _recount_stale(call, character_id)
    totals = await careers.totals(call.redis, call.workspace, character_id, tag)
    luck = luck_of(totals["rolls"], totals["luck"] / PIP, totals["variance"] / PIP)
    return record_of(character_id, entry.name or character_id, tag.strip(), totals, luck)


async def contests_of(call: CallContext, character_id: str, query: ContestListing) -> Page[ContestSummary]:
    redis, workspace = call.redis, call.workspace
    await CHARACTERS.entry(redis, workspace, character_id)
    await _recount_stale(call, character_id)
    page = await listing.page(redis, workspace, query, character=character_id)
    items = [
        replace(each, counted=await careers.is_counted(redis, workspace, character_id, each.id))
        for each in page.items
    ]
    return Page(items, page.next)


async def _recount_stale(call: CallContext, character_id: str) -> None:
    stale = await careers.stale(call.redis, call.workspace, character_id)
    await shares.take_to_decode(contests.BYTES_PER_READ if stale else 0)
    for contest_id in stale:
        await _recount(call, contest_id, [character_id])


async def catch_up(call: CallContext, contest_id: str, characters: Iterable[str]) -> None:
    """Count a contest that has just changed. The change is stored, so a failure here only puts this off."""
    if cast := sorted(set(characters)):
        with suppress(RedisError):
            length = await call.redis.xlen(contests.events_key(call.workspace, contest_id))
            if length <= EVENTS_COUNTED_AT_ONCE:
                await _recount(call, contest_id, cast)


def stored_in(contest: Contest) -> set[str]:
    return {sheet.character for sheet in contest.sheets if sheet.character}


async def _recount(call: CallContext, contest_id: str, cast: list[str]) -> None:
    marks = {each: await careers.mark_of(call.redis, call.workspace, each, contest_id) for each in cast}
    parts: dict[str, Part] = {}
    with suppress(NotFound):
        parts = await _parts(call, contest_id, cast)
    for each, mark in marks.items():
        if mark:
            await careers.recount(call.redis, call.workspace, each, contest_id, parts.get(each), mark)


async def _parts(call: CallContext, contest_id: str, cast: list[str]) -> dict[str, Part]:
    past = await contest_history(call, contest_id)
    contest, first = past.latest, await first_event(past)
    if first.time is None:
        return {}  # It began as a simulated trial, and simulations never touch characters.
    deeds, fight = Deeds(contest.setup.world), first.hash or contest_id
    async for events in standing_events(past):
        await asyncio.to_thread(deeds.count, events)
    parts = {}
    for character in stored_in(contest).intersection(cast):
        seats = [seat for seat, sheet in enumerate(contest.sheets) if sheet.character == character]
        counts = Counter({"contests": 1, _result(contest, seats): 1})
        for seat in seats:
            counts.update(deeds.of[contest.sheets[seat].id])
        parts[character] = Part(
            contest=contest_id,
            fight=fight,
            is_original=past.filing.origin is None,
            has_ended=contest.outcome is not None,
            was_carried=await carrying.carried_by(call.redis, call.workspace, character, fight) == contest_id,
            tags=tuple(map(fold, past.filing.tags)),
            counts=dict(counts),
        )
    return parts


def _result(contest: Contest, seats: list[int]) -> str:
    if contest.outcome is None:
        return "active"
    if contest.outcome.winner is None:
        return "draws"
    sides = {contest.setup.sides[contest.side_of[seat]].name for seat in seats}
    return "wins" if contest.outcome.winner in sides else "losses"
