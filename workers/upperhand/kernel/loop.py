"""Rounds and trials."""

from typing import Any

from numpy.typing import NDArray

from upperhand.kernel.compiling import entry_point, inlined
from upperhand.kernel.draws import ORDER_WORD, advance, high, low, thrown, word
from upperhand.kernel.exchange import IMPACT_BYTES, play_script, play_turn
from upperhand.kernel.field import SIDE_BYTES, land, remember_weakest
from upperhand.kernel.machine import (
    Ref,
    cell_at,
    count_greater,
    field_at,
    fighter_at,
    impact_at,
    item,
    keep_rolled,
    move_bytes,
    path_at,
    side_at,
    wrapping_sum,
)
from upperhand.kernel.records import FOR_GOOD, LANES, WORD_BYTES
from upperhand.kernel.rolls import wound_penalty
from upperhand.rules.arithmetic import attribute_modifier, turn_key
from upperhand.rules.luck.chance import PLACES_PER_ROUND

# A trial's result is the winning side's number, or one of these.
DRAW, OUT_OF_ROUNDS, UNDECIDED = 0, -1, -2


@entry_point
def play_trials(
    block: int,
    spare: NDArray[Any],
    seed_key: int,
    first: int,
    count: int,
    endings: NDArray[Any],
    winners: NDArray[Any],
    rounds: NDArray[Any],
    out: NDArray[Any],
) -> tuple[int, int]:
    """Add `count` trials to the tallies, and list each in the last three arrays unless they are empty.

    What trials change lies at `block`, the field first; `spare` is as long, and keeps it for the next trial.
    Returns the exchanges played and the trials that ran out of rounds.
    """
    field, start, size = field_at(block), spare.ctypes.data, spare.nbytes
    if field.sides_end - field.sides == 2 * SIDE_BYTES:
        remember_weakest(field, side_at(field.sides))
        remember_weakest(field, side_at(field.sides + SIDE_BYTES))
    move_bytes(start, block, size)
    exchanges = limited = 0
    for number in range(count):
        move_bytes(block, start, size)
        key = word(seed_key, first + number)
        # A constant ruleset lets the compiler make one loop for each.
        result, round_, played = (
            _play_trial(True, field, key) if field.is_cards else _play_trial(False, field, key)
        )
        exchanges += played
        limited += result == OUT_OF_ROUNDS
        ending = endings[max(result, DRAW), low(round_)]
        if ending.count == 0:
            ending.first_trial = first + number
        ending.count += 1
        if len(winners):
            winners[number], rounds[number] = max(result, DRAW) - 1, round_
            for seat in range(out.shape[1]):
                keep_rolled()
                out[number, seat] = fighter_at(item(field.by_seat, seat).value).turn_used_in == FOR_GOOD
    return exchanges, limited


@inlined
def _play_trial(is_cards: bool, field: Ref, key: int) -> tuple[int, int, int]:
    """The result, the last round, and the number of exchanges."""
    round_, exchanges = field.first_round, 0
    stream = advance(key, round_ * PLACES_PER_ROUND)
    if field.script:
        play_script(is_cards, field, round_, stream)
        exchanges += 1
    # Lots are drawn by address, so a free order can be drawn again. Initiative may have come from the table.
    is_given = field.sides_standing < 2 or (field.starts_mid_round != 0 and field.has_initiative != 0)
    while True:
        turns = _given_order(field) if is_given else _open_round(is_cards, field, stream)
        for turn in range(turns):
            actor = fighter_at(item(field.order, turn).value)
            if actor.turn_used_in < round_:
                play_turn(is_cards, field, actor, round_, stream)
                exchanges += 1
                if field.sides_standing < 2:
                    break
        if field.is_simultaneous:
            _land_deferred(field, round_ == field.first_round)
        result = _result(field, round_)
        if result != UNDECIDED:
            return result, round_, exchanges
        round_, stream, is_given = round_ + 1, advance(stream, PLACES_PER_ROUND), False


@inlined
def _given_order(field: Ref) -> int:
    """Take up the turns that are left of the round in which play starts. Returns how many."""
    turns: int = field.turns_given if field.sides_standing > 1 else 0
    for turn in range(turns):
        keep_rolled()
        item(field.order, turn).value = item(field.given_order, turn).value
    return turns


@inlined
def _open_round(is_cards: bool, field: Ref, stream: int) -> int:
    """Put those standing in turn order. Returns how many of them act."""
    count: int = field.standing
    fighters, keys, order = field.fighters, field.keys, field.order
    if count == 2:
        one, other = item(fighters, 0).value, item(fighters, 1).value
        is_second = _turn_key(is_cards, field, one, stream) < _turn_key(is_cards, field, other, stream)
        swap = (one ^ other) * is_second
        item(order, 0).value, item(order, 1).value = one ^ swap, other ^ swap
    else:
        for place in range(count):
            keep_rolled()
            item(keys, place).value = _turn_key(is_cards, field, item(fighters, place).value, stream)
        # Counting who is ahead has no branch to mispredict, and so beats sorting.
        offset, ranks = 0, field.ranks
        while offset < WORD_BYTES * count:
            count_greater(ranks + offset, keys + offset, keys, count)
            offset += WORD_BYTES * LANES
        for place in range(count):
            keep_rolled()
            item(order, item(ranks, place).value).value = item(fighters, place).value
    return 1 if field.only_winner_acts else count


@inlined
def _turn_key(is_cards: bool, field: Ref, address: int, stream: int) -> int:
    fighter = fighter_at(address)
    drawn, score = word(wrapping_sum(stream, fighter.stream), ORDER_WORD), 0
    if field.has_initiative:
        shown = thrown(fighter.die, fighter.die_outcomes, high(drawn))
        if is_cards:
            score = fighter.speed - wound_penalty(fighter) - shown
        else:
            score = shown + fighter.speed + attribute_modifier(cell_at(fighter.speed_cell).value)
    return turn_key(score, low(drawn), fighter.seat)


@inlined
def _land_deferred(field: Ref, is_first_round: bool) -> None:
    address = field.deferred if is_first_round else field.deferred_start
    while address < field.deferred_end:
        impact = impact_at(address)
        land(
            field,
            impact.kind,
            fighter_at(impact.by),
            fighter_at(impact.to),
            path_at(impact.path),
            impact.points,
        )
        address += IMPACT_BYTES
    field.deferred_end = field.deferred_start


@inlined
def _result(field: Ref, round_: int) -> int:
    winner: int = field.side_sum
    if field.sides_standing < 2:
        return winner
    is_last = round_ >= field.max_rounds
    if not field.for_advantage:
        return OUT_OF_ROUNDS if is_last else UNDECIDED
    most = second = -1
    for address in range(field.sides, field.sides_end, SIDE_BYTES):
        keep_rolled()
        side = side_at(address)
        if side.standing:
            winner = side.number if side.advantage > most else winner
            most, second = max(most, side.advantage), max(second, min(most, side.advantage))
    if is_last or 0 < field.lead <= most - second:
        return winner if most > second else DRAW
    return UNDECIDED
