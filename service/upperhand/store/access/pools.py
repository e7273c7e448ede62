"""One API process's stock of one resource: who holds how much of it, and who is next."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from upperhand.schemas.errors import TooOften
from upperhand.store.access.holders import KEY, LEVELS, TOKEN, WORKSPACE, Holder, Holders, Level
from upperhand.store.core.settings import Setting

# Called once its amount is held.
Turn = Callable[[], object]


@dataclass(frozen=True, eq=False)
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


class Pool:
    """Each caller has a line of its own, and the lines take turns."""

    def __init__(self, resource: Resource, whole: int | None = None) -> None:
        self._resource = resource
        self._whole = resource.whole if whole is None else whole
        self._workspace_percent = WORKSPACE.percent
        # The floor never gives one caller more than half.
        floors = dict.fromkeys((TOKEN, KEY), min(resource.least, ceil(self._whole / 2)))
        self._shares = {
            level: max(level.part_of(self._whole), floors.get(level, resource.least)) for level in LEVELS
        }
        self._held: dict[Holder, int] = {}
        self._taken = 0
        self._lines: dict[Holders, dict[Turn, int]] = {}

    def capped(self, holders: Holders, amount: int) -> int:
        """Work that is larger than its caller's share takes all of that share, and so runs alone."""
        return min(amount, self._whole, *(self._shares[level] for level, _ in holders))

    def has_room(self, holders: Holders, amount: int = 1) -> bool:
        return self._taken + amount <= self._whole and self._full(holders, amount) is None

    def refusal(self, holders: Holders, amount: int = 1, code: str | None = None) -> TooOften:
        resource, full = self._resource, self._full(holders, amount)
        who, most, settings = "this server keeps", self._whole, resource.setting.variable
        if full:
            level, most = full
            who, settings = f"{level.who} may have", f"{settings} or {level.setting.variable}"
        return TooOften(
            f"{who} {ceil(most / resource.unit):,} {resource.words}, and this would be more; "
            f"try again when some are over, or raise {settings}",
            code=code or resource.code,
        )

    def add(self, holders: Holders, amount: int = 1) -> None:
        self._taken += amount
        held = self._held
        for holder in holders:
            if total := held.pop(holder, 0) + amount:
                held[holder] = total

    def give_back(self, holders: Holders, amount: int = 1) -> None:
        self.add(holders, -amount)
        if self._lines:
            self._serve()

    def join_line(self, holders: Holders, amount: int, turn: Turn) -> None:
        """With room, and nobody ahead, the turn comes at once."""
        self._lines.setdefault(holders, {})[turn] = amount
        self._serve()

    def leave_line(self, holders: Holders, turn: Turn) -> None:
        line = self._lines[holders]
        del line[turn]
        if not line:
            del self._lines[holders]
        self._serve()

    def _serve(self) -> None:
        while (holders := next(filter(self._is_next_due, self._lines), None)) is not None:
            line = self._lines.pop(holders)
            turn = next(iter(line))
            self.add(holders, line.pop(turn))
            if line:
                self._lines[holders] = line
            turn()

    def _is_next_due(self, holders: Holders) -> bool:
        return self.has_room(holders, next(iter(self._lines[holders].values())))

    def _full(self, holders: Holders, amount: int) -> tuple[Level, int] | None:
        """The narrowest share that `amount` would pass, and its size."""
        for holder in holders:
            level, held = holder[0], self._held.get(holder, 0)
            share = self._shares[level]
            if level is WORKSPACE and held:
                # Its percentage is of what the others leave, so that two cannot take all between them.
                left = self._whole - (self._taken - held)
                share = max(left * self._workspace_percent // 100, self._resource.least)
            if held + amount > share:
                return level, share
        return None
