"""Finds the value of a knob that brings a side's win rate, or another measure, nearest to a target.

The measure need not move one way, so there is no bisection. Every value is played, on the same dice, and at
each look those that can no longer be the nearest drop out. The winner was picked partly for its luck, so it
is measured again on a fresh seed.
"""

from collections.abc import Generator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

from msgspec import json
from msgspec.structs import asdict, replace

from upperhand.analysis.coaching import search
from upperhand.analysis.coaching.coaching import SHARPEN_STAGES, sharpen
from upperhand.analysis.counting.tallies import as_tally, merge
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.simulations.aims import attacked_first
from upperhand.analysis.simulations.verdicts import AS_WRITTEN
from upperhand.analysis.study import measures, ranges
from upperhand.analysis.study.dice_changes import change_of_dice
from upperhand.analysis.study.knobs import check_ends, find_knob, seats_of, spelt_out, turn, turn_as_written
from upperhand.analysis.study.numbers import Knob
from upperhand.analysis.study.plan import SEEDS, StudyPlan, find_side, prefixes, seed_of
from upperhand.analysis.study.sizes import check_subject_work, size_of
from upperhand.analysis.study.subjects import (
    Subject,
    SubjectTally,
    as_fields,
    checked,
    contests_in,
    judge,
    sides_in,
    subject_of,
    tally_type,
    warnings_of,
)
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.balances import (
    Balance,
    BalanceRequest,
    BalanceResult,
    CurvePoint,
    Measure,
    Reach,
    SharpPlay,
    Written,
)
from upperhand.schemas.jobs.simulations import Grade
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.reviews import Edit
from upperhand.schemas.setup.setups import Setup

FIRST_LOOK_TRIALS = 2_000
NEIGHBOURS_EACH_WAY = 2
# In widths of the 95 % interval, so about 4 standard errors: the best value is all but never dropped.
DOUBT = 1.0
# The best tactics depend on the value, and the value on the tactics, so the two are found in turn.
COACHINGS = 3
SHARP_TACTICS = "with sharp tactics"


class Searched(NamedTuple):
    """`played` has the tactics that the search used. The coach's were found at the value `coached_at`."""

    played: Subject
    coached_at: int | None
    best: int
    curve: list[CurvePoint]


