"""Effects land, at once or at the round's end."""

from upperhand.kernel.compiled.conditions import end_condition, give_condition, let_run_out
from upperhand.kernel.compiled.field import lower, put_out, restore, stand_up
from upperhand.kernel.compiled.targets import can_be_revived
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import (
    ADVANTAGE,
    BACKFIRE,
    CURE,
    DOWN,
    HEAL,
    HINDRANCE,
    INFLICT,
    STANDING,
    YIELDING,
    Bearer,
    Condition,
    Field,
    Fighter,
    FighterTally,
    Impact,
    Move,
    Path,
    Run,
    Side,
    Slot,
)
from upperhand.rules import arithmetic as rule


def deliver(field: Field, kind: int, move: Move, by: Fighter, to: Fighter, what: int, points: int) -> None:
    """`what` is a path, or a condition that holds through round `points`."""
    if not field.is_simultaneous:
        land(field, kind, move, by, to, what, points)
    else:
        defer(field, kind, move, by, to, what, points)


def defer(field: Field, kind: int, move: Move, by: Fighter, to: Fighter, what: int, points: int) -> None:
    if field.deferred_end == field.deferred_limit:
        Run.at(field.run).overflowed = 1
    else:
        impact = Impact.at(field.deferred_end)
        impact.kind, impact.what, impact.points = kind, what, points
        impact.move, impact.by, impact.to = address_of(move), address_of(by), address_of(to)
        field.deferred_end += Impact.BYTES


def land_deferred(field: Field) -> None:
    """The round's aids, and then the rest."""
    if field.has_tactics:
        for address in range(field.deferred, field.deferred_end, Impact.BYTES):
            impact = Impact.at(address)
            if impact.kind >= HEAL:
                _aid(
                    field,
                    impact.kind,
                    Move.at(impact.move),
                    Fighter.at(impact.to),
                    impact.what,
                    impact.points,
                )
    for address in range(field.deferred, field.deferred_end, Impact.BYTES):
        impact = Impact.at(address)
        if impact.kind < HEAL:
            by, to = Fighter.at(impact.by), Fighter.at(impact.to)
            land(field, impact.kind, Move.at(impact.move), by, to, impact.what, impact.points)
    field.deferred_end = field.deferred


def land(field: Field, kind: int, move: Move, by: Fighter, to: Fighter, what: int, points: int) -> None:
    if field.has_tactics and kind >= INFLICT:
        _aid(field, kind, move, to, what, points)
    elif field.for_chips and kind == ADVANTAGE:
        _take_chips(field, move, by, to, points)
    elif kind == ADVANTAGE:
        Side.at(by.side).advantage += points
        move.advantage_won += points
    elif kind == HINDRANCE:
        to.hindrance = max(to.hindrance, points)
    elif points > 0:
        path = Path.at(what)
        if field.has_abilities and not (path.first_attribute or path.other_vital):
            points -= _absorbed(field, to, points)
            if points == 0:
                return
        lost = _run_on(to, path, points) if path.first_attribute else 0
        taken, is_downed = _wound(field, to, path.other_vital or address_of(to), points - lost)
        if kind != BACKFIRE:
            move.dealt += lost + taken
            if is_downed:
                move.downed += 1


@kept_apart
def _aid(field: Field, kind: int, move: Move, to: Fighter, condition: int, points: int) -> None:
    """Healing, or a condition that comes or goes."""
    if kind == HEAL:
        if to.status == STANDING or (move.revives and can_be_revived(field, to)):
            move.healed += restore(to, points)
            if to.status == DOWN and to.left:
                to.was_revived = 1
                stand_up(field, to)
    elif kind == CURE:
        end_condition(to, Slot.at(to.slots + Condition.at(condition).slot))
    elif to.status == STANDING:
        # Only harm to a foe, and healing of an ally, are to the move's credit.
        is_credited = (Condition.at(condition).adds_drain > 0) == (kind == INFLICT)
        give_condition(to, condition, points, address_of(move) * is_credited)


@kept_apart
def _take_chips(field: Field, move: Move, by: Fighter, to: Fighter, points: int) -> None:
    """What is counted as advantage is the chips won, less those lost."""
    moved = rule.chips_moved(points, by.chips, to.chips)
    by.chips += moved
    to.chips -= moved
    move.advantage_won += moved
    Move.at(to.defenses).advantage_won -= moved
    if moved and to.chips == 0 and to.status <= YIELDING:
        was, to.status = to.status, DOWN
        if was == STANDING:
            put_out(field, to)


def _absorbed(field: Field, fighter: Fighter, points: int) -> int:
    """What their temporary points take of damage to the vital."""
    pool = Cell.at(Bearer.at(fighter.bearer).pools + field.temporary)
    absorbed = min(points, pool.value)
    pool.value -= absorbed
    return absorbed


def _wound(field: Field, fighter: Fighter, cell: int, points: int) -> tuple[int, bool]:
    """Damage reaches a vital. Returns the points that it took, and whether that downed the fighter."""
    endurance = Cell.at(cell).value
    taken = min(points, endurance)
    FighterTally.at(fighter.tally).taken += taken
    if taken:
        lower(fighter, cell, taken)
    if (taken < endurance and fighter.left > fighter.yield_at) or fighter.status > YIELDING:
        return taken, False
    was, fighter.status = fighter.status, DOWN if taken == endurance else YIELDING
    if was == STANDING:
        put_out(field, fighter)
    return taken, taken == endurance


def _run_on(fighter: Fighter, path: Path, points: int) -> int:
    """What a skill and an attribute take of the damage before it reaches the endurance."""
    skill, attribute = Cell.at(path.first_skill), Cell.at(path.first_attribute)
    from_skill = max(0, min(points, skill.value))
    from_attribute = min(points - from_skill, attribute.value)
    skill.value -= from_skill
    attribute.value -= from_attribute
    lost = from_skill + from_attribute
    FighterTally.at(fighter.tally).taken += lost
    return lost


def land_conditions(field: Field) -> None:
    """Their damage and healing land, and then they run out."""
    is_ongoing = field.sides_standing > 1
    # From the end, since the list closes up behind whoever goes out.
    for place in range(field.standing - 1, -1, -1):
        fighter = Fighter.at(Cell.at(field.fighters, place).value)
        if fighter.held:
            if fighter.drain and is_ongoing:
                _drain(field, fighter)
            let_run_out(field, fighter)


@kept_apart
def _drain(field: Field, fighter: Fighter) -> None:
    """What really lands is credited to the moves behind the conditions, in the order of their names."""
    drain = fighter.drain
    if field.has_abilities and drain > 0:
        drain -= _absorbed(field, fighter, drain)
    points = min(drain, fighter.left) if drain > 0 else restore(fighter, -drain)
    is_fatal = drain >= fighter.left
    for address in range(fighter.slots, fighter.slots + field.slot_bytes, Slot.BYTES):
        slot = Slot.at(address)
        own = Condition.at(slot.condition).adds_drain if slot.condition else 0
        share = max(0, min(points, own if drain > 0 else -own))
        points -= share
        if share and slot.source:
            move = Move.at(slot.source)
            move.dealt += share * (drain > 0)
            move.healed += share * (drain < 0)
            move.downed += is_fatal and points == 0
    if drain > 0:
        _wound(field, fighter, address_of(fighter), drain)
