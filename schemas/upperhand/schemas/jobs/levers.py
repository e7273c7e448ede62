"""The lever study of a world."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas.base import Record, Request, Seed
from upperhand.schemas.setup.sheets import Sheet

FAIR_AT_MOST = 0.65


class LeverOptions(Request, kw_only=True):
    """Plain fighters take `share` percent of the budget. `trials` is for each match-up."""

    budget: Annotated[int, Meta(ge=1, le=1_000)] | None = None
    share: Annotated[int, Meta(ge=10, le=90)] = 50
    trials: Annotated[int, Meta(ge=1, le=100_000)] = 400
    seed: Seed = 0


class LeverRow(Record, kw_only=True):
    """Mean win rates against the main levers, a draw counting half: `alone`, three `together`, and both.

    `sheets` has the build of each plain fighter who can afford the lever. With none, the rates are null.
    """

    lever: str
    is_main: bool
    win_rate: float | None
    alone: float | None
    together: float | None
    sheets: list[Sheet]


class LeverStudy(Record, kw_only=True):
    """`rows` have the strongest first. The world `is_fair` if no lever averages over 65 %."""

    budget: int
    share: int
    trials: int
    seed: int
    rows: list[LeverRow]
    is_fair: bool
    text: str
