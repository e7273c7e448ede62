"""The history of a live contest and of a simulated trial, behind one face."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from upperhand.formats.telling.sentences import as_logged
from upperhand.history.standing import Standing
from upperhand.history.trial_log import TrialReplay
from upperhand.rules.view import state_of
from upperhand.schemas.campaign.recaps import Filing
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import State
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.store.access import shares
from upperhand.store.core import quota
from upperhand.store.core.streams import PAGE_BYTES
from upperhand.store.live import contests
from upperhand.store.live.contests import BYTES_PER_READ, CONTESTS, EVENTS_PER_READ
from upperhand.store.live.heads import Head
from upperhand.usecases.access.visibility import events_for, known_to
from upperhand.usecases.contests.replays import replayed
from upperhand.usecases.context import CallContext

# JSON takes about so many times its length once it is read, decoded and written again.
DECODED_TIMES = 8
USUAL_EVENT_BYTES = 1_000
# An undo, the largest event but the first, is about this part of the set-up and the sheets.
UNDO_PARTS = 2


class History(Protocol):
    """A log up to the state `latest`. A live contest may go on meanwhile; its past does not."""

    @property
    def id(self) -> str: ...

    @property
    def latest(self) -> Contest: ...

    @property
    def whole(self) -> Contest:
        """`latest` with those too whom the caller does not know of."""

    @property
    def filing(self) -> Filing: ...

    async def sealed(self, after: int, limit: int) -> list[bytes]:
        """The events after `after`, as they were hashed: one at least, and fewer than `limit` if large."""

    async def states(self, seqs: Sequence[int]) -> list[Contest]:
        """The state just after each of these events, which are in order."""

    def shown(self, events: Sequence[Event]) -> list[Event]:
        """The events as the caller may see them, with their sentences."""


def moment(past: History, at: int | None, field: str = "at") -> int:
    """The event that `at` names, or the latest."""
    if at is not None and at > past.latest.version:
        raise Invalid(f"there are events 1 to {past.latest.version}; name one of them", field=field)
    return at or past.latest.version


async def state_at(past: History, at: int | None) -> Contest:
    seq = moment(past, at)
    return past.latest if seq == past.latest.version else (await past.states([seq]))[0]


async def trial_state(past: History, at: int | None) -> State:
    """A trial hides nothing: only its workspace's keys can open it."""
    return state_of(await state_at(past, at), past.id)


async def pages(past: History, last: int) -> AsyncIterator[list[bytes]]:
    """Events 1 to `last`, sealed, in pieces that are short enough to handle on the event loop."""
    after = 0
    while after < last:
        page = await past.sealed(after, min(EVENTS_PER_READ, last - after))
        after += len(page)
        yield page


async def first_event(past: History) -> Event:
    return contests.decode_events(await past.sealed(0, 1))[0]


async def standing_at(past: History, last: int) -> Standing:
    """What the undos up to event `last` have left."""
    standing = Standing()
    if not isinstance(past, _TrialHistory):
        async for page in pages(past, last):
            await asyncio.to_thread(standing.scan, page)
    return standing


async def standing_events(past: History) -> AsyncIterator[list[Event]]:
    """The whole log in pieces, less what was taken back."""
    standing = await standing_at(past, past.latest.version)
    async for page in pages(past, past.latest.version):
        yield await asyncio.to_thread(standing.events, page)


@dataclass(frozen=True)
class _LiveHistory:
    call: CallContext
    head: Head

    @property
    def id(self) -> str:
        return self.head.id

    @cached_property
    def latest(self) -> Contest:
        return known_to(self.call.caller, self.head.contest)

    @property
    def whole(self) -> Contest:
        return self.head.contest

    @property
    def filing(self) -> Filing:
        return self.head.filing

    async def sealed(self, after: int, limit: int) -> list[bytes]:
        redis, workspace = self.call.redis, self.call.workspace
        stored = await contests.read_stored(redis, workspace, self.id, after, limit, BYTES_PER_READ)
        if not stored:
            raise CONTESTS.not_found(self.id)
        return stored

    async def states(self, seqs: Sequence[int]) -> list[Contest]:
        states: list[Contest] = []
        for seq in seqs:
            known = states[-1] if states else None
            states.append(await contests.load(self.call.redis, self.call.workspace, self.id, seq, known))
        return [known_to(self.call.caller, self.head.contest, state) for state in states]

    def shown(self, events: Sequence[Event]) -> list[Event]:
        return events_for(self.call.caller, self.head, events)


@dataclass(frozen=True)
class _TrialHistory:
    id: str
    replay: TrialReplay
    latest: Contest

    @property
    def whole(self) -> Contest:
        return self.latest

    @property
    def filing(self) -> Filing:
        return Filing()

    async def sealed(self, after: int, limit: int) -> list[bytes]:
        return await asyncio.to_thread(self.replay.sealed, after, limit, BYTES_PER_READ)

    async def states(self, seqs: Sequence[int]) -> list[Contest]:
        return await asyncio.to_thread(self.replay.states, seqs)

    def shown(self, events: Sequence[Event]) -> list[Event]:
        return as_logged(events, self.latest)


async def take_memory(call: CallContext, head: Head, events: int, most_bytes: int = PAGE_BYTES) -> None:
    """For a contest's state, and so many of its events at a time."""
    weight = call.contests.weight(head)
    page = min(most_bytes, events * max(USUAL_EVENT_BYTES, weight // UNDO_PARTS))
    await shares.take(shares.MEMORY, DECODED_TIMES * (weight + page))


async def contest_history(call: CallContext, contest_id: str, *, until: int | None = None) -> History:
    """It is whole whatever `until` says, as it is stored."""
    return _LiveHistory(call, await call.contests.head(call.workspace, contest_id))


async def take_memory_to_read(call: CallContext, past: History) -> History:
    """For going through the whole of a history, a piece at a time."""
    if isinstance(past, _LiveHistory):
        await take_memory(call, past.head, past.latest.version, BYTES_PER_READ)
    else:
        await shares.take(shares.MEMORY, DECODED_TIMES * min(BYTES_PER_READ, await log_bytes(past)))
    return past


async def log_bytes(past: History) -> int:
    """About what its log takes to store, or would."""
    if isinstance(past, _LiveHistory):
        return await quota.size_of(past.call.redis, contests.events_key(past.call.workspace, past.id))
    return USUAL_EVENT_BYTES * past.latest.version


async def trial_history(
    setup: ResolvedSetup, seed: int, trial: int, past_id: str, scene: int = 0, until: int | None = None
) -> History:
    """With `until`, the history may stop anywhere after that event."""
    replay = await replayed(setup, seed, trial, scene, until)
    return _TrialHistory(past_id, replay, replay.latest)
