"""A move is carried out: paid for, perhaps countered, and played on each of its targets."""

from upperhand.rules.abilities.firing import FAILURE
from upperhand.rules.abilities.rows import HIT
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move
from upperhand.rules.d20.steps import aiming, deeds, luck, paying, rolls, rows, statuses, wounds
from upperhand.rules.d20.steps.field import is_able


def carry_out(fight: Fight, actor: Fighter, move: Move, level: int) -> None:
    """On `fight.targets`. `level` is that of the slot."""
    boost, was_standing = max(0, level - move.level) * move.takes_slot, actor.status == w.STANDING
    actor.counts[move.index * w.MOVE_COUNTS + w.USES] += 1
    if move.is_limited:
        paying.pay(fight, actor, move, level)
        if move.level >= 0 and fight.triggers & w.ON_CAST and _is_countered(fight, actor, move, boost):
            return
        if move.needs_focus:
            statuses.release(fight, actor, False)
    if fight.table:
        fight.table.log.began(actor, move, level, fight.targets)
    own = move.own_status
    if own is not None:
        statuses.give(fight, actor, own, actor, move.index)
    fight.is_rolled, first, count = False, fight.draw, len(fight.targets)
    for index in range(count if move.times == 1 else aiming.rays(move, boost)):
        target = fight.targets[index if index < count else index % count]
        if move.times > 1 and target.status != w.STANDING:
            target = aiming.next_foe(fight, actor, move)
        if was_standing and not is_able(actor) and not move.is_aid:
            break
        fight.draw = first + index * luck.DRAWS_PER_STRIKE
        if move.is_aid:
            _aid(fight, actor, move, target, boost)
        elif target.status == w.STANDING and target is not actor:
            _strike(fight, actor, move, target, boost)
        if fight.deed_count:
            deeds.settle(fight)
        fight.last_save = 0


def _is_countered(fight: Fight, actor: Fighter, move: Move, boost: int) -> bool:
    for foe in actor.side.foes:
        if foe.triggers & w.ON_CAST and foe.status == w.STANDING:
            fight.moment.amount = move.level + boost
            rows.fire(fight, w.ON_CAST, foe, actor, fight.no_move, move.kinds)
            if fight.moment.swayed & FAILURE:
                if fight.table:
                    fight.table.log.countered(foe, actor, move)
                return True
    return False


def _strike(fight: Fight, actor: Fighter, move: Move, target: Fighter, boost: int) -> None:
    moment, kinds, share, status = fight.moment, move.kinds | HIT, 100, move.status
    if fight.table:
        fight.table.log.turned_to(actor, move, target)
    if move.rolls:
        kinds = rolls.attack_roll(fight, actor, move, target)
        share = 100 if kinds & HIT else 50 * move.half
    elif move.save >= 0:
        is_grave = deeds.matters(target, status, move.mean)
        is_saved = rolls.saves(fight, target, actor, move.save, move.dc, move.save_kinds, is_grave)
        rolls.note_save(fight)
        kinds, share = (
            move.kinds if is_saved else kinds,
            rolls.share_after(is_saved, move.half, moment.scaled),
        )
    is_hit, natural, dealt = kinds & HIT != 0, moment.natural * move.rolls, 0
    moment.natural = natural
    actor.counts[move.index * w.MOVE_COUNTS + w.ATTEMPTS] += 1
    actor.counts[move.index * w.MOVE_COUNTS + w.HITS] += is_hit
    if fight.table:
        fight.table.log.decided(is_hit)
    if not is_hit and (actor.triggers | move.triggers) & w.ON_MISS:
        rows.fire(fight, w.ON_MISS, actor, target, move, kinds)
        share = share if rolls.share_of(moment) == 100 else rolls.share_of(moment)
    if share and move.parts:
        if move.rolls or move.times > 1 or not fight.is_rolled:
            _roll_damage(fight, actor, move, target, kinds, boost)
        dealt = wounds.wound(fight, actor, move.index, target, fight.blow, kinds, share)
    # A condition that answers an attack does not answer the one that gives it.
    waits = move.rolls and status is not None and status.triggers & w.ON_ATTACKED != 0
    if is_hit and status is not None and not waits:
        statuses.give(fight, target, status, actor, move.index)
    if is_hit and (actor.triggers | move.triggers) & w.ON_HIT:
        moment.natural, moment.dealt = natural, dealt
        rows.fire(fight, w.ON_HIT, actor, target, move, kinds)
    if move.rolls and target.triggers & w.ON_ATTACKED and target.status == w.STANDING:
        moment.dealt = dealt
        rows.fire(fight, w.ON_ATTACKED, target, actor, fight.no_move, kinds)
    if is_hit and status is not None and waits:
        deeds.settle(fight)
        statuses.give(fight, target, status, actor, move.index)


