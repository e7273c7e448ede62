"""Rounds and trials."""

from upperhand.kernel.compiling import entry_point, inlined
from upperhand.kernel.draws import ORDER_WORD, advance, high, low, thrown, turn_stream, word
from upperhand.kernel.exchange import play_script, play_turn, wound_penalty
from upperhand.kernel.field import land, remember_weakest
from upperhand.kernel.tables import DRAW, NO_SCRIPT, Arena, Table, Terms
from upperhand.rules.arithmetic import attribute_modifier, turn_key
from upperhand.rules.chance import PLACES_PER_ROUND

UNDECIDED = -2
OUT_OF_ROUNDS = -3


@entry_point
def play_trials(
    arena: Arena,
    terms: Terms,
    seed_key: int,
    first: int,
    count: int,
    endings: Table,
    side_tallies: Table,
    winners: Table,
    rounds: Table,
    out: Table,
) -> tuple[int, int]:
    """Add `count` trials to the tallies, and list each in the last three tables unless they are empty.

    Returns the exchanges played and the trials that ran out of rounds.
    """
    remember_weakest(arena)
    for index in range(len(arena.start)):
        arena.start[index] = arena.changing[index]
    exchanges = limited = 0
    for number in range(count):
        for index in range(len(arena.start)):
            arena.changing[index] = arena.start[index]
        key = word(seed_key, first + number)
        # A constant ruleset lets the compiler make one loop for each.
        if terms.is_cards:
            winner, round_, played = _play_trial(arena, Terms(True, *terms[1:]), key)
        else:
            winner, round_, played = _play_trial(arena, Terms(False, *terms[1:]), key)
        exchanges += played
        limited += winner == OUT_OF_ROUNDS
        winner = max(winner, DRAW)
        ending = endings[low(winner + 1), low(round_)]
        if ending.count == 0:
            ending.first_trial = first + number
        ending.count += 1
        for index in range(len(side_tallies)):
            standing, tally = arena.sides[index].standing, side_tallies[index]
            tally.any_out += standing < tally.size
            tally.all_out += standing == 0
        if len(winners):
            winners[number], rounds[number] = winner, round_
            for who in range(len(arena.seats)):
                out[number, arena.seats[who].seat] = arena.fighters[who].is_out
    return exchanges, limited


@inlined
def _play_trial(arena: Arena, terms: Terms, key: int) -> tuple[int, int, int]:
    """The winner, the last round, and the number of exchanges."""
    field, round_, exchanges = arena.field[0], terms.first_round, 0
    is_resumed = terms.starts_mid_round
    while True:
        stream = advance(key, round_ * PLACES_PER_ROUND)
        if not is_resumed:
            turns = _open_round(arena, terms, stream)
        else:
            if arena.script[0].stage != NO_SCRIPT:
                play_script(arena, terms, round_, stream)
                exchanges += 1
            turns, is_resumed = _resume_round(arena, terms, stream), False
        for turn in range(turns):
            actor = arena.order[turn]
            if arena.fighters[actor].has_turn:
                play_turn(arena, terms, actor, round_, stream)
                exchanges += 1
                if field.sides_standing < 2:
                    break
        if terms.is_simultaneous:
            _land_deferred(arena, round_ == terms.first_round)
        winner = _winner(arena, terms, round_)
        if winner != UNDECIDED:
            return winner, round_, exchanges
        round_ += 1


@inlined
def _open_round(arena: Arena, terms: Terms, stream: int) -> int:
    """Put those standing in turn order. Returns how many of them act."""
    count = arena.field[0].standing
    for place in range(count):
        who = arena.standing[place]
        seat = arena.seats[who]
        drawn, score = word(turn_stream(stream, seat.seat), ORDER_WORD), 0
        if terms.has_initiative:
            shown = thrown(arena.sums, seat.die, seat.die_outcomes, high(drawn))
            if terms.is_cards:
                score = seat.speed - wound_penalty(arena, who) - shown
            else:
                score = shown + seat.speed + attribute_modifier(arena.cells[seat.speed_cell])
        arena.keys[place] = turn_key(score, low(drawn), seat.seat)
        arena.fighters[who].has_turn = 1
    _rank(arena, count)
    return 1 if terms.only_winner_acts else int(count)


@inlined
def _resume_round(arena: Arena, terms: Terms, stream: int) -> int:
    """Order the turns that are left of the round in which play starts."""
    if arena.field[0].sides_standing < 2:
        return 0
    if terms.has_initiative:
        for turn in range(terms.turns_given):
            arena.order[turn] = arena.given_order[turn]
        return terms.turns_given
    count = arena.field[0].standing
    for place in range(count):
        seat = arena.seats[arena.standing[place]].seat
        arena.keys[place] = turn_key(0, low(word(turn_stream(stream, seat), ORDER_WORD)), seat)
    _rank(arena, count)
    return int(count)


@inlined
def _rank(arena: Arena, count: int) -> None:
    """Counting who is ahead has no branch to mispredict, and so beats sorting."""
    for place in range(count):
        key, ahead = arena.keys[place], 0
        for other in range(count):
            ahead += arena.keys[other] > key
        arena.order[low(ahead)] = arena.standing[place]


@inlined
def _land_deferred(arena: Arena, is_first_round: bool) -> None:
    """Those waiting at the start lie before `deferred_start`, where later rounds leave them be."""
    field = arena.field[0]
    for index in range(0 if is_first_round else field.deferred_start, field.deferred_end):
        impact = arena.deferred[index]
        land(arena, impact.kind, impact.by, impact.to, impact.harms, impact.points)
    field.deferred_end = field.deferred_start


@inlined
def _winner(arena: Arena, terms: Terms, round_: int) -> int:
    if arena.field[0].sides_standing < 2:
        winner = DRAW
        for index in range(len(arena.sides)):
            winner += (index + 1) * (arena.sides[index].standing > 0)
        return winner
    is_last = round_ >= terms.max_rounds
    if not terms.for_advantage:
        return OUT_OF_ROUNDS if is_last else UNDECIDED
    winner, most, second = DRAW, -1, -1
    for index in range(len(arena.sides)):
        side = arena.sides[index]
        if side.standing:
            winner = index if side.advantage > most else winner
            most, second = max(most, side.advantage), max(second, min(most, side.advantage))
    if is_last or 0 < terms.lead <= most - second:
        return winner if most > second else DRAW
    return UNDECIDED
