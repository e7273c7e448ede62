"""Finds the value of a knob that brings a side's win rate nearest to a target.

The rate need not move one way, so there is no bisection. Every value is played, on the same dice, and at each
look those that can no longer be the nearest drop out. The winner was picked partly for its luck, so it is
measured again on a fresh seed.
"""

from collections.abc import Generator, Sequence
from itertools import pairwise

from msgspec.structs import asdict

from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.counting.tallies import merge, wins_by_side
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.simulations.verdicts import verdict_of
from upperhand.analysis.study.knobs import Knob, check_ends, check_value, find_knob, spelt_out, turn
from upperhand.analysis.study.studies import (
    SEEDS,
    StudyPlan,
    check_study_work,
    find_side,
    inside_contest,
    percent,
    prefixes,
    seed_of,
)
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas.balances import Balance, BalanceRequest, BalanceResult, CurvePoint, Reach
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setups import Setup
from upperhand.schemas.studies import StudySummary
from upperhand.schemas.tally import Tally

FIRST_LOOK_TRIALS = 2_000
NEIGHBOURS_EACH_WAY = 2
USUAL_VALUES = 64
# In widths of the 95 % interval, so about 4 standard errors: the best value is all but never dropped.
DOUBT = 1.0


class BalancePlan(StudyPlan[Tally, BalanceResult], kw_only=True):
    """`values` are in rising order."""

    contest: Setup
    knob: Knob
    values: tuple[int, ...]
    side: int
    side_name: str
    target: float
    tolerance: float

    tag = "balance"
    result_type = BalanceResult

    @property
    def looks(self) -> list[int]:
        return prefixes(FIRST_LOOK_TRIALS, self.trials, growth=4)

    @property
    def most_stages(self) -> int:
        return len(self.looks) + 1

    @property
    def rules_version(self) -> int:
        return self.contest.rules_version

    def stages(self) -> Generator[Stage[Tally], list[Tally], BalanceResult]:
        tallies: dict[int, Tally] = {}
        rivals, played = list(self.values), 0
        for size in self.looks:
            counts = yield self._stage(rivals, self.seed, played, size)
            for value, count in zip(rivals, counts, strict=True):
                tallies[value] = merge(tallies[value], count) if played else count
            rivals, played = self._still_in([self._point(value, tallies[value]) for value in rivals]), size
            if len(rivals) == 1:
                break
        curve = [self._point(value, tallies[value]) for value in self.values]
        best = min((point for point in curve if point.value in rivals), key=self._preference).value
        at = self.values.index(best)
        near = self.values[max(0, at - NEIGHBOURS_EACH_WAY) : at + NEIGHBOURS_EACH_WAY + 1]
        fresh = yield self._stage(near, self.confirmation_seed, 0, self.trials)
        return self._result(best, curve, dict(zip(near, fresh, strict=True)))

    @property
    def confirmation_seed(self) -> int:
        return (self.seed + SEEDS // 2) % SEEDS

    def view(self, summary: StudySummary, result: BalanceResult | None) -> Balance:
        return Balance(
            **asdict(summary),
            knob=self.knob.name,
            current=self.knob.value,
            side=self.side_name,
            target=self.target,
            tolerance=self.tolerance,
            warnings=self.warnings_with(result.verdict.warning if result else None),
            result=result,
        )

    def _stage(self, values: Sequence[int], seed: int, first: int, end: int) -> Stage[Tally]:
        def cell(index: int) -> Cell:
            return Cell(StartingPoint(resolve(turn(self.contest, self.knob.path, values[index]))), seed)

        return Stage(len(values), end - first, cell, first)

    def _point(self, value: int, tally: Tally) -> CurvePoint:
        wins, trials = wins_by_side(tally)[self.side], tally.trials
        return CurvePoint(
            value=value, trials=trials, wins=wins, win_rate=wins / trials, interval=wilson(wins, trials)
        )

    def _miss(self, point: CurvePoint) -> float:
        return abs(point.win_rate - self.target)

    def _meets(self, point: CurvePoint) -> bool:
        return self._miss(point) <= self.tolerance

    def _preference(self, point: CurvePoint) -> tuple[float, int]:
        """Of values that are equally near the target, the one that changes the set-up least."""
        return self._miss(point), abs(point.value - (self.knob.value or 0))

    def _still_in(self, points: list[CurvePoint]) -> list[int]:
        def doubt(point: CurvePoint) -> float:
            return DOUBT * (point.interval[1] - point.interval[0])

        surely_within = min(self._miss(point) + doubt(point) for point in points)
        return [point.value for point in points if self._miss(point) - doubt(point) <= surely_within]

    def _result(self, best: int, curve: list[CurvePoint], fresh: dict[int, Tally]) -> BalanceResult:
        confirmed = self._point(best, fresh[best])
        crossings = [
            pair
            for pair in pairwise(curve)
            if (pair[0].win_rate < self.target) != (pair[1].win_rate < self.target)
        ]
        outcome: Reach = "reached" if self._meets(confirmed) else "between" if crossings else "out_of_reach"
        contest = turn(self.contest, self.knob.path, best)
        also = self._elsewhere(best, curve)
        return BalanceResult(
            value=best,
            reached=outcome == "reached",
            outcome=outcome,
            confirmed=confirmed,
            confirmation_seed=self.confirmation_seed,
            neighbours=[self._point(value, tally) for value, tally in fresh.items() if value != best],
            curve=curve,
            also=also,
            text=self._text(outcome, confirmed, crossings, also),
            verdict=verdict_of(resolve(contest), fresh[best], self.side),
            contest=contest,
        )

    def _elsewhere(self, best: int, curve: list[CurvePoint]) -> list[int]:
        """Values that meet the target, parted from the best by some value that does not."""
        misses = [point.value for point in curve if not self._meets(point)]
        return [
            point.value
            for point in curve
            if self._meets(point)
            and any(min(point.value, best) < miss < max(point.value, best) for miss in misses)
        ]

    def _text(
        self,
        outcome: Reach,
        found: CurvePoint,
        crossings: list[tuple[CurvePoint, CurvePoint]],
        also: list[int],
    ) -> str:
        name, target = self.knob.name, percent(self.target)
        gives = f"gives {self.side_name} a win rate of {percent(found.win_rate)}"
        if outcome == "reached":
            others = f" So near the target too: {', '.join(map(str, also))}." if also else ""
            return f"{name} {found.value} {gives}, against a target of {target}.{others}"
        nearest = f"The nearest is {found.value}, which {gives}."
        if outcome == "between":
            below, above = min(
                crossings, key=lambda pair: abs(pair[0].value + pair[1].value - 2 * found.value)
            )
            return (
                f"No value of {name} reaches {target}: the rate jumps past it between {below.value} and "
                f"{above.value}. {nearest} Set that, then balance on a finer knob."
            )
        return (
            f"No value of {name} from {self.values[0]} to {self.values[-1]} reaches {target}. {nearest} "
            "Try other values or another knob."
        )


def plan_balance(request: BalanceRequest, spare_seed: int) -> BalancePlan:
    """`request` has its stored world and characters filled in."""
    with inside_contest():
        resolved = resolve(request.contest)
    setup = spelt_out(request.contest, resolved)
    knob, side = find_knob(setup, request.knob, "knob"), find_side(resolved, request.side)
    if request.values:
        check_ends(setup, knob, request.values, "values")
    values = tuple(sorted(set(request.values or _usual_values(setup, knob))))
    confirmed = 2 * NEIGHBOURS_EACH_WAY + 1
    check_study_work(len(values) + confirmed, request.trials, resolve(turn(setup, knob.path, values[-1])))
    return BalancePlan(
        seed=seed_of(request, spare_seed),
        trials=request.trials,
        warnings=warnings_for(request.contest, resolved),
        contest=setup,
        knob=knob,
        values=values,
        side=side,
        side_name=resolved.sides[side].name,
        target=request.target,
        tolerance=request.tolerance,
    )


def _usual_values(setup: Setup, knob: Knob) -> list[int]:
    """The knob's usual range, stretched to twice its value or moved around it, less what cannot be played."""
    span, current = knob.span, knob.value or 0
    low, high = min(span.low, 2 * current), max(span.high, 2 * current)
    if high - low >= USUAL_VALUES:
        low, high = current - USUAL_VALUES // 2, current + USUAL_VALUES // 2
    playable, refusals = [], []
    for value in range(max(low, span.least), min(high, span.most) + 1):
        try:
            check_value(setup, knob, value, "knob")
            playable.append(value)
        except Invalid as refusal:
            refusals.append(refusal)
    if not playable:
        raise refusals[0]
    return playable
