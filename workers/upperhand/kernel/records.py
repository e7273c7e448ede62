"""The records that the kernel plays on. Every field is 64 bits: a number, or another record's address.

Following an address takes one instruction where indexing a table takes four, and that halves the loop.
Fields that every exchange reads come first, to share a cache line. Compiled functions return a record's
address, never the record, which numba would copy. A name means one thing in all records, since a build takes
fields to be constant by name.
"""

import numpy as np

Layout = np.dtype[np.void]

WORD_BYTES = 8
# So many turn keys are ranked at once, so their lists have that much room to spare.
LANES = 16
# Move.role
ATTACK, AID, FLEE, PASS = range(4)
# Move.aim. With two sides each remembers its weakest foes; other aims look at every foe.
WEAKEST_REMEMBERED, RANDOM, WEAKEST, STRONGEST = range(4)
# Move.reach, of an aid
ANYONE, SELF, OTHERS = range(3)
# Effect.kind, Impact.kind. Those of aids come last.
DAMAGE, UNPAID, HINDRANCE, ADVANTAGE, BACKFIRE, INFLICT, HEAL, CURE, GRANT = range(9)
# Field.known: how much of the first exchange is in the script.
NOTHING, ACTION_CHOSEN, ACTION_ROLLED, REACTION_CHOSEN, REACTION_ROLLED, PUSHED = range(6)
# Fighter.status. Someone is YIELDING if play made them yield: what lands with that blow may yet down them.
STANDING, YIELDING, ABSENT, FLED, DOWN = range(5)
# Flags that list how a seat ended a trial. The second is set only with the details.
IS_OUT, HAS_FALLEN = 1, 2
# A trial's result is the winning side's number, or one of these.
DRAW, OUT_OF_ROUNDS, UNDECIDED = 0, -1, -2


def names(*lines: str) -> list[str]:
    return [name for line in lines for name in line.split()]


def _layout(*lines: str) -> Layout:
    return np.dtype([(name, np.int64) for name in names(*lines)])


# A trait, a counter, or one item of a list.
CELL = _layout("value")

# A fighter's address is also that of the cell of their vital, `left`. `stream` is where their draws lie in a
# round's. `watcher` is the side that remembers them if they are weakest. `owes` is effort to be paid, and
# `owes_tax` a tax. `other_vitals` lists cells. They act from round `acts_from`. `entered` is what the
# table's die showed for this round's initiative. `held` counts the conditions
# in their `slots`, and the fields after it add those up: `drain` is damage less healing.
FIGHTER = _layout(
    "left actions_left status stream side first_move defenses die",
    "die_outcomes speed speed_cell seat paths watcher yield_at tally",
    "hindrance owes owes_tax backfire body_cell mind_cell body_track mind_track",
    "unhurt other_vitals more_actions acts_from arrives is_back was_revived slots",
    "has_next_skill entered",
    "held added_modifier added_armor drain stuns",
)
# `by_left` lists how many trials ended with each number of points left.
FIGHTER_TALLY = _layout("taken fatigue out down absent fell by_left")

# `tied` foes, listed at `weakest`, have `least` left; if `tied` is 0 they must be found again. The side's own
# standing members end at index `end` of the field's list, and `in_front` of them are in the front rank. All
# `size` lie at `members`, and `to_come` of them are absent. Sides are numbered from 1.
SIDE = _layout("tied weakest least standing end number size advantage tally members in_front to_come")
SIDE_TALLY = _layout("any_out all_out any_down all_down any_fell")

# One thing that a move does if it works. `harms` is an offset from the other fighter's `paths`. `shown`
# lists by seat the points that the table rolled, or `NO_CAP`.
_EFFECT = "kind points handful handful_outcomes more_handfuls adds_margin harms condition shown next_effect"
EFFECT = _layout(_EFFECT)
# What has come of a move, over all trials. An area attack has `further` exchanges after its first.
MOVE_COUNTS = ("actions", "hits", "dealt", "downed", "clashes", "advantage_won", "further", "aids", "healed")
# One line of a plan, or a reaction: a way to roll, starting with its first effect. `against` is an offset
# from the other fighter's `defenses`. These are cells, or 0 if it has none: `uses`; `payer`, of effort,
# unless the richest at `payers` pays; `taxed`; `recharged` and a power's `ready`, which hold rounds;
# `power_uses`. It `is_selective` unless it picks one of all the standing foes. While its maker
# `has_next_skill`, the move `instead` is rolled, if there is one.
MOVE = _layout(
    _EFFECT,
    "die die_outcomes skill attribute modifier strength aim",
    *MOVE_COUNTS,
    "is_conditional uses against effort_before effort_after reserve payer payers payer_count",
    "level power_uses ready tax taxed windup backfires recharged recharge",
    "role when tests_targets needs_power instead is_selective is_area most_targets",
    "is_ranged never_clashes reach revives has_check",
)
# The tests of a line. `all_out` lists `out_count` fighters, and `target_is` has a flag for each seat.
# `target_has` and `target_lacks` are conditions.
WHEN = _layout(
    "from_round to_round self_at_most foes_at_least allies_at_most all_out out_count if_covered",
    "target_is target_has target_lacks target_at_most target_at_least",
)
HANDFUL = _layout("die die_outcomes next")
# Where damage to one trait of one fighter goes: to a skill and an attribute if it has them, then `endurance`.
PATH = _layout("endurance armor first_attribute first_skill feels_armor")
# `slot` is the offset, from a fighter's `slots`, of the place for a condition of this name.
CONDITION = _layout("slot rounds adds_modifier adds_armor adds_drain adds_stun")
# `condition` holds through round `until`. The move `source`, if any, is credited with its drain.
SLOT = _layout("condition until source")
# An effect that waits for the round's end. `what` is a path or a condition, and `move` is credited with it.
IMPACT = _layout("kind move by to what points")

# The exchange that is open, or forced, when play starts. Its targets are in the field's `given_targets`.
SCRIPT = _layout("action reaction is_clash action_score action_botch reaction_score reaction_botch")

# The whole contest. `standing` fighters, side by side, are listed at `fighters`; `side_sum` adds up the
# numbers of the sides that have any. `order` is the round's queue of turns; if play `is_resumed` within
# someone's turn, they stand just before it. An action's `picks` targets are listed at `picked`. Impacts fill
# `deferred` up to `deferred_end`, starting with a copy of those that are `waiting`.
FIELD = _layout(
    "round standing sides_standing side_sum known is_mid_round is_resumed deferred_end",
    "fighters order keys ranks tied sides sides_end max_rounds",
    "draws_cards for_advantage has_free_order only_winner_acts is_simultaneous is_opposed may_push is_capped",
    "lead given_order turns_given script given_targets deferred deferred_limit waiting is_over result run",
    "is_rich armor_stops_half other_vital_count slot_bytes last_arrival pool picked picks",
)

# One call of the kernel. The `size` bytes that trials change start at `field`, and are kept at `spare`. It
# plays `count` trials: those listed at `numbers`, or else from `first` on. Unless `results` is 0, each is
# listed there, at `rounds` and, a byte for each seat, at `outs`. In an adventure `carried` has a row for each
# of the `cell_count` cells listed at `cells`, with the value that it has as each trial starts, and ends.
RUN = _layout(
    "field size spare seed_key scene_stream first numbers count seats wants_details endings",
    "results rounds outs carried cells cell_count limited overflowed",
)
ENDING = _layout("count first_trial")
