"""The search of a roster for encounters that give a party a wanted fight, or a wanted day."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas.base import Name, Record
from upperhand.schemas.jobs.balances import Measure
from upperhand.schemas.jobs.batches import BatchSetup
from upperhand.schemas.jobs.simulations import MINUTES_PER_EXCHANGE, Grade, Interval, Minutes, Verdict
from upperhand.schemas.jobs.studies import StudyRequest, StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import Lineup
from upperhand.schemas.setup.setups import Setup

Shape = Literal["boss", "leader", "horde", "band", "pack"]
Chance = Literal["win_rate", "any_fell_rate", "any_down_rate", "any_died_rate"]
Words = Annotated[tuple[Name, ...], Meta(max_length=100)]


class ProposalRequest(StudyRequest, kw_only=True):
    """`count` encounters of the `roster` (default: `starter`) for the `party`, under the terms of `contest`.

    `target` is a grade, or the wanted `measure`. A foe must have one of the `types`, the `challenge`, and the
    words of one of the `names`; the one to `require` need not. With `unplayed`, foes may have abilities that
    are not played. With several `fights`, each encounter is a day with so many `rests`, and the target and
    `max_minutes` are the day's. `trials` confirm each encounter.
    """

    party: Lineup
    roster: Lineup | None = None
    contest: BatchSetup = BatchSetup()
    target: Annotated[float, Meta(ge=0, le=100)] | Grade = "hard"
    measure: Chance = "win_rate"
    count: Annotated[int, Meta(ge=1, le=10)] = 5
    types: Words = ()
    challenge: Annotated[str, Meta(max_length=20, description="One, or a range: `1/4`, `2..5`, `10..`.")] = ""
    names: Words = ()
    require: Name | None = None
    unplayed: bool = False
    max_foes: Annotated[int, Meta(ge=1, le=40)] = 12
    max_minutes: Annotated[float, Meta(ge=1, le=10_000)] | None = None
    minutes_per_exchange: Minutes = MINUTES_PER_EXCHANGE
    fights: Annotated[int, Meta(ge=1, le=8)] = 1
    rests: Annotated[int, Meta(ge=0, le=7)] | None = None
    trials: Annotated[int, Meta(ge=1_000, le=1_000_000)] = 5_000


class ProposedEncounter(Record, kw_only=True):
    """A `contest`, or for a day an `adventure`, whose last fight has the `shape`.

    It has `reached` the target if `measured` is near enough, and its `minutes` at the table are few enough.
    `text` says how it plays, and what makes it dangerous.
    """

    name: str
    shape: Shape
    reached: bool
    measured: float
    measured_interval: Interval
    win_rate: float
    interval: Interval
    minutes: float
    text: str
    verdict: Verdict
    contest: Setup | None
    adventure: Adventure | None


class ProposalResult(Record, kw_only=True):
    """The target is `reached` if all that were asked for reach it. Else the nearest fill the list.

    Every figure is from `confirmation_seed`, which the search never used.
    """

    encounters: list[ProposedEncounter]
    reached: bool
    confirmation_seed: int
    text: str


class Proposal(StudySummary, kw_only=True):
    """If a `grade` was asked for, `target` is the peril that stands for it. `result` is null until `done`."""

    measure: Measure
    target: float
    grade: Grade | None
    warnings: list[str]
    choices: list[str] = []
    result: ProposalResult | None
