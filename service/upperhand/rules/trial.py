"""A simulated trial, played again with events."""

from collections.abc import Iterator

from msgspec.structs import replace

from upperhand.rules.decide import Decision, decide, start
from upperhand.rules.luck.chance import TrialChance
from upperhand.schemas.commands import Auto
from upperhand.schemas.setup.setups import ResolvedSetup


def trial_steps(setup: ResolvedSetup, seed: int, trial: int, scene: int = 0) -> Iterator[Decision]:
    """The trial that the kernel counted, a step at a time.

    Everyone is `manual` and is played by `auto` commands, so a fork of the trial hands over every choice.
    """
    sides = tuple(
        replace(side, contestants=tuple(replace(each, control="manual") for each in side.contestants))
        for side in setup.sides
    )
    chance = TrialChance(seed, trial, scene)
    events, contest = start(replace(setup, sides=sides, seed=None), chance)
    yield events, contest
    while contest.outcome is None:
        events, contest = decide(contest, Auto(until="contest"), chance)
        yield events, contest
