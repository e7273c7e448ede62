"""What one API process has to give, and how a request takes its share of that.

Work states its cost and `take`s that before it starts. What a request has taken is given back when its
answer has been sent. A call from Python has no `Tab`, and takes nothing.
"""

import asyncio
from contextvars import ContextVar
from functools import partial

from upperhand.store.access.holders import Holders
from upperhand.store.access.pools import Pool, Resource
from upperhand.store.core import settings

OPEN_REQUESTS = 10_000
WORK_BYTES = 384 * 2**20
QUESTIONS_AT_ONCE = 64
LONG_LOGS_AT_ONCE = 6
TURN_SECONDS = 60
# Less is not counted, so ordinary play never waits behind heavy work.
FREE_BYTES = 256 * 2**10
# JSON takes about so many times its length once it is read, decoded and written again.
DECODED_TIMES = 8

REQUESTS = Resource("requests open", "too_much_at_once", settings.OPEN_REQUESTS, OPEN_REQUESTS)
MEMORY = Resource("MiB of work in hand", "too_much_at_once", settings.WORK_MIB, WORK_BYTES, unit=2**20)
QUESTIONS = Resource("questions with the workers", "too_many_jobs", settings.QUESTIONS, QUESTIONS_AT_ONCE)
LONG_LOGS = Resource("long logs in hand", "too_many_logs", settings.LONG_LOGS, LONG_LOGS_AT_ONCE)


class Pools(dict[Resource, Pool]):
    def __missing__(self, resource: Resource) -> Pool:
        return self.setdefault(resource, Pool(resource))


class Tab:
    """What one request holds, and for whom. It has no `holders` until its key is known."""

    __slots__ = ("_pools", "_taken", "holders")

    def __init__(self, pools: Pools) -> None:
        self._pools = pools
        self._taken: dict[Resource, int] = {}
        self.holders: Holders = ()

    def open_for(self, holders: Holders) -> None:
        """Count the request itself, which bounds the lines and all that is too small to be counted."""
        pool, self.holders = self._pools[REQUESTS], holders
        if not pool.has_room(holders):
            raise pool.refusal(holders)
        pool.add(holders)
        self._taken[REQUESTS] = 1

    def holds(self, resource: Resource) -> bool:
        return resource in self._taken

    async def take(self, resource: Resource, amount: int, waits: bool, code: str | None) -> None:
        pool, holders, held = self._pools[resource], self.holders, self._taken.get(resource, 0)
        amount = pool.capped(holders, held + amount) - held
        # One that holds some never waits for more: two that waited for each other would wait in vain.
        if waits and not held:
            await self._in_turn(pool, amount)
        elif waits or pool.has_room(holders, amount):
            pool.add(holders, amount)
        else:
            raise pool.refusal(holders, amount, code)
        self._taken[resource] = held + amount

    def keep_only(self, resource: Resource, amount: int) -> None:
        if (spare := self._taken.get(resource, 0) - amount) > 0:
            self._taken[resource] = amount
            self._pools[resource].give_back(self.holders, spare)

    def close(self) -> None:
        while self._taken:
            resource, amount = self._taken.popitem()
            self._pools[resource].give_back(self.holders, amount)

    async def _in_turn(self, pool: Pool, amount: int) -> None:
        granted = asyncio.get_running_loop().create_future()
        turn = partial(granted.set_result, None)
        pool.join_line(self.holders, amount, turn)
        if granted.done():
            return
        try:
            await asyncio.wait([granted], timeout=settings.TURN_SECONDS.value_or(TURN_SECONDS))
            if not granted.done():
                raise pool.refusal(self.holders, amount)
        except BaseException:
            if granted.done():
                pool.give_back(self.holders, amount)
            else:
                pool.leave_line(self.holders, turn)
            raise


current_tab: ContextVar[Tab | None] = ContextVar("current_tab", default=None)


def current_holders() -> Holders:
    tab = current_tab.get()
    return tab.holders if tab else ()


async def take(resource: Resource, amount: int = 1, *, waits: bool = True, code: str | None = None) -> None:
    """Hold `amount` to the end of this request. With no room it `waits` for its turn, or is refused."""
    if _is_counted(resource, amount) and (tab := current_tab.get()):
        await tab.take(resource, amount, waits, code)


def _is_counted(resource: Resource, amount: int) -> bool:
    return resource is not MEMORY or amount >= FREE_BYTES


async def take_to_decode(json_bytes: int) -> None:
    await take(MEMORY, DECODED_TIMES * json_bytes)


async def take_long_log() -> None:
    """A request has one log, however often it finds that the log is long."""
    if (tab := current_tab.get()) and not tab.holds(LONG_LOGS):
        await take(LONG_LOGS, waits=False)


def keep_only(resource: Resource, amount: int) -> None:
    """For a cost that has turned out lower than was taken."""
    if tab := current_tab.get():
        tab.keep_only(resource, amount if _is_counted(resource, amount) else 0)
