"""Many trials of one adventure, and what they show."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.jobs.simulations import (
    MAX_MATCHES,
    MINUTES_PER_EXCHANGE,
    Interval,
    Left,
    Minutes,
    Names,
    Notable,
    Precision,
    Rounds,
    SimulationResult,
    SimulationSummary,
    TableTime,
    TrialCount,
    Verdict,
)
from upperhand.schemas.setup.adventures import Adventure, Ending

SceneKind = Literal["contest", "rest"]


class AdventureRequest(Request, kw_only=True):
    """`trials` defaults to 100,000. With a `precision` it is the most to run, and defaults to enough."""

    adventure: Adventure
    name: Name | None = None
    trials: TrialCount | None = None
    seed: Seed | None = None
    precision: Precision | None = None
    minutes_per_exchange: Minutes = MINUTES_PER_EXCHANGE


class HeroResult(Record, kw_only=True):
    """One of the party at some point of the day. `uses` has the mean daily uses left, by move or power.

    In `d20` it has pools, slots and hit dice too, and they are dead by then in `dead_rate`.
    """

    id: str
    name: str
    label: str
    left: Left
    uses: dict[str, float]
    standing_rate: float
    dead_rate: float | None = None


class SceneHero(HeroResult, kw_only=True):
    """A hero on entering a scene. Of the trials that reach it, they are down at its end in `down_rate`, and
    at some time during it in `fell_rate`."""

    down_rate: float
    fell_rate: float


class SceneResult(Record, kw_only=True):
    """`reached_rate` and `end_rate`, the sum of `victory_rate` and `defeat_rate`, are shares of all trials.

    The rest is over the trials that reach the scene, and is null or empty if none did. A rest counts as won.
    `drain` is the share of the party's health and daily uses that it takes. `fight` is the contest's own
    result, with the party as its first side. In `d20` one of the party dies here in `any_died_rate`, and the
    party spends a mean of `slots_spent` and `hit_dice_spent`.
    """

    index: int
    name: str
    kind: SceneKind
    if_won: str
    if_lost: str
    reached: int
    reached_rate: float
    win_rate: float | None
    interval: Interval | None
    end_rate: float
    victory_rate: float
    defeat_rate: float
    drain: float | None
    heroes: list[SceneHero]
    fight: SimulationResult | None
    any_died_rate: float | None = None
    slots_spent: float | None = None
    hit_dice_spent: float | None = None


class AdventureResult(Record, kw_only=True):
    """`wins` are victories. `heroes` is the party as the adventure leaves it; `rounds` spans all scenes.

    `any_died_rate`, `slots_spent` and `hit_dice_spent` are as in a scene, for the whole adventure.
    """

    wins: int
    win_rate: float
    interval: Interval
    scenes: list[SceneResult]
    heroes: list[HeroResult]
    rounds: Rounds
    table_time: TableTime
    notable: Notable
    verdict: Verdict
    any_died_rate: float | None = None
    slots_spent: float | None = None
    hit_dice_spent: float | None = None


class AdventureRun(SimulationSummary, kw_only=True):
    """`result` is null until `done`; before that, `partial` holds the estimates so far."""

    warnings: list[str]
    choices: list[str] = []
    result: AdventureResult | None
    partial: AdventureResult | None


class AdventureTrialQuery(Request, kw_only=True):
    """An ending to look for. A trial must meet every condition."""

    ended_in: Annotated[Name, Meta(description="The scene in which it ends.")] | None = None
    ending: Ending | None = None
    out: Annotated[Names, Meta(description="Ids or names, with commas, of heroes who end down.")] | None = (
        None
    )
    standing: Annotated[Names, Meta(description="The same, of those who do not.")] | None = None
    after: Annotated[int, Meta(ge=0, le=limits.TRIALS, description="Only later trials.")] | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_MATCHES)] = 10


class AdventureMatch(Record, kw_only=True):
    """A trial that ended as asked, in the scene of index `scene`.

    `out` has the ids of heroes who are down.
    """

    trial: int
    ending: Ending
    scene: int
    ended_in: str
    rounds: int
    out: list[str]


class TrialHero(Record, kw_only=True):
    """A hero at one moment of one trial. `uses` has the daily uses left, by move or power."""

    id: str
    label: str
    left: int
    unhurt: int
    down: bool
    uses: dict[str, int]
    dead: bool = False


class TrialScene(Record, kw_only=True):
    """A scene that a trial reached. `index` is its place in the adventure, and `then` names what follows.

    It has a log if it has `events`: a rest has none, nor has a contest that nobody could stand for.
    """

    index: int
    name: str
    kind: SceneKind
    won: bool
    rounds: int
    events: int
    then: str
    before: list[TrialHero]
    after: list[TrialHero]
    text: str


class AdventureTrial(Record, kw_only=True):
    """The scenes that one trial played, in order."""

    trial: int
    ending: Ending
    scenes: list[TrialScene]
