"""Abilities that land effects, or earn a counter-blow."""

from upperhand.kernel.compiled.conditions import until_of
from upperhand.kernel.compiled.field import staged
from upperhand.kernel.compiled.landing import defer, land
from upperhand.kernel.compiled.sums import fires, gather, may_fire, set_moment, taken
from upperhand.kernel.compiled.tactics import is_usable
from upperhand.kernel.compiled.targets import finds_target
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import (
    ATTACKED,
    BACKFIRE,
    DAMAGE,
    FLED,
    GAIN,
    GRANT,
    HIT,
    HURT,
    INFLICT,
    MISS,
    ROUND_END,
    STANDING,
    TO_START,
    TURN_START,
    YIELDING,
    Bearer,
    Condition,
    Counter,
    Deed,
    Field,
    Fighter,
    Interval,
    Move,
    Row,
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.abilities import rows


@kept_apart
def after_attack(
    field: Field, maker: Fighter, other: Fighter, attack: Move, is_hit: bool, damage: int
) -> None:
    facts = attack.facts | rows.HIT * is_hit
    land_rows(field, HIT if is_hit else MISS, maker, other, attack.rows, facts, 0)
    land_rows(field, ATTACKED, other, maker, 0, facts, 0)
    if damage:
        land_rows(field, HURT, other, maker, 0, facts, damage)


def land_rows(
    field: Field, trigger: int, holder: Fighter, other: Fighter, own: int, facts: int, amount: int
) -> None:
    """The rows that they have now. Each sees what those before it have done."""
    if may_fire(holder, trigger):
        _land_rows(field, trigger, holder, other, own, facts, amount)


@kept_apart
def _land_rows(
    field: Field, trigger: int, holder: Fighter, other: Fighter, own: int, facts: int, amount: int
) -> None:
    interval = Interval.at(field.interval)
    for index in range(gather(field, trigger, holder, own, interval.gathered)):
        row = Row.at(Cell.at(interval.gathered, index).value)
        if holder.status != STANDING:
            return
        if row.counter and not _earns_counter(field, holder, other, Move.at(row.counter)):
            continue
        set_moment(field, holder, other, facts, amount)
        if not fires(field, holder, row):
            continue
        if row.counter:
            counter = Counter.at(interval.counters_end)
            counter.move, counter.by, counter.to = row.counter, address_of(holder), address_of(other)
            counter.turn, counter.actions_used = interval.turn, interval.actions_used
            interval.counters_end += Counter.BYTES
        address = row.first_deed
        while address:
            deed = Deed.at(address)
            _take_effect(field, holder, other if deed.is_on_other else holder, deed, trigger)
            address = deed.next_deed


def _earns_counter(field: Field, holder: Fighter, other: Fighter, move: Move) -> bool:
    """An exchange earns each fighter one at most, and a counter-blow earns none."""
    interval = Interval.at(field.interval)
    last = interval.counters_end - Counter.BYTES
    if interval.countering or (last >= interval.next_counter and Counter.at(last).by == address_of(holder)):
        return False
    return can_counter(field, holder, other, move)


@kept_apart
def can_counter(field: Field, maker: Fighter, target: Fighter, move: Move) -> bool:
    if maker.status != STANDING or maker.stuns or target.status != STANDING:
        return False
    now = Move.at(staged(field, address_of(move)))
    return is_usable(field, now) and finds_target(field, maker, now, address_of(target))


def _take_effect(field: Field, by: Fighter, to: Fighter, deed: Deed, trigger: int) -> None:
    if to.status != STANDING:
        return
    kind, what, points = deed.kind, deed.what, deed.points
    waits = field.is_simultaneous != 0 and trigger < TURN_START
    if kind == GAIN:
        bearer = Bearer.at(to.bearer)
        pool, size = Cell.at(bearer.pools + what), Cell.at(bearer.pool_sizes + what).value
        pool.value = rule.pool_after(pool.value, points, size, what == field.temporary)
        return
    if kind == DAMAGE or kind == BACKFIRE:  # noqa: SIM109
        what, points = to.paths + field.vital_path, taken(field, to, by, what, points)
    elif kind == INFLICT or kind == GRANT:  # noqa: SIM109
        points = until_of(field, Condition.at(what), by, to, waits)
    credited = Move.at(Bearer.at(by.bearer).credited)
    if waits:
        defer(field, kind, credited, by, to, what, points)
    else:
        land(field, kind, credited, by, to, what, points)
        # Nothing more lands with this, so it cannot down them yet.
        to.status = FLED if to.status == YIELDING else to.status


@kept_apart
def end_round(field: Field) -> None:
    interval = Interval.at(field.interval)
    is_ongoing = field.sides_standing > 1
    for seat in range(interval.seats * is_ongoing):
        fighter = Fighter.at(Cell.at(interval.seated, seat).value)
        land_rows(field, ROUND_END, fighter, fighter, 0, 0, 0)
    for seat in range(interval.seats):
        Bearer.at(Fighter.at(Cell.at(interval.seated, seat).value).bearer).stage = TO_START
    interval.next_counter = interval.counters_end = interval.counters
    interval.edges += 1