def _list_parts(fight: Fight, move: Move, boost: int) -> None:
    fight.parts.clear()
    for part in move.parts:
        fight.parts.append(part)
    upcast = move.upcast
    if upcast is not None:
        for _ in range(boost):
            fight.parts.append(upcast)


def _roll_damage(fight: Fight, actor: Fighter, move: Move, target: Fighter, kinds: int, boost: int) -> None:
    """Once for all the targets of a save. A critical hit rolls its dice twice."""
    moment, blow, times, added, scaled = fight.moment, fight.blow, 1 + (kinds & w.CRITICAL_HIT != 0), 0, 100
    _list_parts(fight, move, boost)
    if (actor.triggers | move.triggers) & w.ON_DEAL:
        moment.is_wanted = move.mean < 100 * target.hp
        rows.fire(fight, w.ON_DEAL, actor, target, move, kinds | move.damage_kinds)
        times, added, scaled = max(times, moment.repeated), moment.added, rolls.share_of(moment)
    if fight.table:
        fight.table.expect_damage(actor, target, fight.parts, times)
    blow.kinds.clear()
    blow.amounts.clear()
    for part in fight.parts:
        # Dice that a row adds are of the move's first kind, unless they name their own.
        wounds.add_to(blow, part.kind or move.parts[0].kind, luck.thrown(fight, part, times))
    blow.amounts[0] += added
    if scaled != 100:
        for index in range(len(blow.amounts)):
            blow.amounts[index] = blow.amounts[index] * scaled // 100
    fight.is_rolled = True
    if fight.table:
        fight.table.log.rolled(fight.parts, times, added)


def _aid(fight: Fight, actor: Fighter, move: Move, target: Fighter, boost: int) -> None:
    """Healing is rolled once for all its targets."""
    actor.counts[move.index * w.MOVE_COUNTS + w.ATTEMPTS] += 1
    actor.counts[move.index * w.MOVE_COUNTS + w.HITS] += 1
    if move.escapes:
        _escape(fight, actor)
    if move.parts:
        if not fight.is_rolled:
            _list_parts(fight, move, boost)
            if fight.table:
                fight.table.expect_healing(fight.parts)
            wounds.roll_blow(fight, fight.blow, fight.parts, 1)
            fight.is_rolled = True
            if fight.table:
                fight.table.log.rolled(fight.parts, 1, 0)
        wounds.heal(fight, actor, move.index, target, fight.blow.amounts[0])
    status = move.status
    if status is not None:
        statuses.give(fight, target, status, actor, move.index)
    if move.triggers & w.ON_HIT:
        # A row of the creature's own is about its attacks.
        rows.fire_own(fight, actor, target, move)


def _escape(fight: Fight, actor: Fighter) -> None:
    saves = actor.creature.saves
    for index in range(len(actor.held)):
        held = actor.held[index]
        if held.status.escape:
            score = w.STR if saves[w.STR] >= saves[w.DEX] else w.DEX
            if rolls.saves(fight, actor, held.source, score, held.status.escape, 0, False):
                statuses.end_at(fight, actor, index)
            return


def follow_up(fight: Fight) -> None:
    """Land what is queued, and then carry out the moves that rows call for, such as a counter-blow."""
    deeds.settle(fight)
    index, fight.is_follow_up = 0, True
    fight.given_bonus = fight.given_sway = 0
    while index < fight.follow_up_count:
        deed = fight.follow_ups[index]
        owner, index = deed.owner, index + 1
        for move in owner.creature.moves:
            if move.name_id == deed.rule.uses and paying.can_pay(owner, move):
                fight.draw += luck.DRAWS_PER_STRIKE
                if deed.rule.trigger == w.ON_FALL or is_able(owner):
                    aiming.aim_back(fight, owner, move, deed.other)
                    if fight.targets:
                        level = paying.lowest_slot(owner, move.level) if move.takes_slot else 0
                        carry_out(fight, owner, move, level)
                break
    fight.follow_up_count, fight.is_follow_up = 0, False
