"""A simulated adventure, played again with events."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.rules.adventure import party
from upperhand.rules.play.traits import starts_out
from upperhand.rules.trial import trial_steps
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import Ending, ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedSetup


class PlayedScene(NamedTuple):
    """A scene that a trial reached, and the party as it `entered` and `left`. A rest counts as `won`.

    `trial_steps(setup, seed, trial, number)` gives its events, and `end` is the state after them. A rest has
    neither, nor has a contest that nobody could stand for.
    """

    number: int
    entered: tuple[party.Carried, ...]
    left: tuple[party.Carried, ...]
    won: bool
    then: int | Ending
    setup: ResolvedSetup | None = None
    end: Contest | None = None


def first_contest(adventure: ResolvedAdventure) -> ResolvedSetup:
    """Its first side is the party, as it sets out."""
    return next(scene.setup for scene in adventure.scenes if scene.setup)


def setting_out(adventure: ResolvedAdventure) -> tuple[party.Carried, ...]:
    first = first_contest(adventure)
    return tuple(party.setting_out(first.world, hero) for hero in first.sides[0].contestants)


def nobody_stands(setup: ResolvedSetup) -> bool:
    """Whether the party has lost this scene before it begins."""
    return all(hero.arrives or starts_out(setup.world, hero) for hero in setup.sides[0].contestants)


def scene_setup(setup: ResolvedSetup, carried: tuple[party.Carried, ...]) -> ResolvedSetup:
    """A scene's set-up, with the party as it now stands."""
    ours = setup.sides[0]
    heroes = (party.entering(setup.world, *each) for each in zip(ours.contestants, carried, strict=True))
    return replace(setup, sides=(replace(ours, contestants=tuple(heroes)), *setup.sides[1:]))


def played_scenes(adventure: ResolvedAdventure, seed: int, trial: int) -> Iterator[PlayedScene]:
    """The trial that the kernel counted, a scene at a time."""
    carried = setting_out(adventure)
    then: int | Ending = 0
    while isinstance(then, int):
        *_, played = scene_steps(adventure, then, carried, seed, trial)
        assert played
        yield played
        carried, then = played.left, played.then


def scene_steps(
    adventure: ResolvedAdventure, number: int, carried: tuple[party.Carried, ...], seed: int, trial: int
) -> Iterator[PlayedScene | None]:
    """None after each step, where a caller may leave off, and last the scene as it was played."""
    scene = adventure.scenes[number]
    if scene.rest:
        first = first_contest(adventure)
        heroes = zip(first.sides[0].contestants, carried, strict=True)
        rested = tuple(party.after_rest(first.world, *each, scene.rest) for each in heroes)
        yield PlayedScene(number, carried, rested, True, scene.if_won)
        return
    assert scene.setup
    setup = scene_setup(scene.setup, carried)
    if nobody_stands(setup):
        yield PlayedScene(number, carried, carried, False, "defeat")
        return
    for _, end in trial_steps(setup, seed, trial, number):
        if end.outcome is None:
            yield None
    won = end.outcome is not None and end.outcome.winner == setup.sides[0].name
    then = scene.if_won if won else scene.if_lost
    left = tuple(party.after_contest(end, seat, before) for seat, before in enumerate(carried))
    left = tuple(map(party.going_on, left)) if isinstance(then, int) else left
    yield PlayedScene(number, carried, left, won, then, setup, end)
