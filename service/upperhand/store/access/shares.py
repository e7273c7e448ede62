"""What one API process has to give, and how much of it one token, contest or workspace may hold.

Work states its cost and `take`s that before it starts. What a request has taken is given back when its
answer has been sent. A call from Python has no `Tab`, and takes nothing.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from upperhand.schemas.access import Caller
from upperhand.schemas.errors import TooOften
from upperhand.store.core import settings
from upperhand.store.core.settings import Setting

WORKSPACE_PERCENT = 50
CONTEST_PERCENT = 35
SPECTATORS_PERCENT = 25
TOKEN_PERCENT = 15

WORK_BYTES = 384 * 2**20
QUESTIONS_AT_ONCE = 64
LONG_LOGS_AT_ONCE = 6
WAITING_REQUESTS = 4_000
TURN_SECONDS = 30
# Less is not counted, so ordinary play never waits behind heavy work.
FREE_BYTES = 2**20


class Level(NamedTuple):
    """A kind of holder. `who` begins a sentence that says what it may have."""

    who: str
    setting: Setting
    usual_percent: int

    def part_of(self, whole: int) -> int:
        return whole * self.setting.value_or(self.usual_percent) // 100


TOKEN = Level("one token", settings.TOKEN_PERCENT, TOKEN_PERCENT)
SPECTATORS = Level("one contest's spectators", settings.SPECTATORS_PERCENT, SPECTATORS_PERCENT)
CONTEST = Level("one contest's tokens", settings.CONTEST_PERCENT, CONTEST_PERCENT)
KEY = Level("one key", settings.CONTEST_PERCENT, CONTEST_PERCENT)
WORKSPACE = Level("one workspace", settings.WORKSPACE_PERCENT, WORKSPACE_PERCENT)

# All whose shares a request draws on, the narrowest first.
Holders = tuple[tuple[Level, str], ...]


def holders_of(caller: Caller, contest_id: str | None = None) -> Holders:
    """A key has a share for each contest and one for all else, so its bulk work leaves its tables alone."""
    workspace = WORKSPACE, caller.workspace
    if caller.contest is None:
        return (KEY, f"{caller.id}/{contest_id}"), workspace
    audience = [(SPECTATORS, caller.contest)] if caller.role == "spectator" else []
    return (TOKEN, caller.id), *audience, (CONTEST, caller.contest), workspace


@dataclass(frozen=True)
class Resource:
    """`words` follow an amount, counted in `unit`s. No share is smaller than `least`."""

    words: str
    code: str
    setting: Setting
    usual: int
    unit: int = 1
    least: int = 1

    @property
    def whole(self) -> int:
        return self.setting.value_or(self.usual // self.unit) * self.unit


MEMORY = Resource("MiB of work in hand", "too_much_at_once", settings.WORK_MIB, WORK_BYTES, unit=2**20)
QUESTIONS = Resource("questions with the workers", "too_many_jobs", settings.QUESTIONS, QUESTIONS_AT_ONCE)
LONG_LOGS = Resource("long logs in hand", "too_many_logs", settings.LONG_LOGS, LONG_LOGS_AT_ONCE)
LINE = Resource("requests waiting", "too_much_at_once", settings.WAITING_REQUESTS, WAITING_REQUESTS)


class Pool:
    """Who holds how much of one resource."""

    def __init__(self, resource: Resource, whole: int | None = None) -> None:
        self._resource = resource
        self._whole = resource.whole if whole is None else whole
        levels = (TOKEN, SPECTATORS, CONTEST, KEY, WORKSPACE)
        self._most = {level: max(resource.least, level.part_of(self._whole)) for level in levels}
        for level in (TOKEN, KEY):
            self._most[level] = min(self._most[level], max(level.part_of(self._whole), -(-self._whole // 2)))
        self._held: Counter[tuple[Level, str]] = Counter()
        self._taken = 0
        self._waiting: dict[asyncio.Future[None], tuple[Holders, int]] = {}

    def capped(self, holders: Holders, amount: int) -> int:
        """Work that is larger than its caller's share takes all of that share, and so runs alone."""
        return min(amount, self._whole, *(self._most[level] for level, _ in holders))

    def has_room(self, holders: Holders, amount: int = 1) -> bool:
        return self._taken + amount <= self._whole and self._full(holders, amount) is None

    def refusal(self, holders: Holders, amount: int = 1, code: str | None = None) -> TooOften:
        resource, level = self._resource, self._full(holders, amount)
        who, most = (level.who, self._most[level]) if level else ("this server", self._whole)
        return TooOften(
            f"{who} may have {most // resource.unit:,} {resource.words}, and this would be more; "
            f"try again when some are over, or raise {resource.setting.variable}",
            code=code or resource.code,
        )

    def add(self, holders: Holders, amount: int = 1) -> None:
        self._taken += amount
        for holder in holders:
            self._held[holder] += amount
            if not self._held[holder]:
                del self._held[holder]

    def give_back(self, holders: Holders, amount: int = 1) -> None:
        self.add(holders, -amount)
        for turn, wanted in self._waiting.items():
            if not turn.done() and self.has_room(*wanted):
                self.add(*wanted)
                turn.set_result(None)

    async def add_in_turn(self, holders: Holders, amount: int, seconds: float) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting[turn] = holders, amount
        try:
            await asyncio.wait([turn], timeout=seconds)
        except asyncio.CancelledError:
            if turn.done():
                self.give_back(holders, amount)
            raise
        finally:
            del self._waiting[turn]
        if not turn.done():
            raise self.refusal(holders, amount)

    def _full(self, holders: Holders, amount: int) -> Level | None:
        return next((each[0] for each in holders if self._held[each] + amount > self._most[each[0]]), None)


