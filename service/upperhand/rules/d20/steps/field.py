"""Who stands where, and whom a move may pick."""

from upperhand.rules.abilities.firing import holds
from upperhand.rules.abilities.rows import ALLY_NEAR
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move


def is_covered(fight: Fight, fighter: Fighter) -> bool:
    return fight.has_ranks & fighter.is_back & (fighter.side.in_front > 0)


def is_able(fighter: Fighter) -> bool:
    return (fighter.status == w.STANDING) & (fighter.bars & w.NO_ACTIONS == 0)


def is_dying(fighter: Fighter) -> bool:
    return (fighter.status == w.DOWN) & fighter.creature.is_hero & (not fighter.is_dead)


def has_turn(fight: Fight, fighter: Fighter) -> bool:
    return fighter is fight.holder and fight.stage == w.ACTING


def set_status(fight: Fight, fighter: Fighter, status: int) -> None:
    change = (status == w.STANDING) - (fighter.status == w.STANDING)
    side, fighter.status = fighter.side, status
    fight.sides_standing -= side.standing > 0
    side.standing += change
    fight.sides_standing += side.standing > 0
    if not fighter.is_back:
        side.in_front += change


def is_crowded(fight: Fight, fighter: Fighter) -> bool:
    """Whether a foe who can act is within 5 feet, which spoils a shot."""
    if not is_covered(fight, fighter):
        for foe in fighter.side.foes:
            if is_able(foe) and not is_covered(fight, foe):
                return True
    return False


def describe(fight: Fight, owner: Fighter, other: Fighter, kinds: int) -> None:
    """Fill in what rows may test."""
    moment = fight.moment
    if not is_covered(fight, other):
        kinds |= 0 if is_covered(fight, owner) else w.NEAR
        for ally in owner.side.members:
            if ally is not owner and is_able(ally) and not is_covered(fight, ally):
                kinds |= ALLY_NEAR
                break
    if has_turn(fight, owner):
        kinds |= w.OWN_TURN | w.FIRST_TURN * (not owner.has_had_turn) | w.AFTER_ATTACKING * fight.has_attacked
    moment.kinds, moment.marks, moment.other_marks = kinds, marks_of(owner), marks_of(other)
    moment.own_left, moment.own_unhurt = owner.hp, owner.most
    moment.other_left, moment.other_unhurt = other.hp, other.most


def marks_of(fighter: Fighter) -> int:
    moods = w.SURPRISED * fighter.is_surprised | w.YET_TO_ACT * (not fighter.has_had_turn)
    moods |= w.BLOODIED * (2 * fighter.hp <= fighter.most)
    return fighter.marks | moods | w.CONCENTRATING * (fighter.focus > 0)


def may_pick(fight: Fight, actor: Fighter, move: Move, target: Fighter) -> bool:
    """An attack is asked only of foes, and an aid of the actor's own side."""
    if target.status != w.STANDING and not (move.revives and is_dying(target)):
        return False
    if move.is_aid:
        is_free = move.escapes and actor.bars & w.ESCAPABLE == 0
        if is_free or move.reach == (w.OTHERS if target is actor else w.SELF):
            return False
    elif not move.is_ranged and (is_covered(fight, actor) or is_covered(fight, target)):
        return False
    if (actor.bars | target.bars) & w.KEPT_APART and _is_kept_from(actor, move, target):
        return False
    return move.only_if is None or _suits(fight, actor, move, target)


def _is_kept_from(actor: Fighter, move: Move, target: Fighter) -> bool:
    """The swallowed can reach only what swallowed them, and the charmed cannot harm their charmer."""
    if target is actor:
        return False
    for held in actor.held:
        if held.status.bars & w.NO_TARGETING and held.source is not target:
            return True
        if held.status.bars & w.NO_SOURCE and held.source is target and not move.is_aid:
            return True
    return target.bars & w.NO_TARGETING != 0


def _suits(fight: Fight, actor: Fighter, move: Move, target: Fighter) -> bool:
    describe(fight, actor, target, move.kinds)
    tests = move.only_if
    return tests is None or holds(tests, fight.moment)
