"""Serving simulated trials as logs, without holding up other requests."""

import asyncio
import hashlib
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Annotated, NamedTuple

import msgspec

from upperhand.history.trial_log import TrialReplay
from upperhand.schemas.errors import TooOften
from upperhand.schemas.jobs.simulations import TrialLog, TrialPaging
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.store.access import shares
from upperhand.usecases.answers import Encoded, encoded

KEPT_BYTES = 64 * 2**20
KEPT_TRIALS = 32
# A request that plays more steps than this is long, and only a few are served at once.
SHORT_STEPS = 5
LONG_REPLAYS = 4

Index = Annotated[int, msgspec.Meta(ge=0)]


class Trial(NamedTuple):
    """All that it takes to play a trial again. `id` is shown as that of its state."""

    setup: ResolvedSetup
    seed: int
    number: int
    id: str


class Replays:
    """The trials that this process replayed last. One thread plays them all, a step of each in turn."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="replay")
        self._kept: OrderedDict[bytes, TrialReplay] = OrderedDict()
        self._long: dict[bytes, TrialReplay] = {}

    async def get(
        self, setup: ResolvedSetup, seed: int, trial: int, scene: int = 0, until: int | None = None
    ) -> TrialReplay:
        """The trial, played at least to event `until`, or to its end."""
        key = hashlib.sha256(msgspec.json.encode((setup, seed, trial, scene))).digest()
        replay = self._kept.get(key) or self._long.get(key) or TrialReplay(setup, seed, trial, scene)
        # Kept from the start, so that what was played for a caller who hung up serves the next.
        self._keep(key, replay)
        try:
            await self._play(key, replay, until)
        except MemoryError:
            self._kept.pop(key, None)  # Half a step cannot be gone on from.
            raise
        self._keep(key, replay)
        return replay

    async def _play(self, key: bytes, replay: TrialReplay, until: int | None) -> None:
        steps = 0
        try:
            while not replay.has_played(until):
                if steps >= SHORT_STEPS and key not in self._long:
                    await shares.take(shares.LONG_LOGS)
                    if len(self._long) >= LONG_REPLAYS:
                        raise TooOften(
                            f"{LONG_REPLAYS} very long trials are being replayed already; try again shortly",
                            code="too_many_replays",
                        )
                    self._long[key] = replay
                await asyncio.wrap_future(self._thread.submit(replay.advance))
                steps += 1
        finally:
            if self._long.get(key) is replay:
                del self._long[key]

    def _keep(self, key: bytes, replay: TrialReplay) -> None:
        kept = self._kept
        kept[key] = replay
        kept.move_to_end(key)
        while len(kept) > KEPT_TRIALS or (
            len(kept) > 1 and sum(each.size_bytes for each in kept.values()) > KEPT_BYTES
        ):
            kept.popitem(last=False)


@cache
def _replays() -> Replays:
    return Replays()


async def replayed(
    setup: ResolvedSetup, seed: int, trial: int, scene: int = 0, until: int | None = None
) -> TrialReplay:
    """The trial, or that `scene` of an adventure's, played at least to event `until`, or to its end."""
    return await _replays().get(setup, seed, trial, scene, until)


async def trial_page(
    setup: ResolvedSetup, seed: int, trial: int, state_id: str, paging: TrialPaging, scene: int = 0
) -> Encoded[TrialLog]:
    """One page of a trial's log. `state_id` is shown as the `id` of its state."""
    after, limit = paging.after, paging.limit
    replay = await replayed(setup, seed, trial, scene, None if paging.state else after + limit)
    shown_id = state_id if paging.state else None
    return await asyncio.to_thread(lambda: encoded(replay.page(shown_id, after, limit)))
