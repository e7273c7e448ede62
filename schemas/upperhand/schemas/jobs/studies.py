"""What batches, balances and weighings share: each is a study, a job over many variants of a fight."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.jobs.common import Status
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

KNOB_VALUES = 256
LISTED_KNOBS = 10_000

KnobName = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=400,
        description="A number in a set-up: `Kobold.count`, `Knight.BE`, `Knight.Sword`, "
        "`Knight.Longsword.damage`, `max_rounds`, or a path such as `sides[1].contestants[0].armor`. "
        "In an adventure also `Lair.Goblin.count` or `Breather.percent`.",
    ),
]
KnobValues = Annotated[tuple[int, ...], Meta(min_length=1, max_length=KNOB_VALUES)]


class StudyRequest(Request, kw_only=True):
    name: Name | None = None
    seed: Seed | None = None


class KnobsRequest(Request, kw_only=True):
    """One of the two."""

    contest: Setup | None = None
    adventure: Adventure | None = None


class KnobInfo(Record, kw_only=True):
    """A number that a study can turn by its `name`. `owner` is a contestant or a scene, and null for a term.

    It may run from `least` to `most`, and usually lies between `low` and `high`. `value` is null if unset.
    """

    name: str
    owner: str | None
    label: str
    value: int | None
    least: int
    most: int
    low: int
    high: int


class KnobList(Record, kw_only=True):
    """With `more`, there are knobs past the limit of the list. A study takes those too."""

    items: list[KnobInfo]
    more: bool


class StudyRecord(Record, kw_only=True):
    """What is stored beside a study's plan, so that a list need not read the plan."""

    seed: int
    trials: int
    most_stages: int
    rules_version: int


class StudySummary(Record, kw_only=True):
    """`trials` is for each variant, `trials_done` for all together. `progress` runs from 0 to 1."""

    id: str
    name: str | None
    created: str
    status: Status
    progress: float
    seed: int
    trials: int
    trials_done: int
    rules_version: int
    error: str | None
