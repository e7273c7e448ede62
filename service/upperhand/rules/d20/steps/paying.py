"""What moves and abilities cost: a part of the turn, uses, pools and slots."""

from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Move, Routine, Rule
from upperhand.rules.d20.steps.field import has_turn, is_able


def lowest_slot(fighter: Fighter, level: int) -> int:
    """The level of the lowest slot left that will do, or 0. Slots are the first cells."""
    for each in range(level, w.SPELL_LEVELS + 1):
        if fighter.left[each - 1] > 0:
            return each
    return 0


def can_pay(actor: Fighter, move: Move) -> bool:
    if not move.is_limited:
        return True
    if move.cell >= 0 and actor.left[move.cell] < 1:
        return False
    if move.pool >= 0 and actor.left[move.pool] < move.cost:
        return False
    if move.level >= 0 and actor.bars & w.NO_SPELLS:
        return False
    return not move.takes_slot or lowest_slot(actor, move.level) > 0


def pay(fight: Fight, actor: Fighter, move: Move, level: int) -> None:
    if move.cell >= 0:
        _spend(fight, actor, move.cell, 1)
    if move.pool >= 0:
        _spend(fight, actor, move.pool, move.cost)
    if move.takes_slot:
        _spend(fight, actor, level - 1, 1)


def _spend(fight: Fight, owner: Fighter, cell: int, points: int) -> None:
    owner.left[cell] -= points
    if fight.table:
        fight.table.log.spent(owner, cell, points)


def can_afford(fight: Fight, owner: Fighter, rule: Rule) -> bool:
    if rule.takes_reaction:
        if owner.has_reacted or owner.is_surprised or owner.bars & w.NO_REACTIONS or not is_able(owner):
            return False
    elif rule.takes_bonus and not (has_turn(fight, owner) and fight.has_bonus and is_able(owner)):
        return False
    if rule.takes_bonus and owner.bars & w.NO_BONUS:
        return False
    if rule.pool >= 0 and owner.left[rule.pool] < 1:
        return False
    return rule.slot == 0 or (lowest_slot(owner, rule.slot) > 0 and owner.bars & w.NO_SPELLS == 0)


def cell_of(owner: Fighter, rule: Rule) -> int:
    """What the row would spend from, or -1."""
    return lowest_slot(owner, rule.slot) - 1 if rule.slot else rule.pool


def afford(fight: Fight, owner: Fighter, rule: Rule) -> None:
    cell = cell_of(owner, rule)
    owner.has_reacted |= rule.takes_reaction
    fight.has_bonus &= not rule.takes_bonus
    if cell >= 0:
        owner.left[cell] -= 1
    if fight.table:
        fight.table.log.afforded(owner, rule, cell)


def is_spare(owner: Fighter, cell: int) -> bool:
    """Whether tactics would spend from it. Some is held back for later fights, unless this one goes badly."""
    if (
        owner.thrift == 0
        or cell < 0
        or owner.left[cell] > (owner.creature.daily[cell] * owner.thrift + 50) // 100
    ):
        return True
    left = most = 0
    for ally in owner.side.members:
        if ally.status == w.DOWN and not ally.is_dead:
            return True
        if ally.status == w.STANDING:
            left, most = left + ally.hp, most + ally.most
    return 2 * left <= most


def has_spare_slot(owner: Fighter, level: int) -> bool:
    return owner.left[level - 1] > 0 and is_spare(owner, level - 1)


def fits_turn(fight: Fight, actor: Fighter, move: Move) -> bool:
    """With a spell as the bonus action, the turn's other spells are cantrips."""
    if fight.stage == w.LEGENDARY:
        return 0 < move.legendary <= actor.creature.legendary_actions - actor.legendary_spent
    if move.takes == w.BONUS:
        has_bonus = fight.has_bonus and actor.bars & w.NO_BONUS == 0
        return has_bonus and not (move.level >= 0 and fight.spells & w.LEVELED_SPELL != 0)
    if move.takes == w.FREE:
        return fight.freed & move.bit == 0
    if move.level > 0 and fight.spells & w.BONUS_SPELL:
        return False
    return (move.takes == w.ACTION and fight.actions > 0) or continues_routine(fight, actor, move)


def continues_routine(fight: Fight, actor: Fighter, move: Move) -> bool:
    if fight.in_routine:
        routines = actor.creature.routines
        for index in range(len(routines)):
            if _free_step(routines[index], fight.used[index], move) >= 0:
                return True
    return False


def _free_step(routine: Routine, used: int, move: Move) -> int:
    """Of the steps left that allow the move, the one that allows fewest others."""
    found = -1
    for index in range(len(routine.steps)):
        step = routine.steps[index]
        is_free = step.bits & move.bit != 0 and (used >> index) & 1 == 0
        if is_free and (found < 0 or len(step.moves) < len(routine.steps[found].moves)):
            found = index
    return found


def steps_gone(actor: Fighter) -> int:
    """A hydra's routine is as long as a pool allows."""
    pool = actor.creature.routine_pool
    return 0 if pool < 0 else -1 << min(actor.left[pool], len(actor.creature.routines[0].steps))


def spend_turn(fight: Fight, actor: Fighter, move: Move) -> None:
    if fight.stage == w.LEGENDARY:
        actor.legendary_spent += move.legendary
    elif move.takes == w.BONUS:
        fight.has_bonus = False
        fight.spells |= w.BONUS_SPELL * (move.level >= 0)
    elif move.takes == w.FREE:
        fight.freed |= move.bit
    else:
        fight.spells |= w.LEVELED_SPELL * (move.level > 0)
        fight.has_attacked |= move.kinds & w.WEAPON != 0
        _take_step(fight, actor, move)


def _take_step(fight: Fight, actor: Fighter, move: Move) -> None:
    """A move that continues no routine takes an action, and begins every routine that has it."""
    routines, is_new = actor.creature.routines, not continues_routine(fight, actor, move)
    fight.actions -= is_new
    fight.in_routine = False
    for index in range(len(routines)):
        used = steps_gone(actor) if is_new else fight.used[index]
        step = _free_step(routines[index], used, move)
        used = -1 if step < 0 else used | 1 << step
        fight.used[index] = used
        fight.in_routine |= ~used & ((1 << len(routines[index].steps)) - 1) != 0
    fight.in_routine &= actor.bars & w.NO_ROUTINE == 0