class Pools(dict[Resource, Pool]):
    def __missing__(self, resource: Resource) -> Pool:
        return self.setdefault(resource, Pool(resource))


class Tab:
    """What one request holds. `caller` is set once the key is known."""

    __slots__ = ("_pools", "_taken", "caller", "contest_id")

    def __init__(self, pools: Pools) -> None:
        self._pools = pools
        self._taken: dict[Resource, int] = {}
        self.caller: Caller | None = None
        self.contest_id: str | None = None

    @property
    def holders(self) -> Holders:
        return holders_of(self.caller, self.contest_id) if self.caller else ()

    async def take(self, resource: Resource, amount: int, waits: bool, code: str | None) -> None:
        pool, holders, held = self._pools[resource], self.holders, self._taken.get(resource, 0)
        amount = pool.capped(holders, held + amount) - held
        # Two that each waited for what the other holds would both wait in vain.
        if pool.has_room(holders, amount) or (waits and held):
            pool.add(holders, amount)
        elif waits:
            with self._in_line():
                await pool.add_in_turn(holders, amount, settings.TURN_SECONDS.value_or(TURN_SECONDS))
        else:
            raise pool.refusal(holders, amount, code)
        self._taken[resource] = held + amount

    def close(self) -> None:
        while self._taken:
            resource, amount = self._taken.popitem()
            self._pools[resource].give_back(self.holders, amount)

    @contextmanager
    def _in_line(self) -> Iterator[None]:
        line, holders = self._pools[LINE], self.holders
        if not line.has_room(holders):
            raise line.refusal(holders)
        line.add(holders)
        try:
            yield
        finally:
            line.give_back(holders)


current_tab: ContextVar[Tab | None] = ContextVar("current_tab", default=None)


async def take(resource: Resource, amount: int = 1, *, waits: bool = True, code: str | None = None) -> None:
    """Hold `amount` to the end of this request. With no room it `waits` for its turn, or is refused."""
    tab = current_tab.get()
    if tab and (resource is not MEMORY or amount >= FREE_BYTES):
        await tab.take(resource, amount, waits, code)
