"""Who is standing, and whom they aim at."""

from upperhand.kernel.draws import TARGET_WORD, high, word
from upperhand.kernel.machine import Ref, address_of, cell_at, fighter_at, item, keep_rolled, side_at
from upperhand.kernel.records import RANDOM, SIDE, STANDING, WEAKEST, WEAKEST_REMEMBERED
from upperhand.rules.arithmetic import NO_CAP, pick

SIDE_BYTES = SIDE.itemsize


def choose_targets(field: Ref, actor: Ref, stream: int) -> int:
    side = side_at(actor.side)
    if actor.aim == WEAKEST_REMEMBERED and side.tied == 1:
        return int(cell_at(side.weakest).value)
    fraction = high(word(stream, TARGET_WORD))
    if actor.aim == RANDOM:
        # Foes are counted from the end of one's own side, round to its start.
        place = side.end + pick(fraction, field.standing - side.standing)
        return int(item(field.fighters, place - field.standing * (place >= field.standing)).value)
    if actor.aim == WEAKEST_REMEMBERED:
        if side.tied == 0:
            remember_weakest(field, side)
        return int(item(side.weakest, pick(fraction, side.tied)).value)
    count, _ = _list_least(field, side, 1 if actor.aim == WEAKEST else -1, field.tied)
    return int(item(field.tied, pick(fraction, count)).value)


def remember_weakest(field: Ref, side: Ref) -> None:
    side.tied, side.least = _list_least(field, side, 1, side.weakest)


def _list_least(field: Ref, side: Ref, sign: int, found: int) -> tuple[int, int]:
    """List at `found` the foes with least of `sign` times their vital. Returns how many, and that least."""
    least, count, fighters = NO_CAP, 0, field.fighters
    for first, end in ((side.end, field.standing), (0, side.end - side.standing)):
        for place in range(first, end):
            keep_rolled()
            foe = item(fighters, place).value
            left = sign * fighter_at(foe).left
            if left < least:
                least, count = left, 0
            item(found, count).value = foe
            count += left == least
    return count, least


def lower(fighter: Ref, cell: int, points: int) -> None:
    """Take points, 1 or more, off a trait, keeping the other side's weakest foes up to date."""
    left = cell_at(cell).value - points
    cell_at(cell).value = left
    if cell == address_of(fighter) and fighter.status == STANDING:
        watcher = side_at(fighter.watcher)
        if left < watcher.least:
            watcher.tied, watcher.least = 1, left
            cell_at(watcher.weakest).value = cell
        elif left == watcher.least:
            watcher.tied = 0


def put_out(field: Ref, fighter: Ref) -> None:
    """Take someone, whose status has just changed, out of the lists of those standing."""
    side = side_at(fighter.side)
    fighter.actions_left = 0
    side.standing -= 1
    if side.standing == 0:
        field.sides_standing -= 1
        field.side_sum -= side.number
    if field.sides_standing < 2:
        return
    field.standing -= 1
    fighters, gone = field.fighters, address_of(fighter)
    for place in range(field.standing):
        here, behind = item(fighters, place).value, item(fighters, place + 1).value
        item(fighters, place).value = here if here < gone else behind
    address = fighter.side
    while address < field.sides_end:
        keep_rolled()
        side_at(address).end -= 1
        address += SIDE_BYTES
    watcher = side_at(fighter.watcher)
    watcher.tied = watcher.least = 0
