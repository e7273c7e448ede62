"""Adding counts together, and reading a tally. Merging is exact and the same in any order."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from upperhand.analysis.planning.plans import Count
from upperhand.schemas.jobs.common import Found, Paired
from upperhand.schemas.jobs.tally import AdventureTally, Details, Ending, Tally

DRAW = -1
_NONE: list[int] = []

Part = TypeVar("Part")


def merge(one: Count, other: Count) -> Count:
    """The count of two runs that share no trial."""
    match one, other:
        case (Tally(), Tally()) | (AdventureTally(), AdventureTally()) | (Paired(), Paired()):
            return added(one, other)
        case Found(), Found():
            return cast(Count, _merge_finds(one, other))
    raise TypeError(f"cannot merge {type(one).__name__} with {type(other).__name__}")


def as_tally(count: Tally | AdventureTally) -> Tally:
    """An adventure as one long contest, which its party wins or a second side does. It has no seats."""
    if isinstance(count, Tally):
        return count
    fights = [scene.fight for scene in count.scenes if scene.fight]
    any_down, all_down = [count.any_down, 0], [count.all_down, 0]
    return Tally(
        trials=count.trials,
        exchanges=sum(fight.exchanges for fight in fights),
        round_limit=min(count.trials, sum(fight.round_limit for fight in fights)),
        endings=count.endings,
        any_out=any_down,
        all_out=all_down,
        out=[],
        dealt=[],
        taken=[],
        fatigue=[],
        details=Details(contestants=[], any_down=any_down, all_down=all_down, any_fell=[count.any_fell, 0]),
        any_died=[count.toll.died, 0] if count.toll else [],
    )


def brief(count: Tally | AdventureTally) -> Tally | AdventureTally:
    """Without the details of each contestant, which are nearly all of its size."""
    if isinstance(count, Tally):
        return replace(count, details=count.details and replace(count.details, contestants=[]))
    none: dict[str, Any] = {name: [] for name in ("endings", "out", "dealt", "taken", "fatigue")}
    scenes = [
        replace(scene, heroes=[], fight=scene.fight and replace(scene.fight, **none, details=None))
        for scene in count.scenes
    ]
    return replace(count, scenes=scenes, heroes=[])


def gist(count: Tally | AdventureTally) -> Tally:
    """Only who won how often, and how often the round limit was reached."""
    tally, none = (
        as_tally(count),
        dict[str, Any].fromkeys(("all_out", "out", "dealt", "taken", "fatigue"), _NONE),
    )
    endings = [Ending(side, 0, wins, 0) for side, wins in enumerate(wins_by_side(tally))]
    return replace(tally, **none, endings=endings, details=None)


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
    return percentile(rounds_histogram(endings), percent)


def percentile(histogram: Mapping[int, int], percent: int) -> int:
    """The least value that at least `percent` of those counted do not exceed."""
    total, seen = sum(histogram.values()), 0
    for value, count in sorted(histogram.items()):
        seen += count
        if 100 * seen >= percent * total:
            return value
    raise ValueError("no trials have no percentile")


def histogram_total(histogram: Mapping[int, int]) -> int:
    return sum(value * count for value, count in histogram.items())


def added(one: Part, other: Part) -> Part:
    """The sum of two like parts of a count. Lists add by position and dicts by key; names and flags stay."""
    total: Part = _added(one, other)
    return total


def _added(one: Any, other: Any) -> Any:
    if type(one) is int:
        return one + other
    if one is None or other is None:
        return other if one is None else one
    if isinstance(one, list):
        if isinstance(next(iter(one or other), None), Ending):
            return _merge_endings(one, other)
        # What a brief count has dropped stays dropped.
        return [_added(*pair) for pair in zip(one, other, strict=True)] if one and other else []
    if isinstance(one, dict):
        return one | {key: one.get(key, 0) + count for key, count in other.items()}
    if isinstance(one, Struct):
        sums = map(_added, astuple(one), astuple(other))
        return type(one)(**dict(zip(one.__struct_fields__, sums, strict=True)))
    return one


def _merge_endings(one: list[Ending], other: list[Ending]) -> list[Ending]:
    endings = {(ending.winner, ending.rounds): ending for ending in one}
    for ending in other:
        key = ending.winner, ending.rounds
        known = endings.get(key)
        endings[key] = (
            Ending(*key, known.count + ending.count, min(known.first_trial, ending.first_trial))
            if known
            else ending
        )
    return [endings[key] for key in sorted(endings)]


def _merge_finds(one: Found, other: Found) -> Found:
    matches = sorted(one.matches + other.matches, key=lambda match: match.trial)
    return Found(trials=one.trials + other.trials, limit=one.limit, matches=matches[: one.limit])
