"""Automatic play: the first line of a plan that applies, or else the move that is likely to serve best."""

from upperhand.rules.abilities.firing import lacks
from upperhand.rules.arithmetic import has_at_most
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Line, Move, Routine, Step
from upperhand.rules.d20.steps import aiming, luck, paying, worth
from upperhand.rules.d20.steps.field import is_able, marks_of, may_pick

# No turn needs so many moves, and abilities that give more actions must end somewhere.
MOST_BEATS = 64
# Heroes ask so many times as much of a slot when the foes have half a round left.
_SPARING, _NEARLY_WON_TENTHS = 3, 5
# A blow that is not worth its price counts for this, less its level, so that the cheapest is taken.
_LAST_RESORT = w.SPELL_LEVELS + 1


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
    weighs = creature.has_choice | actor.bars & w.ESCAPABLE
    if has_more and (not weighs or _has_only_routine(fight, actor)):
        fight.move = _next_step(fight, actor)
        _aim(fight, actor)
    if weighs and fight.move is None and (has_more or _may_use_any(fight, actor, creature.extras)):
        worth.survey(fight, actor)
        _choose_best(fight, actor)
        _aim(fight, actor)


def _aim(fight: Fight, actor: Fighter) -> None:
    move = fight.move
    if move is not None:
        if move.is_aid and (move.escapes or _lets_go(actor, move)):
            fight.targets.clear()
            fight.targets.append(actor)
        else:
            aiming.aim_well(fight, actor, move, max(0, fight.level - move.level) * move.takes_slot)
        if not fight.targets:
            fight.move = None


def _lets_go(actor: Fighter, move: Move) -> bool:
    return move.needs_focus and actor.focus > 0 and move.is_aid and move.takes == w.FREE


def _next_step(fight: Fight, actor: Fighter) -> Move | None:
    """One plain attack, or one routine of them, needs no weighing."""
    creature, move = actor.creature, fight.move
    if creature.routines:
        steps, used, index = creature.routines[0].steps, fight.used[0] if fight.in_routine else 0, 0
        while (used >> index) & 1:
            index += 1
        move = steps[index].moves[0]
    elif creature.actions:
        move = creature.actions[0]
    return move


def _has_only_routine(fight: Fight, actor: Fighter) -> bool:
    """Whether a routine of plain attacks is begun, or is all that they can do just now."""
    creature = actor.creature
    if fight.stage != w.ACTING or not creature.has_plain_routine:
        return False
    return fight.in_routine or not (
        actor.bars & w.ESCAPABLE != 0
        or _may_use_any(fight, actor, creature.actions)
        or _may_use_any(fight, actor, creature.extras)
    )


def _may_use_any(fight: Fight, actor: Fighter, moves: list[Move]) -> bool:
    for move in moves:  # noqa: SIM110 (the kernel compiles no generator)
        if is_usable(fight, actor, move):
            return True
    return False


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
    _weigh_each(fight, actor, creature.actions)
    _weigh_routines(fight, actor, False)
    if actor.bars & w.ESCAPABLE and worth.of_escape(actor) > fight.best:
        fight.move = creature.escape
    action = fight.move
    if extra is not None and not (
        action is not None and action.level > 0 and fight.best > value + creature.threat // 3
    ):
        fight.move, fight.level = extra, level


def _weigh_each(fight: Fight, actor: Fighter, moves: list[Move]) -> None:
    for move in moves:
        if _could_serve(fight, actor, move):
            _weigh(fight, actor, move, False)


def _could_serve(fight: Fight, actor: Fighter, move: Move) -> bool:
    """What rules a move out at a glance."""
    if (
        (move.answers & fight.needs == 0)
        | (move.takes_slot & (move.level > fight.top_slot))
        | move.is_planned
    ):
        return False
    if move.needs_focus & (actor.focus > 0):
        # A spell that is kept up is dropped only when it shuts the last foes away.
        return _lets_go(actor, move) and fight.foes_standing == 0
    tests = move.only_if
    return tests is None or not (
        lacks(tests.any_mark, marks_of(actor))
        or (tests.all_kinds & w.AFTER_ATTACKING != 0 and not fight.has_attacked)
        or (not move.is_aid and lacks(tests.other_any_mark, fight.foes_marks))
    )


