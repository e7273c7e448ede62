"""Damage and healing, and going down and getting up."""

from upperhand.rules.abilities import firing
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Blow, Fight, Fighter, Part
from upperhand.rules.d20.steps import luck, rolls, rows, statuses
from upperhand.rules.d20.steps.field import is_dying, set_status

DEATH_SAVES = 3
DEATH_SAVE_DC = LEAST_CONCENTRATION_DC = 10
# A blow this small is not worth a reaction.
_TRIFLE = 4


def grade_of(kinds: int) -> int:
    """Which of a creature's lists of resistances holds: plain, silvered, adamantine or magical."""
    return 3 if kinds & w.MAGICAL else 2 if kinds & w.ADAMANTINE else 1 if kinds & w.SILVERED else 0


def roll_blow(fight: Fight, blow: Blow, parts: list[Part], times: int) -> None:
    blow.kinds.clear()
    blow.amounts.clear()
    for part in parts:
        add_to(blow, part.kind, luck.thrown(fight, part, times))


def add_to(blow: Blow, kind: int, amount: int) -> None:
    for index in range(len(blow.kinds)):
        if blow.kinds[index] == kind:
            blow.amounts[index] += amount
            return
    blow.kinds.append(kind)
    blow.amounts.append(amount)


def wound(fight: Fight, by: Fighter, credit: int, target: Fighter, blow: Blow, kinds: int, share: int) -> int:
    """Land `share` percent of a blow. Returns the damage that got through."""
    moment, creature, total, felt, is_cut = fight.moment, target.creature, 0, kinds, False
    for index in range(len(blow.kinds)):
        kind, points = blow.kinds[index], max(0, blow.amounts[index])
        if share != 100:
            points = points * share // 100
        if creature.has_defences or target.triggers & w.ON_TAKE:
            firing.begin(moment)
            if target.triggers & w.ON_TAKE:
                moment.amount = moment.dealt = points
                rows.fire(fight, w.ON_TAKE, target, by, fight.no_move, kinds | kind)
                # What is taken off a blow comes off one of its parts.
                moment.added, is_cut = 0 if is_cut else moment.added, is_cut or moment.added != 0
            grade = grade_of(kinds)
            resisted = 0 if kind & creature.immune[grade] else 50 if kind & creature.resists[grade] else 100
            moment.resisted = min(moment.resisted, resisted)
            moment.worsened = max(moment.worsened, 200 if kind & creature.weak else 100)
            points = firing.adjusted(points, moment)
        total, felt = total + points, felt | kind * (points > 0)
    if total and target.triggers & w.LATE_TAKE:
        moment.amount, moment.dealt, moment.is_wanted = total, total, total > _TRIFLE or total >= target.hp
        rows.fire(fight, w.LATE_TAKE, target, by, fight.no_move, felt)
        total = firing.adjusted(total, moment)
    _lose(fight, by, credit, target, total, felt)
    return total


def _lose(fight: Fight, by: Fighter, credit: int, target: Fighter, points: int, kinds: int) -> None:
    soaked = min(points, target.temporary)
    target.temporary -= soaked
    lost = min(points - soaked, target.hp)
    over = points - soaked - lost
    if lost == target.hp and target.triggers & w.ON_FALL:
        lost -= min(_holds_on(fight, by, target, points, kinds), lost)
    target.hp -= lost
    _count(by, credit, target, lost)
    if fight.table:
        fight.table.log.hurt(by, target, points, lost, soaked)
    if target.hp == 0:
        fall(fight, by, target, over >= target.most)
    elif points and (target.focus or target.yield_at or target.triggers & w.ON_HURT):
        _bear(fight, by, target, points, kinds)


def _count(by: Fighter, credit: int, target: Fighter, lost: int) -> None:
    target.counts[target.taken_at] += lost
    if by is not target:
        by.counts[credit * w.MOVE_COUNTS + w.DEALT] += lost


