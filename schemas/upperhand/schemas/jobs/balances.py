"""The search for the value of one number that gives a side a wanted win rate, danger or length."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record
from upperhand.schemas.jobs.simulations import Grade, Interval, TrialCount, Verdict
from upperhand.schemas.jobs.studies import KnobName, KnobValues, StudyRequest, StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.reviews import Edit
from upperhand.schemas.setup.setups import Setup

Reach = Literal["reached", "between", "out_of_reach"]
Measure = Literal["win_rate", "any_down_rate", "any_fell_rate", "any_died_rate", "rounds", "peril"]


class BalanceRequest(StudyRequest, kw_only=True):
    """`target` is the wanted `measure` of `side` (default: the first) in a `contest` or an `adventure`.

    It is met if within `tolerance`, which for `rounds` is a share of the target. `values` default to the
    knob's usual range. `trials` is the most that the search gives one value, and what confirms the answer.
    A grade as the target is met by a fight of that grade, and takes no `measure`.
    With `sharp`, the side plays the tactics that the coach finds for it.
    """

    contest: Setup | None = None
    adventure: Adventure | None = None
    knob: KnobName
    target: Annotated[float, Meta(ge=0, le=limits.ROUNDS * limits.SCENES)] | Grade
    measure: Measure = "win_rate"
    side: Name | None = None
    values: KnobValues | None = None
    tolerance: Annotated[float, Meta(ge=0.0001, le=0.5)] = 0.05
    trials: TrialCount = 100_000
    sharp: bool = False


class CurvePoint(Record, kw_only=True):
    """The side's chance at one value of the knob, and the balance's measure there."""

    value: int
    trials: int
    wins: int
    win_rate: float
    interval: Interval
    measured: float
    measured_interval: Interval


class Written(Record, kw_only=True):
    """One of the two."""

    contest: Setup | None = None
    adventure: Adventure | None = None


class SharpPlay(Written, kw_only=True):
    """The answer with the coach's tactics put in, and how it goes `as_written`, without them.

    `edits` put the same tactics into the result's `written`.
    """

    as_written: CurvePoint
    edits: list[Edit] | None = None


class BalanceResult(Record, kw_only=True):
    """`value` is the nearest to the target. If it is not `reached`, the target lies `between` two values or
    is `out_of_reach` of them all.

    `confirmed` and `neighbours` are played on `confirmation_seed`, which the search never used. `curve` is
    the search's own estimate of every value. `also` lists values elsewhere on it that meet the target too.
    `contest`, or `adventure`, has the value put in. So has `written`, which is otherwise as it was sent,
    with its references to what is stored. Short of the target, `try_values` are any that are worth a search.
    """

    value: int
    reached: bool
    outcome: Reach
    confirmed: CurvePoint
    confirmation_seed: int
    neighbours: list[CurvePoint]
    curve: list[CurvePoint]
    also: list[int]
    text: str
    verdict: Verdict
    contest: Setup | None
    adventure: Adventure | None = None
    try_values: list[int] | None = None
    written: Written | None = None
    sharp: SharpPlay | None = None


class Balance(StudySummary, kw_only=True):
    """`label` is the knob in words, and `current` its value in the request. `result` is null until `done`.

    If a `grade` was asked for, `target` is the peril that stands for it. In a game `for_chips`, whoever is
    down has gone broke.
    """

    knob: str
    current: int | None
    side: str
    target: float
    tolerance: float
    warnings: list[str]
    choices: list[str] = []
    result: BalanceResult | None
    label: str | None = None
    measure: Measure | None = None
    grade: Grade | None = None
    sharp: bool = False
    for_chips: bool = False
