"""The one grade of a fight, and the peril that it goes by."""

from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from upperhand.analysis.counting.intervals import Z_95
from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.schemas.jobs.simulations import Difficulty, Grade
from upperhand.schemas.jobs.tally import Tally

# What a trial weighs, by the worst that befalls the side: defeat, a death, someone left down, a healed fall.
WEIGHTS = (1.0, 0.75, 0.25, 0.125)


class Band(NamedTuple):
    """The peril that earns a grade: over `low`, and up to `high`. A search for the grade aims at `aim`."""

    low: float
    aim: float
    high: float


BANDS: dict[Grade, Band] = {
    "trivial": Band(0.0, 0.005, 0.01),
    "easy": Band(0.01, 0.03, 0.05),
    "medium": Band(0.05, 0.085, 0.12),
    "hard": Band(0.12, 0.21, 0.3),
    "deadly": Band(0.3, 0.42, 0.95),
    "hopeless": Band(0.95, 0.975, 1.0),
}


def peril_of(tally: Tally, side: int) -> tuple[float, list[float]]:
    """The mean weight of a trial, and its 95 % interval.

    A tally does not say which misfortunes came together, so each is taken to include the graver ones.
    """
    wins, trials, details = wins_by_side(tally), tally.trials, tally.details
    rates = [
        1 - wins[side] / sum(wins) if any(wins) else 0.0,
        tally.any_died[side] / trials if tally.any_died else 0.0,
        (details.any_down if details else tally.any_out)[side] / trials,
        (details.any_fell if details else tally.any_out)[side] / trials,
    ]
    reached = [max(rates[:count], default=0.0) for count in range(len(rates) + 1)]
    shares = list(zip(WEIGHTS, (more - less for less, more in pairwise(reached)), strict=True))
    mean = round(sum(weight * share for weight, share in shares), 9)
    spread = max(0.0, sum(weight**2 * share for weight, share in shares) - mean**2)
    half = Z_95 * sqrt((spread + 1 / trials) / trials)
    return mean, [max(0.0, mean - half), min(1.0, mean + half)]


def grade_at(peril: float) -> Grade:
    return next(grade for grade, band in BANDS.items() if peril <= band.high)


def grade_of(tally: Tally, side: int) -> Difficulty:
    if 2 * sum(wins_by_side(tally)) < tally.trials:
        return "stalemate"
    return grade_at(peril_of(tally, side)[0])
