"""Runs trials of an adventure, a scene at a time.

Play only goes forward, so the kernel plays each scene for all the trials that reach it, in the build that the
scene needs. Between scenes the party is a table: a row for each thing that it carries, a column for each
trial.
"""

from collections.abc import Hashable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import engine, records
from upperhand.kernel.compiled.draws import STRIDE, signed
from upperhand.kernel.packing.cells import traits_at_risk
from upperhand.kernel.packing.contest import Packed, pack_setup
from upperhand.kernel.packing.memory import Words
from upperhand.kernel.reading import having, histogram, tally_of
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.adventure import party
from upperhand.rules.adventure.trial import first_contest, scene_setup
from upperhand.rules.luck.chance import PLACES_PER_SCENE
from upperhand.rules.play.traits import unhurt_value, value_of, vitals
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas import limits
from upperhand.schemas.jobs.tally import AdventureTally, Ending, HeroTally, SceneTally, Tally
from upperhand.schemas.setup import adventures
from upperhand.schemas.setup.adventures import ResolvedAdventure, SceneRest
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.worlds import World

Flags = NDArray[np.bool_]
# What comes next is a scene's index, or one of these.
_ENDINGS = {"victory": limits.SCENES, "defeat": limits.SCENES + 1}


class Row(NamedTuple):
    """A trait or a count of daily uses: its `cell` in a scene, and its value `at_first` and when `full`."""

    cell: Hashable
    at_first: int
    full: int


class Hero(NamedTuple):
    """The number of each of their rows, by trait, by move or power, and by pool."""

    sheet: ResolvedContestant
    traits: dict[str, int]
    uses: dict[str, int]
    pools: dict[str, int]


class PackedAdventure(NamedTuple):
    """`scenes` has None for a rest."""

    adventure: ResolvedAdventure
    world: World
    vital: str
    scenes: list[Packed | None]
    heroes: list[Hero]
    rows: list[Row]


class AdventureOutcomes(NamedTuple):
    """By trial: 0 for a victory or 1, the rounds in all, whether each hero ended down, and the last scene."""

    winner: NDArray[Any]
    rounds: NDArray[Any]
    out: NDArray[Any]
    scene: NDArray[Any]


def pack_adventure(adventure: ResolvedAdventure) -> PackedAdventure:
    first = first_contest(adventure)
    world, sheets = first.world, first.sides[0].contestants
    setting_out = [party.setting_out(world, sheet) for sheet in sheets]
    unhurt = tuple(
        each._replace(traits={name: unhurt_value(world, sheet, name) for name in each.traits})
        for sheet, each in zip(sheets, setting_out, strict=True)
    )
    setups = [scene.setup for scene in adventure.scenes]
    everyone = (each for setup in setups if setup for side in setup.sides for each in side.contestants)
    changing = traits_at_risk(world, everyone) | {
        name
        for now, full in zip(setting_out, unhurt, strict=True)
        for name in now.traits
        if now.traits[name] < full.traits[name]
    }
    scenes = [pack_setup(scene_setup(setup, unhurt), carried=changing) if setup else None for setup in setups]
    rows: list[Row] = []
    heroes = []
    for seat, (sheet, carried) in enumerate(zip(sheets, setting_out, strict=True)):
        hero = Hero(sheet, {}, {}, {})
        # A skill that is not on their sheet can lose only a bonus that everyone has.
        for name in sorted(
            each for each in changing if each in carried.traits or value_of(world, {}, each) > 0
        ):
            hero.traits[name] = len(rows)
            at_first = value_of(world, carried.traits, name)
            rows.append(Row((seat, name), at_first, unhurt_value(world, sheet, name)))
        for label, row in _daily_uses(seat, sheet):
            hero.uses[label] = len(rows)
            rows.append(row)
        for name, spent in carried.pools.items():
            hero.pools[name], size = len(rows), pools_of(sheet)[name].size
            rows.append(Row((seat, "pool", name), size - spent, size))
        heroes.append(hero)
    return PackedAdventure(adventure, world, first.harms, scenes, heroes, rows)


def _daily_uses(seat: int, sheet: ResolvedContestant) -> Iterator[tuple[str, Row]]:
    daily = {move.name: move for move in (*sheet.attacks, *sheet.aids) if move.per == "day"}
    for name, move in daily.items():
        yield name, Row((seat, "uses", name), (move.uses or 0) - move.spent, move.uses or 0)
    for name, power in powers_of(sheet).items():
        if power.uses is not None:
            row = Row((seat, "draws", name), max(0, power.uses - power.spent), power.uses)
            yield f"{name} (power)" if name in daily else name, row


