"""A simulated adventure that is played again once, and only as far as someone reads."""

import threading
from collections.abc import Iterator

from upperhand.rules.adventure.trial import PlayedScene, nobody_stands, scene_setup, scene_steps, setting_out
from upperhand.schemas.setup.adventures import ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedSetup


class DayReplay:
    """Several threads may use it at once. A caller who may give up calls `advance` before reading."""

    def __init__(self, adventure: ResolvedAdventure, seed: int, trial: int) -> None:
        self.adventure, self._seed, self._trial = adventure, seed, trial
        self._played: list[PlayedScene] = []
        self._steps: Iterator[PlayedScene | None] | None = None
        self._playing = threading.Lock()

    def advance(self, number: int | None = None) -> bool:
        """Play one more step of the scenes before that one, or of any. False if there is none."""
        if self._next(number) is None:
            return False
        with self._playing:
            if (then := self._next(number)) is not None:
                carried = self._played[-1].left if self._played else setting_out(self.adventure)
                # A step that fails leaves none, and its scene begins again.
                steps, self._steps = self._steps, None
                steps = steps or scene_steps(self.adventure, then, carried, self._seed, self._trial)
                if played := next(steps):
                    self._played.append(played)
                else:
                    self._steps = steps
        return True

    def scenes(self) -> list[PlayedScene]:
        while self.advance():
            pass
        return self._played

    def setup_of(self, number: int) -> ResolvedSetup | None:
        """None if the trial played no contest as that scene. Only the scenes before it are played."""
        while self.advance(number):
            pass
        before = next((each for each in self._played if each.then == number), None)
        written = self.adventure.scenes[number].setup if before or number == 0 else None
        setup = written and scene_setup(written, before.left if before else setting_out(self.adventure))
        return None if setup is None or nobody_stands(setup) else setup

    def _next(self, before: int | None) -> int | None:
        then = self._played[-1].then if self._played else 0
        return then if isinstance(then, int) and (before is None or then < before) else None
