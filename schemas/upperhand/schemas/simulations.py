"""Many trials of one set-up, and what they show."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.catalogue import PageSize
from upperhand.schemas.events import Event
from upperhand.schemas.jobs import Status
from upperhand.schemas.queries import COMMA_LIST
from upperhand.schemas.setups import Setup
from upperhand.schemas.state import State

DEFAULT_TRIALS = 100_000
MAX_MATCHES = 100

TrialCount = Annotated[int, Meta(ge=1, le=limits.TRIALS)]
Precision = Annotated[float, Meta(ge=0.00001, le=0.5)]
Interval = Annotated[list[float], Meta(min_length=2, max_length=2)]
Names = Annotated[str, Meta(min_length=1, max_length=limits.PROSE_CHARS), COMMA_LIST]
RoundCount = Annotated[int, Meta(ge=1, le=limits.ROUNDS)]
Difficulty = Literal["trivial", "easy", "medium", "hard", "deadly", "hopeless", "stalemate"]


class SimulationRequest(Request, kw_only=True):
    """`trials` defaults to 100,000. With a `precision` it is the most to run, and defaults to enough."""

    contest: Setup
    name: Name | None = None
    trials: TrialCount | None = None
    seed: Seed | None = None
    precision: Precision | None = None


class SideResult(Record, kw_only=True):
    """`interval` is the 95 % Wilson interval of `win_rate`."""

    name: str
    wins: int
    win_rate: float
    interval: Interval
    any_out_rate: float
    all_out_rate: float


class Rounds(Record, kw_only=True):
    """`histogram` counts trials by their number of rounds."""

    mean: float
    median: int
    histogram: dict[str, int]


class ContestantResult(Record, kw_only=True):
    """Damage and fatigue are means per trial of points really lost."""

    id: str
    name: str
    side: str
    out_rate: float
    damage_dealt: float
    damage_taken: float
    fatigue: float


class Notable(Record, kw_only=True):
    """Trials worth a look, by number. There is no `upset` unless two sides won at least once."""

    typical: int
    shortest: int
    longest: int
    upset: int | None


class Verdict(Record, kw_only=True):
    """The result in a game master's words, for the first side. Four trials in five last `usual_rounds`."""

    side: str
    difficulty: Difficulty
    any_out_rate: float
    all_out_rate: float
    usual_rounds: Annotated[list[int], Meta(min_length=2, max_length=2)]
    text: str
    warning: str | None


class SimulationResult(Record, kw_only=True):
    """Wins and `draws` add up to the trials. `round_limit` counts the draws that ran out of rounds."""

    sides: list[SideResult]
    draws: int
    round_limit: int
    rounds: Rounds
    contestants: list[ContestantResult]
    notable: Notable
    verdict: Verdict


class SimulationRecord(Record, kw_only=True):
    """What is settled when a simulation is submitted."""

    seed: int
    trials: int
    precision: float | None
    rules_version: int
    warnings: list[str]


class SimulationSummary(Record, kw_only=True):
    id: str
    name: str | None
    created: str
    status: Status
    seed: int
    trials: int
    trials_done: int
    precision: float | None
    rules_version: int
    error: str | None


class Simulation(SimulationSummary, kw_only=True):
    """`result` is null until `done`; before that, `partial` holds the estimates so far."""

    warnings: list[str]
    result: SimulationResult | None
    partial: SimulationResult | None


class TrialPaging(Request, kw_only=True):
    after: Annotated[int, Meta(ge=0, le=2**53 - 1, description="Only events after this `seq`.")] = 0
    limit: PageSize = limits.PAGE_ITEMS


class TrialLog(Record, kw_only=True):
    """A page of one trial's events, and its final state. `next` is the `after` of the following page."""

    events: list[Event]
    next: str | None
    state: State


class TrialQuery(Request, kw_only=True):
    """An outcome to look for. A trial must meet every condition."""

    winner: Annotated[Name, Meta(description="The side that wins.")] | None = None
    draw: Annotated[bool, Meta(description="Nobody wins.")] = False
    out: Annotated[Names, Meta(description="Ids or names, with commas, of those who go down.")] | None = None
    standing: Annotated[Names, Meta(description="The same, of those who do not.")] | None = None
    min_rounds: RoundCount | None = None
    max_rounds: RoundCount | None = None
    after: Annotated[int, Meta(ge=0, le=limits.TRIALS, description="Only later trials.")] | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_MATCHES)] = 10


class TrialMatch(Record, kw_only=True):
    """A trial that ended as asked. `out` holds the ids of those who were out at the end."""

    trial: int
    winner: str | None
    rounds: int
    out: list[str]
