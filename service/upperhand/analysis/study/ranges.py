"""Which values of a knob a balance tries: at first, and again when those did not reach the target."""

from collections.abc import Sequence

from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.study.knobs import check_value, playable_among
from upperhand.analysis.study.numbers import Knob
from upperhand.analysis.study.subjects import Subject
from upperhand.schemas.jobs.balances import CurvePoint

USUAL_VALUES = 64
LEAST_WIDENING = 20
SCALED_TIMES = 3
# A rate this near to never or always hides which way the knob moves it.
SATURATED = 0.01


def usual_values(subject: Subject, knob: Knob) -> list[int]:
    """The knob's usual range, less what cannot be played. It is refused if that is all of it."""
    playable = _playable_usual(subject, knob)
    if not playable:
        check_value(subject, knob, _usual_range(knob)[0], "knob")
    return playable


def _playable_usual(subject: Subject, knob: Knob) -> list[int]:
    return playable_among(subject, knob, _usual_range(knob))


def _usual_range(knob: Knob) -> range:
    """Stretched to twice its value, or moved around a large one."""
    span, current = knob.span, knob.value or 0
    if knob.is_scaled:
        most = min(span.most, max(span.high, SCALED_TIMES * current))
        step = -(-most // USUAL_VALUES)
        return range(step, most + 1, step)
    low, high = min(span.low, 2 * current), max(span.high, 2 * current)
    is_searched_whole = (span.low, span.high) == (span.least, span.most)
    if high - low >= USUAL_VALUES and not is_searched_whole:
        low, high = current - USUAL_VALUES // 2, current + USUAL_VALUES // 2
    return range(max(low, span.least), min(high, span.most) + 1)


def is_flat(curve: Sequence[CurvePoint]) -> bool:
    """Whether several values were tried, and none differs from another by more than noise."""
    lows, highs = zip(*(point.measured_interval for point in curve), strict=True)
    return len(curve) > 1 and max(lows) <= min(highs)


def values_beyond(subject: Subject, knob: Knob, curve: Sequence[CurvePoint], target: float) -> list[int]:
    """Onward from the end of the curve that is nearer the target, or else the knob's usual range.

    A flat curve points nowhere, so there the usual range comes first. Empty if neither has a value that was
    not tried.
    """
    tried = {point.value for point in curve}
    onward = playable_among(subject, knob, _onward(knob, curve, target))
    if set(onward) - tried and not is_flat(curve):
        return onward
    usual = _playable_usual(subject, knob)
    if any(not min(tried) <= value <= max(tried) for value in usual):
        return usual
    return onward if set(onward) - tried else []


def _onward(knob: Knob, curve: Sequence[CurvePoint], target: float) -> list[int]:
    first, last = curve[0], curve[-1]
    reach = max(LEAST_WIDENING, 2 * (last.value - first.value))
    low, high = max(knob.span.least, first.value - reach), min(knob.span.most, last.value + reach)
    if is_flat(curve):
        is_saturated = first.measured <= SATURATED or 1 - SATURATED <= first.measured <= 1
        return spaced(last.value, high, USUAL_VALUES) if is_saturated else []
    if len(curve) > 1:
        rises = abs(last.measured - target) <= abs(first.measured - target)
        low, high = (last.value, high) if rises else (low, first.value)
    return spaced(low, high, USUAL_VALUES)


def values_between(subject: Subject, knob: Knob, below: int, above: int) -> list[int]:
    """Empty if there is nothing to play between the two."""
    playable = playable_among(subject, knob, spaced(below, above, USUAL_VALUES))
    return playable if len(playable) > 2 else []
