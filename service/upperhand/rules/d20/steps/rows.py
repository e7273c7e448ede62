"""Fires a trigger's rows: a fighter's own, their conditions' and their move's. What they land is queued."""

from upperhand.rules.abilities import firing
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move, Rule, Status
from upperhand.rules.d20.steps import luck, paying
from upperhand.rules.d20.steps.field import describe
from upperhand.schemas import limits

_ROLLS = w.LATE_ROLL | w.LATE_DEFEND | w.LATE_SAVE
_SLIGHT_THREAT = 200
_SURE = firing.SUCCESS | firing.BEST


def fire(fight: Fight, trigger: int, owner: Fighter, other: Fighter, move: Move, kinds: int) -> None:
    """Leaves the sums in `fight.moment`, whose numbers the caller may have set."""
    moment = fight.moment
    firing.begin(moment)
    describe(fight, owner, other, kinds)
    moment.trigger, moment.taken = trigger, -1
    if move.triggers & trigger:
        _fire_each(fight, move.rules, owner, other, owner, move.index)
    if owner.creature.triggers & trigger:
        _fire_each(fight, owner.creature.rules, owner, other, owner, move.index)
    for held in owner.held:
        if held.status.triggers & trigger:
            _fire_each(fight, held.status.rules, owner, other, held.source, held.credit)
    moment.is_wanted, moment.amount, moment.dealt = True, 0, 0


def _fire_each(
    fight: Fight, rules: list[Rule], owner: Fighter, other: Fighter, by: Fighter, credit: int
) -> None:
    moment = fight.moment
    for rule in rules:
        if rule.trigger != moment.trigger or not firing.holds(rule, moment):
            continue
        if _goes_ahead(fight, rule, owner, other):
            before = moment.added
            firing.fire(rule, moment)
            moment.added += luck.total_of(fight, rule.add_dice)
            if fight.table:
                fight.table.log.fired(owner, rule, moment.added - before)
            if rule.trigger == w.ON_DEAL:
                for part in rule.damage:
                    if len(fight.parts) < limits.PARTS_PER_BLOW:
                        fight.parts.append(part)
            elif rule.lands and fight.deed_count < limits.DEEDS_AT_ONCE:
                deed = fight.deeds[fight.deed_count]
                deed.rule, deed.owner, deed.other, deed.by, deed.credit = rule, owner, other, by, credit
                deed.kinds, deed.amount = moment.kinds, moment.dealt
                fight.deed_count += 1


def _goes_ahead(fight: Fight, rule: Rule, owner: Fighter, other: Fighter) -> bool:
    """Pays what the row costs. Damage that a row deals sets off no row that would deal more."""
    is_further = (fight.is_echo and rule.provokes) or (fight.is_follow_up and rule.uses >= 0)
    if is_further and rule.trigger != w.ON_FALL:
        return False
    if rule.once:
        restamp(fight, owner)
        if owner.once & rule.once:
            return False
    if rule.is_optional:
        if not (paying.can_afford(fight, owner, rule) and _could_matter(fight, rule, owner, other)):
            return False
        is_wanted = fight.moment.is_wanted and paying.is_spare(owner, paying.cell_of(owner, rule))
        if not luck.agrees(fight, owner, rule, is_wanted and not _is_wasted(rule, owner, other)):
            return False
        paying.afford(fight, owner, rule)
        fight.moment.taken = rule.name_id
    owner.once |= rule.once
    return rule.chance < 0 or luck.face(fight, 100) <= rule.chance


def _is_wasted(rule: Rule, owner: Fighter, other: Fighter) -> bool:
    """A hero keeps a smite, a stunning blow or a Shield for a foe who is worth it."""
    if not (owner.creature.is_hero and (rule.pool >= 0 or rule.slot > 0)):
        return False
    if rule.trigger == w.LATE_DEFEND:
        return other.creature.threat < _SLIGHT_THREAT and 100 * owner.hp > 3 * _SLIGHT_THREAT
    if not (rule.trigger == w.ON_DEAL or rule.harms_other):
        return False
    return 100 * other.hp < (3 * rule.mean // 2 if rule.status is None else owner.creature.threat)


def _could_matter(fight: Fight, rule: Rule, owner: Fighter, other: Fighter) -> bool:
    """Rows of one name are ways to do one thing, so only one of them is paid for."""
    moment = fight.moment
    if rule.name_id == moment.taken:
        return False
    if rule.trigger & _ROLLS:
        short = moment.needed - moment.added
        return (
            short > 0 and moment.swayed & _SURE == 0 and (rule.sways & _SURE != 0 or rule.most_added >= short)
        )
    if rule.trigger == w.ON_CAST:
        return moment.swayed & firing.FAILURE == 0
    victim, status = other if rule.harms_other else owner, rule.status
    if rule.harms_other and rule.uses < 0 and victim.status != w.STANDING:
        return False
    return status is None or rule.mean > 0 or not (is_immune(victim, status) or has(victim, status.slot))


def restamp(fight: Fight, fighter: Fighter) -> None:
    """Forget what was counted in an earlier turn."""
    stamp = fight.round * luck.TURNS_PER_ROUND + fight.place
    if fighter.stamp != stamp:
        fighter.stamp, fighter.once, fighter.lost_now = stamp, 0, 0
    if fight.table:
        fight.table.log.touched.add(fighter)


def is_immune(fighter: Fighter, status: Status) -> bool:
    return status.marks & fighter.creature.immune_marks != 0


def is_named(status: Status, name: int) -> bool:
    for each in status.names:  # noqa: SIM110 (the kernel compiles no generator)
        if each == name:
            return True
    return False


def has(fighter: Fighter, name: int) -> bool:
    for held in fighter.held:  # noqa: SIM110
        if is_named(held.status, name):
            return True
    return False


def fire_own(fight: Fight, owner: Fighter, other: Fighter, aid: Move) -> None:
    """The rows that an aid has for when it lands."""
    describe(fight, owner, other, aid.kinds)
    fight.moment.trigger, fight.moment.taken, fight.moment.dealt = w.ON_HIT, -1, 0
    _fire_each(fight, aid.rules, owner, other, owner, aid.index)
