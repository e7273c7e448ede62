"""95 % confidence intervals for rates counted over trials."""

from math import sqrt

Z_95 = 1.959963984540054


def wilson(wins: int, trials: int) -> list[float]:
    """The Wilson score interval of `wins / trials`, as `[low, high]`. It keeps its width at 0 and at 1."""
    rate, spread = wins / trials, Z_95**2 / trials
    centre = (rate + spread / 2) / (1 + spread)
    half = Z_95 * sqrt((rate * (1 - rate) + spread / 4) / trials) / (1 + spread)
    return [0.0 if wins == 0 else centre - half, 1.0 if wins == trials else centre + half]


def paired_interval(gained: int, lost: int, trials: int) -> list[float]:
    """The interval of a change in win rate, `(gained - lost) / trials`, measured on the same trials.

    This is the Wald interval with half a trial added to each of the four ways that a pair can fall
    (Agresti and Min's adjustment), so that it has a width even when no pair differed.
    """
    total = trials + 2
    change = (gained - lost) / total
    half = Z_95 * sqrt(((gained + lost + 1) / total - change**2) / total)
    return [max(-1.0, change - half), min(1.0, change + half)]
