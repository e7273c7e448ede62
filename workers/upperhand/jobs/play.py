"""Playing a stretch of a stage on the kernel, for a bounded time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from upperhand.analysis.counting.tallies import brief, merge
from upperhand.analysis.planning.plans import AnyCell, AnyCount, Cell, Pair, Search, Stage, StartingPoint
from upperhand.analysis.study.sizes import most_exchanges
from upperhand.jobs.loading import are_loaded
from upperhand.kernel import adventures, engine
from upperhand.kernel.adventures import AdventureOutcomes, PackedAdventure
from upperhand.kernel.d20 import running as d20
from upperhand.kernel.engine import TrialOutcomes
from upperhand.kernel.packing.contest import Packed, pack, pack_setup
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import Pass
from upperhand.schemas.jobs.common import Found, Match, Paired
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import ResolvedAdventure

# Compiled code cannot be interrupted, so a cell's first call is sized as if every trial ran to the round
# limit. Later calls go by the speed that was measured.
FIRST_CALL_EXCHANGES = 2_000_000
# Choosing a target among many sides makes an exchange dearer, by about its own cost for each so many.
SIDES_PER_EXCHANGE_COST = 32
MAX_CALL_GROWTH = 16
# Calls that keep each trial's outcome hold one byte for every seat of every trial.
MAX_KEPT_SEATS = 2**22
# An adventure holds a word for each thing that the party carries, in every trial of a call.
MAX_KEPT_WORDS = 2**20

AnyPacked = Packed | d20.Packed | PackedAdventure
Counter = Callable[[int, int], AnyCount]


@dataclass(frozen=True, slots=True)
class Played:
    """The line of trials was played up to `reached`. `counts` go by cell."""

    reached: int
    counts: dict[int, AnyCount]
    seconds: float
    awaits_kernel: bool = False


def play(stage: Stage[Any], start: int, end: int, seconds: float, *, patience: float | None = None) -> Played:
    """Play from `start` towards `end` on the stage's line of trials, for about `seconds` at most.

    Given `patience`, it waits only so many seconds for a build of the kernel, and then stops where it is.
    """
    began = time.perf_counter()
    counts: dict[int, AnyCount] = {}
    reached = start
    while reached < end:
        index, offset = divmod(reached, stage.trials)
        wanted = min(stage.trials - offset, end - reached)
        cell = stage.cell(index)
        packs = [_pack(cell.start), *([_pack(cell.baseline)] if isinstance(cell, Pair) else [])]
        # The first of its kind may have to be compiled, which says nothing of what a trial costs.
        spent = time.perf_counter() - began
        if not _has_builds(packs, patience):
            return Played(reached, counts, spent, awaits_kernel=True)
        began = time.perf_counter() - spent
        # A large adventure takes a whole slice to pack, and would then play a few trials in each.
        deadline = began + seconds + (spent if reached == start else 0)
        counts[index] = _play_cell(cell, packs, stage.first + offset, wanted, deadline)
        reached += counts[index].trials
        if time.perf_counter() >= began + seconds:
            break
    return Played(reached, counts, time.perf_counter() - began)


def _play_cell(cell: AnyCell, packs: list[AnyPacked], first: int, wanted: int, deadline: float) -> AnyCount:
    """Count up to `wanted` trials from `first`: at least one, and no more once the deadline has passed."""
    packed, counter, most = packs[0], _counter(cell, packs), wanted
    if isinstance(packed, PackedAdventure):
        most = MAX_KEPT_WORDS // (
            len(packed.rows) + max(len(each.contest.sheets) for each in _fights(packed))
        )
    elif not isinstance(cell, Cell):
        most = MAX_KEPT_SEATS // len(packed.contest.sheets)
    most = max(most, 1)
    worst_cost = sum(_worst_cost(each.contest) for each in _fights(packed))
    began = time.perf_counter()
    count = counter(first, max(1, min(wanted, most, FIRST_CALL_EXCHANGES // worst_cost)))
    while count.trials < wanted and (now := time.perf_counter()) < deadline:
        in_time = int(count.trials * (deadline - now) / (now - began)) + 1
        size = min(wanted - count.trials, most, in_time, MAX_CALL_GROWTH * count.trials)
        count = merge(count, counter(first + count.trials, size))
    return count


def _worst_cost(contest: Contest) -> int:
    """In exchanges, for a trial that runs to the round limit."""
    dearer = 1 + len(contest.setup.sides) // SIDES_PER_EXCHANGE_COST
    return most_exchanges(contest.sheets, contest.setup.max_rounds) * dearer


def _pack(start: StartingPoint) -> AnyPacked:
    source = start.source
    if isinstance(source, ResolvedAdventure):
        return adventures.pack_adventure(source)
    if rules_of(source.setup if isinstance(source, Contest) else source).has_stat_blocks:
        return d20.pack(source, start.move) if isinstance(source, Contest) else d20.pack_setup(source)
    assert not isinstance(start.move, Pass), "outside d20, a pass is played as its event"
    return pack(source, start.move) if isinstance(source, Contest) else pack_setup(source)


def _has_builds(packs: list[AnyPacked], patience: float | None) -> bool:
    builds = [fight.build for packed in packs for fight in _fights(packed)]
    if patience is None:
        return all(map(engine.load, builds))
    return are_loaded(builds, within_seconds=patience)


def _fights(packed: AnyPacked) -> Sequence[Packed | d20.Packed]:
    return [each for each in packed.scenes if each] if isinstance(packed, PackedAdventure) else [packed]


def _run_each(packed: AnyPacked, seed: int, first: int, count: int) -> TrialOutcomes | AdventureOutcomes:
    if isinstance(packed, PackedAdventure):
        return adventures.run_each(packed, seed, first, count)
    if isinstance(packed, d20.Packed):
        return d20.run_each(packed, seed, first, count)
    return engine.run_each(packed, seed, first, count)


def _counter(cell: AnyCell, packs: list[AnyPacked]) -> Counter:
    packed = packs[0]
    if isinstance(cell, Pair):
        return _pair_counter(cell, *packs)
    if isinstance(cell, Search):
        return _search_counter(cell, packed)
    run = (
        partial(adventures.run, packed, cell.seed)
        if isinstance(packed, PackedAdventure)
        else partial(d20.run, packed, cell.seed, details=cell.details)
        if isinstance(packed, d20.Packed)
        else partial(engine.run, packed, cell.seed, details=cell.details)
    )
    return (lambda first, count: brief(run(first, count))) if cell.brief else run


def _pair_counter(pair: Pair, packed: AnyPacked, baseline: AnyPacked) -> Counter:
    sides = len(_fights(packed)[0].contest.setup.sides)

    def by_side(winners: Any) -> list[int]:
        return list(map(int, np.bincount(winners[winners >= 0], minlength=sides)))

    def count_pairs(first: int, count: int) -> Paired:
        changed = _run_each(packed, pair.seed, first, count).winner
        usual = _run_each(baseline, pair.seed, first, count).winner
        parted = changed != usual
        return Paired(
            trials=count, wins=by_side(changed), gained=by_side(changed[parted]), lost=by_side(usual[parted])
        )

    return count_pairs


def _search_counter(search: Search, packed: AnyPacked) -> Counter:
    wanted = search.wanted

    def find(first: int, count: int) -> Found:
        trials = _run_each(packed, search.seed, first, count)
        scenes = trials.scene if isinstance(trials, AdventureOutcomes) else None
        fits = trials.out[:, list(wanted.out)].all(axis=1) & ~trials.out[:, list(wanted.standing)].any(axis=1)
        if wanted.winner is not None:
            fits &= trials.winner == wanted.winner
        if wanted.min_rounds is not None:
            fits &= trials.rounds >= wanted.min_rounds
        if wanted.max_rounds is not None:
            fits &= trials.rounds <= wanted.max_rounds
        if wanted.scene is not None:
            fits &= scenes == wanted.scene
        matches = [
            Match(
                trial=first + int(index),
                winner=int(trials.winner[index]),
                rounds=int(trials.rounds[index]),
                out=np.flatnonzero(trials.out[index]).tolist(),
                scene=None if scenes is None else int(scenes[index]),
            )
            for index in np.flatnonzero(fits)[: search.limit]
        ]
        return Found(trials=count, limit=search.limit, matches=matches)

    return find
