"""Who is standing, whom they aim at, and what lands on them."""

from upperhand.kernel.compiling import inlined
from upperhand.kernel.draws import TARGET_WORD, high, low, word
from upperhand.kernel.tables import ADVANTAGE, BACKFIRE, HINDRANCE, RANDOM, WEAKEST, Arena, Row, Table
from upperhand.rules.arithmetic import NO_CAP, pick


@inlined
def choose_target(arena: Arena, actor: int, stream: int) -> int:
    seat = arena.seats[actor]
    side = arena.sides[seat.side]
    fraction = high(word(stream, TARGET_WORD))
    target: int
    if seat.aim == WEAKEST and len(arena.sides) == 2:
        start = seat.side * len(arena.seats)
        if side.tied == 0:
            side.tied, side.least = _extremes(arena, side, 1, arena.weakest, start)
        target = arena.weakest[low(start + pick(fraction, side.tied))]
    elif seat.aim == RANDOM:
        target = _foe(arena, side, pick(fraction, arena.field[0].standing - side.standing))
    else:
        count, _ = _extremes(arena, side, 1 if seat.aim == WEAKEST else -1, arena.tied, 0)
        target = arena.tied[low(pick(fraction, count))]
    return target


@inlined
def remember_weakest(arena: Arena) -> None:
    """Done once before all trials, so that none has to."""
    if len(arena.sides) == 2:
        for index in range(2):
            side = arena.sides[index]
            side.tied, side.least = _extremes(arena, side, 1, arena.weakest, index * len(arena.seats))


@inlined
def _foe(arena: Arena, side: Row, number: int) -> int:
    """Foes are counted from the end of one's own side, round to its start."""
    place, standing = side.end + number, arena.field[0].standing
    foe: int = arena.standing[low(place - standing if place >= standing else place)]
    return foe


@inlined
def _extremes(arena: Arena, side: Row, sign: int, found: Table, start: int) -> tuple[int, int]:
    """List the foes with least of `sign` times their vital. Returns how many, and that least."""
    least, count = NO_CAP, 0
    for number in range(arena.field[0].standing - side.standing):
        foe = _foe(arena, side, number)
        left = sign * arena.cells[foe]
        count *= left >= least
        least = min(least, left)
        found[low(start + count)] = foe
        count += left == least
    return count, least


@inlined
def lower(arena: Arena, who: int, cell: int, points: int) -> None:
    """Take points off a trait, keeping the other side's weakest foes up to date."""
    left = arena.cells[cell] - points
    arena.cells[cell] = left
    if cell == who and len(arena.sides) == 2:
        other = arena.seats[who].side ^ 1
        side = arena.sides[other]
        if left < side.least:
            side.tied, side.least = 1, left
            arena.weakest[low(other * len(arena.seats))] = who
        elif left == side.least and points > 0:
            side.tied = 0


@inlined
def land(arena: Arena, kind: int, by: int, to: int, harms: int, points: int) -> None:
    if kind == ADVANTAGE:
        arena.sides[arena.seats[by].side].advantage += points
    elif kind == HINDRANCE:
        arena.fighters[to].hindrance = max(arena.fighters[to].hindrance, points)
    elif points > 0:
        lost = _hurt(arena, to, harms, points)
        arena.seats[to].taken += lost
        if kind != BACKFIRE:
            arena.seats[by].dealt += lost


@inlined
def _hurt(arena: Arena, who: int, harms: int, points: int) -> int:
    """Returns the points really lost."""
    seat, cells = arena.seats[who], arena.cells
    path = arena.paths[seat.paths + harms]
    lost = 0
    if path.runs_on:
        for cell in (path.skill_cell, path.attribute_cell):
            taken = max(0, min(points - lost, cells[cell]))
            cells[cell] -= taken
            lost += taken
    taken = min(points - lost, cells[path.endurance_cell])
    is_down = taken == cells[path.endurance_cell]
    was_standing = not arena.fighters[who].is_out
    lower(arena, who, path.endurance_cell, taken)
    if (is_down | (cells[who] <= seat.yield_at)) and was_standing:
        _put_out(arena, who)
    total: int = lost + taken
    return total


@inlined
def _put_out(arena: Arena, who: int) -> None:
    field, own = arena.field[0], arena.seats[who].side
    arena.fighters[who].is_out = 1
    arena.fighters[who].has_turn = 0
    arena.seats[who].out += 1
    arena.sides[own].standing -= 1
    field.sides_standing -= arena.sides[own].standing == 0
    if field.sides_standing < 2:
        return
    field.standing -= 1
    for place in range(field.standing):
        arena.standing[place] = arena.standing[place + (arena.standing[place] >= who)]
    for index in range(len(arena.sides)):
        side = arena.sides[index]
        side.end -= index >= own
        if index != own:
            side.tied, side.least = 0, 0
