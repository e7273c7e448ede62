"""Runs trials of an adventure, a scene at a time.

Play only goes forward, so the kernel plays each scene for all the trials that reach it, in the build that the
scene needs. Between scenes the party is a table: a row for each thing that it carries, a column for each
trial.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from upperhand.kernel import engine, records
from upperhand.kernel.compiled.draws import STRIDE, signed
from upperhand.kernel.d20 import running as d20
from upperhand.kernel.packing.cells import traits_at_risk
from upperhand.kernel.packing.contest import Packed, pack_setup
from upperhand.kernel.packing.memory import Words
from upperhand.kernel.reading import having, histogram, tally_of
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.adventure import party
from upperhand.rules.adventure.trial import first_contest, scene_setup
from upperhand.rules.d20 import between
from upperhand.rules.d20.words import HIT_DICE, HP, SLOTS
from upperhand.rules.luck.chance import PLACES_PER_SCENE
from upperhand.rules.memo import Memo
from upperhand.rules.play.traits import unhurt_value, value_of, vitals
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas import limits
from upperhand.schemas.jobs.tally import AdventureTally, Ending, HeroTally, SceneTally, Tally, Toll
from upperhand.schemas.setup import adventures
from upperhand.schemas.setup.adventures import AnyRest, ResolvedAdventure, SceneRest
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup
from upperhand.schemas.setup.worlds import World

Flags = NDArray[np.bool_]
_Scenes = list[Packed | d20.Packed | None]
# What comes next is a scene's index, or one of these.
_ENDINGS = {"victory": limits.SCENES, "defeat": limits.SCENES + 1}
# The rows of a `d20` hero that come before their stores, in the order of `Standing`.
_DEAD = "dead"
_LIFE = HP, "maximum", _DEAD
# A change to a foe leaves every other scene as it was.
_fights = Memo[Packed | d20.Packed](most_bytes=2**19)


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
    scenes: _Scenes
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
    unhurt = tuple(party.unhurt(world, sheet) for sheet in sheets)
    setups = [scene.setup for scene in adventure.scenes]

    def packed(pack: Callable[[ResolvedSetup], Packed | d20.Packed], given: object) -> _Scenes:
        entered = (each and scene_setup(each, unhurt) for each in setups)
        return [_fights.of((each, given), partial(pack, each)) if each else None for each in entered]

    if rules_of(world).has_stat_blocks:
        heroes, rows = _d20_party(sheets)
        places = [(hero.traits[HP], hero.uses) for hero in heroes]
        fights = packed(partial(d20.pack_setup, party=places), places)
        return PackedAdventure(adventure, world, HP, fights, heroes, rows)
    everyone = (each for setup in setups if setup for side in setup.sides for each in side.contestants)
    changing = traits_at_risk(world, everyone) | {
        name
        for now, full in zip(setting_out, unhurt, strict=True)
        for name in now.traits
        if now.traits[name] < full.traits[name]
    }
    scenes = packed(partial(pack_setup, carried=changing), sorted(changing))
    heroes, rows = [], []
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
            hero.uses[party.pool_label(sheet, name)] = len(rows)
            rows.append(Row((seat, "pool", name), size - spent, size))
        heroes.append(hero)
    return PackedAdventure(adventure, world, first.harms, scenes, heroes, rows)


def _d20_party(sheets: tuple[ResolvedContestant, ...]) -> tuple[list[Hero], list[Row]]:
    rows: list[Row] = []

    def added(at_first: int, full: int) -> int:
        rows.append(Row(None, at_first, full))
        return len(rows) - 1

    heroes = []
    for sheet in sheets:
        now, whole = between.as_written(sheet), between.whole(sheet)
        life = dict(zip(_LIFE, map(added, now[:3], whole[:3]), strict=True))
        heroes.append(
            Hero(sheet, life, {name: added(now.left[name], whole.left[name]) for name in now.left}, {})
        )
    return heroes, rows


def _daily_uses(seat: int, sheet: ResolvedContestant) -> Iterator[tuple[str, Row]]:
    daily = {move.name: move for move in (*sheet.attacks, *sheet.aids) if move.per == "day"}
    for name, move in daily.items():
        yield name, Row((seat, "uses", name), (move.uses or 0) - move.spent, move.uses or 0)
    for name, power in powers_of(sheet).items():
        if power.uses is not None:
            row = Row((seat, "draws", name), max(0, power.uses - power.spent), power.uses)
            yield f"{name} (power)" if name in daily else name, row


def goes_alike(one: PackedAdventure, other: PackedAdventure) -> bool:
    """Whether all is the same between their fights: what the party carries, its rests and the way on."""

    def between_fights(packed: PackedAdventure) -> object:
        scenes = packed.adventure.scenes
        # What a rest gives a `d20` hero depends on much of their sheet.
        is_d20 = rules_of(packed.world).has_stat_blocks
        heroes = [
            hero
            if is_d20
            else [
                (*hero[1:], hero.sheet.arrives),
                *(
                    (
                        list(party.recoveries(packed.world, hero.sheet, rest, hero.traits)),
                        list(party.refilled(hero.sheet, rest)),
                    )
                    for scene in scenes
                    if isinstance(rest := scene.rest, SceneRest)
                ),
            ]
            for hero in packed.heroes
        ]
        fights = (each for each in packed.scenes if isinstance(each, Packed))
        cells = [each.cells.get(row.cell) for each in fights for row in packed.rows]
        return packed.world, packed.rows, cells, heroes, [replace(each, setup=None) for each in scenes]

    return between_fights(one) == between_fights(other)


def run(
    packed: PackedAdventure, seed: int, first: int, count: int, *, details: bool = True
) -> AdventureTally:
    """The tally of `count` trials, from trial `first` on. `details` of each contestant may be spared."""
    day = _Day(packed, seed, first, count, details=details)
    scenes = [day.count_scene(number) for number in range(len(packed.scenes))]
    tolls = [scene.toll for scene in scenes if scene.toll]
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
        toll=Toll(
            died=int(day.any_died.sum()),
            slots=sum(each.slots for each in tolls),
            hit_dice=sum(each.hit_dice for each in tolls),
        )
        if tolls
        else None,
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

    def __init__(
        self, packed: PackedAdventure, seed: int, first: int, count: int, *, details: bool = False
    ) -> None:
        self.packed, self.seed, self.first = packed, seed, first
        self.party: Words = np.repeat(
            np.array([[row.at_first] for row in packed.rows], np.int64), count, axis=1
        )
        self.next, self.last, self.rounds = np.zeros((3, count), np.int64)
        self.any_fell: Flags = np.logical_or.reduce(self._down(self.party))
        self.any_died: Flags = np.zeros(count, np.bool_)
        self.is_d20 = rules_of(packed.world).has_stat_blocks
        # A toll is worked out from them.
        self.details = details or self.is_d20

    def outcomes(self) -> AdventureOutcomes:
        return AdventureOutcomes(
            self.next - _ENDINGS["victory"], self.rounds, self._down(self.party).T, self.last
        )

    def count_scene(self, number: int) -> SceneTally:
        trials = np.flatnonzero(self.next == number)
        carried = self.party.take(trials, axis=1)
        heroes = self.count_heroes(carried)
        dead = carried[self._rows_of_death()].sum(axis=0) if self.is_d20 else None
        won, fight = self.play_scene(number, trials, carried, is_counted=True)
        victories, defeats = (int((self.next[trials] == ending).sum()) for ending in _ENDINGS.values())
        tally = SceneTally(
            reached=len(trials), won=won, victories=victories, defeats=defeats, heroes=heroes, fight=fight
        )
        return tally if dead is None else self._with_toll(tally, trials, dead)

    def _rows_of_death(self) -> list[int]:
        return [hero.traits[_DEAD] for hero in self.packed.heroes]

    def _with_toll(self, scene: SceneTally, trials: Words, dead_before: Words) -> SceneTally:
        """The fight counted from a party that is whole, so what was gone before it is taken off."""
        died = self.party[self._rows_of_death()].take(trials, axis=1).sum(axis=0) > dead_before
        self.any_died[trials] |= died
        is_here = np.zeros(len(self.next), np.int64)
        is_here[trials] = 1
        after, pairs = (
            (self.party @ is_here).tolist(),
            list(zip(self.packed.heroes, scene.heroes, strict=True)),
        )
        spent = [
            {name: was.uses[name] - after[row] for name, row in hero.uses.items()} for hero, was in pairs
        ]
        toll = Toll(
            died=int(died.sum()),
            slots=sum(max(0, each.get(name, 0)) for each in spent for name in SLOTS),
            hit_dice=sum(max(0, each[HIT_DICE]) for each in spent),
        )
        if fight := scene.fight:
            assert fight.details
            everyone = list(fight.details.contestants)
            for seat, (hero, was) in enumerate(pairs):
                pools = {name: spent[seat].get(name, gone) for name, gone in everyone[seat].spent.items()}
                everyone[seat] = replace(
                    everyone[seat], died=after[hero.traits[_DEAD]] - was.dead, spent=pools
                )
            details = replace(fight.details, contestants=everyone)
            fight = replace(fight, details=details, any_died=[toll.died, *fight.any_died[1:]])
        return replace(scene, fight=fight, toll=toll)

    def count_heroes(self, carried: Words) -> list[HeroTally]:
        if not self.details:
            return []
        return [
            HeroTally(
                left=histogram(np.bincount(carried[hero.traits[self.packed.vital]])),
                down=int(down),
                uses={name: int(carried[row].sum()) for name, row in hero.uses.items()},
                dead=int(carried[hero.traits[_DEAD]].sum()) if self.is_d20 else 0,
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
            count, won = self._fight(packed, number, trials, carried)
            tally = count() if is_counted else None
        self.next[trials] = then = np.where(won, _index(scene.if_won), _index(scene.if_lost))
        for hero in self.packed.heroes if self.is_d20 else ():
            now = _standing(hero, carried)
            np.copyto(now.hp, between.woken(now, np.minimum).hp, where=then < limits.SCENES)
        if len(trials) == len(self.next):
            self.party = carried
        else:
            self.party[:, trials] = carried
        return int(won.sum()), tally

    def _fight(
        self, packed: Packed | d20.Packed, number: int, trials: Words, carried: Words
    ) -> tuple[Callable[[], Tally], Flags]:
        """What gives the tally, and who won."""
        results, rounds = np.zeros((2, len(trials)), np.int64)
        fates = np.zeros((len(trials), len(packed.contest.sheets)), np.uint8)
        lists: dict[str, NDArray[Any]] = {
            "numbers": trials + self.first,
            "carried": carried,
            "results": results,
            "rounds": rounds,
            "fates": fates,
        }
        asked = {name: array.ctypes.data for name, array in lists.items()}
        if isinstance(packed, d20.Packed):
            words = d20.play(packed, self.seed, self.first, len(trials), scene=number, **asked)
            count = partial(d20.tally_of, packed, words, details=True)
        else:
            words = self._play(packed, number, len(trials), asked)
            count = partial(tally_of, packed, words, len(trials), details=self.details)
        self.rounds[trials] += rounds
        of_party = reduce(np.bitwise_or, fates.T[: len(self.packed.heroes)])
        self.any_fell[trials] |= having(of_party, records.DOWN, records.REVIVED)
        return count, results == 1

    def _play(self, packed: Packed, number: int, count: int, asked: dict[str, int]) -> Words:
        words = packed.image.load()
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
        more = {
            "cells": cells.ctypes.data,
            "cell_count": len(cells),
            "scene_stream": signed(number * PLACES_PER_SCENE * STRIDE),
        }
        engine.play(packed, words, self.seed, self.first, count, asked | more)
        return words

    def _rest(self, carried: Words, rest: AnyRest) -> None:
        if self.is_d20:
            for hero in self.packed.heroes:
                *life, left = between.after_rest(hero.sheet, _standing(hero, carried), rest, np.minimum)
                for row, values in zip(
                    (*hero.traits.values(), *hero.uses.values()), (*life, *left.values()), strict=True
                ):
                    carried[row] = values
            return
        assert isinstance(rest, SceneRest)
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


def _standing(hero: Hero, carried: Words) -> between.Standing:
    hp, most, dead = (carried[hero.traits[name]] for name in _LIFE)
    return between.Standing(hp, most, dead, {name: carried[row] for name, row in hero.uses.items()})


def _index(then: int | adventures.Ending) -> int:
    return then if isinstance(then, int) else _ENDINGS[then]
