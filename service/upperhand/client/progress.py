"""What a client remembers between requests: a contest's state, a feed's place, a job's progress."""

import math
import time
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

from upperhand.client.errors import JobFailed
from upperhand.client.wire import path_of
from upperhand.schemas.jobs.common import OVER, Status
from upperhand.schemas.play.state import State, Step

OUTAGE_PAUSE_SECONDS = 1.0


class JobView(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def status(self) -> Status: ...


View = TypeVar("View", bound=JobView)


class KnownContest:
    """`state` is the latest that this object was told, and `warnings` are those of the contest's start."""

    def __init__(self, state: State, warnings: Sequence[str] = ()) -> None:
        self.id, self.state, self.warnings = state.id, state, list(warnings)
        self.path = path_of("/v1/contests", state.id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}, {self.state.status} at version {self.state.version}>"

    def _learn(self, state: State) -> State:
        """A repeated command gets its first answer, whose state may be old by now."""
        if state.version >= self.state.version:
            self.state = state
        return state

    def _took(self, step: Step) -> Step:
        self._learn(step.state)
        return step

    def _is_over_at(self, seq: int) -> bool:
        return self.state.status == "ended" and seq >= self.state.version


class KnownJob(Generic[View]):
    """`latest` is the job as the server last showed it."""

    def __init__(self, collection: str, latest: View) -> None:
        self.id, self.latest = latest.id, latest
        self.path = path_of(collection, latest.id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.path}, {self.latest.status}>"

    def _is_done(self) -> bool:
        if self.latest.status == "cancelled":
            raise JobFailed("The job was cancelled on the server.", "cancelled")
        if self.latest.status == "failed":
            raise JobFailed(f"The job failed: {getattr(self.latest, 'error', None)}")
        return self.latest.status in OVER

    def _seconds_left(self, deadline: float) -> float:
        left = deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError(f"{self.path} is still {self.latest.status}. Wait again, or cancel it.")
        return left


def deadline_in(seconds: float | None) -> float:
    return math.inf if seconds is None else time.monotonic() + seconds
