"""Dice and answers. Each beat's draws have addresses, so an undo rolls nothing anew."""

from upperhand.rules.arithmetic import pick
from upperhand.rules.d20.records import Fight, Fighter, Part, Rule
from upperhand.rules.luck.chance import word
from upperhand.schemas import limits

# Odd strides, so that no two addresses differ in their high bits alone.
DRAWS_PER_STRIKE = 1_021
DRAWS_PER_BEAT = 1_031 * DRAWS_PER_STRIKE
BEATS_PER_TURN = 2 * limits.CONTESTANTS + 1
TURNS_PER_ROUND = limits.CONTESTANTS + 3
# In place of a seat, for the draws of nobody's turn.
ROUND_START, ROUND_END = limits.CONTESTANTS, limits.CONTESTANTS + 1
# A beat's first draws are lots. Those of its move or its turn's edge follow, and then those of each strike.
CHOOSING, PLAYING, FIRST_STRIKE = range(3)
NO, YES = 1, 2


def go_to(fight: Fight, turn: int, beat: int, strike: int) -> None:
    beats = (fight.round * TURNS_PER_ROUND + turn) * BEATS_PER_TURN + beat
    fight.draw = beats * DRAWS_PER_BEAT + strike * DRAWS_PER_STRIKE


def face(fight: Fight, size: int) -> int:
    fight.draw += 1
    if fight.table:
        return fight.table.face(fight.draw, size)
    if fight.script:
        return fight.script.pop()
    return 1 + pick(word(fight.key, fight.draw) & 0xFFFFFFFF, size)


def lot(fight: Fight, count: int) -> int:
    """Which of so many equals. Only live play has to know that a lot among one is no roll."""
    if (fight.table or fight.script) and count == 1:
        fight.draw += 1
        return 0
    return face(fight, count) - 1


def d20(fight: Fight, edge: int) -> int:
    """The second die has its address whether or not it is rolled."""
    first = face(fight, 20)
    if edge == 0:
        fight.draw += 1
        return first
    second = face(fight, 20)
    return max(first, second) if edge > 0 else min(first, second)


def thrown(fight: Fight, part: Part, times: int) -> int:
    total = 0
    for _ in range(part.count * times):
        total += face(fight, part.size)
    return total * part.sign + part.flat


def total_of(fight: Fight, parts: list[Part]) -> int:
    total = 0
    for part in parts:
        total += thrown(fight, part, 1)
    return total


def agrees(fight: Fight, owner: Fighter, rule: Rule | None, is_wanted: bool) -> bool:
    """Whether they use a row that has a cost; with no row, whether they yield. Tactics say `is_wanted`."""
    if fight.table:
        return fight.table.agrees(owner, rule, is_wanted)
    if fight.script:
        return fight.script.pop() == YES
    return is_wanted
