"""Stopping once the answer is known."""

from collections.abc import Generator, Iterator
from math import ceil
from typing import TypeVar

from upperhand.analysis.counting.intervals import Z_95, wilson
from upperhand.analysis.counting.tallies import as_tally, merge, wins_by_side
from upperhand.analysis.planning.plans import Cell, Stage
from upperhand.schemas.jobs.tally import AdventureTally, Tally

# A first look this late keeps a lucky start from ending the run, which would spoil the coverage.
FIRST_LOOK_TRIALS = 1_000

AnyTally = TypeVar("AnyTally", bound=Tally | AdventureTally)


def until_precise(
    cell: Cell, precision: float, most_trials: int
) -> Generator[Stage[AnyTally], list[AnyTally], AnyTally]:
    """Play a cell until it `is_precise`, or for `most_trials`, and return the tally of all that was played.

    Only whole prefixes of fixed sizes are looked at, so where it stops does not depend on the workers.
    """
    first, *later = _looks(most_trials)
    (tally,) = yield Stage(cells=1, trials=first, cell=lambda _: cell)
    for size in later:
        if is_precise(tally, precision):
            break
        (more,) = yield Stage(cells=1, trials=size - tally.trials, cell=lambda _: cell, first=tally.trials)
        tally = merge(tally, more)
    return tally


def is_precise(tally: Tally | AdventureTally, precision: float) -> bool:
    """Whether both ends of every side's interval are within `precision` of its win rate."""
    return are_precise(wins_by_side(as_tally(tally)), tally.trials, precision)


def are_precise(wins: list[int], trials: int, precision: float) -> bool:
    return all(abs(end - each / trials) <= precision for each in wins for end in wilson(each, trials))


def enough_trials(precision: float) -> int:
    """A number of trials that reaches `precision` whatever the rates are."""
    return ceil((Z_95 / (2 * precision)) ** 2)


def _looks(most_trials: int) -> Iterator[int]:
    size = FIRST_LOOK_TRIALS
    while size < most_trials:
        yield size
        size = size * 7 // 5
    yield most_trials
