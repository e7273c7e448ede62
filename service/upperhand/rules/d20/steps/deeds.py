"""Lands what the rows that fired have queued."""

from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Deed, Fight, Fighter, Gain, Status
from upperhand.rules.d20.steps import luck, rolls, rows, statuses, wounds
from upperhand.rules.d20.steps.field import has_turn
from upperhand.schemas import limits

# A condition that costs so much of its holder's threat is worth a legendary resistance.
_GRAVE_SWAY = -25


def matters(target: Fighter, status: Status | None, mean: int) -> bool:
    """Whether a save is against a grave condition, or damage of a third of what is left."""
    return 3 * mean >= 100 * target.hp or (status is not None and status.sway <= _GRAVE_SWAY)


def settle(fight: Fight) -> None:
    index, fight.is_echo = 0, True
    while index < fight.deed_count:
        _land(fight, fight.deeds[index])
        index += 1
    fight.deed_count, fight.is_echo, fight.last_save = 0, False, 0


def _land(fight: Fight, deed: Deed) -> None:
    rule, owner = deed.rule, deed.owner
    if (owner.status == w.STANDING) == (rule.trigger == w.ON_FALL) or (
        rule.trigger == w.ON_FALL and rule.heal
    ):
        return
    if rule.last_save and not rule.last_save & fight.last_save:
        return
    if fight.table:
        fight.table.log.because(rule.name)
    victim, status, share = deed.other if rule.harms_other else owner, rule.status, 100
    if rule.save >= 0:
        saver, fight.last_save = deed.other if rule.other_saves else owner, 0
        is_idle = status is not None and rule.mean == 0 and not rule.slays and rows.is_immune(victim, status)
        if saver.status != w.STANDING or is_idle:
            return
        dc, kinds = (
            rule.dc + deed.amount * rule.dc_adds_damage,
            rule.save_kinds | deed.kinds & (w.SPELL | w.MAGICAL),
        )
        is_grave = rule.slays or matters(saver, status, rule.mean)
        is_saved = rolls.saves(fight, saver, deed.by, rule.save, dc, kinds, is_grave) != rule.needs_pass
        rolls.note_save(fight)
        share = rolls.share_after(is_saved, rule.half, fight.moment.scaled)
        if is_saved:
            _hurt(fight, deed, victim, share)
            return
    _hurt(fight, deed, victim, share)
    if rule.drains and deed.amount:
        wounds.drain(fight, owner, victim, deed.amount)
    if rule.slays and victim.status == w.STANDING:
        wounds.slay(fight, deed.by, deed.credit, victim)
    _help(fight, deed, deed.other if rule.helps_other else owner)
    if status is not None:
        statuses.give(fight, victim, status, deed.by, deed.credit)
    if rule.uses >= 0 and fight.follow_up_count < limits.DEEDS_AT_ONCE:
        later = fight.follow_ups[fight.follow_up_count]
        later.rule, later.owner, later.other = rule, owner, deed.other
        fight.follow_up_count += 1


def _hurt(fight: Fight, deed: Deed, victim: Fighter, share: int) -> None:
    """What it deals becomes the deed's amount, which the row may drain or heal."""
    rule = deed.rule
    if share and rule.damage and victim.status == w.STANDING:
        wounds.roll_blow(fight, fight.rider, rule.damage, 1)
        fight.rider.amounts[0] += deed.amount * rule.echoes_damage
        if fight.table:
            fight.table.log.rolled(rule.damage, 1, 0)
        kinds = deed.kinds & (w.SPELL | w.MAGICAL)
        deed.amount = wounds.wound(fight, deed.by, deed.credit, victim, fight.rider, kinds, share)


def _help(fight: Fight, deed: Deed, helped: Fighter) -> None:
    rule = deed.rule
    if (rule.heal or rule.heals_dealt) and helped.hp < helped.most:
        points = luck.total_of(fight, rule.heal) + deed.amount * rule.heals_dealt
        wounds.heal(fight, deed.by, deed.credit, helped, points)
    for name in rule.ends:
        statuses.end_named(fight, helped, name)
    if helped.status == w.STANDING:
        for gain in rule.gains:
            _gain(fight, deed.by, helped, gain)
    if has_turn(fight, deed.owner):
        fight.actions += rule.actions


def _gain(fight: Fight, by: Fighter, helped: Fighter, gain: Gain) -> None:
    """Temporary hit points do not add up: the larger holds."""
    points = luck.total_of(fight, gain.amount)
    if gain.pool < 0:
        change = max(0, points - helped.temporary)
        helped.temporary += change
    else:
        had = helped.left[gain.pool]
        change = max(0, min(had + points, helped.creature.sizes[gain.pool])) - had
        helped.left[gain.pool] += change
    if fight.table:
        fight.table.log.gained(by, helped, gain.pool, change)
