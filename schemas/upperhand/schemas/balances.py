"""The search for the value of one number that gives a side a wanted win rate."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas.base import Name, Record
from upperhand.schemas.setups import Setup
from upperhand.schemas.simulations import Interval, TrialCount, Verdict
from upperhand.schemas.studies import KnobName, KnobValues, StudyRequest, StudySummary

Reach = Literal["reached", "between", "out_of_reach"]


class BalanceRequest(StudyRequest, kw_only=True):
    """`target` is the wanted win rate of `side` (default: the first), met if within `tolerance`.

    `values` default to the knob's usual range. `trials` is the most that the search gives one value, and what
    confirms the answer.
    """

    contest: Setup
    knob: KnobName
    target: Annotated[float, Meta(ge=0, le=1)]
    side: Name | None = None
    values: KnobValues | None = None
    tolerance: Annotated[float, Meta(ge=0.0001, le=0.5)] = 0.05
    trials: TrialCount = 100_000


class CurvePoint(Record, kw_only=True):
    """The side's chance at one value of the knob."""

    value: int
    trials: int
    wins: int
    win_rate: float
    interval: Interval


class BalanceResult(Record, kw_only=True):
    """`value` is the nearest to the target. If it is not `reached`, the target lies `between` two values or
    is `out_of_reach` of them all.

    `confirmed` and `neighbours` are played on `confirmation_seed`, which the search never used. `curve` is
    the search's own estimate of every value. `also` lists values elsewhere on it that meet the target too.
    `contest` is the set-up with the value put in.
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
    contest: Setup


class Balance(StudySummary, kw_only=True):
    """`current` is the knob's value in the request. `result` is null until `done`."""

    knob: str
    current: int | None
    side: str
    target: float
    tolerance: float
    warnings: list[str]
    result: BalanceResult | None
