"""A simulated trial as a log that can be read a page at a time, having been played only once."""

import zlib
from bisect import bisect_right

import msgspec

from upperhand.formats.chain import seal
from upperhand.formats.sentences import names_in, narrate
from upperhand.rules.trial import trial_steps
from upperhand.rules.view import state_of
from upperhand.schemas.events import Event
from upperhand.schemas.position import Contest
from upperhand.schemas.setups import ResolvedSetup
from upperhand.schemas.simulations import TrialLog

_EVENTS = msgspec.json.Decoder(list[Event])


class TrialReplay:
    """Call `advance` until it is `finished`, then read any `page`. Steps are kept compressed."""

    def __init__(self, setup: ResolvedSetup, seed: int, trial: int) -> None:
        self._playing = trial_steps(setup, seed, trial)
        self._steps: list[bytes] = []
        self._last_seqs: list[int] = []
        self._head = ""
        self._final: Contest | None = None
        self.size_bytes = 0

    @property
    def finished(self) -> bool:
        return self._final is not None

    @property
    def steps(self) -> int:
        return len(self._steps)

    def advance(self) -> None:
        """Play one more step, if there is one."""
        if self.finished:
            return
        events, contest = next(self._playing)
        self._steps.append(zlib.compress(b"[" + b",".join(seal(events, self._head)) + b"]", 1))
        self._last_seqs.append(contest.version)
        self._head = events[-1].hash or ""
        self.size_bytes += len(self._steps[-1])
        if contest.outcome:
            self._final = contest

    def page(self, state_id: str, after: int, limit: int) -> TrialLog:
        assert self._final, "a trial is read only once it has been played to its end"
        events: list[Event] = []
        for step in self._steps[bisect_right(self._last_seqs, after) :]:
            events += (event for event in _EVENTS.decode(zlib.decompress(step)) if event.seq > after)
            if len(events) >= limit:
                break
        return TrialLog(
            events=narrate(events[:limit], names_in(self._final)),
            next=str(after + limit) if after + limit < self._final.version else None,
            state=state_of(self._final, state_id),
        )
