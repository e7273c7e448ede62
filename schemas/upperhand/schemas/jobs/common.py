"""What every job has in common, and the counts other than a tally that one can gather."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Record, Request

Status = Literal["queued", "running", "done", "failed", "cancelled"]
OVER: frozenset[Status] = frozenset({"done", "failed", "cancelled"})


class Waiting(Request, kw_only=True):
    wait: Annotated[
        float,
        Meta(ge=0, description=f"Seconds to wait for the end, cut to {limits.WAIT_SECONDS}."),
    ] = 0


class Progress(Record, kw_only=True):
    """`trials_done` spans all stages. Of the current `stage` (from 0), `stage_done` trials are counted."""

    status: Status = "queued"
    trials_done: int = 0
    stage: int = 0
    stage_trials: int = 0
    stage_done: int = 0
    error: str | None = None

    @property
    def over(self) -> bool:
        return self.status in OVER


class Paired(Record, kw_only=True):
    """A variant beside its baseline on the same trials, by side.

    `wins` are the variant's. `gained` counts trials won in the variant alone, `lost` in the baseline alone.
    """

    trials: int
    wins: list[int]
    gained: list[int]
    lost: list[int]


class Wanted(Record, kw_only=True):
    """An outcome to look for. `winner` is a side's index, or -1 for a draw; the tuples hold seats.

    In an adventure `winner` is 0 for a victory and 1 for a defeat, and `scene` is where it ends.
    """

    winner: int | None = None
    out: tuple[int, ...] = ()
    standing: tuple[int, ...] = ()
    min_rounds: int | None = None
    max_rounds: int | None = None
    scene: int | None = None


class Match(Record, kw_only=True):
    trial: int
    winner: int
    rounds: int
    out: list[int]
    scene: int | None = None


class Found(Record, kw_only=True):
    """The first matches, at most `limit`, among so many `trials`."""

    trials: int
    limit: int
    matches: list[Match]
