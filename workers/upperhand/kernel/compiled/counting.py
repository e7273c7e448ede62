"""Counts how a trial ended. `reading` works every rate out from these few counts."""

from upperhand.kernel.compiler.machine import keep_rolled
from upperhand.kernel.layout import Byte, Cell
from upperhand.kernel.records import (
    DOWN,
    DRAW,
    OUT_OF_ROUNDS,
    REVIVED,
    Ending,
    Field,
    Fighter,
    FighterTally,
    Run,
    Side,
)


def count_trial(run: Run, field: Field, index: int, trial: int, result: int) -> None:
    """`index` is the trial's place in the run, and `trial` its number."""
    if result == OUT_OF_ROUNDS:
        run.limited += 1
    ending = Ending.at(run.endings, max(result, DRAW) * (field.max_rounds + 1) + field.round)
    if ending.count == 0:
        ending.first_trial = trial
    ending.count += 1
    address, end, is_listed = field.sides, field.sides_end, run.results != 0
    while address < end:
        keep_rolled()
        _count_side(run, Side.at(address), index, is_listed)
        address += Side.BYTES
    if is_listed:
        Cell.at(run.results, index).value, Cell.at(run.rounds, index).value = max(result, DRAW), field.round


def _count_side(run: Run, side: Side, index: int, is_listed: bool) -> None:
    address, end, fates = side.members, side.members_end, 0
    # A side is empty once its last member has gone over to another.
    while address < end:
        keep_rolled()
        fighter = Fighter.at(address)
        tally, status = FighterTally.at(fighter.tally), fighter.status
        fate = 1 << status | fighter.was_revived << REVIVED
        fates |= fate
        Cell.at(tally.by_status, status).value += 1
        Cell.at(tally.by_left, fighter.left).value += 1
        if fighter.was_revived and status != DOWN:
            tally.revived += 1
        if is_listed:
            Byte.at(run.fates, index * run.seats + fighter.seat).value = fate
        address += Fighter.BYTES
    Cell.at(side.by_fates, fates).value += 1
