"""Trials and rounds."""

from upperhand.kernel.compiled.abilities import end_round
from upperhand.kernel.compiled.carrying import carry_in, carry_out
from upperhand.kernel.compiled.counting import count_trial
from upperhand.kernel.compiled.draws import ORDER_WORD, advance, high, low, shown_by, word
from upperhand.kernel.compiled.exchange import take_action
from upperhand.kernel.compiled.field import let_arrive, remember_weakest
from upperhand.kernel.compiled.landing import land_conditions, land_deferred
from upperhand.kernel.compiled.rolls import wound_penalty
from upperhand.kernel.compiled.teams import form_teams, set_stage
from upperhand.kernel.compiled.turns import next_with_abilities
from upperhand.kernel.compiler.machine import (
    count_greater,
    keep_rolled,
    lanes_at,
    move_bytes,
    shifted_in,
    wrapping_sum,
)
from upperhand.kernel.layout import LANES, LINE_BYTES, WORD_BYTES, Cell
from upperhand.kernel.records import (
    DRAW,
    OUT_OF_ROUNDS,
    STANDING,
    UNDECIDED,
    Counter,
    Field,
    Fighter,
    Interval,
    Run,
    Side,
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.chance import PLACES_PER_ROUND


def play_trials(address: int) -> None:
    """Play and count the trials of the run at `address`. It can then play more, and count on."""
    run = Run.at(address)
    field = Field.at(run.field)
    if field.sides_end - field.sides == 2 * Side.BYTES:
        for side in range(field.sides, field.sides_end, Side.BYTES):
            keep_rolled()
            remember_weakest(field, Side.at(side))
    _copy_lines(run, False)
    for index in range(run.count):
        _copy_lines(run, True)
        trial = run.first + index
        if run.carried:
            trial = Cell.at(run.numbers, index).value
            carry_in(run, field, index)
        key = wrapping_sum(word(run.seed_key, trial), run.scene_stream)
        count_trial(run, field, index, trial, field.result if field.is_over else play_on(field, key))
        if run.carried:
            carry_out(run, index)
    _copy_lines(run, True)


def _copy_lines(run: Run, is_back: bool) -> None:
    """Keep what trials change, or put it back."""
    lines, spare = run.lines, run.spare
    for index in range(run.line_count):
        keep_rolled()
        line, kept = Cell.at(lines, index).value, spare + index * LINE_BYTES
        move_bytes(line if is_back else kept, kept if is_back else line, LINE_BYTES)


def play_on(field: Field, key: int) -> int:
    """Play one trial to its result."""
    stream = advance(key, field.round * PLACES_PER_ROUND)
    if field.is_simultaneous:
        move_bytes(field.deferred, field.waiting, field.deferred_end - field.deferred)
    while True:
        end = field.order + WORD_BYTES * open_round(field, stream)
        turn = next_turn(field, field.order - WORD_BYTES * field.is_resumed, end)
        field.is_resumed = 0
        while turn:
            take_action(field, Fighter.at(_actor_at(field, turn)), stream)
            turn = next_turn(field, turn if field.has_tactics else turn + WORD_BYTES, end)
        close_round(field)
        result = judge(field)
        if result != UNDECIDED:
            return result
        if field.last_arrival and field.round < field.last_arrival:
            let_arrive(field)
        field.round += 1
        stream = advance(stream, PLACES_PER_ROUND)


def _actor_at(field: Field, turn: int) -> int:
    if field.has_abilities and Interval.at(field.interval).countering:
        return Counter.at(Interval.at(field.interval).countering).by
    if field.has_abilities and Interval.at(field.interval).suspended:
        return Interval.at(field.interval).turn
    return Cell.at(turn).value


def open_round(field: Field, stream: int) -> int:
    """Queue the round's turns. Returns how many there are."""
    if field.stage_count:
        set_stage(field)
    # Lots are drawn by address, so a free order can be drawn again. Initiative may have come from the table.
    if field.is_mid_round and not field.has_free_order:
        move_bytes(field.order, field.given_order, WORD_BYTES * field.turns_given)
        return field.turns_given
    count = field.standing
    # Lanes are slow to start, and a round of so few is short.
    if count == 2:
        _rank_two(field, stream)
    elif count == 3:
        _rank_three(field, stream)
    else:
        _rank(field, count, stream)
    if field.has_teams and not field.is_mid_round:
        form_teams(field)
    return _keep_winner(field.order, count) if field.only_winner_acts else count


def _rank_two(field: Field, stream: int) -> None:
    one, other, order = Cell.at(field.fighters, 0).value, Cell.at(field.fighters, 1).value, field.order
    swap = (one ^ other) * (_enter_round(field, one, stream) < _enter_round(field, other, stream))
    Cell.at(order, 0).value, Cell.at(order, 1).value = one ^ swap, other ^ swap


def _rank_three(field: Field, stream: int) -> None:
    fighters, order = field.fighters, field.order
    one = _enter_round(field, Cell.at(fighters, 0).value, stream)
    two = _enter_round(field, Cell.at(fighters, 1).value, stream)
    three = _enter_round(field, Cell.at(fighters, 2).value, stream)
    Cell.at(order, (two > one) + (three > one)).value = Cell.at(fighters, 0).value
    Cell.at(order, (one > two) + (three > two)).value = Cell.at(fighters, 1).value
    Cell.at(order, (one > three) + (two > three)).value = Cell.at(fighters, 2).value


def _rank(field: Field, count: int, stream: int) -> None:
    """Counting who is ahead has no branch to mispredict, and so beats sorting.

    The latest keys are kept in lanes: to load them, just after they are stored one by one, is a long wait.
    """
    fighters, keys, order, latest = field.fighters, field.turn_keys, field.order, lanes_at(field.turn_keys)
    for place in range(count):
        keep_rolled()
        key = _enter_round(field, Cell.at(fighters, place).value, stream)
        Cell.at(keys, LANES + place).value, latest = key, shifted_in(latest, key)
    for place in range(count):
        keep_rolled()
        key, unseen = Cell.at(keys, LANES + place).value, count - LANES
        ahead = count_greater(latest, key)
        while unseen > 0:
            keep_rolled()
            ahead, unseen = ahead + count_greater(lanes_at(keys + WORD_BYTES * unseen), key), unseen - LANES
        Cell.at(order, ahead).value = Cell.at(fighters, place).value


def _keep_winner(order: int, count: int) -> int:
    """Only the first who can act has a turn."""
    for place in range(count):
        fighter = Fighter.at(Cell.at(order, place).value)
        if fighter.actions_left and not fighter.stuns:
            Cell.at(order, 0).value = Cell.at(order, place).value
            return 1
    return 0


def _enter_round(field: Field, address: int, stream: int) -> int:
    """Give a fighter the round's actions. Returns their key in the order of turns."""
    fighter = Fighter.at(address)
    if not field.is_mid_round:
        is_surprised = fighter.acts_from and field.round < fighter.acts_from
        fighter.actions_left = 0 if is_surprised else 1 + fighter.more_actions
    if fighter.fixed_key:
        return fighter.fixed_key
    drawn, score = word(wrapping_sum(wrapping_sum(stream, fighter.stream), fighter.to_group), ORDER_WORD), 0
    if not field.has_free_order:
        shown = shown_by(field, fighter, high(drawn))
        if fighter.entered:
            shown, fighter.entered = fighter.entered, 0
        if field.draws_cards:
            score = rule.card_score(fighter.speed, 0, 0, wound_penalty(fighter), shown)
        else:
            attribute = Cell.at(fighter.speed_cell).value if fighter.speed_cell else rule.AVERAGE_ATTRIBUTE
            score = rule.dice_score(shown, 0, attribute, 0, fighter.speed, 0)
    if field.has_fixed_order:
        fighter.fixed_key = rule.fixed_key(score, field.round, low(drawn), fighter.seat)
        return fighter.fixed_key
    return rule.turn_key(score, low(drawn), fighter.seat)


def next_turn(field: Field, turn: int, end: int) -> int:
    """The first place in the queue, from `turn` on, of someone who acts. It is 0 if the round is over."""
    if field.has_abilities:
        return next_with_abilities(field, turn, end)
    if field.sides_standing < 2:
        return 0
    while turn < end:
        fighter = Fighter.at(Cell.at(turn).value)
        if fighter.stuns and not field.known:
            fighter.actions_left = 0
        if fighter.actions_left:
            return turn
        turn += WORD_BYTES
    return 0


def close_round(field: Field) -> None:
    field.is_mid_round = 0
    if field.is_simultaneous:
        land_deferred(field)
    if field.has_abilities:
        end_round(field)
    if field.slot_bytes:
        land_conditions(field)


def judge(field: Field) -> int:
    """The result at a round's end."""
    winner = field.side_sum
    if field.sides_standing < 2:
        return winner
    is_last = field.round >= field.max_rounds
    if not field.for_advantage:
        return OUT_OF_ROUNDS if is_last else UNDECIDED
    most = second = -1
    lead = 0
    for address in range(field.sides, field.sides_end, Side.BYTES):
        keep_rolled()
        side = Side.at(address)
        if side.standing:
            held = _chips_of(side) if field.for_chips else side.advantage
            winner, lead = (side.number, side.lead) if held > most else (winner, lead)
            most, second = max(most, held), max(second, min(most, held))
    if is_last or 0 < lead <= most - second:
        return winner if most > second else DRAW
    return UNDECIDED


def _chips_of(side: Side) -> int:
    chips = 0
    for address in range(side.members, side.members_end, Fighter.BYTES):
        keep_rolled()
        chips += Fighter.at(address).chips * (Fighter.at(address).status == STANDING)
    return chips
