"""Which values of a knob a balance tries: at first, and again when those did not reach the target."""

from collections.abc import Sequence

from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.study.knobs import can_be_played, check_value
from upperhand.analysis.study.measures import measured, measured_interval
from upperhand.analysis.study.numbers import Knob
from upperhand.analysis.study.subjects import Subject
from upperhand.schemas.balances import CurvePoint

USUAL_VALUES = 64
LEAST_WIDENING = 20
# A rate this near to never or always hides which way the knob moves it.
SATURATED = 0.01


def usual_values(subject: Subject, knob: Knob) -> list[int]:
    """The knob's usual range, stretched to twice its value or moved around it, less what cannot be played."""
    span, current = knob.span, knob.value or 0
    low, high = min(span.low, 2 * current), max(span.high, 2 * current)
    is_searched_whole = (span.low, span.high) == (span.least, span.most)
    if high - low >= USUAL_VALUES and not is_searched_whole:
        low, high = current - USUAL_VALUES // 2, current + USUAL_VALUES // 2
    values = range(max(low, span.least), min(high, span.most) + 1)
    playable = [value for value in values if can_be_played(subject, knob, value)]
    if not playable:
        check_value(subject, knob, values[0], "knob")
    return playable


def is_flat(curve: Sequence[CurvePoint]) -> bool:
    """Whether several values were tried, and none differs from another by more than noise."""
    lows, highs = zip(*map(measured_interval, curve), strict=True)
    return len(curve) > 1 and max(lows) <= min(highs)


def values_beyond(subject: Subject, knob: Knob, curve: Sequence[CurvePoint], target: float) -> list[int]:
    """From the end of the curve that is nearer the target, outwards.

    Empty if nothing is to be found there.
    """
    first, last = curve[0], curve[-1]
    reach = max(LEAST_WIDENING, 2 * (last.value - first.value))
    low, high = max(knob.span.least, first.value - reach), min(knob.span.most, last.value + reach)
    if is_flat(curve):
        if SATURATED < measured(first) < 1 - SATURATED or measured(first) > 1:
            return []
        low = last.value
    elif len(curve) > 1:
        rises = abs(measured(last) - target) <= abs(measured(first) - target)
        low, high = (last.value, high) if rises else (low, first.value)
    playable = [value for value in spaced(low, high, USUAL_VALUES) if can_be_played(subject, knob, value)]
    return playable if set(playable) - {point.value for point in curve} else []


def values_between(subject: Subject, knob: Knob, below: int, above: int) -> list[int]:
    """Empty if there is nothing to play between the two."""
    playable = [value for value in spaced(below, above, USUAL_VALUES) if can_be_played(subject, knob, value)]
    return playable if len(playable) > 2 else []
