"""The records that the kernel plays on. Every field is 64 bits: a number, or another record's address.

Following an address takes one instruction where indexing a table takes four, and that halves the loop.
Fields that every exchange reads come first, to share a cache line. Compiled functions return a record's
address, never the record, which numba would copy.
"""

import numpy as np

Layout = np.dtype[np.void]

WORD_BYTES = 8
# So many turn keys are ranked at once, so their lists have that much room to spare.
LANES = 16
# Fighter.aim. With two sides each remembers its weakest foes; other aims look at every foe.
WEAKEST_REMEMBERED, RANDOM, WEAKEST, STRONGEST = range(4)
# Move.kind, Impact.kind
DAMAGE, UNPAID, HINDRANCE, ADVANTAGE, BACKFIRE = range(5)
# Script.stage: how much of the scripted exchange is already known.
ACTION_CHOSEN, ACTION_ROLLED, REACTION_CHOSEN, REACTION_ROLLED, PUSHED = range(5)
# Fighter.turn_used_in, for someone who is out.
FOR_GOOD = 1 << 30


def _layout(*lines: str) -> Layout:
    return np.dtype([(name, np.int64) for line in lines for name in line.split()])


# A trait, a counter, or one item of a list.
CELL = _layout("value")

# A fighter's address is also that of the cell of their vital, `left`. `stream` is where their draws lie in a
# round's. `watcher` is the side that remembers them if they are weakest. `owes` is effort or tax to be paid.
FIGHTER = _layout(
    "left turn_used_in hindrance stream side aim first_move defenses",
    "die die_outcomes speed speed_cell seat paths watcher yield_at tally",
    "owes backfire body_cell mind_cell body_track mind_track",
)
FIGHTER_TALLY = _layout("dealt taken fatigue out")

# `tied` foes, listed at `weakest`, have `least` left; if `tied` is 0 they must be found again. The side's own
# members end at index `end` of the field's list. Sides are numbered from 1.
SIDE = _layout("tied weakest least standing end number size advantage tally")
SIDE_TALLY = _layout("any_out all_out")

# A way to roll, and what it does if it wins. `against` and `harms` are offsets from the other fighter's
# `defenses` and `paths`. `payer` is the cell that pays effort or tax. `uses` is a cell, or 0 for no limit.
MOVE = _layout(
    "die die_outcomes skill attribute bonus uses effort_before against",
    "kind points handful handful_outcomes more_handfuls strength adds_margin harms",
    "effort_after reserve payer level power_uses ready tax windup backfire",
)
HANDFUL = _layout("totals outcomes next")
# Where damage to one trait of one fighter goes: to `skill` and `attribute` if it has them, then `endurance`.
PATH = _layout("endurance armor attribute skill")
IMPACT = _layout("kind by to path points")

# The exchange that is open, or forced, when play starts.
SCRIPT = _layout(
    "stage actor target action reaction is_clash action_score action_botch reaction_score reaction_botch"
)

# The whole contest. `standing` fighters, side by side, are listed at `fighters`; `side_sum` adds up the
# numbers of the sides that have any. Impacts waiting when play starts lie before `deferred_start`.
FIELD = _layout(
    "standing sides_standing side_sum deferred_end fighters order keys ranks tied sides sides_end",
    "is_cards for_advantage has_initiative only_winner_acts is_simultaneous is_opposed may_push is_capped",
    "max_rounds lead first_round starts_mid_round given_order turns_given script deferred deferred_start",
    "by_seat",
)
ENDING = _layout("count first_trial")
