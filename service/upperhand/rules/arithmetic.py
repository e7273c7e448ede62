"""The sums of the game, as plain integer functions.

The kernel compiles every function here, so the event engine and the kernel cannot differ in them.
"""

AVERAGE_ATTRIBUTE = 10
MOST_ADJUSTMENT = 2
HIGHEST_CARD = 7
NO_CAP = 1 << 30


def pick(fraction: int, count: int) -> int:
    """Which of `count` equal chances a random 32-bit fraction falls on."""
    return (fraction * count) >> 32


def turn_key(score: int, lot: int, seat: int) -> int:
    """Higher goes first. The seat decides only when 24 bits of two lots agree."""
    return (score << 32) | (lot & 0xFFFFFF00) | seat


def fixed_key(score: int, round_: int, lot: int, seat: int) -> int:
    """Whoever rolls in a later round goes after those with the same score. It is never 0."""
    return turn_key((score << 11) + 2047 - round_, lot, seat)


def attribute_modifier(value: int) -> int:
    return value - AVERAGE_ATTRIBUTE


def wound_penalty(body_left: int, body_track: int, mind_left: int, mind_track: int) -> int:
    """1 when either track is at least half full."""
    return int((2 * body_left <= body_track) | (2 * mind_left <= mind_track))


def card_adjustment(modifier: int, hindrance: int, penalty: int) -> int:
    return max(-MOST_ADJUSTMENT, min(MOST_ADJUSTMENT, modifier - hindrance - penalty))


def dice_score(shown: int, skill: int, attribute: int, effort: int, modifier: int, hindrance: int) -> int:
    """`attribute` is the controlling attribute's value."""
    return shown + skill + attribute_modifier(attribute) + effort + modifier - hindrance


def card_score(level: int, modifier: int, hindrance: int, penalty: int, card: int) -> int:
    return level + card_adjustment(modifier, hindrance, penalty) - card


def margin_of(action: int, reaction: int, action_botched: bool, reaction_botched: bool) -> int:
    """Whoever botches alone loses, by at least 1; two botches are a stand-off."""
    margin = action - reaction
    if action_botched:
        return 0 if reaction_botched else min(margin, -1)
    return max(margin, 1) if reaction_botched else margin


def affordable_effort(most: int, payer: int, reserve: int) -> int:
    """Effort never takes the paying attribute below the reserve, or below 1."""
    return max(0, min(most, payer - max(reserve, 1)))


def push_points(behind: int, tie_will_do: bool, affordable: int) -> int:
    """Just enough to win by 1, or to tie; nothing if that is too much."""
    needed = behind if tie_will_do else behind + 1
    return needed if needed <= affordable else 0


def unpaid_points(wanted: int, vital: int) -> int:
    """An improvised attack is cut to what its maker can pay."""
    return min(wanted, 2 * (vital - 1))


def unpaid_fatigue(points: int) -> int:
    return (points + 1) >> 1


def damage_of(points: int, armor: int, least: int, most: int) -> int:
    return min(max(points - armor, least), most)


def power_is_usable(uses_left: int, tax: int, track_left: int, ready_in_round: int, round_now: int) -> bool:
    return (uses_left > 0) & (tax < track_left) & (ready_in_round <= round_now)


def ready_again_in_round(round_used: int, windup: int) -> int:
    """A power with no wind-up can be drawn with again at once. One not yet used counts from round 0."""
    return round_used + windup + 1 if windup else 0


def armor_stopping(blow: int, armor: int, at_most_half: bool) -> int:
    """What armor takes off a blow. Conditions may have brought `armor` below 0."""
    armor = max(armor, 0)
    return min(armor, max(blow, 0) >> 1) if at_most_half else armor


def move_is_usable(uses_left: int, tax: int, payer: int, ready_in_round: int, round_now: int) -> bool:
    return (uses_left > 0) & ((tax == 0) | (tax < payer)) & (ready_in_round <= round_now)


def recharged_in_round(round_used: int, recharge: int) -> int:
    return round_used + recharge + 1


def check_target(attribute: int, skill: int, difficulty: int) -> int:
    """A `dice` check succeeds below this."""
    return ((attribute + 1) >> 1) + attribute_modifier(attribute) + skill + difficulty


def card_check_target(level: int, difficulty: int, penalty: int) -> int:
    """The highest card that succeeds. The face card never does."""
    return max(0, min(level + card_adjustment(difficulty, 0, penalty), HIGHEST_CARD))


def healing_of(points: int, left: int, unhurt: int) -> int:
    return max(0, min(points, unhurt - left))


def has_at_most(left: int, unhurt: int, percent: int) -> bool:
    return 100 * left <= percent * unhurt


def has_at_least(left: int, unhurt: int, percent: int) -> bool:
    return 100 * left >= percent * unhurt


def share_left(left: int, unhurt: int) -> int:
    """Orders shares exactly, since no two shares of at most 2,000 lie within 2 to the -24 of each other."""
    return (left << 24) // max(unhurt, 1)


def rest_share(unhurt: int, percent: int) -> int:
    return max(1, unhurt * percent // 100)


def pool_after(left: int, gain: int, size: int, is_temporary: bool) -> int:
    """Temporary points do not add up: the greater of the old and the new stays."""
    if is_temporary and gain > 0:
        return max(left, gain)
    return max(0, min(left + gain, max(left, size)))


def turn_round(round_now: int, has_passed: bool, times: int) -> int:
    """The round in which a moment of someone's turn comes for so many more `times`, or once."""
    return round_now + has_passed + max(times, 1) - 1


def assistance(standing: int, is_cards: bool) -> int:
    """What a team of so many adds to a roll: 2 for each doubling of its size, or with cards 1."""
    bonus, size = 0, standing if is_cards else standing * standing
    while size > 1:
        bonus, size = bonus + 1, size >> 1
    return bonus


def promise_of(score: int, is_useless: bool, more: int) -> int:
    """Ranks rolls. `score` is without the die or card, and `more` is in hundredths of a point."""
    return -NO_CAP if is_useless else 100 * score + more


def kept_of(first: int, second: int, edge: int, draws_cards: bool) -> int:
    """The better of two rolls with an `edge` of 1, and the worse with -1. A lower card is better."""
    return max(first, second) if (edge > 0) != draws_cards else min(first, second)


def edge_promise(edge: int, draws_cards: bool) -> int:
    """About what a second card or d20 adds, in hundredths of a point."""
    return edge * (140 if draws_cards else 333)


def chips_moved(points: int, winners: int, losers: int) -> int:
    """Nobody wins or loses more than the poorer of the two holds."""
    return min(points, min(winners, losers))
