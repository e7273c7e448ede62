"""Who is standing, and who is weakest."""

from upperhand.kernel.compiled.conditions import end_all_conditions, let_run_out
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of, close_up, keep_rolled
from upperhand.kernel.layout import LANES, WORD_BYTES, Cell
from upperhand.kernel.records import ABSENT, STANDING, Field, Fighter, Move, Side
from upperhand.rules import arithmetic as rule


def cover_of(fighter: Fighter) -> int:
    """How many stand in front of them."""
    return fighter.is_back * Side.at(fighter.side).in_front


def is_held_back(field: Field, fighter: Fighter) -> bool:
    """Whether they are covered, or leave their team's action to another."""
    return (fighter.assists if field.has_teams else cover_of(fighter)) > 0


def staged(field: Field, counter_move: int) -> int:
    """A counter-blow's move in this round."""
    return counter_move + field.stage * Move.BYTES


def foe_at(field: Field, side: Side, index: int) -> int:
    """Foes are counted from the end of one's own side, round to its start."""
    place = side.end + index
    return Cell.at(field.fighters, place - field.standing * (place >= field.standing)).value


def list_least(field: Field, side: Side, sign: int, found: int, meets_cover: int) -> tuple[int, int]:
    """List at `found` the foes in reach with least of `sign` times their vital.

    Returns how many, and that least.
    """
    least, count, fighters, standing = rule.NO_CAP, 0, field.fighters, field.standing
    place, to_see = side.end, standing - side.standing
    while to_see:
        keep_rolled()
        place = place if place < standing else 0
        foe = Cell.at(fighters, place).value
        left = sign * Fighter.at(foe).left + meets_cover * cover_of(Fighter.at(foe)) * rule.NO_CAP
        if left < least:
            least, count = left, 0
        Cell.at(found, count).value = foe
        count += left == least
        place, to_see = place + 1, to_see - 1
    return count, least


def remember_weakest(field: Field, side: Side) -> None:
    """While `tied` is 0, `least` is only a bound: no foe has less."""
    side.tied, side.least = list_least(field, side, 1, side.weakest, 0)
    side.sole = Cell.at(side.weakest, 0).value


def forget_weakest(side: Side) -> None:
    side.tied = side.least = 0


def lower(fighter: Fighter, cell: int, points: int) -> None:
    """Take points, 1 or more, off a trait, keeping the other side's weakest foes up to date."""
    left = Cell.at(cell).value - points
    Cell.at(cell).value = left
    if cell == address_of(fighter) and fighter.status == STANDING:
        watcher = Side.at(fighter.watcher)
        if left < watcher.least:
            watcher.tied, watcher.sole, watcher.least = 1, cell, left
        elif left == watcher.least:
            watcher.tied = 0


def restore(fighter: Fighter, points: int) -> int:
    """Give points back to the vital, likewise. Returns how many it could take."""
    watcher, healed = Side.at(fighter.watcher), rule.healing_of(points, fighter.left, fighter.unhurt)
    if fighter.left == watcher.least:
        watcher.tied = 0
    fighter.left += healed
    return healed


def other_vitals_hold(field: Field, fighter: Fighter) -> bool:
    for index in range(field.other_vital_count):
        keep_rolled()
        if Cell.at(Cell.at(fighter.other_vitals, index).value).value == 0:
            return False
    return True


@kept_apart
def put_out(field: Field, fighter: Fighter) -> None:
    """Take someone, whose status has just changed, out of the lists of those standing."""
    side = Side.at(fighter.side)
    fighter.actions_left = 0
    side.standing -= 1
    if side.standing == 0:
        field.sides_standing -= 1
        field.side_sum -= side.number
    if field.has_tactics:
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
def stand_up(field: Field, fighter: Fighter) -> None:
    """Put someone who arrives, or is revived, into the lists of those standing."""
    side = Side.at(fighter.side)
    fighter.status = STANDING
    if side.standing == 0:
        field.sides_standing += 1
        field.side_sum += side.number
    side.standing += 1
    place, fighters = field.standing, field.fighters
    while place and Cell.at(fighters, place - 1).value > address_of(fighter):
        Cell.at(fighters, place).value = Cell.at(fighters, place - 1).value
        place -= 1
    Cell.at(fighters, place).value = address_of(fighter)
    field.standing += 1
    _count_in(field, fighter, 1)


def _count_in(field: Field, fighter: Fighter, change: int) -> None:
    if field.has_tactics:
        Side.at(fighter.side).in_front += change * (1 - fighter.is_back)
    address = fighter.side
    while address < field.sides_end:
        keep_rolled()
        Side.at(address).end += change
        address += Side.BYTES
    forget_weakest(Side.at(fighter.watcher))


def let_arrive(field: Field) -> None:
    """The next round's latecomers join, unless their side is beaten."""
    for address in range(field.sides, field.sides_end, Side.BYTES):
        side = Side.at(address)
        if side.to_come and side.standing:
            for member in range(side.members, side.members_end, Fighter.BYTES):
                fighter = Fighter.at(member)
                if fighter.status == ABSENT and fighter.arrives == field.round + 1:
                    side.to_come -= 1
                    stand_up(field, fighter)
                    let_run_out(field, fighter)
