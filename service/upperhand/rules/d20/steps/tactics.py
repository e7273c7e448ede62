"""Automatic play: the first line of a plan that applies, or else the move that is likely to serve best."""

from upperhand.rules.arithmetic import has_at_most
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Line, Move, Routine, Step
from upperhand.rules.d20.steps import aiming, luck, paying, worth
from upperhand.rules.d20.steps.field import is_able, may_pick

# No turn needs so many moves, and abilities that give more actions must end somewhere.
MOST_BEATS = 64
# Heroes ask so many times as much of a slot when the foes have half a round left.
_SPARING, _NEARLY_WON_TENTHS = 3, 5


def may_act(fight: Fight, actor: Fighter) -> bool:
    return (
        is_able(actor) and not actor.is_surprised and (fight.beat <= MOST_BEATS or fight.stage == w.LEGENDARY)
    )


def is_usable(fight: Fight, actor: Fighter, move: Move) -> bool:
    return paying.fits_turn(fight, actor, move) and paying.can_pay(actor, move)


def choose(fight: Fight) -> None:
    """Fills in the fight's choice."""
    actor = fight.actor
    creature, fight.move, fight.level, fight.best = actor.creature, None, 0, 0
    has_more = fight.actions > 0 or fight.in_routine or fight.stage == w.LEGENDARY
    if not (may_act(fight, actor) and (has_more or creature.extras or actor.plan)):
        return
    luck.go_to(fight, fight.holder.seat, fight.beat, luck.CHOOSING)
    if actor.plan and _follows_plan(fight, actor):
        return
    if creature.has_choice or actor.bars & w.ESCAPABLE:
        worth.survey(fight, actor)
        _choose_best(fight, actor)
    elif has_more:
        _choose_only(fight, actor)
    move = fight.move
    if move is not None:
        if move.escapes or _lets_go(actor, move):
            fight.targets.clear()
            fight.targets.append(actor)
        else:
            aiming.aim_well(fight, actor, move, max(0, fight.level - move.level) * move.takes_slot)
        if not fight.targets:
            fight.move = None


def _lets_go(actor: Fighter, move: Move) -> bool:
    return move.needs_focus and actor.focus > 0 and move.is_aid and move.takes == w.FREE


def _choose_only(fight: Fight, actor: Fighter) -> None:
    """One plain attack, or one routine of them, needs no weighing."""
    creature = actor.creature
    if creature.routines:
        steps, used, index = creature.routines[0].steps, fight.used[0] if fight.in_routine else 0, 0
        while (used >> index) & 1:
            index += 1
        fight.move = steps[index].moves[0]
    elif creature.actions:
        fight.move = creature.actions[0]


def _choose_best(fight: Fight, actor: Fighter) -> None:
    """A bonus action comes first, unless it is a spell that would bar a better one."""
    creature = actor.creature
    if fight.stage == w.LEGENDARY:
        _weigh_each(fight, actor, creature.legends)
        return
    if fight.in_routine:
        _weigh_routines(fight, actor, True)
        if fight.move is not None:
            return
    _weigh_each(fight, actor, creature.extras)
    extra, level, value = fight.move, fight.level, fight.best
    if fight.actions == 0 or (extra is not None and extra.level < 0):
        return
    fight.move, fight.best = None, 0
    _weigh_routines(fight, actor, False)
    _weigh_each(fight, actor, creature.actions)
    if actor.bars & w.ESCAPABLE and worth.of_escape(actor) > fight.best:
        fight.move = creature.escape
    action = fight.move
    if extra is not None and not (
        action is not None and action.level > 0 and fight.best > value + creature.threat // 3
    ):
        fight.move, fight.level = extra, level


