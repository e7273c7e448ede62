"""A simulated trial as a log that can be read a page at a time, and is played only once."""

import math
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from upperhand.formats.telling.sentences import as_logged
from upperhand.history.chain import seal
from upperhand.rules.evolve import evolve
from upperhand.rules.trial import trial_steps
from upperhand.rules.view import state_of
from upperhand.schemas.jobs.simulations import TrialLog
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Contest, Position
from upperhand.schemas.setup.setups import ResolvedSetup

PAGE_BYTES = 4 * 2**20

_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_POSITIONS = msgspec.json.Decoder(Position)


class _Step(NamedTuple):
    """Its events, one a line, and the position after them, each as compressed JSON."""

    last_seq: int
    events: bytes
    position: bytes


class TrialReplay:
    """Call `advance` until it `has_played` an event, and then read any part of it up to there.

    Other threads may read meanwhile.
    """

    def __init__(self, setup: ResolvedSetup, seed: int, trial: int, scene: int = 0) -> None:
        self._playing = trial_steps(setup, seed, trial, scene)
        self._steps: list[_Step] = []
        self._head = ""
        self._latest: Contest | None = None
        self.size_bytes = 0

    @property
    def finished(self) -> bool:
        return bool(self._latest and self._latest.outcome)

    @property
    def steps(self) -> int:
        return len(self._steps)

    @property
    def latest(self) -> Contest:
        """The contest as far as it has been played."""
        assert self._latest, "a trial is read only once it has begun"
        return self._latest

    @property
    def final(self) -> Contest:
        assert self.finished, "a trial has no final state until it has been played to its end"
        return self.latest

    def has_played(self, seq: int | None) -> bool:
        """Whether it has come to that event or to its end. None asks for the end."""
        return self.finished or bool(self._latest and seq and self._latest.version >= seq)

    def advance(self) -> None:
        """Play one more step, if there is one."""
        if self.finished:
            return
        events, contest = next(self._playing)
        position = Position(**{name: getattr(contest, name) for name in Position.__struct_fields__})
        step = _Step(
            last_seq=contest.version,
            events=zlib.compress(b"\n".join(seal(events, self._head)), 1),
            position=zlib.compress(msgspec.json.encode(position), 1),
        )
        self._steps.append(step)
        self._head = events[-1].hash or ""
        self.size_bytes += len(step.events) + len(step.position)
        self._latest = contest

    def sealed(self, after: int, limit: int, most_bytes: float = math.inf) -> list[bytes]:
        """Up to `limit` events after `after`: as many as fit in `most_bytes`, and one at least."""
        found: list[bytes] = []
        for step in self._steps[self._step_of(after + 1) :]:
            for data in zlib.decompress(step.events).split(b"\n")[after - step.last_seq :]:
                most_bytes -= len(data)
                if most_bytes < 0 and found:
                    return found
                found.append(data)
                if len(found) == limit:
                    return found
        return found

    def events(self, after: int, limit: int, most_bytes: float = math.inf) -> list[Event]:
        """Hashed, and without their sentences."""
        return list(map(_EVENT.decode, self.sealed(after, limit, most_bytes)))

    def before(self, seq: int) -> Contest | None:
        """The contest as it stood when the step that holds event `seq` began; None for the first step."""
        index = self._step_of(seq)
        if index == 0:
            return None
        step = self._steps[index - 1]
        position = _POSITIONS.decode(zlib.decompress(step.position))
        return replace(self.latest, version=step.last_seq, **asdict(position))

    def states(self, seqs: Sequence[int]) -> list[Contest]:
        """The state just after each of these events, which are in order. Other steps are not folded."""
        states = []
        for _, group in groupby(seqs, self._step_of):
            wanted = list(group)
            contest = self.before(wanted[0])
            after = contest.version if contest else 0
            for event in self.events(after, wanted[-1] - after):
                contest = evolve(contest, event)
                if event.seq in wanted:
                    states.append(contest)
        return states

    def page(self, state_id: str | None, after: int, limit: int) -> TrialLog:
        """With a `state_id` it has the final state. Without, play need only reach the page's end."""
        latest, events = self.latest, self.events(after, limit, PAGE_BYTES)
        last = after + len(events)
        return TrialLog(
            events=as_logged(events, latest),
            next=None if latest.outcome and last >= latest.version else str(last),
            state=None if state_id is None else state_of(self.final, state_id),
        )

    def _step_of(self, seq: int) -> int:
        return bisect_left(self._steps, seq, key=lambda step: step.last_seq)