def run(packed: PackedAdventure, seed: int, first: int, count: int) -> AdventureTally:
    """The tally of `count` trials, from trial `first` on."""
    day = _Day(packed, seed, first, count)
    scenes = [day.count_scene(number) for number in range(len(packed.scenes))]
    lost, rounds, down, _ = day.outcomes()
    kinds, firsts, counts = np.unique(lost * 2**32 + rounds, return_index=True, return_counts=True)
    seen = zip(kinds.tolist(), counts.tolist(), firsts.tolist(), strict=True)
    return AdventureTally(
        trials=count,
        victories=count - int(lost.sum()),
        endings=[Ending(kind // 2**32, kind % 2**32, times, first + index) for kind, times, index in seen],
        any_down=int(down.any(axis=1).sum()),
        all_down=int(down.all(axis=1).sum()),
        any_fell=int(day.any_fell.sum()),
        scenes=scenes,
        heroes=day.count_heroes(day.party),
    )


def run_each(packed: PackedAdventure, seed: int, first: int, count: int) -> AdventureOutcomes:
    """The same trials, one by one."""
    day = _Day(packed, seed, first, count)
    for number in range(len(packed.scenes)):
        trials = np.flatnonzero(day.next == number)
        day.play_scene(number, trials, day.party.take(trials, axis=1), is_counted=False)
    return day.outcomes()


class _Day:
    """Trials under way. `next` is where each goes on, and `last` the scene that it was last in."""

    def __init__(self, packed: PackedAdventure, seed: int, first: int, count: int) -> None:
        self.packed, self.seed, self.first = packed, seed, first
        self.party: Words = np.repeat(
            np.array([[row.at_first] for row in packed.rows], np.int64), count, axis=1
        )
        self.next, self.last, self.rounds = np.zeros((3, count), np.int64)
        self.any_fell: Flags = np.logical_or.reduce(self._down(self.party))

    def outcomes(self) -> AdventureOutcomes:
        return AdventureOutcomes(
            self.next - _ENDINGS["victory"], self.rounds, self._down(self.party).T, self.last
        )

    def count_scene(self, number: int) -> SceneTally:
        trials = np.flatnonzero(self.next == number)
        carried = self.party.take(trials, axis=1)
        heroes = self.count_heroes(carried)
        won, fight = self.play_scene(number, trials, carried, is_counted=True)
        victories, defeats = (int((self.next[trials] == ending).sum()) for ending in _ENDINGS.values())
        return SceneTally(
            reached=len(trials), won=won, victories=victories, defeats=defeats, heroes=heroes, fight=fight
        )

    def count_heroes(self, carried: Words) -> list[HeroTally]:
        return [
            HeroTally(
                left=histogram(np.bincount(carried[hero.traits[self.packed.vital]])),
                down=int(down),
                uses={name: int(carried[row].sum()) for name, row in hero.uses.items()},
            )
            for hero, down in zip(self.packed.heroes, self._down(carried).sum(axis=1), strict=True)
        ]

    def play_scene(
        self, number: int, trials: Words, carried: Words, *, is_counted: bool
    ) -> tuple[int, Tally | None]:
        """How many of `trials`, which bring these columns of the party, win it; and its tally."""
        scene, packed, tally = self.packed.adventure.scenes[number], self.packed.scenes[number], None
        self.last[trials] = number
        won = np.ones(len(trials), np.bool_)
        if scene.rest:
            self._rest(carried, scene.rest)
        elif packed:
            present = [hero.sheet.arrives is None for hero in self.packed.heroes]
            can_stand = ~self._down(carried)[present].all(axis=0)
            if not can_stand.all():
                self.next[trials] = _ENDINGS["defeat"]
                trials, carried = trials[can_stand], carried.compress(can_stand, axis=1)
            if not len(trials):
                return 0, None
            words, won = self._fight(packed, number, trials, carried)
            tally = tally_of(packed, words, details=True) if is_counted else None
        self.party[:, trials] = carried
        self.next[trials] = np.where(won, _index(scene.if_won), _index(scene.if_lost))
        return int(won.sum()), tally

    def _fight(self, packed: Packed, number: int, trials: Words, carried: Words) -> tuple[Words, Flags]:
        words, numbers = packed.image.load(), trials + self.first
        results, rounds = np.zeros((2, len(trials)), np.int64)
        fates = np.zeros((len(trials), len(packed.contest.sheets)), np.uint8)
        # What this scene has no use for is set down here, and taken up again.
        aside = np.zeros(len(self.packed.rows), np.int64)
        places = (packed.cells.get(row.cell) for row in self.packed.rows)
        cells = np.array(
            [
                words[packed.image.index_of(place) :].ctypes.data if place else aside[row:].ctypes.data
                for row, place in enumerate(places)
            ],
            np.int64,
        )
        lists: dict[str, NDArray[Any]] = {
            "numbers": numbers,
            "carried": carried,
            "cells": cells,
            "results": results,
            "rounds": rounds,
            "fates": fates,
        }
        asked = {name: array.ctypes.data for name, array in lists.items()} | {
            "cell_count": len(cells),
            "scene_stream": signed(number * PLACES_PER_SCENE * STRIDE),
        }
        engine.play(packed, words, self.seed, self.first, len(trials), asked)
        self.rounds[trials] += rounds
        of_party = reduce(np.bitwise_or, fates.T[: len(self.packed.heroes)])
        self.any_fell[trials] |= having(of_party, records.DOWN, records.REVIVED)
        return words, results == 1

    def _rest(self, carried: Words, rest: SceneRest) -> None:
        world, rows = self.packed.world, self.packed.rows
        for hero in self.packed.heroes:
            for points, in_order in party.recoveries(world, hero.sheet, rest, hero.traits):
                to_give = np.full(carried.shape[1], points)
                for row in map(hero.traits.__getitem__, in_order):
                    healed = np.minimum(to_give, rows[row].full - carried[row])
                    carried[row] += healed
                    to_give -= healed
            pools = (hero.pools[name] for name in party.refilled(hero.sheet, rest))
            for row in (*pools, *(hero.uses.values() if rest.days else ())):
                carried[row] = rows[row].full

    def _down(self, carried: Words) -> Flags:
        """By hero and trial."""
        rows = [[hero.traits[name] for name in vitals(self.packed.world)] for hero in self.packed.heroes]
        down: Flags = (carried == 0)[rows].any(axis=1)
        return down


def _index(then: int | adventures.Ending) -> int:
    return then if isinstance(then, int) else _ENDINGS[then]
