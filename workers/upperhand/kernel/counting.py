"""Counts how a trial ended."""

from upperhand.kernel.field import FIGHTER_BYTES, SIDE_BYTES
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
from upperhand.kernel.records import ABSENT, DOWN, DRAW, HAS_FALLEN, IS_OUT, OUT_OF_ROUNDS, STANDING


def count_trial(run: Ref, field: Ref, index: int, trial: int, result: int) -> None:
    """`index` is the trial's place in the run, and `trial` its number."""
    run.limited += result == OUT_OF_ROUNDS
    ending = ending_at(run.endings, max(result, DRAW) * (field.max_rounds + 1) + field.round)
    if ending.count == 0:
        ending.first_trial = trial
    ending.count += 1
    address = field.sides
    while address < field.sides_end:
        keep_rolled()
        _count_side(run, field, side_at(address), index)
        address += SIDE_BYTES
    if run.results:
        item(run.results, index).value, item(run.rounds, index).value = max(result, DRAW), field.round


def _count_side(run: Ref, field: Ref, side: Ref, index: int) -> None:
    tally, standing, came = side_tally_at(side.tally), side.standing, side.size - side.to_come
    tally.any_out += standing < came
    tally.all_out += (standing == 0) & (came > 0)
    address, end = side.members, side.members + side.size * FIGHTER_BYTES
    down = fell = 0
    while address < end:
        keep_rolled()
        fighter = fighter_at(address)
        own, status = fighter_tally_at(fighter.tally), fighter.status
        is_absent = bool(field.is_rich) and status == ABSENT
        is_out = (status != STANDING) & (not is_absent)
        own.out += is_out
        has_fallen = False
        if run.wants_details:
            has_fallen = (status == DOWN) | (fighter.was_revived != 0)
            own.down += status == DOWN
            own.fell += has_fallen
            own.absent += is_absent
            item(own.by_left, fighter.left).value += 1
            down, fell = down + (status == DOWN), fell + has_fallen
        if run.outs:
            byte_at(run.outs, index * run.seats + fighter.seat).value = (
                IS_OUT * is_out + HAS_FALLEN * has_fallen
            )
        address += FIGHTER_BYTES
    if run.wants_details:
        tally.any_down += down > 0
        tally.any_fell += fell > 0
        tally.all_down += (down == came) & (came > 0)
