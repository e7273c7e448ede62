"""What a job computes, stated without saying where or in what pieces.

A plan yields stages and is sent their counts. A stage runs the same trials in each of its cells.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from upperhand.schemas.base import Record
from upperhand.schemas.commands import Act, Pass, Push, React
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.common import Found, Paired, Wanted
from upperhand.schemas.jobs.tally import AdventureTally, Tally
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedSetup

# Trials x contestants x max_rounds: the exchanges that a job would play if no trial ended early.
MAX_WORK = 10**13
# The counts of one stage, which a worker holds at once.
STAGE_BYTES = 256 * 2**20

AnyCount = Tally | AdventureTally | Paired | Found
Count = TypeVar("Count", bound=AnyCount)
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class StartingPoint:
    """Where trials begin: a set-up, an adventure, or a contest under way with an optional forced `move`."""

    source: ResolvedSetup | ResolvedAdventure | Contest
    move: Act | React | Push | Pass | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    """Counts a `Tally`, with its `details` if they are asked for. An adventure has an `AdventureTally`.

    A `brief` one keeps how the trials ended, and drops the details of each contestant.
    """

    start: StartingPoint
    seed: int
    details: bool = False
    brief: bool = False


@dataclass(frozen=True, slots=True)
class Pair:
    """Plays each trial from both starts, and counts where they part as `Paired`."""

    start: StartingPoint
    baseline: StartingPoint
    seed: int


@dataclass(frozen=True, slots=True)
class Search:
    """Keeps the first `limit` trials that end as `wanted`, as `Found`."""

    start: StartingPoint
    seed: int
    wanted: Wanted
    limit: int


AnyCell = Cell | Pair | Search


@dataclass(frozen=True, slots=True)
class Stage(Generic[Count]):
    """Trials `first` to `first + trials - 1` of each cell. `cell(index)` is called when it is played.

    With a `precision`, a cell is looked at after every thousand trials, and ends once it is that precise.
    """

    cells: int
    trials: int
    cell: Callable[[int], AnyCell]
    first: int = 0
    precision: float | None = None

    @property
    def size(self) -> int:
        return self.cells * self.trials

    def grain(self, chunks: int) -> int:
        """So many chunks begin at multiples of this.

        A cell that is shared is packed twice, and one that may end early must be played in order.
        """
        return self.trials if self.precision or self.cells >= 2 * chunks else 1

    def resumes(self, start: int) -> int | None:
        """The cell whose count so far a chunk needs, to know when that is precise."""
        return start // self.trials if self.precision and start % self.trials else None


class JobPlan(Record, Generic[Count, Result], kw_only=True):
    """A kind of job. Its fields are the job's inputs, and are stored as JSON.

    `tag` is its name in Redis, and never changes once released.
    With `keeps_counts`, each cell's count stays readable after the job is done.
    `expected_bytes` is about what its counts and result will take, and is set aside when it is submitted.
    """

    expected_bytes: int = 0

    tag: ClassVar[str]
    count_type: ClassVar[Any] = Tally
    result_type: ClassVar[Any]
    keeps_counts: ClassVar[bool] = False

    @property
    def counted_as(self) -> Any:
        """The type of its stored counts, for a plan whose inputs decide that."""
        return self.count_type

    def needed_of(self, count: Count) -> Count:
        """The part of a count that `stages` reads. A worker holds that of every cell at once."""
        return count

    def stages(self) -> Generator[Stage[Count], list[Count], Result]:
        """Yield each stage, receive its counts by cell, and return the result.

        Any worker may run this again from the stored counts, so it must depend on nothing else.
        """
        raise NotImplementedError


def check_work(trials: int, contestants: int, max_rounds: int, field: str = "trials", runs: int = 1) -> None:
    """Refuse a job whose `runs` of so many trials could need more exchanges than `MAX_WORK`."""
    per_trial = runs * contestants * max_rounds
    if trials * per_trial > MAX_WORK:
        repeated = f", run {runs:,} times," * (runs > 1)
        raise Invalid(
            f"{trials:,} trials of {contestants} contestants for up to {max_rounds:,} rounds{repeated} "
            f"is too much work for one job; ask for at most {MAX_WORK // per_trial:,} trials, "
            "or lower the round limit",
            field=field,
            code="too_much_work",
        )
