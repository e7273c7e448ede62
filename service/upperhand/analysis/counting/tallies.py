"""Adding counts together, and reading a tally. Merging is exact and the same in any order."""

from collections import Counter
from operator import add
from typing import cast

from upperhand.analysis.planning.plans import Count
from upperhand.schemas.jobs import Found, Paired
from upperhand.schemas.tally import Ending, Tally

DRAW = -1


def merge(one: Count, other: Count) -> Count:
    """The count of two runs that share no trial."""
    match one, other:
        case Tally(), Tally():
            return cast(Count, _merge_tallies(one, other))
        case Paired(), Paired():
            return cast(Count, _merge_pairs(one, other))
        case Found(), Found():
            return cast(Count, _merge_finds(one, other))
    raise TypeError(f"cannot merge {type(one).__name__} with {type(other).__name__}")


def wins_by_side(tally: Tally) -> list[int]:
    wins = [0] * len(tally.any_out)
    for ending in tally.endings:
        if ending.winner != DRAW:
            wins[ending.winner] += ending.count
    return wins


def mean_rounds(tally: Tally) -> float:
    return sum(ending.rounds * ending.count for ending in tally.endings) / tally.trials


def rounds_histogram(endings: list[Ending]) -> dict[int, int]:
    """Trials by their number of rounds, shortest first."""
    counts: Counter[int] = Counter()
    for ending in endings:
        counts[ending.rounds] += ending.count
    return dict(sorted(counts.items()))


def rounds_percentile(endings: list[Ending], percent: int) -> int:
    """The fewest rounds within which at least `percent` of these trials ended."""
    histogram = rounds_histogram(endings)
    total, seen = sum(histogram.values()), 0
    for rounds, count in histogram.items():
        seen += count
        if 100 * seen >= percent * total:
            return rounds
    raise ValueError("no trials have no percentile")


def _sums(one: list[int], other: list[int]) -> list[int]:
    return list(map(add, one, other))


def _merge_tallies(one: Tally, other: Tally) -> Tally:
    endings = {(ending.winner, ending.rounds): ending for ending in one.endings}
    for ending in other.endings:
        key = ending.winner, ending.rounds
        known = endings.get(key)
        endings[key] = (
            Ending(*key, known.count + ending.count, min(known.first_trial, ending.first_trial))
            if known
            else ending
        )
    return Tally(
        trials=one.trials + other.trials,
        exchanges=one.exchanges + other.exchanges,
        round_limit=one.round_limit + other.round_limit,
        endings=[endings[key] for key in sorted(endings)],
        any_out=_sums(one.any_out, other.any_out),
        all_out=_sums(one.all_out, other.all_out),
        out=_sums(one.out, other.out),
        dealt=_sums(one.dealt, other.dealt),
        taken=_sums(one.taken, other.taken),
        fatigue=_sums(one.fatigue, other.fatigue),
    )


def _merge_pairs(one: Paired, other: Paired) -> Paired:
    return Paired(
        trials=one.trials + other.trials,
        wins=_sums(one.wins, other.wins),
        gained=_sums(one.gained, other.gained),
        lost=_sums(one.lost, other.lost),
    )


def _merge_finds(one: Found, other: Found) -> Found:
    matches = sorted(one.matches + other.matches, key=lambda match: match.trial)
    return Found(trials=one.trials + other.trials, limit=one.limit, matches=matches[: one.limit])
