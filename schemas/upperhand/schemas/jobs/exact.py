"""Odds that are counted, not simulated: of dice, and of one exchange."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas.base import Bonus, DiceText, Name, Points, Record, Request, Ruleset
from upperhand.schemas.catalogue import Cursor, PageSize
from upperhand.schemas.commands import Edge
from upperhand.schemas.queries import COMMA_LIST
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World


class SubstitutionQuery(Request, kw_only=True):
    """The dice on hand are those in `dice`, or those of a stored `world`; by default all six."""

    points: Points
    dice: (
        Annotated[str, Meta(max_length=100, description="The sizes on hand, such as `6,20`."), COMMA_LIST]
        | None
    ) = None
    world: Name | None = None
    after: Cursor = ""
    limit: PageSize = 100


class Substitution(Record):
    """`distribution` gives each total's chance."""

    dice: str
    min: int
    max: int
    mean: float
    distribution: dict[int, float]


class ExchangeContestant(Request, kw_only=True):
    """One party to an exchange. `effort` is declared with the roll."""

    character: Sheet = Sheet()
    skill: Name | None = None
    die: DiceText | None = None
    modifier: Bonus = 0
    hindrance: Points = 0
    effort: Points | None = None
    effort_from: Name | None = None


class ExchangeRequest(Request, kw_only=True):
    """`skill` is rolled by whoever names none. With `reputation`, the actor rolls on MI against ME.

    In `d20` the actor makes the `attack` so named, or else their first, perhaps with an `edge`.
    """

    ruleset: Ruleset | None = None
    world: World | Name | None = None
    skill: Name | None = None
    reputation: bool = False
    actor: ExchangeContestant
    target: ExchangeContestant
    attack: Name | None = None
    edge: Edge | None = None


class Chances(Record, kw_only=True):
    """As the actor sees it."""

    win: float
    stand_off: float
    lose: float


class ExactChances(Record):
    """Fractions, such as `21/484`."""

    win: str
    stand_off: str
    lose: str


class EffortStep(Chances, kw_only=True):
    """The odds at this much effort in all. `gain` is what the last point added to its spender's chance."""

    points: int
    gain: float


class ExchangeOdds(Chances, kw_only=True):
    """`margins` gives each margin's chance. An effort table ends where no more can be paid, or gained.

    In `d20` a `win` is a hit or a failed save, and takes in the chance of a `critical` hit.
    """

    exact: ExactChances
    mean_margin: float
    margins: dict[int, float]
    actor_effort: tuple[EffortStep, ...]
    target_effort: tuple[EffortStep, ...]
    critical: float | None = None
