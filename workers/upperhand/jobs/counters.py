"""Packs a cell, and counts its trials over as many calls of the kernel as they take."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upperhand.analysis.counting.tallies import as_tally, brief, merge, wins_by_side
from upperhand.analysis.planning.plans import AnyCell, AnyCount, Cell, Pair, Search, StartingPoint
from upperhand.kernel import adventures, engine, reading
from upperhand.kernel.adventures import AdventureOutcomes, PackedAdventure
from upperhand.kernel.d20 import running as d20
from upperhand.kernel.engine import TrialOutcomes
from upperhand.kernel.packing.contest import Packed, pack, pack_setup
from upperhand.rules.memo import Memo
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import Pass
from upperhand.schemas.jobs.common import Found, Match, Paired
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import ResolvedAdventure

# A baseline keeps the winners of its first so many trials, in two bytes each.
KEPT_WINNERS = 2**20
_UNKNOWN = -2

AnyPacked = Packed | d20.Packed | PackedAdventure


class Counter:
    """`packs` are what it plays, the cell's own start first."""

    def __init__(self, packs: list[AnyPacked], count_of: Callable[[int, int], AnyCount]) -> None:
        self.packs, self._count_of = packs, count_of
        self._total: Any = None

    def play(self, first: int, count: int) -> None:
        counted = self._count_of(first, count)
        self._total = counted if self._total is None else merge(self._total, counted)

    def wins(self) -> list[int]:
        """By side, for a cell that counts a tally."""
        return wins_by_side(as_tally(self._total))

    def total(self) -> AnyCount:
        total: AnyCount = self._total
        return total


class _InRecords(Counter):
    """The kernel adds to the counts in its records, so they are read only once."""

    def __init__(self, cell: Cell, packed: Packed) -> None:
        self.packs, self._cell, self._packed = [packed], cell, packed
        self._words, self._trials = packed.image.load(), 0

    def play(self, first: int, count: int) -> None:
        engine.play(self._packed, self._words, self._cell.seed, first, count, {})
        self._trials += count

    def wins(self) -> list[int]:
        return reading.wins_of(self._packed, self._words)

    def total(self) -> AnyCount:
        tally = reading.tally_of(self._packed, self._words, self._trials, details=self._cell.details)
        return brief(tally) if self._cell.brief else tally


def counter_for(cell: AnyCell) -> Counter:
    packed = _pack(cell.start)
    if isinstance(cell, Pair):
        return _pair_counter(cell, packed)
    if isinstance(cell, Search):
        return Counter([packed], partial(_find, cell, packed))
    if isinstance(packed, Packed):
        return _InRecords(cell, packed)
    run = (
        partial(adventures.run, packed, cell.seed, details=not cell.brief)
        if isinstance(packed, PackedAdventure)
        else partial(d20.run, packed, cell.seed, details=cell.details)
    )
    return Counter([packed], (lambda first, count: brief(run(first, count))) if cell.brief else run)


def fights_in(packed: AnyPacked) -> Sequence[Packed | d20.Packed]:
    return [each for each in packed.scenes if each] if isinstance(packed, PackedAdventure) else [packed]


def _pack(start: StartingPoint) -> AnyPacked:
    source = start.source
    if isinstance(source, ResolvedAdventure):
        return adventures.pack_adventure(source)
    if rules_of(source.setup if isinstance(source, Contest) else source).has_stat_blocks:
        return d20.pack(source, start.move) if isinstance(source, Contest) else d20.pack_setup(source)
    assert not isinstance(start.move, Pass), "outside d20, a pass is played as its event"
    return pack(source, start.move) if isinstance(source, Contest) else pack_setup(source)


def _run_each(packed: AnyPacked, seed: int, first: int, count: int) -> TrialOutcomes | AdventureOutcomes:
    if isinstance(packed, PackedAdventure):
        return adventures.run_each(packed, seed, first, count)
    if isinstance(packed, d20.Packed):
        return d20.run_each(packed, seed, first, count)
    return engine.run_each(packed, seed, first, count)


class _Baseline:
    """What many changes are played against. Its trials are played once for them all."""

    def __init__(self, pair: Pair) -> None:
        self.packed, self._seed = _pack(pair.baseline), pair.seed
        self._winners = np.full(KEPT_WINNERS, _UNKNOWN, np.int16)

    def winners(self, first: int, count: int) -> NDArray[Any]:
        kept = self._winners[first : first + count]
        if len(kept) < count:
            return _run_each(self.packed, self._seed, first, count).winner
        if len(unknown := np.flatnonzero(kept == _UNKNOWN)):
            start, end = int(unknown[0]), int(unknown[-1]) + 1
            kept[start:end] = _run_each(self.packed, self._seed, first + start, end - start).winner
        return kept


# Only the latest is kept.
_baselines = Memo[_Baseline](most_bytes=0)


def _pair_counter(pair: Pair, packed: AnyPacked) -> Counter:
    baseline = _baselines.of((pair.baseline, pair.seed), partial(_Baseline, pair))
    sides = len(fights_in(packed)[0].contest.setup.sides)
    is_idle = _plays_alike(packed, baseline.packed)

    def by_side(winners: Any) -> list[int]:
        return list(map(int, np.bincount(winners[winners >= 0], minlength=sides)))

    def count_pairs(first: int, count: int) -> Paired:
        usual = baseline.winners(first, count)
        changed = usual if is_idle else _run_each(packed, pair.seed, first, count).winner
        parted = changed != usual
        return Paired(
            trials=count, wins=by_side(changed), gained=by_side(changed[parted]), lost=by_side(usual[parted])
        )

    return Counter([packed, baseline.packed], count_pairs)


def _plays_alike(one: AnyPacked, other: AnyPacked) -> bool:
    """Whether the kernel is given the same for both, as when they differ in a trait that nobody rolls."""
    if not all(a.image.is_like(b.image) for a, b in zip(fights_in(one), fights_in(other), strict=True)):
        return False
    if isinstance(one, PackedAdventure) and isinstance(other, PackedAdventure):
        return adventures.goes_alike(one, other)
    return True


def _find(search: Search, packed: AnyPacked, first: int, count: int) -> Found:
    wanted, trials = search.wanted, _run_each(packed, search.seed, first, count)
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
