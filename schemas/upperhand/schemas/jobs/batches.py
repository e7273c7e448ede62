"""Many match-ups in one job: a round robin, a party against each row of a roster, or a sweep."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Record, Request
from upperhand.schemas.jobs.adventure_runs import AdventureResult
from upperhand.schemas.jobs.common import Waiting
from upperhand.schemas.jobs.simulations import (
    Interval,
    Notable,
    Precision,
    SideResult,
    SimulationResult,
    TrialCount,
    Verdict,
)
from upperhand.schemas.jobs.studies import KnobName, KnobValues, StudyRequest, StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import Lineup
from upperhand.schemas.setup.setups import ResolvedSetup, Setup, Side

BATCH_TRIALS = 10_000
BATCH_PRECISION = 0.01
BATCH_MATCHUPS = 60_000
SWEPT_KNOBS = 2
# Over all match-ups. Each sheet is checked again whenever its match-up is played or listed.
BATCH_SHEETS = 150_000

BatchKind = Literal["round_robin", "party", "sweep"]
Headcount = Annotated[int, Meta(ge=1, le=limits.CONTESTANTS - 1)]


class BatchSetup(Setup, kw_only=True):
    """A set-up that needs no `sides` when a roster supplies them."""

    sides: Annotated[tuple[Side, ...], Meta(max_length=limits.CONTESTANTS)] = ()


class Sweep(Request, kw_only=True):
    knob: KnobName
    values: KnobValues


class BatchRequest(StudyRequest, kw_only=True):
    """A `roster` alone is a round robin. A `party` meets each of its rows, in each of `counts` (default 1).

    `contest` holds the terms of those match-ups, or the whole set-up for a `sweep`, which may vary an
    `adventure` in its place. `trials` is for each match-up; with a `precision` it is the most to run, and
    defaults to enough. With neither, the precision is 0.01.
    """

    roster: Lineup | None = None
    party: Lineup | None = None
    counts: Annotated[tuple[Headcount, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)] | None = None
    sweep: Annotated[tuple[Sweep, ...], Meta(max_length=SWEPT_KNOBS)] = ()
    contest: BatchSetup = BatchSetup()
    trials: TrialCount | None = None
    precision: Precision | None = None
    adventure: Adventure | None = None


class Axis(Record, kw_only=True):
    """The rows or the columns of a batch's grid. Where `title` is a knob, `label` has it in words."""

    title: str
    labels: list[str]
    label: str | None = None


class Matchup(Record, kw_only=True):
    """One cell of the grid. A round robin has those with `row` below `column`; `row` is the first side."""

    index: int
    row: int
    column: int
    seed: int
    trials: int
    sides: list[SideResult]
    draws: int
    round_limit: int
    mean_rounds: float
    notable: Notable
    verdict: Verdict


class MatchupDetail(Record, kw_only=True):
    """`contest`, `seed` and `trials` make the simulation that has this `result`; null before any trial.

    In a sweep of an adventure, `adventure` and `adventure_result` stand for `contest` and `result`.
    """

    index: int
    contest: ResolvedSetup | None
    seed: int
    trials: int
    result: SimulationResult | None
    adventure: Adventure | None = None
    adventure_result: AdventureResult | None = None


class Standing(Record, kw_only=True):
    """A roster's row. `win_rate` is its mean over its `matchups`, of which it has the better in `ahead`.

    `party_beats` is the largest count up to which the party wins over half of the trials. `interval` is the
    95 % interval of `win_rate`. With `noise`, the lead over the next row may be luck alone.
    """

    rank: int
    row: int
    name: str
    win_rate: float
    matchups: int
    ahead: int
    party_beats: int | None
    interval: Interval | None = None
    noise: bool | None = None


class BatchResult(Record, kw_only=True):
    """`ranking` has the strongest row first, and is empty for a sweep. `text` is the batch's verdict."""

    ranking: list[Standing]
    text: str
    warning: str | None


class Batch(StudySummary, kw_only=True):
    """`result` is null until `done`; before that, `partial` ranks by the match-ups played so far."""

    kind: BatchKind
    precision: float | None
    rows: Axis
    columns: Axis
    matchup_count: int
    warnings: list[str]
    choices: list[str] = []
    result: BatchResult | None
    partial: BatchResult | None
    of_adventure: bool = False


class BatchReport(Batch, kw_only=True):
    """What `upperhand batch --json` prints."""

    matchups: list[Matchup]


class BatchQuery(Waiting, kw_only=True):
    partial: Annotated[
        bool, Meta(description="False leaves `partial` null, which makes polling a large batch cheap.")
    ] = True


class MatchupQuery(Request, kw_only=True):
    """`after` is the `next` of the page before."""

    after: Annotated[int, Meta(ge=0, le=BATCH_MATCHUPS)] | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.PAGE_ITEMS)] = 500
