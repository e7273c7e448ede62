"""Counts how a trial ended. `reading` works every rate out from these few counts."""

from upperhand.kernel.compiled.field import FIGHTER_BYTES, SIDE_BYTES
from upperhand.kernel.compiler.machine import (
    Ref,
    byte_at,
    ending_at,
    fighter_at,
    fighter_tally_at,
    item,
    keep_rolled,
    side_at,
)
from upperhand.kernel.records import DOWN, DRAW, OUT_OF_ROUNDS, REVIVED


def count_trial(run: Ref, field: Ref, index: int, trial: int, result: int) -> None:
    """`index` is the trial's place in the run, and `trial` its number."""
    if result == OUT_OF_ROUNDS:
        run.limited += 1
    ending = ending_at(run.endings, max(result, DRAW) * (field.max_rounds + 1) + field.round)
    if ending.count == 0:
        ending.first_trial = trial
    ending.count += 1
    address, end, is_listed = field.sides, field.sides_end, run.results != 0
    while address < end:
        keep_rolled()
        _count_side(run, side_at(address), index, is_listed)
        address += SIDE_BYTES
    if is_listed:
        item(run.results, index).value, item(run.rounds, index).value = max(result, DRAW), field.round


def _count_side(run: Ref, side: Ref, index: int, is_listed: bool) -> None:
    address, end, fates = side.members, side.members_end, 0
    while True:
        keep_rolled()
        fighter = fighter_at(address)
        tally, status = fighter_tally_at(fighter.tally), fighter.status
        fate = 1 << status | fighter.was_revived << REVIVED
        fates |= fate
        item(tally.by_status, status).value += 1
        item(tally.by_left, fighter.left).value += 1
        if fighter.was_revived and status != DOWN:
            tally.revived += 1
        if is_listed:
            byte_at(run.fates, index * run.seats + fighter.seat).value = fate
        address += FIGHTER_BYTES
        if address == end:
            break
    item(side.by_fates, fates).value += 1
