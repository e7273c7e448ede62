"""The odds from a moment of a contest, their curve over the whole of it, and advice on the next move."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.commands import Act, Pass, Push, React
from upperhand.schemas.jobs.simulations import Interval
from upperhand.schemas.play.history import Seq

MOST_TRIALS = 1_000_000
MOST_POINTS = 500

EstimateTrials = Annotated[
    int, Meta(ge=1, le=MOST_TRIALS, description="For each estimate. A very long contest gets fewer.")
]
Choosing = Literal["attack", "aid", "reaction", "die", "damage_dice", "effort", "all"]


class OddsQuery(Request, kw_only=True):
    at: Annotated[Seq, Meta(description="Just after this event; left out, the latest.")] | None = None
    trials: EstimateTrials = 20_000
    seed: Seed = 0


class CurveQuery(Request, kw_only=True):
    first: Annotated[Seq, Meta(description="The event that the curve begins at.")] = 1
    last: Annotated[Seq, Meta(description="The event that it ends at; left out, the latest.")] | None = None
    points: Annotated[int, Meta(ge=2, le=MOST_POINTS, description="The most points to return.")] = 200
    trials: EstimateTrials = 2_000
    seed: Seed = 0


class AdviceQuery(OddsQuery, kw_only=True):
    contestant: Annotated[Name, Meta(description="Whom to advise, when several are awaited.")] | None = None
    trials: EstimateTrials = 10_000


class SideOdds(Record, kw_only=True):
    """`interval` is the 95 % Wilson interval of `win_rate`."""

    name: str
    win_rate: float
    interval: Interval


class Odds(Record, kw_only=True):
    """The chances just after event `at`, if all play by their tactics. An outcome takes no `trials`."""

    at: int
    sides: list[SideOdds]
    draw_rate: float
    trials: int
    seed: int


class OddsPoint(Record, kw_only=True):
    """The chances just after event `seq`. `win_rates` go by the curve's `sides`.

    An event that is `taken_back` was undone by the curve's last, or is the undoing itself.
    """

    seq: int
    round: int
    win_rates: list[float]
    draw_rate: float
    taken_back: bool = False


class TurningPoint(Record, kw_only=True):
    """`side` gained `swing` in win rate by event `seq`, which follows `after`. `text` tells event `seq`.

    Where that is a roll, `effect` tells what came of it in the same step.
    """

    seq: int
    after: int
    round: int
    side: str
    swing: float
    takes_lead: bool
    text: str
    effect: str | None = None


class Curve(Record, kw_only=True):
    """A point for every event, or for evenly spaced ones in a long contest. Both lists are in order."""

    sides: list[str]
    points: list[OddsPoint]
    turning_points: list[TurningPoint]
    trials: int
    seed: int


class Choice(Record, kw_only=True):
    """A `command` that is ready to send, and the side's chance after it.

    `choosing` says what it was tried for: targets and an `attack` or `aid`, one of the things that were then
    varied on the best of those, or the best of `all` of them together. In `d20` an answer to an offer is
    a `reaction`. Ties in `win_rate` go by `left`, the
    side's mean points of the vital at the end less all others', and then by the mean `rounds`.
    """

    command: Act | React | Push | Pass
    choosing: Choosing
    win_rate: float
    interval: Interval
    left: float | None = None
    rounds: float | None = None


class Advice(Record, kw_only=True):
    """`choices` come best first, all on the same trials. `omitted` counts those past the limit."""

    at: int
    contestant: str
    side: str
    choices: list[Choice]
    omitted: int
    trials: int
    seed: int
