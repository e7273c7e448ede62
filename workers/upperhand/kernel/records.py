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
# Effect.kind, Impact.kind
DAMAGE, UNPAID, HINDRANCE, ADVANTAGE, BACKFIRE = range(5)
# Field.known: how much of the first exchange is in the script.
NOTHING, ACTION_CHOSEN, ACTION_ROLLED, REACTION_CHOSEN, REACTION_ROLLED, PUSHED = range(6)
# Fighter.status. Someone is YIELDING if play made them yield: what lands with that blow may yet down them.
STANDING, YIELDING, FLED, DOWN = range(4)
# A trial's result is the winning side's number, or one of these.
DRAW, OUT_OF_ROUNDS, UNDECIDED = 0, -1, -2


def names(*lines: str) -> list[str]:
    return [name for line in lines for name in line.split()]


def _layout(*lines: str) -> Layout:
    return np.dtype([(name, np.int64) for name in names(*lines)])


# A trait, a counter, or one item of a list.
CELL = _layout("value")

# A fighter's address is also that of the cell of their vital, `left`. `stream` is where their draws lie in a
# round's. `watcher` is the side that remembers them if they are weakest. `owes` is effort or tax to be paid.
FIGHTER = _layout(
    "left actions_left status hindrance stream side aim first_move defenses",
    "die die_outcomes speed speed_cell seat paths watcher yield_at tally",
    "owes backfire body_cell mind_cell body_track mind_track",
)
# `by_left` lists how many trials ended with each number of points left.
FIGHTER_TALLY = _layout("taken fatigue out down absent fell by_left")

# `tied` foes, listed at `weakest`, have `least` left; if `tied` is 0 they must be found again. The side's own
# standing members end at index `end` of the field's list. All `size` lie at `members`. Numbers start at 1.
SIDE = _layout("tied weakest least standing end number size advantage tally members")
SIDE_TALLY = _layout("any_out all_out any_down all_down any_fell")

# One thing that a move does if it wins. `harms` is an offset from the other fighter's `paths`.
_EFFECT = "kind points handful handful_outcomes more_handfuls strength adds_margin harms"
EFFECT = _layout(_EFFECT)
# What has come of a move, over all trials.
MOVE_COUNTS = ("actions", "clashes", "hits", "dealt", "downed", "advantage_won")
# A way to roll. It starts with its effect. `against` is an offset from the other fighter's `defenses`.
# `payer` is the cell that pays effort or tax. `uses` is a cell, or 0 for no limit.
MOVE = _layout(
    _EFFECT,
    "die die_outcomes skill attribute modifier is_conditional uses effort_before against",
    *MOVE_COUNTS,
    "effort_after reserve payer level power_uses ready tax windup backfires",
)
HANDFUL = _layout("totals outcomes next")
# Where damage to one trait of one fighter goes: to a skill and an attribute if it has them, then `endurance`.
PATH = _layout("endurance armor first_attribute first_skill")
# An effect that waits for the round's end. `move` is credited with it.
IMPACT = _layout("kind move by to path points")

# The exchange that is open, or forced, when play starts.
SCRIPT = _layout("target action reaction is_clash action_score action_botch reaction_score reaction_botch")

# The whole contest. `standing` fighters, side by side, are listed at `fighters`; `side_sum` adds up the
# numbers of the sides that have any. `order` is the round's queue of turns; if play `is_resumed` within
# someone's turn, they stand just before it. Impacts fill `deferred` up to `deferred_end`, starting with a
# copy of those that are `waiting`.
FIELD = _layout(
    "round standing sides_standing side_sum known is_mid_round is_resumed deferred_end",
    "fighters order keys ranks tied sides sides_end",
    "draws_cards for_advantage has_free_order only_winner_acts is_simultaneous is_opposed may_push is_capped",
    "max_rounds lead given_order turns_given script deferred deferred_limit waiting is_over result run",
)

# One call of the kernel. The `size` bytes that trials change start at `field`, and are kept at `spare`.
# Unless `results` is 0, each trial is listed there, at `rounds` and, a byte for each seat, at `outs`.
RUN = _layout(
    "field size spare seed_key first count seats wants_details endings results rounds outs",
    "limited overflowed",
)
ENDING = _layout("count first_trial")
