"""What a move is likely to be worth, in hundredths of a hit point dealt or spared."""

from upperhand.rules.abilities.rows import RANGED
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move, Status
from upperhand.rules.d20.steps import rows
from upperhand.rules.d20.steps.field import is_able, is_covered, is_crowded

# An aura is weighed as if it reached at most so many foes.
AURA_REACH = 4


def survey(fight: Fight, actor: Fighter) -> None:
    """Note what every worth of this choice depends on."""
    left = standing = 0
    for foe in actor.side.foes:
        if foe.status == w.STANDING and foe.bars & w.NO_TARGETING == 0:
            left, standing = left + foe.hp, standing + 1
    fight.foes_left, fight.foes_standing, fight.is_pressed = 100 * left, standing, is_crowded(fight, actor)
    dealt = 1
    for ally in actor.side.members:
        dealt += ally.creature.threat * is_able(ally)
    # The tenths of a round that the foes are likely to last.
    fight.tenths_left = 10 * fight.foes_left // dealt


def would_wake(foe: Fighter) -> bool:
    """Whether a condition keeps them out of the fight until they are hurt."""
    return foe.bars & w.NO_ACTIONS != 0 and foe.triggers & ~foe.creature.triggers & w.ON_HURT != 0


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
    creature, left, chance = target.creature, 100 * target.hp, 100
    if move.rolls:
        chance = 5 * max(1, min(19, 21 + move.to_hit - creature.ac))
        if fight.is_pressed and move.kinds & RANGED:
            chance = chance * chance // 100
    elif move.save >= 0:
        chance = 5 * max(0, min(20, move.dc - 1 - creature.saves[move.save]))
    mean = _mean(move, boost)
    if creature.has_defences and move.mean:
        mean = mean * _getting_through(move, target) // move.mean
    hit, status = mean + move.extra, move.status
    if status is not None and not is_held(target, status):
        harm = 0 if target.bars & w.NO_ACTIONS else max(0, -_for_holder(status, target))
        if fight.foes_standing == 1 and _only_delays(status):
            harm = 0
        # Whoever can shrug a failed save off must first be made to run out of that.
        hit += min(harm, left * 3 // 4) // (3 if target.triggers & w.LATE_SAVE else 1)
    worth = (chance * min(hit, left) + (100 - chance) * move.half * min(mean // 2, left)) // 100
    return (worth + 3) // 4 if fight.foes_standing > 1 and would_wake(target) else worth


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
            return healed + 2 * threat + 100 * target.most // 2
        worth = healed if 4 * target.hp <= target.most else healed // 3 if 2 * target.hp <= target.most else 0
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
