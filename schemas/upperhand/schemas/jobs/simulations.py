"""Many trials of one set-up, and what they show."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.catalogue import PageSize
from upperhand.schemas.jobs.common import Status
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.state import State
from upperhand.schemas.queries import COMMA_LIST
from upperhand.schemas.setup.setups import Setup

DEFAULT_TRIALS = 100_000
MAX_MATCHES = 100
MINUTES_PER_EXCHANGE = 1.0

TrialCount = Annotated[int, Meta(ge=1, le=limits.TRIALS)]
Precision = Annotated[float, Meta(ge=0.00001, le=0.5)]
Interval = Annotated[list[float], Meta(min_length=2, max_length=2)]
Names = Annotated[str, Meta(min_length=1, max_length=limits.PROSE_CHARS), COMMA_LIST]
RoundCount = Annotated[int, Meta(ge=1, le=limits.ROUNDS)]
Grade = Literal["trivial", "easy", "medium", "hard", "deadly", "hopeless"]
Difficulty = Literal[Grade, "stalemate"]
Danger = Literal["safe", "slight", "risky", "dangerous", "deadly"]
MOST_MINUTES = 60
Minutes = Annotated[
    float, Meta(ge=0.01, le=MOST_MINUTES, description="What one exchange, or aid, takes at the table.")
]


class SimulationRequest(Request, kw_only=True):
    """`trials` defaults to 100,000. With a `precision` it is the most to run, and defaults to enough."""

    contest: Setup
    name: Name | None = None
    trials: TrialCount | None = None
    seed: Seed | None = None
    precision: Precision | None = None
    minutes_per_exchange: Minutes = MINUTES_PER_EXCHANGE


class SideResult(Record, kw_only=True):
    """`interval` is the 95 % Wilson interval of `win_rate`.

    Out is down or fled, at a trial's end. `any_fell_rate` also counts those who were revived. A stored
    result may lack the fields that have a default, here and in every part of a result. A side of `d20`
    heroes has `any_died_rate`.
    """

    name: str
    wins: int
    win_rate: float
    interval: Interval
    any_out_rate: float
    all_out_rate: float
    any_down_rate: float | None = None
    all_down_rate: float | None = None
    any_fell_rate: float | None = None
    any_died_rate: float | None = None


class Rounds(Record, kw_only=True):
    """`histogram` counts trials by their number of rounds."""

    mean: float
    median: int
    histogram: dict[str, int]


class Left(Record, kw_only=True):
    """What is left of the vital, which is `unhurt` at full health: the mean and three percentiles."""

    unhurt: int
    mean: float
    p10: int
    p50: int
    p90: int


class MoveResult(Record, kw_only=True):
    """`uses`, `damage` and `healing` are means per trial. `hit_rate` is null for a move never rolled."""

    name: str
    kind: Literal["attack", "aid", "plain"]
    uses: float
    hit_rate: float | None
    damage: float
    healing: float


class ContestantResult(Record, kw_only=True):
    """Points, and `foes_downed`, are means per trial; damage and fatigue are of points really lost.

    `down_rate` and `fled_rate` add up to `out_rate`. `fell_rate` is the share of trials with any time spent
    down, and `absent_rate` of those that end before they arrive. `label` tells copies apart: "Goblin 2".
    A group has its `copies`' ids, the `id` of the first, and the figures of the average copy. In `d20` a hero
    has a `died_rate`, and `spent` is the mean of what is gone from each pool, such as `Slot 1`.
    In a game for chips, whoever is down has gone broke, and `chips_left` is the mean of what they leave with.
    """

    id: str
    name: str
    side: str
    out_rate: float
    damage_dealt: float
    damage_taken: float
    fatigue: float
    label: str | None = None
    copies: list[str] | None = None
    down_rate: float | None = None
    fled_rate: float | None = None
    fell_rate: float | None = None
    absent_rate: float | None = None
    left: Left | None = None
    hit_rate: float | None = None
    foes_downed: float | None = None
    healing_given: float | None = None
    advantage_won: float | None = None
    chips_left: float | None = None
    moves: list[MoveResult] | None = None
    died_rate: float | None = None
    spent: dict[str, float] | None = None


class Notable(Record, kw_only=True):
    """Trials worth a look, by number. There is no `upset` unless two sides won at least once."""

    typical: int
    shortest: int
    longest: int
    upset: int | None


class Verdict(Record, kw_only=True):
    """The result in a game master's words, for the first side. Four trials in five last `usual_rounds`.

    `grade` goes by `peril`, which weighs defeat, death and falls. `text` opens with `headline`, which is the
    grade, or the odds of a contest that is no fight. `difficulty` and `danger` are deprecated: they go by the
    wins alone, and the falls alone. Only an adventure's verdict names scenes. In `d20`, `unplayed` has by
    name what the sheets of those who fought leave out.
    """

    side: str
    difficulty: Difficulty
    any_out_rate: float
    all_out_rate: float
    usual_rounds: Annotated[list[int], Meta(min_length=2, max_length=2)]
    text: str
    warning: str | None
    danger: Danger | None = None
    headline: str | None = None
    any_down_rate: float | None = None
    all_down_rate: float | None = None
    any_fell_rate: float | None = None
    deadliest_scene: str | None = None
    draining_scene: str | None = None
    any_died_rate: float | None = None
    unplayed: dict[str, list[str]] | None = None
    grade: Difficulty | None = None
    peril: float | None = None


class TableTime(Record, kw_only=True):
    """`exchanges` is the mean of a trial, with each use of an aid as one."""

    exchanges: float
    minutes_per_exchange: float
    minutes: float


class SimulationResult(Record, kw_only=True):
    """Wins and `draws` add up to the trials. `round_limit` counts the draws that ran out of rounds.

    `groups` has an entry for each set of copies among the `contestants`.
    """

    sides: list[SideResult]
    draws: int
    round_limit: int
    rounds: Rounds
    contestants: list[ContestantResult]
    notable: Notable
    verdict: Verdict
    groups: list[ContestantResult] | None = None
    advantage_name: str | None = None
    table_time: TableTime | None = None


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
    choices: list[str] = []
    result: SimulationResult | None
    partial: SimulationResult | None


class TrialPaging(Request, kw_only=True):
    after: Annotated[int, Meta(ge=0, le=2**53 - 1, description="Only events after this `seq`.")] = 0
    limit: PageSize = limits.PAGE_ITEMS
    state: Annotated[
        bool, Meta(description="`false` leaves out the final state, which takes playing the whole trial.")
    ] = True


class TrialLog(Record, kw_only=True):
    """A page of one trial's events. `next` is the `after` of the following page.

    `state` is the final one. It is there unless `state=false` was asked for.
    """

    events: list[Event]
    next: str | None
    state: State | None = None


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
