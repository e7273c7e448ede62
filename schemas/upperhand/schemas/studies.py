"""What batches, balances and weighings share: each is a study, a job over many variants of a fight."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.jobs import Status

KNOB_VALUES = 256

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