def _holds_on(fight: Fight, by: Fighter, target: Fighter, points: int, kinds: int) -> int:
    """The hit points that a row leaves them with. The other rows land only if there are none."""
    first, fight.moment.amount, fight.moment.dealt = fight.deed_count, points, points
    rows.fire(fight, w.ON_FALL, target, by, fight.no_move, kinds)
    for index in range(first, fight.deed_count):
        rule = fight.deeds[index].rule
        if rule.heal:
            if fight.table:
                fight.table.log.because(rule.name)
            dc = rule.dc + points * rule.dc_adds_damage
            holds = rule.save < 0 or rolls.saves(fight, target, by, rule.save, dc, 0, True) == rule.needs_pass
            if fight.table:
                fight.table.log.resumed()
            if holds:
                fight.deed_count = first
                return luck.total_of(fight, rule.heal)
    return 0


def _bear(fight: Fight, by: Fighter, target: Fighter, points: int, kinds: int) -> None:
    if target.focus:
        if fight.table:
            fight.table.log.because("Concentration")
        dc = max(LEAST_CONCENTRATION_DC, points // 2)
        if not rolls.saves(fight, target, by, w.CON, dc, w.CONCENTRATION, False):
            statuses.release(fight, target, False)
    if target.hp <= target.yield_at and luck.agrees(fight, target, None, True):
        flee(fight, target)
    elif target.triggers & w.ON_HURT:
        rows.restamp(fight, target)
        target.lost_now += points
        fight.moment.amount, fight.moment.dealt = target.lost_now, points
        rows.fire(fight, w.ON_HURT, target, by, fight.no_move, kinds)


def fall(fight: Fight, by: Fighter, target: Fighter, is_slain: bool) -> None:
    set_status(fight, target, w.DOWN)
    target.has_fallen, target.temporary = True, 0
    by.counts[by.taken_at + 1] += by.side is not target.side
    if fight.table:
        fight.table.log.fell(target)
    if is_slain:
        die(fight, target)
    if fight.has_statuses:
        statuses.end_all(fight, target)


def die(fight: Fight, fighter: Fighter) -> None:
    """Only a hero's death is told apart from being down."""
    if is_dying(fighter):
        fighter.is_dead = True
        if fight.table:
            fight.table.log.died(fighter)


def slay(fight: Fight, by: Fighter, credit: int, target: Fighter) -> None:
    lost, target.hp = target.hp, 0
    _count(by, credit, target, lost)
    if fight.table:
        fight.table.log.hurt(by, target, lost, lost, 0)
    fall(fight, by, target, True)


def flee(fight: Fight, fighter: Fighter) -> None:
    set_status(fight, fighter, w.FLED)
    if fight.table:
        fight.table.log.fled(fighter)
    statuses.end_all(fight, fighter)


def heal(fight: Fight, by: Fighter, credit: int, target: Fighter, points: int) -> None:
    if target.status != w.STANDING and not is_dying(target):
        return
    healed = 0 if target.bars & w.NO_HEALING else max(0, min(points, target.most - target.hp))
    target.hp += healed
    by.counts[credit * w.MOVE_COUNTS + w.HEALED] += healed
    is_revived = healed > 0 and target.status == w.DOWN
    if is_revived:
        set_status(fight, target, w.STANDING)
        target.successes = target.failures = 0
    if fight.table:
        fight.table.log.healed(by, target, points, healed, is_revived)


def drain(fight: Fight, by: Fighter, target: Fighter, points: int) -> None:
    """They die if nothing is left of their maximum."""
    target.most = max(target.most - points, target.hp)
    if fight.table:
        fight.table.log.drained(by, target, points)
    if target.most == 0:
        die(fight, target)


def death_save(fight: Fight, hero: Fighter) -> None:
    if fight.table:
        fight.table.expect_save(hero, "death", 0)
    natural = luck.d20(fight, 0)
    if fight.table:
        fight.table.log.saved(hero, -1, DEATH_SAVE_DC, natural, 0, 0, natural >= DEATH_SAVE_DC)
    if natural == 20:
        heal(fight, hero, fight.no_move.index, hero, 1)
    elif natural >= DEATH_SAVE_DC:
        hero.successes += 1
    else:
        hero.failures = min(DEATH_SAVES, hero.failures + 1 + (natural == 1))
        if hero.failures == DEATH_SAVES:
            die(fight, hero)
