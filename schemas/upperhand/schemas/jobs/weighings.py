"""What a point buys: the change in a side's win rate for each small change to a sheet."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record
from upperhand.schemas.jobs.simulations import Interval, TrialCount, Verdict
from upperhand.schemas.jobs.studies import StudyRequest, StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

WEIGHED_CHANGES = 2_000

ChangeKind = Literal["point", "die", "damage_dice", "effort", "step"]


class WeighingRequest(StudyRequest, kw_only=True):
    """`contestants` default to everyone on `side`, and `side` to that of the first of them, or the first.

    Dice are tried flat and in each one size; `all_dice` tries every mixture for the die of a roll too. An
    `adventure` may stand for the `contest`; its side is the party.
    """

    contest: Setup | None = None
    adventure: Adventure | None = None
    side: Name | None = None
    contestants: Annotated[tuple[Name, ...], Meta(max_length=limits.CONTESTANTS)] = ()
    all_dice: bool = False
    trials: TrialCount = 20_000


class Weight(Record, kw_only=True):
    """One change to a contestant, and to every copy of it. `label` reads like "BE 14 to 15".

    `change` is the difference in win rate on the same trials, and `interval` its 95 % interval. It is `noise`
    if that holds 0. `trials_changed` counts the trials in which the side won one way and not the other.
    """

    contestant: str
    kind: ChangeKind
    trait: str
    label: str
    win_rate: float
    change: float
    interval: Interval
    trials_changed: int
    noise: bool


class WeighingResult(Record, kw_only=True):
    """`win_rate`, `interval` and `verdict` are of `contest` or `adventure`, unchanged.

    `weights` have the best first.
    """

    win_rate: float
    interval: Interval
    weights: list[Weight]
    text: str
    verdict: Verdict
    contest: Setup | None
    adventure: Adventure | None = None


class Weighing(StudySummary, kw_only=True):
    """`result` is null until `done`."""

    side: str
    warnings: list[str]
    choices: list[str] = []
    result: WeighingResult | None
