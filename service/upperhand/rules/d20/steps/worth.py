"""What a move is likely to be worth, in hundredths of a hit point dealt or spared."""

from upperhand.rules.abilities.rows import RANGED
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move, Status
from upperhand.rules.d20.steps import paying, rows
from upperhand.rules.d20.steps.field import is_able, is_covered, is_crowded, is_dying

# An aura is weighed as if it reached at most so many foes.
AURA_REACH = 4
_UNBOUNDED = 1 << 40
_MOODS = w.SURPRISED | w.YET_TO_ACT | w.CONCENTRATING | w.BLOODIED


def survey(fight: Fight, actor: Fighter) -> None:
    """Note what every worth of this choice depends on."""
    left = standing = top = 0
    marks = _MOODS
    for foe in actor.side.foes:
        is_there = (foe.status == w.STANDING) & (foe.bars & w.NO_TARGETING == 0)
        left, standing = left + foe.hp * is_there, standing + is_there
        top, marks = max(top, foe.hp), marks | foe.marks
    fight.foes_left, fight.foes_standing, fight.is_pressed = 100 * left, standing, is_crowded(fight, actor)
    fight.top_left, fight.foes_marks = 100 * top, marks
    dealt, needy, thirds, rescue, is_afflicted = 1, 0, 0, 0, False
    for ally in actor.side.members:
        dealt += ally.creature.threat * is_able(ally)
        is_hurt = (2 * ally.hp <= ally.most) & (not ally.is_dead)
        needy, thirds = needy + is_hurt, max(thirds, _urgency(ally) * is_hurt)
        rescue = max(rescue, _of_rescue(ally) * is_dying(ally))
        for held in ally.held:
            is_afflicted |= (held.status.sway < 0) | (held.status.points < 0)
    fight.needs = w.ALWAYS | w.HURT * (needy > 0) | w.AFFLICTED * is_afflicted
    fight.needy, fight.urgency, fight.rescue = needy, thirds, rescue
    # The tenths of a round that the foes are likely to last.
    fight.tenths_left = 10 * fight.foes_left // dealt
    slot = actor.creature.top_slot
    while slot and not paying.has_spare_slot(actor, slot):
        slot -= 1
    fight.top_slot = slot