def _weigh(fight: Fight, actor: Fighter, move: Move, is_step: bool) -> None:
    """At the lowest slot that is spare, and at the highest if a higher one does more."""
    level = last = boost = 0
    if move.takes_slot:
        level = move.level
        while level < fight.top_slot and not paying.has_spare_slot(actor, level):
            level += 1
        last, boost = fight.top_slot if move.spreads or move.upcast is not None else level, level - move.level
    while True:
        price = _price(fight, actor, move, boost)
        is_blow = move.takes == w.ACTION and not move.is_aid
        least = (_LAST_RESORT - level) * is_blow
        if max(_most(fight, actor, move, boost) - price, least) > fight.best:
            if not (paying.can_pay(actor, move) if is_step else is_usable(fight, actor, move)):
                return
            value = _value(fight, actor, move, boost)
            # Whatever it costs, a blow is better than an idle turn.
            _offer(fight, move, level, max(value - price, least * (value > 0)))
        if level >= last:
            return
        level, boost = last, last - move.level


def _price(fight: Fight, actor: Fighter, move: Move, boost: int) -> int:
    is_sparing = (fight.tenths_left < _NEARLY_WON_TENTHS) & actor.creature.is_hero & (not move.revives)
    return (move.price + boost * move.boost_price) * (_SPARING if is_sparing else 1)


def _most(fight: Fight, actor: Fighter, move: Move, boost: int) -> int:
    """No less than its `_value`, and far quicker to tell."""
    if _lets_go(actor, move):
        return actor.creature.threat
    among = max(1, fight.foes_standing)
    if move.is_aid:
        among = fight.needy if move.answers & fight.needs == w.HURT else len(actor.side.members)
    reached = min(aiming.most_targets(move, boost), among) * aiming.rays(move, boost)
    return worth.ceiling(fight, actor, move, boost) * reached + move.own_worth


def _offer(fight: Fight, move: Move, level: int, value: int) -> None:
    if value > fight.best:
        fight.move, fight.level, fight.best = move, level, value


def _value(fight: Fight, actor: Fighter, move: Move, boost: int) -> int:
    """Its worth on those it would pick."""
    if _lets_go(actor, move):
        return actor.creature.threat
    if move.price and not (paying.is_spare(actor, move.cell) and paying.is_spare(actor, move.pool)):
        return 0
    most, own = aiming.most_targets(move, boost), move.own_status
    is_aimed = most == 1 and not move.aims_by_worth and actor.aim != w.RANDOM
    total = count = best = aimed_key = seen = 0
    for target in aiming.reachable(actor, move):
        key = aiming.key_of(actor.aim, move, target) if is_aimed else 0
        if (count == 0 or key > aimed_key or not is_aimed) and may_pick(fight, actor, move, target):
            each, seen = worth.worth_of(fight, actor, move, target, boost), 1
            if each > 0 and is_aimed:
                total, count, aimed_key = each, 1, key
            elif each > 0:
                total, count, best = total + each, count + 1, max(best, each)
    value = total
    if count > most:
        value = (
            best + (total - best) * (most - 1) // (count - 1) if move.aims_by_worth else total * most // count
        )
    if move.times > 1:
        value = min(value * aiming.rays(move, boost), fight.foes_left)
    if own is not None and seen and not worth.is_held(actor, own):
        value += min(move.own_worth, fight.foes_left // 3)
    return value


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
        if _could_serve(fight, actor, move) and not (move.level > 0 and fight.spells & w.BONUS_SPELL != 0):
            _weigh(fight, actor, move, True)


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
