"""A simulated adventure that is played again once, and only as far as someone reads."""

import threading

from upperhand.rules.adventure.trial import (
    PlayedScene,
    nobody_stands,
    played_scenes,
    scene_setup,
    setting_out,
)
from upperhand.schemas.adventures import Ending, ResolvedAdventure
from upperhand.schemas.setups import ResolvedSetup


class DayReplay:
    """Several threads may use it at once."""

    def __init__(self, adventure: ResolvedAdventure, seed: int, trial: int) -> None:
        self.adventure = adventure
        self._coming = played_scenes(adventure, seed, trial)
        self._played: list[PlayedScene] = []
        self._playing = threading.Lock()

    def scenes(self) -> list[PlayedScene]:
        return self._scenes_before(len(self.adventure.scenes))

    def setup_of(self, number: int) -> ResolvedSetup | None:
        """None if the trial played no contest as that scene. Only the scenes before it are played."""
        earlier = self._scenes_before(number)
        written = self.adventure.scenes[number].setup if _next(earlier) == number else None
        setup = written and scene_setup(written, earlier[-1].left if earlier else setting_out(self.adventure))
        return None if setup is None or nobody_stands(setup) else setup

    def _scenes_before(self, number: int) -> list[PlayedScene]:
        while self._is_short_of(number):
            with self._playing:
                if self._is_short_of(number):
                    self._played.append(next(self._coming))
        return [each for each in self._played if each.number < number]

    def _is_short_of(self, number: int) -> bool:
        then = _next(self._played)
        return isinstance(then, int) and then < number


def _next(played: list[PlayedScene]) -> int | Ending:
    return played[-1].then if played else 0