def _weigh_each(fight: Fight, actor: Fighter, moves: list[Move]) -> None:
    for move in moves:
        reached = move.targets if move.is_aid else min(move.targets, fight.foes_standing)
        most = (move.most + move.sway * fight.top_threat // 100) * reached + move.own_worth - move.price
        if (most > fight.best or fight.best == 0) and is_usable(fight, actor, move):
            _weigh(fight, actor, move)


def _weigh(fight: Fight, actor: Fighter, move: Move) -> None:
    """At the lowest slot that is spare, and at the highest if a higher one does more."""
    if not move.takes_slot:
        _offer(fight, move, 0, _value(fight, actor, move, 0))
        return
    lowest = highest = 0
    for level in range(move.level, w.SPELL_LEVELS + 1):
        if actor.left[level - 1] > 0 and paying.is_spare(actor, level - 1):
            lowest, highest = lowest or level, level
    if lowest:
        _offer(fight, move, lowest, _value(fight, actor, move, lowest - move.level))
    if highest > lowest and (move.spreads or move.upcast is not None):
        _offer(fight, move, highest, _value(fight, actor, move, highest - move.level))


def _offer(fight: Fight, move: Move, level: int, value: int) -> None:
    if value > fight.best:
        fight.move, fight.level, fight.best = move, level, value


def _value(fight: Fight, actor: Fighter, move: Move, boost: int) -> int:
    """Its worth on those it would pick, less its price."""
    if move.is_planned:
        return 0
    if move.needs_focus and actor.focus:
        # A spell that is kept up is dropped only when it shuts the last foes away.
        return actor.creature.threat * (_lets_go(actor, move) and fight.foes_standing == 0)
    if move.price and not (paying.is_spare(actor, move.cell) and paying.is_spare(actor, move.pool)):
        return 0
    total = count = best = aimed = aimed_key = seen = 0
    for target in aiming.reachable(actor, move):
        if may_pick(fight, actor, move, target):
            each, key = (
                worth.worth_of(fight, actor, move, target, boost),
                aiming.key_of(actor.aim, move, target),
            )
            seen += 1
            if each > 0:
                if count == 0 or key > aimed_key:
                    aimed, aimed_key = each, key
                total, count, best = total + each, count + 1, max(best, each)
    most, own, value = aiming.most_targets(move, boost), move.own_status, 0
    if count <= most:
        value = total
    elif move.aims_by_worth:
        value = best + (total - best) * (most - 1) // (count - 1)
    else:
        value = aimed if most == 1 and actor.aim != w.RANDOM else total * most // count
    if move.times > 1:
        value = min(value * aiming.rays(move, boost), fight.foes_left)
    if own is not None and seen and not worth.is_held(actor, own):
        value += min(move.own_worth, fight.foes_left // 3)
    price = move.price + 3 * boost * move.price // (2 * max(1, move.level))
    if fight.tenths_left < _NEARLY_WON_TENTHS and actor.creature.is_hero and not move.revives:
        price *= _SPARING
    # Whatever it costs, a blow is better than an idle turn.
    return max(value - price, int(value > 0 and move.takes == w.ACTION and move.mean > 0 and not move.is_aid))


def _weigh_routines(fight: Fight, actor: Fighter, is_begun: bool) -> None:
    routines = actor.creature.routines
    for index in range(len(routines)):
        used = fight.used[index] if is_begun else paying.steps_gone(actor)
        _weigh_routine(fight, actor, routines[index], used, is_begun and len(routines) == 1)


def _weigh_routine(fight: Fight, actor: Fighter, routine: Routine, used: int, is_only: bool) -> None:
    """Offers its first step that is worth taking, at the worth of all that are left."""
    before, level, best = fight.move, fight.level, fight.best
    first, first_level, total, last = before, 0, 0, 0
    for index in range(len(routine.steps)):
        if (used >> index) & 1 == 0:
            step = routine.steps[index]
            if step.bits != last:
                _weigh_step(fight, actor, step)
                last = step.bits
            if total == 0:
                first, first_level = fight.move, fight.level
            total += fight.best
            if total and is_only:
                break
    fight.move, fight.level, fight.best = before, level, best
    if first is not None:
        _offer(fight, first, first_level, total)


def _weigh_step(fight: Fight, actor: Fighter, step: Step) -> None:
    fight.move, fight.best = None, 0
    for move in step.moves:
        if paying.can_pay(actor, move) and not (move.level > 0 and fight.spells & w.BONUS_SPELL != 0):
            _weigh(fight, actor, move)


def _follows_plan(fight: Fight, actor: Fighter) -> bool:
    for line in actor.plan:
        move = line.move
        if move is None:
            if fight.stage == w.ACTING and fight.actions > 0 and _holds(fight, actor, line):
                fight.flees = True
                return True
        elif is_usable(fight, actor, move) and _holds(fight, actor, line):
            aiming.aim_by_line(fight, actor, move, line)
            if fight.targets:
                fight.move, fight.level = (
                    move,
                    paying.lowest_slot(actor, move.level) if move.takes_slot else 0,
                )
                return True
    return False


def _holds(fight: Fight, actor: Fighter, line: Line) -> bool:
    if line.never or not line.from_round <= fight.round <= line.to_round:
        return False
    for each in line.all_out:
        if each.status < w.FLED:
            return False
    foes = 0
    for side in fight.sides:
        foes += side.standing * (side is not actor.side)
    is_low = has_at_most(actor.hp, actor.most, line.self_at_most)
    return is_low and foes >= line.foes_at_least and actor.side.standing <= line.allies_at_most
