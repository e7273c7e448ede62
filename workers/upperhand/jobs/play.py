"""Playing a stretch of a stage on the kernel, for a bounded time."""

import time
from dataclasses import dataclass
from typing import Any

from upperhand.analysis.counting.precision import FIRST_LOOK_TRIALS, are_precise
from upperhand.analysis.counting.tallies import as_tally, wins_by_side
from upperhand.analysis.planning.plans import AnyCell, AnyCount, Cell, Stage
from upperhand.analysis.study.sizes import most_exchanges
from upperhand.jobs.counters import Counter, counter_for, fights_in
from upperhand.jobs.loading import are_loaded
from upperhand.kernel import engine
from upperhand.kernel.adventures import PackedAdventure
from upperhand.schemas.play.position import Contest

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


@dataclass(frozen=True, slots=True)
class Played:
    """The line of trials was played up to `reached`. `counts` go by cell.

    Other chunks count the rest of the `shared` cells. `packing_seconds` are the processor's.
    """

    reached: int
    counts: dict[int, AnyCount]
    shared: set[int]
    seconds: float
    packing_seconds: float
    awaits_kernel: bool = False

    @property
    def trials(self) -> int:
        return sum(count.trials for count in self.counts.values())


def play(
    stage: Stage[Any],
    start: int,
    end: int,
    seconds: float,
    *,
    patience: float | None = None,
    earlier: Any = None,
) -> Played:
    """Play from `start` towards `end` on the stage's line of trials, for about `seconds` at most.

    Given `patience`, it waits only so many seconds for a build of the kernel, and then stops where it is.
    `earlier` is the count so far of the cell that the stage `resumes` at `start`, if there is one.
    """
    began = time.perf_counter()
    counts: dict[int, AnyCount] = {}
    shared: set[int] = set()
    reached, spent, packing = start, 0.0, 0.0
    while reached < end and (reached == start or spent < seconds):
        index, offset = divmod(reached, stage.trials)
        packing -= time.thread_time()
        cell = stage.cell(index)
        counter = counter_for(cell)
        packing += time.thread_time()
        # The first of its kind may have to be compiled, which says nothing of what a trial costs.
        packed_at = time.perf_counter() - began
        if not _has_builds(counter, patience):
            return Played(reached, counts, shared, packed_at, packing, awaits_kernel=True)
        began = time.perf_counter() - packed_at
        # A large adventure takes a whole slice to pack, and would then play a few trials in each.
        deadline = began + seconds + (packed_at if reached == start else 0)
        last = min(stage.trials, offset + end - reached)
        stop = _play_cell(stage, cell, counter, range(offset, last), deadline, earlier if offset else None)
        counts[index] = counter.total()
        if stop - offset < stage.trials:
            shared.add(index)
        reached += stop - offset
        spent = time.perf_counter() - began
    return Played(reached, counts, shared, spent, packing)


def _play_cell(
    stage: Stage[Any], cell: AnyCell, counter: Counter, wanted: range, deadline: float, earlier: Any
) -> int:
    """Count at least one of the `wanted` trials, and no more once the deadline has passed.

    Returns where in the cell it stopped, which for one that has become precise is its end.
    """
    most, at, began = _most_at_once(cell, counter), wanted.start, time.perf_counter()
    size = FIRST_CALL_EXCHANGES // sum(_worst_cost(each.contest) for each in fights_in(counter.packs[0]))
    while True:
        to_look = FIRST_LOOK_TRIALS - at % FIRST_LOOK_TRIALS if stage.precision else most
        size = max(1, min(size, most, to_look, wanted.stop - at))
        counter.play(stage.first + at, size)
        at += size
        if stage.precision and size == to_look:
            wins = counter.wins()
            if earlier:
                wins = list(map(sum, zip(wins, wins_by_side(as_tally(earlier)), strict=True)))
            if are_precise(wins, at, stage.precision):
                return stage.trials
        if at == wanted.stop or (now := time.perf_counter()) >= deadline:
            return at
        done = at - wanted.start
        size = min(int(done * (deadline - now) / (now - began)) + 1, MAX_CALL_GROWTH * done)


def _most_at_once(cell: AnyCell, counter: Counter) -> int:
    packed = counter.packs[0]
    if isinstance(packed, PackedAdventure):
        seats = max(len(each.contest.sheets) for each in fights_in(packed))
        return MAX_KEPT_WORDS // (len(packed.rows) + seats)
    return 2**62 if isinstance(cell, Cell) else MAX_KEPT_SEATS // len(packed.contest.sheets)


def _worst_cost(contest: Contest) -> int:
    """In exchanges, for a trial that runs to the round limit."""
    dearer = 1 + len(contest.setup.sides) // SIDES_PER_EXCHANGE_COST
    return most_exchanges(contest.sheets, contest.setup.max_rounds) * dearer


def _has_builds(counter: Counter, patience: float | None) -> bool:
    builds = [fight.build for packed in counter.packs for fight in fights_in(packed)]
    if patience is None:
        return all(map(engine.load, builds))
    return are_loaded(builds, within_seconds=patience)
