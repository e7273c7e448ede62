"""Playing a stretch of a stage on the kernel, for a bounded time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.planning.plans import AnyCell, AnyCount, Cell, Pair, Search, Stage, StartingPoint
from upperhand.kernel import engine
from upperhand.kernel.packing import Packed, pack, pack_setup
from upperhand.schemas.jobs import Found, Match, Paired
from upperhand.schemas.position import Contest

# Compiled code cannot be interrupted, so a cell's first call is sized as if every trial ran to the round
# limit. Later calls go by the speed that was measured.
FIRST_CALL_EXCHANGES = 2_000_000
# Choosing a target among many sides makes an exchange dearer, by about its own cost for each so many.
SIDES_PER_EXCHANGE_COST = 32
MAX_CALL_GROWTH = 16
# Calls that keep each trial's outcome hold one byte for every seat of every trial.
MAX_KEPT_SEATS = 2**22

Counter = Callable[[int, int], AnyCount]


@dataclass(frozen=True, slots=True)
class Played:
    """The line of trials was played up to `reached`. `counts` go by cell."""

    reached: int
    counts: dict[int, AnyCount]
    seconds: float


def play(stage: Stage[Any], start: int, end: int, seconds: float) -> Played:
    """Play from `start` towards `end` on the stage's line of trials, for about `seconds` at most."""
    began = time.perf_counter()
    deadline = began + seconds
    counts: dict[int, AnyCount] = {}
    reached = start
    while reached < end:
        index, offset = divmod(reached, stage.trials)
        wanted = min(stage.trials - offset, end - reached)
        counts[index] = _play_cell(stage.cell(index), stage.first + offset, wanted, deadline)
        reached += counts[index].trials
        if time.perf_counter() >= deadline:
            break
    return Played(reached, counts, time.perf_counter() - began)


def _play_cell(cell: AnyCell, first: int, wanted: int, deadline: float) -> AnyCount:
    """Count up to `wanted` trials from `first`: at least one, and no more once the deadline has passed."""
    counter = _counter(cell)
    sides, seats, max_rounds = _shape(cell.start)
    worst_cost = seats * max_rounds * (1 + sides // SIDES_PER_EXCHANGE_COST)
    most = wanted if isinstance(cell, Cell) else MAX_KEPT_SEATS // seats
    began = time.perf_counter()
    count = counter(first, max(1, min(wanted, most, FIRST_CALL_EXCHANGES // worst_cost)))
    while count.trials < wanted and (now := time.perf_counter()) < deadline:
        in_time = int(count.trials * (deadline - now) / (now - began)) + 1
        size = min(wanted - count.trials, most, in_time, MAX_CALL_GROWTH * count.trials)
        count = merge(count, counter(first + count.trials, size))
    return count


def _shape(start: StartingPoint) -> tuple[int, int, int]:
    """The number of sides and of seats, and the round limit."""
    source = start.source
    if isinstance(source, Contest):
        return len(source.setup.sides), len(source.sheets), source.setup.max_rounds
    return len(source.sides), sum(len(side.contestants) for side in source.sides), source.max_rounds


def _pack(start: StartingPoint) -> Packed:
    source = start.source
    packed = pack(source, start.move) if isinstance(source, Contest) else pack_setup(source)
    # Before any trial is timed, since the first of its kind may have to be compiled.
    engine.load(packed.build)
    return packed


def _counter(cell: AnyCell) -> Counter:
    packed = _pack(cell.start)
    if isinstance(cell, Pair):
        return _pair_counter(cell, packed)
    if isinstance(cell, Search):
        return _search_counter(cell, packed)
    return lambda first, count: engine.run(packed, cell.seed, first, count, details=cell.details)


def _pair_counter(pair: Pair, packed: Packed) -> Counter:
    baseline = _pack(pair.baseline)
    sides, _, _ = _shape(pair.start)

    def by_side(winners: Any) -> list[int]:
        return list(map(int, np.bincount(winners[winners >= 0], minlength=sides)))

    def count_pairs(first: int, count: int) -> Paired:
        changed = engine.run_each(packed, pair.seed, first, count).winner
        usual = engine.run_each(baseline, pair.seed, first, count).winner
        parted = changed != usual
        return Paired(
            trials=count, wins=by_side(changed), gained=by_side(changed[parted]), lost=by_side(usual[parted])
        )

    return count_pairs


def _search_counter(search: Search, packed: Packed) -> Counter:
    wanted = search.wanted

    def find(first: int, count: int) -> Found:
        trials = engine.run_each(packed, search.seed, first, count)
        fits = trials.out[:, list(wanted.out)].all(axis=1) & ~trials.out[:, list(wanted.standing)].any(axis=1)
        if wanted.winner is not None:
            fits &= trials.winner == wanted.winner
        if wanted.min_rounds is not None:
            fits &= trials.rounds >= wanted.min_rounds
        if wanted.max_rounds is not None:
            fits &= trials.rounds <= wanted.max_rounds
        matches = [
            Match(
                trial=first + int(index),
                winner=int(trials.winner[index]),
                rounds=int(trials.rounds[index]),
                out=np.flatnonzero(trials.out[index]).tolist(),
            )
            for index in np.flatnonzero(fits)[: search.limit]
        ]
        return Found(trials=count, limit=search.limit, matches=matches)

    return find
