"""The coach: better tactics for one side, and how much tactics matter."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas.base import Name, Record
from upperhand.schemas.jobs.simulations import Interval, TrialCount
from upperhand.schemas.jobs.studies import StudyRequest, StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.reviews import Edit
from upperhand.schemas.setup.setups import Setup

Goal = Literal["win", "down"]
Play = Literal["as_written", "sharp_players", "sharp_foes", "both_sharp"]


class CoachingRequest(StudyRequest, kw_only=True):
    """Give a `contest` or an `adventure`. `side` is by default the first, or the party."""

    contest: Setup | None = None
    adventure: Adventure | None = None
    side: Name | None = None
    range: Annotated[bool, Meta(description="Coach the other sides too, and then both in turn.")] = False
    trials: Annotated[TrialCount, Meta(description="For each rate that is reported.")] = 20_000


class Rate(Record, kw_only=True):
    """Of the side that was asked about. `any_down_rate` is how often one of it ends a fight down."""

    win_rate: float
    interval: Interval
    any_down_rate: float


class TacticChange(Record, kw_only=True):
    """`worth` is what its makers lose without it, all else kept, on the same trials.

    It is in win rate; or, for foes who can hardly win, in the chance of putting someone `down`.
    """

    contestants: list[str]
    text: str
    worth: float
    goal: Goal


class RangePoint(Rate, kw_only=True):
    """One way to play. The `edits` put its tactics into what was sent; `changes` are of the last coached.

    With both sharp those are the players, and `foe_changes` are what the foes do against the sharp players.
    """

    play: Play
    changes: list[TacticChange]
    edits: list[Edit]
    foe_changes: list[TacticChange] | None = None
    contest: Setup | None = None
    adventure: Adventure | None = None


class CoachingResult(Record, kw_only=True):
    """`contest` or `adventure` has the tactics put in, and `edits` put them into what was sent.

    Every rate is counted on `confirming_seed`, which the search never saw. `changes` have the best first.
    `range` is null unless it was asked for.
    """

    before: Rate
    after: Rate
    changes: list[TacticChange]
    edits: list[Edit]
    text: str
    confirming_seed: int
    range: list[RangePoint] | None
    warning: str | None = None
    contest: Setup | None = None
    adventure: Adventure | None = None


class Coaching(StudySummary, kw_only=True):
    """`result` is null until `done`. In words, the `side` are the `coached`, and the rest the `others`."""

    side: str
    coached: str
    others: str
    warnings: list[str]
    choices: list[str] = []
    result: CoachingResult | None
