"""A simulated trial as a log that can be read a page at a time, having been played only once."""

import zlib
from bisect import bisect_left, bisect_right
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from upperhand.formats.sentences import as_logged
from upperhand.history.chain import seal
from upperhand.rules.trial import trial_steps
from upperhand.rules.view import state_of
from upperhand.schemas.events import Event
from upperhand.schemas.position import Contest, Position
from upperhand.schemas.setups import ResolvedSetup
from upperhand.schemas.simulations import TrialLog

_EVENTS = msgspec.json.Decoder(list[Event])
_POSITIONS = msgspec.json.Decoder(Position)


class _Step(NamedTuple):
    """Its events and the position after them, each as compressed JSON."""

    last_seq: int
    events: bytes
    position: bytes


class TrialReplay:
    """Call `advance` until it is `finished`, and then read any part of it."""

    def __init__(self, setup: ResolvedSetup, seed: int, trial: int, scene: int = 0) -> None:
        self._playing = trial_steps(setup, seed, trial, scene)
        self._steps: list[_Step] = []
        self._head = ""
        self._final: Contest | None = None
        self.size_bytes = 0

    @property
    def finished(self) -> bool:
        return self._final is not None

    @property
    def steps(self) -> int:
        return len(self._steps)

    @property
    def final(self) -> Contest:
        assert self._final, "a trial is read only once it has been played to its end"
        return self._final

    def advance(self) -> None:
        """Play one more step, if there is one."""
        if self.finished:
            return
        events, contest = next(self._playing)
        position = Position(**{name: getattr(contest, name) for name in Position.__struct_fields__})
        step = _Step(
            last_seq=contest.version,
            events=zlib.compress(b"[" + b",".join(seal(events, self._head)) + b"]", 1),
            position=zlib.compress(msgspec.json.encode(position), 1),
        )
        self._steps.append(step)
        self._head = events[-1].hash or ""
        self.size_bytes += len(step.events) + len(step.position)
        if contest.outcome:
            self._final = contest

    def events(self, after: int, limit: int) -> list[Event]:
        """Hashed, and without their sentences."""
        events: list[Event] = []
        for step in self._steps[bisect_right(self._steps, after, key=lambda step: step.last_seq) :]:
            events += (event for event in _EVENTS.decode(zlib.decompress(step.events)) if event.seq > after)
            if len(events) >= limit:
                break
        return events[:limit]

    def before(self, seq: int) -> Contest | None:
        """The contest as it stood when the step that holds event `seq` began; None for the first step."""
        index = bisect_left(self._steps, seq, key=lambda step: step.last_seq)
        if index == 0:
            return None
        step = self._steps[index - 1]
        position = _POSITIONS.decode(zlib.decompress(step.position))
        return replace(self.final, version=step.last_seq, **asdict(position))

    def page(self, state_id: str, after: int, limit: int) -> TrialLog:
        return TrialLog(
            events=as_logged(self.events(after, limit), self.final),
            next=str(after + limit) if after + limit < self.final.version else None,
            state=state_of(self.final, state_id),
        )
