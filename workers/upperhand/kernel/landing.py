"""Effects land, at once or at the round's end."""

from upperhand.kernel.field import lower, put_out
from upperhand.kernel.machine import (
    Ref,
    address_of,
    cell_at,
    fighter_at,
    fighter_tally_at,
    impact_at,
    move_at,
    path_at,
    run_at,
    side_at,
)
from upperhand.kernel.records import ADVANTAGE, BACKFIRE, DOWN, HINDRANCE, IMPACT, STANDING, YIELDING

IMPACT_BYTES = IMPACT.itemsize


def deliver(field: Ref, kind: int, move: Ref, by: Ref, to: Ref, path: int, points: int) -> None:
    if not field.is_simultaneous:
        land(field, kind, move, by, to, path, points)
    elif field.deferred_end == field.deferred_limit:
        run_at(field.run).overflowed = 1
    else:
        impact = impact_at(field.deferred_end)
        impact.kind, impact.path, impact.points = kind, path, points
        impact.move, impact.by, impact.to = address_of(move), address_of(by), address_of(to)
        field.deferred_end += IMPACT_BYTES


def land_deferred(field: Ref) -> None:
    address = field.deferred
    while address < field.deferred_end:
        impact = impact_at(address)
        by, to = fighter_at(impact.by), fighter_at(impact.to)
        land(field, impact.kind, move_at(impact.move), by, to, impact.path, impact.points)
        address += IMPACT_BYTES
    field.deferred_end = field.deferred


def land(field: Ref, kind: int, move: Ref, by: Ref, to: Ref, path: int, points: int) -> None:
    if kind == ADVANTAGE:
        side_at(by.side).advantage += points
        move.advantage_won += points
    elif kind == HINDRANCE:
        to.hindrance = max(to.hindrance, points)
    elif points > 0:
        _hurt(field, move, kind != BACKFIRE, to, path_at(path), points)


def _hurt(field: Ref, move: Ref, is_dealt: bool, to: Ref, path: Ref, points: int) -> None:
    lost = _run_on(path, points) if path.first_attribute else 0
    endurance = cell_at(path.endurance).value
    taken = min(points - lost, endurance)
    fighter_tally_at(to.tally).taken += lost + taken
    if is_dealt:
        move.dealt += lost + taken
    if taken:
        lower(to, path.endurance, taken)
    if taken == endurance or to.left <= to.yield_at:
        was = to.status
        if was <= YIELDING:
            to.status = DOWN if taken == endurance else YIELDING
            move.downed += is_dealt & (taken == endurance)
        if was == STANDING:
            put_out(field, to)


def _run_on(path: Ref, points: int) -> int:
    """What a skill and an attribute take of the damage before it reaches the endurance."""
    skill, attribute = cell_at(path.first_skill), cell_at(path.first_attribute)
    from_skill = max(0, min(points, skill.value))
    from_attribute: int = min(points - from_skill, attribute.value)
    skill.value -= from_skill
    attribute.value -= from_attribute
    lost: int = from_skill + from_attribute
    return lost
