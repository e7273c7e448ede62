"""Abilities that change a roll or a blow, and what all abilities need in order to fire."""

from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of, keep_rolled
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import (
    DEFEND,
    ROLL,
    STANDING,
    TAKE,
    Bearer,
    Condition,
    Field,
    Fighter,
    Interval,
    Moment,
    Move,
    Row,
    Side,
    Slot,
)
from upperhand.rules.abilities import firing, rows


def may_fire(fighter: Fighter, trigger: int) -> bool:
    return Bearer.at(fighter.bearer).triggers >> trigger & 1 != 0


def sum_up(
    field: Field, trigger: int, holder: Fighter, other: Fighter, own: int, facts: int, amount: int
) -> bool:
    """Whether any fire. The interval's moment then has their sums. `own` is their attack's first row."""
    return may_fire(holder, trigger) and _sum_up(field, trigger, holder, other, own, facts, amount)


def sum_up_roll(field: Field, roller: Fighter, other: Fighter, move: Move, attack: Move) -> bool:
    """`attack` is their `move`, or the one that it defends against."""
    trigger = ROLL if address_of(move) == address_of(attack) else DEFEND
    return sum_up(field, trigger, roller, other, move.rows, attack.facts, 0)


def for_roll(field: Field) -> tuple[int, int]:
    """What the rows that have just been summed up add to a roll, and the edge that they give it."""
    moment = Moment.at(Interval.at(field.interval).moment)
    return moment.added, firing.edge_of(moment.swayed)


@kept_apart
def foresee(field: Field, trigger: int, holder: Fighter, other: Fighter, own: int, facts: int) -> None:
    """As `sum_up`, but nothing is paid, and only an empty pool holds a row back."""
    interval = Interval.at(field.interval)
    set_moment(field, holder, other, facts, 0)
    for index in range(gather(field, trigger, holder, own, interval.gathered_within)):
        keep_rolled()
        row = Row.at(Cell.at(interval.gathered_within, index).value)
        if not row.pays or Cell.at(Bearer.at(holder.bearer).pools + row.pays).value:
            firing.fire(row, Moment.at(interval.moment))


def adjusted(field: Field, points: int) -> int:
    """After the rows that have just been summed up."""
    return firing.adjusted(points, Moment.at(Interval.at(field.interval).moment))


def taken(field: Field, to: Fighter, by: Fighter, facts: int, points: int) -> int:
    return adjusted(field, points) if points and sum_up(field, TAKE, to, by, 0, facts, points) else points


@kept_apart
def _sum_up(
    field: Field, trigger: int, holder: Fighter, other: Fighter, own: int, facts: int, amount: int
) -> bool:
    listed, has_fired = Interval.at(field.interval).gathered_within, False
    count = gather(field, trigger, holder, own, listed)
    if count:
        set_moment(field, holder, other, facts, amount)
    for index in range(count):
        keep_rolled()
        has_fired |= fires(field, holder, Row.at(Cell.at(listed, index).value))
    return has_fired


@kept_apart
def gather(field: Field, trigger: int, holder: Fighter, own: int, listed: int) -> int:
    """List the sheet's rows, the attack's, and those of conditions by their names. Returns how many."""
    if holder.status != STANDING:
        return 0
    count = _list_rows(own, trigger, listed, _list_rows(Bearer.at(holder.bearer).rows, trigger, listed, 0))
    for address in range(holder.slots, holder.slots + field.slot_bytes * (holder.held > 0), Slot.BYTES):
        keep_rolled()
        if Slot.at(address).condition:
            count = _list_rows(Condition.at(Slot.at(address).condition).rows, trigger, listed, count)
    return count


def _list_rows(first: int, trigger: int, listed: int, count: int) -> int:
    address, end = first, count
    while address:
        if Row.at(address).trigger == trigger:
            Cell.at(listed, end).value = address
            end += 1
        address = Row.at(address).next_row
    return end


@kept_apart
def set_moment(field: Field, holder: Fighter, other: Fighter, facts: int, amount: int) -> None:
    moment = Moment.at(Interval.at(field.interval).moment)
    firing.begin(moment)
    moment.kinds, moment.amount = facts | rows.ALLY_NEAR * (Side.at(holder.side).standing > 1), amount
    moment.marks, moment.own_left, moment.own_unhurt = _marks(field, holder), holder.left, holder.unhurt
    moment.other_marks, moment.other_left, moment.other_unhurt = (
        _marks(field, other),
        other.left,
        other.unhurt,
    )


def _marks(field: Field, fighter: Fighter) -> int:
    marks = 0
    for address in range(fighter.slots, fighter.slots + field.slot_bytes * (fighter.held > 0), Slot.BYTES):
        keep_rolled()
        if Slot.at(address).condition:
            marks |= Condition.at(Slot.at(address).condition).mark
    return marks


@kept_apart
def fires(field: Field, holder: Fighter, row: Row) -> bool:
    """If its holder can pay for it, and its tests hold, they pay."""
    bearer, interval = Bearer.at(holder.bearer), Interval.at(field.interval)
    pool, onces = Cell.at(bearer.pools + row.pays), bearer.onces * (bearer.once_at == interval.edges)
    if (row.takes_reaction & bearer.has_reacted) or (row.once & onces) or (row.pays and pool.value == 0):
        return False
    if not firing.fire(row, Moment.at(interval.moment)):
        return False
    pool.value -= row.pays != 0
    bearer.has_reacted |= row.takes_reaction
    bearer.onces, bearer.once_at = onces | row.once, interval.edges
    return True
