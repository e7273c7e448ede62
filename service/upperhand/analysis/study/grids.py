"""The shapes of a batch. Each is a grid of match-ups, any of which is built when it is asked for."""

from collections import Counter
from collections.abc import Sequence
from math import isqrt
from typing import ClassVar

from msgspec.structs import replace

from upperhand.analysis.study.knobs import turn
from upperhand.analysis.study.numbers import Knob
from upperhand.analysis.study.plan import SEEDS
from upperhand.analysis.study.subjects import Subject, subject_of
from upperhand.rules import names
from upperhand.schemas import limits
from upperhand.schemas.base import Record
from upperhand.schemas.jobs.batches import Axis, BatchKind
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Contestant, Setup, Side
from upperhand.schemas.setup.sheets import Sheet

PARTY = "Party"


class BaseGrid(Record, kw_only=True):
    """A grid's `contest` is what all its match-ups have in common."""

    kind: ClassVar[BatchKind]

    rows: Axis
    columns: Axis

    @property
    def size(self) -> int:
        return len(self.rows.labels) * len(self.columns.labels)

    def place(self, index: int) -> tuple[int, int]:
        """The row and the column of a match-up."""
        return divmod(index, len(self.columns.labels))

    def seed(self, batch_seed: int, index: int) -> int:
        """Match-ups share their dice, so that what differs between neighbours is not luck."""
        return batch_seed


class RoundRobin(BaseGrid, kw_only=True, tag=True):
    kind = "round_robin"

    contest: Setup
    roster: tuple[Contestant, ...]

    @property
    def size(self) -> int:
        return len(self.roster) * (len(self.roster) - 1) // 2

    def place(self, index: int) -> tuple[int, int]:
        # Counted from the last match-up, the rows hold 1, 2, 3, ...: invert that triangular number.
        last, from_end = len(self.roster) - 1, self.size - 1 - index
        longer = (isqrt(8 * from_end + 1) - 1) // 2
        return last - 1 - longer, last - (from_end - longer * (longer + 1) // 2)

    def seed(self, batch_seed: int, index: int) -> int:
        """Each has its own dice. Shared ones would give every first side one luck, and tilt the ranking."""
        return (batch_seed + index) % SEEDS

    def setup(self, index: int) -> Setup:
        sides = (
            Side(name=self.rows.labels[row], contestants=(self.roster[row],)) for row in self.place(index)
        )
        return replace(self.contest, sides=tuple(sides))


class SampledRoundRobin(RoundRobin, kw_only=True, tag=True):
    """For a roster too long for all to meet. The rows stand in a ring, in an `order` drawn by lot.

    Each meets the `reach` rows on either side of it.
    """

    order: tuple[int, ...]
    reach: int

    @property
    def size(self) -> int:
        return len(self.order) * self.reach

    def place(self, index: int) -> tuple[int, int]:
        at, step = divmod(index, self.reach)
        one, other = self.order[at], self.order[(at + 1 + step) % len(self.order)]
        return min(one, other), max(one, other)


class PartyGrid(BaseGrid, kw_only=True, tag=True):
    kind = "party"

    contest: Setup
    party: tuple[Contestant, ...]
    roster: tuple[Contestant, ...]
    counts: tuple[int, ...]

    def setup(self, index: int) -> Setup:
        row, column = self.place(index)
        foes = (replace(self.roster[row], count=self.counts[column]),)
        sides = Side(name=PARTY, contestants=self.party), Side(name=self.rows.labels[row], contestants=foes)
        return replace(self.contest, sides=sides)


class SweepGrid(BaseGrid, kw_only=True, tag=True):
    """The first knob goes down the rows, and a second one across the columns."""

    kind = "sweep"

    contest: Setup | None
    knobs: tuple[Knob, ...]
    values: tuple[tuple[int, ...], ...]
    adventure: Adventure | None = None

    def setup(self, index: int) -> Subject:
        setup = subject_of(self)
        for knob, values, position in zip(self.knobs, self.values, self.place(index), strict=False):
            setup = turn(setup, knob.path, values[position])
        return setup


Grid = RoundRobin | SampledRoundRobin | PartyGrid | SweepGrid


def common_part(grid: Grid) -> Subject:
    return subject_of(grid) if isinstance(grid, SweepGrid) else grid.contest


def side_names(roster: Sequence[Sheet], taken: Sequence[str] = ()) -> list[str]:
    """A name for each row that no other has: the second Orc is `Orc (2)`."""
    used = Counter(map(names.fold, taken))
    labels = []
    for number, contestant in enumerate(roster, 1):
        by_class = contestant.class_ and f"{contestant.class_.title()} {contestant.level or 1}"
        label = name = (contestant.name or by_class or f"Row {number}").strip()[: limits.NAME_CHARS]
        while used[names.fold(label)]:
            used[names.fold(name)] += 1
            suffix = f" ({used[names.fold(name)]})"
            label = name[: limits.NAME_CHARS - len(suffix)] + suffix
        used[names.fold(label)] += 1
        labels.append(label)
    return labels
