"""A simulated adventure that is played again once, and only as far as someone reads."""

import threading

from upperhand.rules.adventure.party import Carried
from upperhand.rules.adventure.trial import PlayedScene, nobody_stands, play_scene, scene_setup, setting_out
from upperhand.schemas.setup.adventures import Ending, ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedSetup


class DayReplay:
    """Several threads may use it at once."""

    def __init__(self, adventure: ResolvedAdventure, seed: int, trial: int) -> None:
        self.adventure, self._seed, self._trial = adventure, seed, trial
        self._played: dict[int, PlayedScene] = {}
        self._playing = threading.Lock()

    def scenes(self) -> list[PlayedScene]:
        self._play_to(len(self.adventure.scenes))
        return list(self._played.values())

    def setup_of(self, number: int) -> ResolvedSetup | None:
        """None if the trial played no contest as that scene. Only the scenes before it are played."""
        then, carried = self._play_to(number)
        written = self.adventure.scenes[number].setup if then == number else None
        setup = written and scene_setup(written, carried)
        return None if setup is None or nobody_stands(setup) else setup

    def _play_to(self, number: int) -> tuple[int | Ending, tuple[Carried, ...]]:
        """What follows the scenes before that one, and the party as they left it."""
        carried = setting_out(self.adventure)
        then: int | Ending = 0
        while isinstance(then, int) and then < number:
            played = self._played.get(then) or self._play(then, carried)
            then, carried = played.then, played.left
        return then, carried

    def _play(self, number: int, carried: tuple[Carried, ...]) -> PlayedScene:
        with self._playing:
            if number not in self._played:
                self._played[number] = play_scene(self.adventure, number, carried, self._seed, self._trial)
            return self._played[number]
