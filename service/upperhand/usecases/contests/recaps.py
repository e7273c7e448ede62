"""The recap of any history, and of all the contests that have a tag."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from upperhand.formats.telling import recaps
from upperhand.formats.telling.recaps import Story
from upperhand.history.stories import Storyteller
from upperhand.rules.names import fold
from upperhand.schemas import limits
from upperhand.schemas.campaign.recaps import RECAP_CONTESTS, Recap, TagRecap
from upperhand.schemas.errors import NotFound
from upperhand.store.access import shares
from upperhand.store.core.streams import PAGE_BYTES
from upperhand.store.library import carrying
from upperhand.store.library.careers import counted_once
from upperhand.store.live.filing import tagged_key
from upperhand.usecases.campaign.careers import stored_in
from upperhand.usecases.contests.histories import History, contest_history, first_event, standing_events
from upperhand.usecases.context import CallContext


class _Tagged(NamedTuple):
    contest: str
    is_original: bool
    has_ended: bool
    was_carried: bool
    past: History


async def recap(past: History) -> Recap:
    return recaps.recap_of(await _story(past))


async def tag_recap(call: CallContext, tag: str) -> TagRecap:
    """The latest contests with this tag, as many as the limits allow. A fight is told once."""
    key = tagged_key(call.workspace, tag)
    await shares.take_to_decode(PAGE_BYTES)
    newest: Any = await call.redis.zrevrange(key, 0, RECAP_CONTESTS - 1)
    unread, room = await call.redis.zcard(key), limits.EVENTS_PER_CONTEST
    families: defaultdict[str, list[_Tagged]] = defaultdict(list)
    for contest_id in newest:
        with suppress(NotFound):
            past = await contest_history(call, contest_id.decode())
            if (room := room - past.latest.version) < 0 and families:
                break
            fight = (await first_event(past)).hash or past.id
            families[fight].append(await _tagged(call, past, fight))
        unread -= 1
    told = sorted(
        (each for family in families.values() for each in counted_once(family)), key=lambda each: each.contest
    )
    if not told:
        raise NotFound(f"no contest has the tag {tag[:100]!r}; tag one first", field="tag")
    spelling = next((each for each in told[-1].past.filing.tags if fold(each) == fold(tag)), tag)
    stories = [await _story(each.past) for each in told]
    return await asyncio.to_thread(recaps.tag_recap, spelling, stories, max(0, unread))


async def _tagged(call: CallContext, past: History, fight: str) -> _Tagged:
    carriers = [
        await carrying.carried_by(call.redis, call.workspace, each, fight) for each in stored_in(past.latest)
    ]
    return _Tagged(past.id, not past.filing.origin, bool(past.latest.outcome), past.id in carriers, past)


async def _story(past: History) -> Story:
    teller = Storyteller(past.whole)
    async for events in standing_events(past):
        await asyncio.to_thread(teller.follow, events)
    return teller.story(past.id, past.filing.name)
