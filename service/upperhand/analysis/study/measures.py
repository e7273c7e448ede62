"""What a balance can aim at, read from a tally, and how each is worded."""

from math import sqrt

from upperhand.analysis.counting.intervals import Z_95, wilson
from upperhand.analysis.counting.tallies import mean_rounds, wins_by_side
from upperhand.analysis.study.plan import percent
from upperhand.schemas.jobs.balances import CurvePoint, Measure
from upperhand.schemas.jobs.tally import Tally

NEEDS_DETAILS: frozenset[Measure] = frozenset({"any_down_rate", "any_fell_rate"})


def point_of(value: int, tally: Tally, side: int, measure: Measure) -> CurvePoint:
    wins, trials = wins_by_side(tally)[side], tally.trials
    if measure == "rounds":
        measured = mean_rounds(tally)
        squares = sum(ending.count * (ending.rounds - measured) ** 2 for ending in tally.endings)
        half = Z_95 * sqrt(squares / max(1, trials - 1) / trials)
        interval = [measured - half, measured + half]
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


def gives(measure: Measure, side: str, number: float) -> str:
    """What follows a knob's value in a sentence."""
    shown = amount(measure, number)
    return {
        "win_rate": f"gives {side} a win rate of {shown}",
        "any_down_rate": f"leaves someone of {side} down at the end in {shown}",
        "any_fell_rate": f"has someone of {side} go down in {shown}",
        "any_died_rate": f"has a hero of {side} die in {shown}",
        "rounds": f"makes it last {shown} on average",
    }[measure]