class BalancePlan(StudyPlan[Any, BalanceResult], kw_only=True):
    """`values` are in rising order. `written` is the contest or adventure as it was sent."""

    contest: Setup | None
    knob: Knob
    values: tuple[int, ...]
    side: int
    side_name: str
    target: float
    tolerance: float
    adventure: Adventure | None = None
    measure: Measure = "win_rate"
    written: Written | None = None
    sharp: bool = False
    grade: Grade | None = None

    tag = "balance"
    result_type = BalanceResult

    @property
    def counted_as(self) -> Any:
        return tally_type(subject_of(self))

    @property
    def aim(self) -> measures.Aim:
        return measures.Aim(self.measure, self.target, self.tolerance, self.grade)

    @property
    def looks(self) -> list[int]:
        return prefixes(FIRST_LOOK_TRIALS, self.trials, growth=4)

    @property
    def most_stages(self) -> int:
        return len(self.looks) + 1 + self.sharp * (COACHINGS * (SHARPEN_STAGES + len(self.looks)) + 1)

    @property
    def subject(self) -> Subject:
        return subject_of(self)

    @property
    def is_for_chips(self) -> bool:
        return all(each.stakes == "chips" for each in contests_in(self.resolved(self.subject)))

    @property
    def confirmation_seed(self) -> int:
        return (self.seed + SEEDS // 2) % SEEDS

    def stages(self) -> Generator[Stage[Any], list[Any], BalanceResult]:
        subject = subject_of(self)
        searched = yield from self._search(subject)
        for _ in range(COACHINGS * self.sharp):
            if searched.best != searched.coached_at:
                turned = turn(searched.played, self.knob.path, searched.best)
                searched = yield from self._search(
                    (yield from sharpen(turned, self.side, self.seed)), searched.best
                )
        at = self.values.index(searched.best)
        near = self.values[max(0, at - NEIGHBOURS_EACH_WAY) : at + NEIGHBOURS_EACH_WAY + 1]
        seed, trials = self.confirmation_seed, range(self.trials)
        fresh = yield self._stage(searched.played, near, seed, trials, self.details)
        result = self._result(searched, dict(zip(near, fresh, strict=True)))
        if not self.sharp:
            return result
        (as_written,) = yield self._stage(subject, [searched.best], seed, trials, self.details)
        return self._with_sharp_play(result, searched, self._point(searched.best, as_written))

    def as_sent(self, request: BalanceRequest) -> Self:
        return replace(self, written=Written(**as_fields(subject_of(request))))

    def view(self, summary: StudySummary, result: BalanceResult | None) -> Balance:
        return Balance(
            **asdict(summary),
            knob=self.knob.name,
            label=self.knob.label,
            current=self.knob.value,
            side=self.side_name,
            measure=self.measure,
            grade=self.grade,
            sharp=self.sharp,
            for_chips=self.is_for_chips,
            target=self.target,
            tolerance=self.tolerance,
            warnings=self.warnings_with(result.verdict.warning if result else None),
            result=result,
        )

    def _search(
        self, subject: Subject, coached_at: int | None = None
    ) -> Generator[Stage[Any], list[Any], Searched]:
        tallies: dict[int, SubjectTally] = {}
        rivals, played = list(self.values), 0
        details = self.measure in measures.NEEDS_DETAILS
        for size in self.looks:
            counts = yield self._stage(subject, rivals, self.seed, range(played, size), details, brief=True)
            for value, count in zip(rivals, counts, strict=True):
                tallies[value] = merge(tallies[value], count) if played else count
            rivals, played = self._still_in([self._point(value, tallies[value]) for value in rivals]), size
            if len(rivals) == 1:
                break
        curve = [self._point(value, tallies[value]) for value in self.values]
        best = min((point for point in curve if point.value in rivals), key=self._preference)
        return Searched(subject, coached_at, best.value, curve)

    def _stage(
        self,
        subject: Subject,
        values: Sequence[int],
        seed: int,
        trials: range,
        details: bool,
        brief: bool = False,
    ) -> Stage[Any]:
        def cell(index: int) -> Cell:
            return Cell(
                StartingPoint(self.resolved(turn(subject, self.knob.path, values[index]))),
                seed,
                details,
                brief,
            )

        return Stage(len(values), len(trials), cell, trials.start)

    def _point(self, value: int, count: SubjectTally) -> CurvePoint:
        return measures.point_of(value, as_tally(count), self.side, self.measure)

    def _gives(self, point: CurvePoint) -> str:
        return measures.gives(self.measure, self.side_name, point.measured, is_for_chips=self.is_for_chips)

    def _miss(self, point: CurvePoint) -> float:
        return self.aim.miss(point.measured)

    def _meets(self, point: CurvePoint) -> bool:
        return self.aim.is_met_by(point.measured)

    def _preference(self, point: CurvePoint) -> tuple[float, int]:
        """Of values that are equally near the target, the one that changes the set-up least."""
        return self._miss(point), abs(point.value - (self.knob.value or 0))

    def _still_in(self, points: list[CurvePoint]) -> list[int]:
        def doubt(point: CurvePoint) -> float:
            low, high = point.measured_interval
            return DOUBT * (high - low)

        surely_within = min(self._miss(point) + doubt(point) for point in points)
        return [point.value for point in points if self._miss(point) - doubt(point) <= surely_within]

    def _result(self, searched: Searched, fresh: dict[int, SubjectTally]) -> BalanceResult:
        best, curve = searched.best, searched.curve
        confirmed, also = self._point(best, fresh[best]), self._elsewhere(best, curve)
        outcome, try_values, text = self._answer(confirmed, curve, also)
        turned = turn(subject_of(self), self.knob.path, best)
        written = self.written and turn_as_written(subject_of(self.written), turned, self.knob, best)
        return BalanceResult(
            value=best,
            reached=outcome == "reached",
            outcome=outcome,
            confirmed=confirmed,
            confirmation_seed=self.confirmation_seed,
            neighbours=[self._point(value, tally) for value, tally in fresh.items() if value != best],
            curve=curve,
            also=also,
            text=text
            + change_of_dice(subject_of(self), self.knob, best)
            + self._change_of_aim(searched.played, list(fresh)),
            verdict=judge(
                self.resolved(turned), fresh[best], self.side, SHARP_TACTICS if self.sharp else AS_WRITTEN
            ),
            try_values=try_values or None,
            written=Written(**as_fields(written)) if written else None,
            **as_fields(turned),
        )

    def _change_of_aim(self, subject: Subject, near: list[int]) -> str:
        """The odds jump where a foe becomes the weakest, which is tactics and not strength."""
        if not self.details or self.knob.path[-1] == "count":
            return ""
        resolved = (self.resolved(turn(subject, self.knob.path, value)) for value in near)
        picks = [[attacked_first(setup, self.side) for setup in contests_in(each)] for each in resolved]
        for (below, one), (above, other) in pairwise(zip(near, picks, strict=True)):
            if one != other:
                return (
                    f" Between {below} and {above} it changes which foe is the weakest, and so attacked "
                    "first, which can make the odds jump. Say whom they go for, or balance against "
                    "sharp players."
                )
        return ""

    def _with_sharp_play(
        self, result: BalanceResult, searched: Searched, as_written: CurvePoint
    ) -> BalanceResult:
        gives = self._gives(as_written)
        text = f"{result.text} That is with sharp tactics; with those as written, it {gives}."
        if searched.coached_at != searched.best:
            text += f" The sharp ones were found at {searched.coached_at}, and may fall short here."
        coached = turn(searched.played, self.knob.path, searched.best)
        edits = [
            Edit((*seat.path, name), getattr(seat.sheet, name))
            for seat, before in zip(seats_of(coached), seats_of(subject_of(result)), strict=True)
            for name in ("tactics", "rank")
            if getattr(seat.sheet, name) != getattr(before.sheet, name)
        ]
        sharp = SharpPlay(as_written=as_written, edits=edits, **as_fields(coached))
        return replace(result, text=text, sharp=sharp)

    def _elsewhere(self, best: int, curve: list[CurvePoint]) -> list[int]:
        """Values that meet the target, parted from the best by some value that does not."""
        misses = [point.value for point in curve if not self._meets(point)]
        return [
            point.value
            for point in curve
            if self._meets(point)
            and any(min(point.value, best) < miss < max(point.value, best) for miss in misses)
        ]

    def _answer(
        self, found: CurvePoint, curve: list[CurvePoint], also: list[int]
    ) -> tuple[Reach, list[int], str]:
        """The outcome, the values to try next, and both in words."""
        subject, knob, target = subject_of(self), self.knob, self.aim.words
        gives = self._gives(found)
        if self._meets(found):
            others = f" So near the target too: {', '.join(map(str, also))}." if also else ""
            setting = knob.at(found.value)
            setting = f"The {setting.removeprefix('the ')}" if setting.startswith("the ") else setting
            against = f"which is {self.grade}" if self.grade else f"against a target of {target}"
            return "reached", [], f"{setting} {gives}, {against}.{others}"
        nearest = f"The nearest is {found.value}, which {gives}."
        crossings = [
            (one.value, other.value)
            for one, other in pairwise(curve)
            if (one.measured < self.target) != (other.measured < self.target)
        ]
        if crossings:
            below, above = min(crossings, key=lambda pair: abs(sum(pair) - 2 * found.value))
            finer = ranges.values_between(subject, knob, below, above) if self.details else []
            mend = (
                f"Try the values from {below} to {above}."
                if finer
                else "Set that, then balance on a finer knob."
            )
            what = {"rounds": "length", "peril": "peril"}.get(self.measure, "rate")
            jump = f"the {what} jumps past it between {below} and {above}"
            return "between", finer, f"No value of {knob.label} reaches {target}: {jump}. {nearest} {mend}"
        wider = ranges.values_beyond(subject, knob, curve, self.target) if self.details else []
        if wider:
            mend = f"Try the values from {wider[0]} to {wider[-1]}."
        elif not self.details:
            mend = "Try other values or another knob."
        else:
            why = "makes no clear difference" if ranges.is_flat(curve) else "goes no further"
            mend = f"It {why}, so try another knob."
        tried = f"from {self.values[0]} to {self.values[-1]}"
        return "out_of_reach", wider, f"No value of {knob.label} {tried} reaches {target}. {nearest} {mend}"


def plan_balance(request: BalanceRequest, spare_seed: int) -> BalancePlan:
    """`request` has its stored world and characters filled in."""
    written = subject_of(request)
    resolved = checked(written)
    subject = spelt_out(written, resolved)
    knob, side = find_knob(subject, request.knob, "knob", resolved), find_side(resolved, request.side)
    judged = contests_in(resolved)[0].sides[side]
    aim = measures.aim_of(request.target, request.measure, request.tolerance, judged)
    if request.sharp and any(
        seat.side == side and knob.path[: len(seat.path) + 1] == (*seat.path, "tactics")
        for seat in seats_of(subject)
    ):
        raise Invalid(f"sharp players choose {knob.label} themselves; turn another number", field="knob")
    if request.values:
        check_ends(subject, knob, request.values, "values")
    values = tuple(sorted(set(request.values or ranges.usual_values(subject, knob))))
    confirmed = 2 * NEIGHBOURS_EACH_WAY + 1
    changes_work = knob.path[-1] in ("count", "max_rounds")
    largest = checked(turn(subject, knob.path, values[-1])) if changes_work else resolved
    check_subject_work(len(values) * (1 + COACHINGS * request.sharp) + confirmed, request.trials, largest)
    size = size_of(largest, request.trials)
    searched = len(values) * (1 + COACHINGS * request.sharp) + COACHINGS * request.sharp * search.CELLS
    return BalancePlan(
        expected_bytes=searched * size.brief + confirmed * size.full + 2 * len(json.encode(subject)),
        seed=seed_of(request, spare_seed),
        trials=request.trials,
        warnings=warnings_of(written, resolved),
        details=True,
        knob=knob,
        values=values,
        side=side,
        side_name=sides_in(resolved)[side],
        sharp=request.sharp,
        **aim._asdict(),
        written=Written(**as_fields(written)),
        **as_fields(subject),
    )
