"""Attack rolls and saving throws."""

from upperhand.rules.abilities.firing import BEST, CRITICAL, FAILURE, SUCCESS, WORST, Moment, edge_of
from upperhand.rules.abilities.rows import HIT, RANGED
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move
from upperhand.rules.d20.steps import luck, rows
from upperhand.rules.d20.steps.field import is_crowded

# A row that makes sure of a roll makes up for any shortfall.
_ENOUGH = 1 << 20


def attack_roll(fight: Fight, actor: Fighter, move: Move, target: Fighter) -> int:
    """The move's kinds, with what the roll adds to them: a hit, a critical hit, advantage."""
    moment, kinds = fight.moment, move.kinds
    bonus, armor = move.to_hit + actor.modifier + fight.given_bonus, target.creature.ac + target.modifier
    swayed, guarded = fight.given_sway, 0
    if kinds & RANGED and is_crowded(fight, actor):
        swayed |= WORST
        if fight.table:
            fight.table.log.crowded(actor)
    if (actor.triggers | move.triggers) & w.ON_ROLL:
        rows.fire(fight, w.ON_ROLL, actor, target, move, kinds)
        bonus, swayed = bonus + moment.added, swayed | moment.swayed
    if target.triggers & w.ON_DEFEND:
        rows.fire(fight, w.ON_DEFEND, target, actor, fight.no_move, kinds)
        armor, guarded = armor + moment.added, moment.swayed
        swayed |= _turned(guarded)
    edge = edge_of(swayed)
    kinds |= w.ADVANTAGE * (edge > 0) | w.DISADVANTAGE * (edge < 0)
    if fight.table:
        fight.table.expect_attack(edge)
    moment.natural = natural = luck.d20(fight, edge)
    if (actor.triggers | move.triggers) & w.ON_NATURAL:
        rows.fire(fight, w.ON_NATURAL, actor, target, move, kinds)
        bonus, swayed = bonus + moment.added, swayed | moment.swayed
    if fight.table:
        fight.table.log.attacked(actor, move, target, natural, bonus, edge)
    margin, is_critical = natural + bonus - armor, natural == 20 or swayed & CRITICAL != 0
    is_sure = is_critical or swayed & SUCCESS != 0
    is_hit = swayed & FAILURE == 0 and (is_sure or (natural > 1 and margin >= 0))
    if (
        not is_hit
        and natural > 1
        and swayed & FAILURE == 0
        and (actor.triggers | move.triggers) & w.LATE_ROLL
    ):
        margin += _make_up(fight, w.LATE_ROLL, actor, target, move, kinds, -margin)
        is_hit = margin >= 0
    if is_hit and not is_sure and target.triggers & w.LATE_DEFEND:
        margin -= _make_up(fight, w.LATE_DEFEND, target, actor, fight.no_move, kinds, margin + 1)
        is_hit = margin >= 0
    if is_hit:
        kinds |= HIT | w.CRITICAL_HIT * (is_critical or guarded & CRITICAL != 0)
    if fight.table:
        fight.table.log.defended(target, armor, margin, kinds)
    return kinds


def _turned(guarded: int) -> int:
    """What favours the defender is against the attacker."""
    rolls = WORST * (guarded & BEST != 0) | BEST * (guarded & WORST != 0)
    return rolls | FAILURE * (guarded & SUCCESS != 0) | SUCCESS * (guarded & FAILURE != 0)


def _make_up(
    fight: Fight, trigger: int, owner: Fighter, other: Fighter, move: Move, kinds: int, short: int
) -> int:
    """What rows with a cost give to a roll that has gone against their owner. `best_of` rolls it again."""
    moment = fight.moment
    moment.needed = short
    rows.fire(fight, trigger, owner, other, move, kinds)
    if moment.swayed & SUCCESS:
        return short
    if moment.swayed & BEST:
        better = luck.face(fight, 20) - moment.natural
        return moment.added + max(0, -better if trigger == w.LATE_DEFEND else better)
    return moment.added


def saves(
    fight: Fight, saver: Fighter, other: Fighter, score: int, dc: int, kinds: int, matters: bool
) -> bool:
    """Tactics spend something on the save only if it `matters`. It leaves `scaled` in the moment."""
    moment, bonus, swayed, scaled = fight.moment, saver.creature.saves[score] + saver.modifier, 0, 100
    kinds |= w.FIRST_SCORE << score
    if saver.triggers & w.ON_SAVE:
        rows.fire(fight, w.ON_SAVE, saver, other, fight.no_move, kinds)
        bonus, swayed, scaled = bonus + moment.added, moment.swayed, share_of(moment)
    edge, natural = edge_of(swayed), 0
    if swayed & (SUCCESS | FAILURE):
        margin = 0 if swayed & SUCCESS else -_ENOUGH
    else:
        if fight.table:
            fight.table.expect_save(saver, w.SCORES[score], edge)
        natural = luck.d20(fight, edge)
        margin = natural + bonus - dc
    if fight.table:
        fight.table.log.saved(saver, score, dc, natural, bonus, edge, margin >= 0)
    if margin < 0 and saver.triggers & w.LATE_SAVE:
        moment.natural, moment.is_wanted = natural, matters
        margin += _make_up(fight, w.LATE_SAVE, saver, other, fight.no_move, kinds, -margin)
        if fight.table:
            fight.table.log.saved_after_all(saver, margin >= 0)
    moment.scaled, fight.margin = scaled, margin
    return margin >= 0


def note_save(fight: Fight) -> None:
    """For the rows that follow it. A save for concentration may come between, and is not noted."""
    fight.last_save = w.PASSED if fight.margin >= 0 else w.FAILED | w.FAILED_BY_5 * (fight.margin <= -5)


def share_of(moment: Moment) -> int:
    """The percent that the rows which fired scale by, whether or not they test a kind."""
    return moment.scaled * moment.resisted // 100 * moment.worsened // 100


def share_after(is_saved: bool, half: bool, scaled: int) -> int:
    """The percent of the damage that a save leaves. Evasion takes its 50 off one that is for half."""
    return max(0, scaled - 50 * is_saved) if half else 100 * (not is_saved)
