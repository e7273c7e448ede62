"""Who is standing, and who is weakest."""

from upperhand.kernel.compiled.conditions import end_all_conditions, let_run_out
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import (
    Ref,
    address_of,
    cell_at,
    close_up,
    fighter_at,
    item,
    keep_rolled,
    side_at,
)
from upperhand.kernel.records import ABSENT, FIGHTER, LANES, SIDE, STANDING, WORD_BYTES
from upperhand.rules import arithmetic as rule

FIGHTER_BYTES, SIDE_BYTES = FIGHTER.itemsize, SIDE.itemsize


def cover_of(fighter: Ref) -> int:
    """How many stand in front of them."""
    return int(fighter.is_back * side_at(fighter.side).in_front)


def foe_at(field: Ref, side: Ref, index: int) -> int:
    """Foes are counted from the end of one's own side, round to its start."""
    place = side.end + index
    return int(item(field.fighters, place - field.standing * (place >= field.standing)).value)


def list_least(field: Ref, side: Ref, sign: int, found: int, meets_cover: int) -> tuple[int, int]:
    """List at `found` the foes in reach with least of `sign` times their vital.

    Returns how many, and that least.
    """
    least, count, fighters, standing = rule.NO_CAP, 0, field.fighters, field.standing
    place, to_see = side.end, standing - side.standing
    while to_see:
        keep_rolled()
        place = place if place < standing else 0
        foe = item(fighters, place).value
        left = sign * fighter_at(foe).left + meets_cover * cover_of(fighter_at(foe)) * rule.NO_CAP
        if left < least:
            least, count = left, 0
        item(found, count).value = foe
        count += left == least
        place, to_see = place + 1, to_see - 1
    return count, least


def remember_weakest(field: Ref, side: Ref) -> None:
    """While `tied` is 0, `least` is only a bound: no foe has less."""
    side.tied, side.least = list_least(field, side, 1, side.weakest, 0)
    side.sole = item(side.weakest, 0).value


def forget_weakest(side: Ref) -> None:
    side.tied = side.least = 0


def lower(fighter: Ref, cell: int, points: int) -> None:
    """Take points, 1 or more, off a trait, keeping the other side's weakest foes up to date."""
    left = cell_at(cell).value - points
    cell_at(cell).value = left
    if cell == address_of(fighter) and fighter.status == STANDING:
        watcher = side_at(fighter.watcher)
        if left < watcher.least:
            watcher.tied, watcher.sole, watcher.least = 1, cell, left
        elif left == watcher.least:
            watcher.tied = 0


def restore(fighter: Ref, points: int) -> int:
    """Give points back to the vital, likewise. Returns how many it could take."""
    watcher, healed = side_at(fighter.watcher), rule.healing_of(points, fighter.left, fighter.unhurt)
    if fighter.left == watcher.least:
        watcher.tied = 0
    fighter.left += healed
    return healed


def other_vitals_hold(field: Ref, fighter: Ref) -> bool:
    for index in range(field.other_vital_count):
        keep_rolled()
        if cell_at(item(fighter.other_vitals, index).value).value == 0:
            return False
    return True


@kept_apart
def put_out(field: Ref, fighter: Ref) -> None:
    """Take someone, whose status has just changed, out of the lists of those standing."""
    side = side_at(fighter.side)
    fighter.actions_left = 0
    side.standing -= 1
    if side.standing == 0:
        field.sides_standing -= 1
        field.side_sum -= side.number
    if field.is_rich:
        end_all_conditions(fighter)
    elif field.sides_standing < 2:
        return
    field.standing -= 1
    address, end = field.fighters, field.fighters + WORD_BYTES * field.standing
    while address < end:
        keep_rolled()
        close_up(address, address_of(fighter))
        address += WORD_BYTES * LANES
    _count_in(field, fighter, -1)


@kept_apart
def stand_up(field: Ref, fighter: Ref) -> None:
    """Put someone who arrives, or is revived, into the lists of those standing."""
    side = side_at(fighter.side)
    fighter.status = STANDING
    if side.standing == 0:
        field.sides_standing += 1
        field.side_sum += side.number
    side.standing += 1
    place, fighters = field.standing, field.fighters
    while place and item(fighters, place - 1).value > address_of(fighter):
        item(fighters, place).value = item(fighters, place - 1).value
        place -= 1
    item(fighters, place).value = address_of(fighter)
    field.standing += 1
    _count_in(field, fighter, 1)


def _count_in(field: Ref, fighter: Ref, change: int) -> None:
    if field.is_rich:
        side_at(fighter.side).in_front += change * (1 - fighter.is_back)
    address = fighter.side
    while address < field.sides_end:
        keep_rolled()
        side_at(address).end += change
        address += SIDE_BYTES
    forget_weakest(side_at(fighter.watcher))


def let_arrive(field: Ref) -> None:
    """The next round's latecomers join, unless their side is beaten."""
    for address in range(field.sides, field.sides_end, SIDE_BYTES):
        side = side_at(address)
        if side.to_come and side.standing:
            for member in range(side.members, side.members_end, FIGHTER_BYTES):
                fighter = fighter_at(member)
                if fighter.status == ABSENT and fighter.arrives == field.round + 1:
                    side.to_come -= 1
                    stand_up(field, fighter)
                    let_run_out(field, fighter)