def ceiling(fight: Fight, actor: Fighter, move: Move, boost: int) -> int:
    """The most that it can be worth on one target."""
    index = move.index * w.SPELL_LEVELS + boost
    if actor.ceilings[index] == 0:
        actor.ceilings[index] = 1 + _at_best(actor, move, boost)
    most = actor.ceilings[index] - 1
    if not move.is_aid:
        return min(most, fight.top_left)
    if move.rules and move.answers & fight.needs & ~w.HURT:
        return _UNBOUNDED
    healing = _mean(move, boost) * fight.urgency // 3 + fight.rescue if move.parts else 0
    return healing + min(most, fight.foes_left // 2) + move.own_worth


def _at_best(actor: Fighter, move: Move, boost: int) -> int:
    """An attack, or the condition that an aid gives, with all in its favour that play can change."""
    best, status = 0, move.status
    for target in actor.side.members if move.is_aid else actor.side.foes:
        gain = 0 if status is None or rows.is_immune(target, status) else _for_holder(status, target)
        harm = max(0, -gain) + move.opening
        best = max(best, gain if move.is_aid else _expected(move, target, boost, harm, _UNBOUNDED, False))
    return best


def is_left_alone(foe: Fighter) -> bool:
    """Whether a condition keeps them out of the fight for good, or until they are hurt."""
    return foe.bars & w.NO_ACTIONS != 0 and (
        foe.bars & w.OUT_FOR_GOOD != 0 or foe.triggers & ~foe.creature.triggers & w.ON_HURT != 0
    )


def could_affect(move: Move, target: Fighter) -> bool:
    creature = target.creature
    if move.damage_kinds and not (
        creature.has_defences and move.damage_kinds & ~creature.immune[move.grade] == 0
    ):
        return True
    status = move.status
    return move.extra > 0 or (status is not None and not rows.is_immune(target, status))


def worth_of(fight: Fight, actor: Fighter, move: Move, target: Fighter, boost: int) -> int:
    return (
        _of_aid(fight, move, target, boost) if move.is_aid else _of_attack(fight, actor, move, target, boost)
    )


def _of_attack(fight: Fight, actor: Fighter, move: Move, target: Fighter, boost: int) -> int:
    """No blow is worth more than the target has left."""
    left, harm, status = 100 * target.hp, 0, move.status
    if status is not None and not is_held(target, status):
        harm = 0 if target.bars & w.NO_ACTIONS else max(0, -_for_holder(status, target))
        if fight.foes_standing == 1 and _only_delays(status):
            harm = 0
        harm += move.opening * (fight.foes_marks & move.opening_marks == 0)
        harm = min(harm, left * 3 // 4)
        # Whoever can shrug a failed save off must first be made to run out of that.
        harm = harm // 3 if target.triggers & w.LATE_SAVE else harm
    worth = _expected(move, target, boost, harm, left, fight.is_pressed)
    return (worth + 3) // 4 if is_left_alone(target) and fight.foes_standing > 1 else worth


def _expected(move: Move, target: Fighter, boost: int, harm: int, left: int, is_pressed: bool) -> int:
    creature, chance = target.creature, 100
    if move.rolls:
        chance = 5 * max(1, min(19, 21 + move.to_hit - creature.ac))
        if is_pressed and move.kinds & RANGED:
            chance = chance * chance // 100
    elif move.save >= 0:
        chance = 5 * max(0, min(20, move.dc - 1 - creature.saves[move.save]))
    mean = _mean(move, boost)
    if move.damage_kinds & creature.minded and move.mean:
        mean = mean * _getting_through(move, target) // move.mean
    hit = min(mean + move.extra + harm, left)
    return (chance * hit + (100 - chance) * move.half * min(mean // 2, left)) // 100


def _only_delays(status: Status) -> bool:
    """Whether its holder cannot be harmed while it lasts, which gains nothing against the last foe."""
    is_out_of_reach = status.bars & w.NO_TARGETING != 0 or status.triggers & w.ON_HURT != 0
    return status.points == 0 and status.bars & w.NO_ACTIONS != 0 and is_out_of_reach


def _mean(move: Move, boost: int) -> int:
    upcast = move.upcast
    return move.mean if upcast is None else move.mean + boost * upcast.mean


def _getting_through(move: Move, target: Fighter) -> int:
    creature, total = target.creature, 0
    for part in move.parts:
        if part.kind & creature.immune[move.grade] == 0:
            halved = part.mean // 2 if part.kind & creature.resists[move.grade] else part.mean
            total += 2 * halved if part.kind & creature.weak else halved
    return total


def _for_holder(status: Status, holder: Fighter) -> int:
    """What sways attacks means less to someone whose best move has no attack roll."""
    creature = holder.creature
    threat = creature.threat
    if status.triggers & (w.ON_ROLL | w.ON_DEAL) and status.bars & w.NO_ACTIONS == 0:
        is_caster = (
            len(creature.routines) == 0 and len(creature.actions) > 0 and not creature.actions[0].rolls
        )
        threat = threat // 3 if is_caster else threat
    return (status.points + status.sway * threat // 100) * status.lasts_tenths // 10


def boon(fight: Fight, status: Status, holder: Fighter) -> int:
    """What a helpful condition is worth, which is little when the foes have little left."""
    if is_held(holder, status):
        return 0
    worth = _for_holder(status, holder) * min(fight.tenths_left, status.lasts_tenths) // status.lasts_tenths
    if status.triggers & w.ON_FOE_TURN:
        reached = 0 if is_covered(fight, holder) else min(fight.foes_standing, AURA_REACH)
        worth = worth * reached // AURA_REACH
    # A blow may break the concentration.
    return min(worth * (3 - (status.needs_focus and fight.is_pressed)) // 3, fight.foes_left // 2)


def _of_aid(fight: Fight, move: Move, target: Fighter, boost: int) -> int:
    """Healing is for the fallen first, and then for those who are about to fall."""
    worth, threat, status = 0, target.creature.threat, move.status
    if move.parts and target.bars & w.NO_HEALING == 0:
        healed = min(_mean(move, boost), 100 * (target.most - target.hp))
        if target.status != w.STANDING:
            return healed + _of_rescue(target)
        worth = healed * _urgency(target) // 3
    if status is not None:
        worth += boon(fight, status, target)
        if move.own_status is None and not is_held(target, status):
            worth += min(move.own_worth, fight.foes_left // 3)
    for rule in move.rules:
        worth += min(rule.actions * threat, fight.foes_left // 2)
        for name in rule.ends:
            worth += _relief(target, name)
        for gain in rule.gains:
            if gain.pool < 0 and target.temporary == 0:
                worth += min(gain.amount[0].mean, fight.foes_left // 4) // 2
    return worth


def _urgency(ally: Fighter) -> int:
    """How many thirds of what is healed count."""
    return (2 * ally.hp <= ally.most) + 2 * (4 * ally.hp <= ally.most)


def _of_rescue(ally: Fighter) -> int:
    return 2 * ally.creature.threat + 50 * ally.most


def _relief(holder: Fighter, name: int) -> int:
    """What it is worth to end their conditions of that name, or with -1 one that can be escaped."""
    worth = 0
    for held in holder.held:
        if rows.is_named(held.status, name) or (name < 0 and held.status.escape > 0):
            worth += max(0, -_for_holder(held.status, holder))
    return worth


def of_escape(actor: Fighter) -> int:
    return _relief(actor, -1) // 2


def is_held(holder: Fighter, status: Status) -> bool:
    return rows.is_immune(holder, status) or rows.has(holder, status.slot)
