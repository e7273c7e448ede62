"""Fires the rows of abilities. It works on integers alone, so the kernel compiles it as it is.

Names are bits here: one word holds what a moment is (its kinds of damage, `melee`, `critical`), and one what
a contestant is (their conditions). A loop fills in a `Moment`, calls `fire` for each row of the trigger,
reads the sums, and lands whatever else the rows that fired do.
"""

from dataclasses import dataclass

from upperhand.rules.arithmetic import has_at_most

# Bits of `Row.sways`.
BEST, WORST, SUCCESS, FAILURE, CRITICAL = (1 << bit for bit in range(5))
# Scales multiply, and must stay within a word.
MOST_SCALED = 10_000


@dataclass(slots=True, kw_only=True, eq=False)
class Row:
    """An ability's tests and sums. A test that it lacks is 0, so each `_below` is its bound plus 1."""

    any_kind: int = 0
    all_kinds: int = 0
    no_kind: int = 0
    any_mark: int = 0
    no_mark: int = 0
    other_any_mark: int = 0
    other_no_mark: int = 0
    tests_numbers: int = 0
    natural_from: int = 0
    share_below: int = 0
    other_share_below: int = 0
    other_left_below: int = 0
    points_from: int = 0
    points_below: int = 0
    adds: int = 0
    sways: int = 0
    scales: int = 100
    repeats: int = 1


@dataclass(slots=True, kw_only=True, eq=False)
class Moment:
    """What rows may test, and then what those that fired add up to."""

    kinds: int = 0
    marks: int = 0
    other_marks: int = 0
    natural: int = 0
    own_left: int = 0
    own_unhurt: int = 0
    other_left: int = 0
    other_unhurt: int = 0
    amount: int = 0
    added: int = 0
    swayed: int = 0
    scaled: int = 100
    resisted: int = 100
    worsened: int = 100
    repeated: int = 1


def begin(moment: Moment) -> None:
    moment.added = moment.swayed = 0
    moment.scaled = moment.resisted = moment.worsened = 100
    moment.repeated = 1


def holds(row: Row, moment: Moment) -> bool:
    kinds, marks, others = moment.kinds, moment.marks, moment.other_marks
    if (
        (row.all_kinds & ~kinds)
        | (row.no_kind & kinds)
        | (row.no_mark & marks)
        | (row.other_no_mark & others)
    ):
        return False
    if lacks(row.any_kind, kinds) | lacks(row.any_mark, marks) | lacks(row.other_any_mark, others):
        return False
    return row.tests_numbers == 0 or (
        (moment.natural >= row.natural_from)
        & (moment.amount >= row.points_from)
        & ((row.points_below == 0) | (moment.amount < row.points_below))
        & ((row.other_left_below == 0) | (moment.other_left < row.other_left_below))
        & _is_low(row.share_below, moment.own_left, moment.own_unhurt)
        & _is_low(row.other_share_below, moment.other_left, moment.other_unhurt)
    )


def lacks(wanted: int, had: int) -> bool:
    return (wanted != 0) & (wanted & had == 0)


def _is_low(share_below: int, left: int, unhurt: int) -> bool:
    return (share_below == 0) | has_at_most(left, unhurt, share_below - 1)


def fire(row: Row, moment: Moment) -> bool:
    """Whether the row fires. Two resistances to one kind count as one, and so do two weaknesses."""
    if not holds(row, moment):
        return False
    moment.added += row.adds
    moment.swayed |= row.sways
    moment.repeated = max(moment.repeated, row.repeats)
    if row.any_kind:
        moment.resisted, moment.worsened = min(moment.resisted, row.scales), max(moment.worsened, row.scales)
    elif row.scales != 100:
        moment.scaled = min(moment.scaled * row.scales // 100, MOST_SCALED)
    return True


def edge_of(swayed: int) -> int:
    """1 for the better of two rolls and -1 for the worse. Any of each cancel."""
    return (swayed & BEST) - (swayed & WORST) // WORST


def adjusted(points: int, moment: Moment) -> int:
    """Damage after the rows that fired: what they add, and then each scale in turn, rounding down."""
    scaled = max(0, points + moment.added) * moment.scaled // 100
    return scaled * moment.resisted // 100 * moment.worsened // 100
