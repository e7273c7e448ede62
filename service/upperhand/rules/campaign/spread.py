"""How the totals of some dice are spread, counted exactly."""

from collections.abc import Iterable
from itertools import accumulate
from operator import sub

from upperhand.rules.luck.dice import Dice


def ways_to_roll(dice: Dice) -> dict[int, int]:
    """For each total, in order, how many of the equally likely throws give it: 2d4 has 4 ways to roll 5."""
    return dict(enumerate(_ways(dice.sizes), start=len(dice.sizes) + dice.flat))


def _ways(sizes: Iterable[int]) -> list[int]:
    ways = [1]
    for size in sizes:
        # One more die sums a window of `size` totals: the difference of two running sums.
        running = list(accumulate(ways + [0] * (size - 1)))
        ways = list(map(sub, running, [0] * size + running))
    return ways
