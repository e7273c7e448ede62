"""What a search can aim at, read from a tally, and how each is worded."""

from math import sqrt
from typing import NamedTuple

from upperhand.analysis.counting.intervals import Z_95, wilson
from upperhand.analysis.counting.tallies import mean_rounds, wins_by_side
from upperhand.analysis.simulations.grades import BANDS, grade_at, peril_of
from upperhand.analysis.study.plan import percent
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.balances import CurvePoint, Measure
from upperhand.schemas.jobs.simulations import Grade
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.setup.setups import ResolvedSide

NEEDS_DETAILS: frozenset[Measure] = frozenset({"any_down_rate", "any_fell_rate", "peril"})
# In a game for chips these both count who goes broke.
BROKE: frozenset[Measure] = frozenset({"any_down_rate", "any_fell_rate"})


class Aim(NamedTuple):
    """A `target` of the `measure`, met within `tolerance`. With a `grade`, they are those of its peril."""

    measure: Measure
    target: float
    tolerance: float
    grade: Grade | None = None

    def miss(self, measured: float) -> float:
        """Both ends of a grade are equally far off, wherever its aim lies between them."""
        off = measured - self.target
        if self.grade and off > 0:
            return off * self.tolerance / (BANDS[self.grade].high - self.target)
        return abs(off)

    def is_met_by(self, measured: float) -> bool:
        if self.grade:
            return grade_at(measured) == self.grade
        return self.miss(measured) <= self.tolerance * (self.target if self.measure == "rounds" else 1)

    @property
    def words(self) -> str:
        return f"the grade {self.grade}" if self.grade else amount(self.measure, self.target)


def aim_of(target: float | Grade, measure: Measure, tolerance: float, side: ResolvedSide) -> Aim:
    """From the fields of a request, which are checked."""
    if isinstance(target, str):
        if measure not in ("win_rate", "peril"):
            raise Invalid("a grade weighs defeat, death and falls together; remove this", field="measure")
        band = BANDS[target]
        return Aim("peril", band.aim, round(band.aim - band.low, 3), target)
    if measure != "rounds" and target > 1:
        raise Invalid(f"a rate runs from 0 to 1; for {target:g} % give {target / 100:g}", field="target")
    if measure == "rounds" and target < 1:
        raise Invalid("nothing is over in less than a round; give 1 or more", field="target")
    if measure == "any_died_rate" and not any(each.hero for each in side.contestants):
        raise Invalid(
            "only the heroes of d20 die, and this side has none; aim at who goes down", field="measure"
        )
    return Aim(measure, target, tolerance)


def point_of(value: int, tally: Tally, side: int, measure: Measure) -> CurvePoint:
    wins, trials = wins_by_side(tally)[side], tally.trials
    if measure == "rounds":
        measured = mean_rounds(tally)
        squares = sum(ending.count * (ending.rounds - measured) ** 2 for ending in tally.endings)
        half = Z_95 * sqrt(squares / max(1, trials - 1) / trials)
        interval = [measured - half, measured + half]
    elif measure == "peril":
        measured, interval = peril_of(tally, side)
    else:
        count = tally.any_died[side] if measure == "any_died_rate" else wins
        if measure in NEEDS_DETAILS and tally.details:
            count = (tally.details.any_fell if measure == "any_fell_rate" else tally.details.any_down)[side]
        measured, interval = count / trials, wilson(count, trials)
    return CurvePoint(
        value=value,
        trials=trials,
        wins=wins,
        win_rate=wins / trials,
        interval=wilson(wins, trials),
        measured=measured,
        measured_interval=interval,
    )


def amount(measure: Measure, number: float) -> str:
    return f"{number:.1f} rounds" if measure == "rounds" else percent(number)


def gives(measure: Measure, side: str, number: float, *, is_for_chips: bool) -> str:
    """What follows a knob's value in a sentence."""
    shown = amount(measure, number)
    if is_for_chips and measure in BROKE:
        return f"has someone of {side} go broke in {shown}"
    if measure == "peril":
        return f"gives {side} a peril of {shown}"
    return {
        "win_rate": f"gives {side} a win rate of {shown}",
        "any_down_rate": f"leaves someone of {side} down at the end in {shown}",
        "any_fell_rate": f"has someone of {side} go down in {shown}",
        "any_died_rate": f"has a hero of {side} die in {shown}",
        "rounds": f"makes it last {shown} on average",
    }[measure]
