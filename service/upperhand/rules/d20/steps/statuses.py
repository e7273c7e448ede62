"""Conditions come and go."""

from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Held, Status
from upperhand.rules.d20.steps.field import is_able
from upperhand.rules.d20.steps.rows import is_immune, is_named


def give(fight: Fight, target: Fighter, status: Status, source: Fighter, credit: int) -> None:
    """A second of the same name renews the first."""
    if target.status != w.STANDING or ((status.needs_focus or status.is_sustained) and not is_able(source)):
        return
    if status.at_once and _holders(fight, target, status, source) >= status.at_once:
        return
    if is_immune(target, status):
        if fight.table:
            fight.table.log.shrugged_off(source, target, status)
        return
    for index in range(len(target.held)):
        if target.held[index].status.slot == status.slot:
            _let_go(target, index)
            break
    held, clock = target.slots[status.slot], source if status.by_source else target
    held.status, held.source, held.credit = status, source, credit
    held.until = fight.round + (clock.last_turn == fight.round) + status.rounds - 1
    take_on(target, held)
    sum_up(target)
    if fight.table:
        fight.table.log.gave(target, held)
    if status.bars & w.NO_ACTIONS:
        release(fight, target, True)


def _holders(fight: Fight, but: Fighter, status: Status, source: Fighter) -> int:
    count = 0
    for holder in fight.fighters:
        for held in holder.held:
            count += holder is not but and held.source is source and held.status is status
    return count


def take_on(target: Fighter, held: Held) -> None:
    target.held.append(held)
    held.source.given += 1
    held.source.focus += held.status.needs_focus


def _let_go(holder: Fighter, index: int) -> None:
    held = holder.held.pop(index)
    held.source.given -= 1
    held.source.focus -= held.status.needs_focus


def sum_up(fighter: Fighter) -> None:
    creature = fighter.creature
    marks, bars, triggers = creature.marks, creature.bars, creature.triggers
    for held in fighter.held:
        marks, bars, triggers = (
            marks | held.status.marks,
            bars | held.status.bars,
            triggers | held.status.triggers,
        )
    fighter.marks, fighter.bars, fighter.triggers = marks, bars, triggers


def end_at(fight: Fight, holder: Fighter, index: int) -> None:
    if fight.table:
        fight.table.log.ended(holder, holder.held[index])
    _let_go(holder, index)
    sum_up(holder)


def end_named(fight: Fight, holder: Fighter, name: int) -> None:
    for index in range(len(holder.held) - 1, -1, -1):
        if is_named(holder.held[index].status, name):
            end_at(fight, holder, index)


def end_all(fight: Fight, fighter: Fighter) -> None:
    """Going out ends a fighter's conditions, with no word of each, and those that they kept up."""
    while fighter.held:
        _let_go(fighter, 0)
    sum_up(fighter)
    release(fight, fighter, True)


def release(fight: Fight, source: Fighter, is_helpless: bool) -> None:
    """End what needs their concentration, and if they are helpless, what they hold."""
    if source.given:
        for holder in fight.fighters:
            for index in range(len(holder.held) - 1, -1, -1):
                held = holder.held[index]
                if held.source is source and (
                    held.status.needs_focus or (is_helpless and held.status.is_sustained)
                ):
                    end_at(fight, holder, index)


def run_out(fight: Fight, clock: Fighter, is_start: bool) -> None:
    """End what lasts until this edge of their turn."""
    if clock.given:
        for holder in fight.fighters:
            if holder.held:
                _run_out_on(fight, holder, clock, is_start)
    elif clock.held:
        _run_out_on(fight, clock, clock, is_start)


def _run_out_on(fight: Fight, holder: Fighter, clock: Fighter, is_start: bool) -> None:
    for index in range(len(holder.held) - 1, -1, -1):
        held = holder.held[index]
        status = held.status
        is_due = status.is_timed and status.ends_at_start == is_start and held.until <= fight.round
        if is_due and (held.source if status.by_source else holder) is clock:
            end_at(fight, holder, index)
