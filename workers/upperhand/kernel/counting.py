"""Counts how a trial ended."""

from upperhand.kernel.field import SIDE_BYTES
from upperhand.kernel.machine import (
    Ref,
    byte_at,
    ending_at,
    fighter_at,
    fighter_tally_at,
    item,
    keep_rolled,
    side_at,
    side_tally_at,
)
from upperhand.kernel.records import DOWN, DRAW, FIGHTER, OUT_OF_ROUNDS, STANDING

FIGHTER_BYTES = FIGHTER.itemsize


def count_trial(run: Ref, field: Ref, number: int, result: int) -> None:
    run.limited += result == OUT_OF_ROUNDS
    ending = ending_at(run.endings, max(result, DRAW) * (field.max_rounds + 1) + field.round)
    if ending.count == 0:
        ending.first_trial = run.first + number
    ending.count += 1
    address = field.sides
    while address < field.sides_end:
        keep_rolled()
        _count_side(run, side_at(address), number)
        address += SIDE_BYTES
    if run.results:
        item(run.results, number).value, item(run.rounds, number).value = max(result, DRAW), field.round


def _count_side(run: Ref, side: Ref, number: int) -> None:
    tally, down = side_tally_at(side.tally), 0
    tally.any_out += side.standing < side.size
    tally.all_out += side.standing == 0
    address, end = side.members, side.members + side.size * FIGHTER_BYTES
    while address < end:
        keep_rolled()
        fighter = fighter_at(address)
        own, is_out = fighter_tally_at(fighter.tally), fighter.status != STANDING
        own.out += is_out
        if run.results:
            byte_at(run.outs, number * run.seats + fighter.seat).value = is_out
        if run.wants_details:
            own.down += fighter.status == DOWN
            own.fell += fighter.status == DOWN
            down += fighter.status == DOWN
            item(own.by_left, fighter.left).value += 1
        address += FIGHTER_BYTES
    if run.wants_details:
        tally.any_down += down > 0
        tally.any_fell += down > 0
        tally.all_down += down == side.size
