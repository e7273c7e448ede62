"""What comes between actions, where there are abilities: counter-blows, and turns that start and end."""

from upperhand.kernel.compiled.abilities import can_counter, land_rows
from upperhand.kernel.compiled.conditions import end_with_turn
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of, keep_rolled
from upperhand.kernel.layout import WORD_BYTES, Cell
from upperhand.kernel.records import (
    ABSENT,
    ENDED,
    STARTED,
    TO_START,
    TURN_END,
    TURN_START,
    Bearer,
    Counter,
    Field,
    Fighter,
    Interval,
    Move,
)


@kept_apart
def next_with_abilities(field: Field, first: int, end: int) -> int:
    """As `next_turn`, but a counter-blow comes first, and then the action that it has suspended."""
    interval = Interval.at(field.interval)
    if field.known:
        return first
    place, interval.countering = first, 0
    while field.sides_standing > 1 or interval.suspended:
        if interval.next_counter < interval.counters_end:
            counter = Counter.at(interval.next_counter)
            interval.next_counter += Counter.BYTES
            if can_counter(field, Fighter.at(counter.by), Fighter.at(counter.to), Move.at(counter.move)):
                interval.countering = address_of(counter)
                return place
            continue
        interval.next_counter = interval.counters_end = interval.counters
        if interval.suspended:
            return place
        while place < end and not Fighter.at(Cell.at(place).value).actions_left:
            place += WORD_BYTES
        head = Cell.at(place).value if place < end else 0
        if interval.follows_turns and _pass_edge(field, head):
            continue
        if not head:
            return 0
        if not Fighter.at(head).stuns:
            return place
        Fighter.at(head).actions_left = 0
    return 0


def _pass_edge(field: Field, head: int) -> bool:
    """Whether a turn was due to start or end. `head` is the next to act, if anyone is."""
    interval, due = Interval.at(field.interval), 0
    for seat in range(interval.seats - 1, -1, -1):
        keep_rolled()
        fighter = Fighter.at(Cell.at(interval.seated, seat).value)
        if Bearer.at(fighter.bearer).stage == STARTED and not (head and fighter.actions_left):
            due = address_of(fighter)
    if not due and head and not field.has_free_order:
        due = head * (Bearer.at(Fighter.at(head).bearer).stage == TO_START)
    elif not due:
        for seat in range(interval.seats - 1, -1, -1):
            keep_rolled()
            fighter = Fighter.at(Cell.at(interval.seated, seat).value)
            if Bearer.at(fighter.bearer).stage == TO_START and fighter.status != ABSENT:
                due = address_of(fighter)
    if not due:
        return False
    fighter = Fighter.at(due)
    bearer = Bearer.at(fighter.bearer)
    bearer.stage += 1
    interval.edges += 1
    if bearer.stage == ENDED:
        land_rows(field, TURN_END, fighter, fighter, 0, 0, 0)
    for seat in range(interval.seats * interval.has_turn_ends):
        end_with_turn(field, Fighter.at(Cell.at(interval.seated, seat).value), fighter.seat, bearer.stage)
    if bearer.stage == STARTED:
        bearer.has_reacted = 0
        land_rows(field, TURN_START, fighter, fighter, 0, 0, 0)
    return True
