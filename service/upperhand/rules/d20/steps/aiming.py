"""Whom automatic play picks."""

from upperhand.rules.arithmetic import has_at_least, has_at_most, share_left
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Line, Move
from upperhand.rules.d20.steps import luck, rows, worth
from upperhand.rules.d20.steps.field import is_covered, may_pick

# Those who pass a line's tests come before the others, whatever the aim.
_PASSING = 1 << 40
# A foe whom a blow would wake comes after all the others.
_ASLEEP = 1 << 20


def reachable(actor: Fighter, move: Move) -> list[Fighter]:
    if move.is_aid:
        return actor.alone if move.reach == w.SELF else actor.side.members
    return actor.side.foes


def rays(move: Move, boost: int) -> int:
    return move.times + boost * move.spreads if move.times > 1 else 1


def most_targets(move: Move, boost: int) -> int:
    return move.targets + boost * move.spreads if move.times == 1 else 1


def key_of(aim: int, move: Move, target: Fighter) -> int:
    """Higher is better. An aid compares the share left, and an attack the points."""
    if aim == w.RANDOM:
        return 0
    left = share_left(target.hp, target.most) if move.is_aid else target.hp
    return left if aim == w.STRONGEST else -left


def aim_well(fight: Fight, actor: Fighter, move: Move, boost: int) -> None:
    """Pick `fight.targets` among those whom the move would affect."""
    if move.is_choosy or not _aims_at_one(fight, actor, move):
        _aim_with_care(fight, actor, move, boost)


def _aim_with_care(fight: Fight, actor: Fighter, move: Move, boost: int) -> None:
    _clear(fight)
    for target in reachable(actor, move):
        if may_pick(fight, actor, move, target):
            if move.aims_by_worth:
                key = worth.worth_of(fight, actor, move, target, boost)
                if key > 0 or move.own_status is not None:
                    _list(fight, target, key)
            elif worth.could_affect(move, target) or move.own_status is not None:
                _list(fight, target, key_of(actor.aim, move, target) - _ASLEEP * worth.is_left_alone(target))
    _pick(fight, most_targets(move, boost))


def _aims_at_one(fight: Fight, actor: Fighter, move: Move) -> bool:
    """Most moves ask only who stands within reach, unless a condition keeps some apart.

    The loop has no branch for the processor to guess wrongly.
    """
    bars = actor.bars
    tied, count, best, sign = fight.tied, 0, -_PASSING, (actor.aim == w.STRONGEST) - (actor.aim == w.WEAKEST)
    for foe in actor.side.foes:
        is_out = (foe.status != w.STANDING) | (is_covered(fight, foe) & (not move.is_ranged))
        key = sign * foe.hp - 2 * _PASSING * is_out - _ASLEEP * worth.is_left_alone(foe)
        count *= key <= best
        best, tied[count] = max(best, key), foe
        count, bars = count + (key == best), bars | foe.bars
    if bars & w.KEPT_APART:
        return False
    fight.targets.clear()
    if count and (move.is_ranged or not is_covered(fight, actor)):
        fight.targets.append(tied[luck.lot(fight, count)])
    return True


def aim_by_line(fight: Fight, actor: Fighter, move: Move, line: Line) -> None:
    """Nobody is picked unless someone passes the line's tests."""
    _clear(fight)
    anyone_passes = False
    for target in reachable(actor, move):
        if may_pick(fight, actor, move, target):
            passes = _passes(line, target)
            anyone_passes |= passes
            _list(fight, target, key_of(line.aim, move, target) + _PASSING * passes)
    _pick(fight, move.targets if anyone_passes else 0)


def _passes(line: Line, target: Fighter) -> bool:
    if line.target_is and not line.target_is[target.seat]:
        return False
    if (line.target_has >= 0 and not rows.has(target, line.target_has)) or rows.has(
        target, line.target_lacks
    ):
        return False
    is_low = has_at_most(target.hp, target.most, line.target_at_most)
    return is_low and has_at_least(target.hp, target.most, line.target_at_least)


def aim_back(fight: Fight, actor: Fighter, move: Move, other: Fighter) -> None:
    """A move that a row calls for is made on whoever set the row off, if they still stand."""
    if move.is_aid or move.targets > 1 or other.side is actor.side or other.status != w.STANDING:
        worth.survey(fight, actor)
        aim_well(fight, actor, move, 0)
    else:
        fight.targets.clear()
        if may_pick(fight, actor, move, other):
            fight.targets.append(other)


def next_foe(fight: Fight, actor: Fighter, move: Move) -> Fighter:
    """The weakest foe, for a ray whose target has fallen. It is the actor if there is none."""
    found = actor
    for foe in actor.side.foes:
        if may_pick(fight, actor, move, foe) and (found is actor or foe.hp < found.hp):
            found = foe
    return found


def _clear(fight: Fight) -> None:
    fight.candidates.clear()
    fight.keys.clear()


def _list(fight: Fight, target: Fighter, key: int) -> None:
    fight.candidates.append(target)
    fight.keys.append(key)


def _pick(fight: Fight, most: int) -> None:
    """The best keys first, and among equals by lot."""
    candidates, keys, targets = fight.candidates, fight.keys, fight.targets
    targets.clear()
    if len(candidates) <= most:
        for target in candidates:
            targets.append(target)
        return
    for _ in range(most):
        best, tied = keys[0], 0
        for key in keys:
            best, tied = max(best, key), 1 if key > best else tied + (key == best)
        index, skipped = -1, 1 + luck.lot(fight, tied)
        while skipped:
            index += 1
            skipped -= keys[index] == best
        targets.append(candidates[index])
        keys[index] = -_PASSING
