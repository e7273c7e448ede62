"""The records that the kernel plays on. Every field is 64 bits: a number, or another record's address.

Following an address takes one instruction where indexing a table takes four, and that halves the loop.
Fields that every exchange reads come first, to share a cache line. Compiled functions return a record's
address, never the record, which numba would copy. A name means one thing in all records, since a build takes
fields to be constant by name.
"""

import numpy as np

Layout = np.dtype[np.void]

WORD_BYTES = 8
# So many words are compared at once, so some lists have that much room to spare.
LANES = 16
# What a trial has changed is put back in lines of so many words.
LINE_WORDS = 8
LINE_BYTES = LINE_WORDS * WORD_BYTES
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
# A fate is a set of bits: one for a status, and this one for having been revived on the way.
REVIVED = STATUSES = 5
FATES = 2 << REVIVED
# A trial's result is the winning side's number, or one of these.
DRAW, OUT_OF_ROUNDS, UNDECIDED = 0, -1, -2


def names(*lines: str) -> list[str]:
    return [name for line in lines for name in line.split()]


def _layout(*lines: str) -> Layout:
    return np.dtype([(name, np.int64) for name in names(*lines)])


def _in_lines(*lines: str) -> Layout:
    """Filled up to whole lines, so that each record starts a line of the processor's cache."""
    return _layout(*lines, *(f"unused_{index}" for index in range(-len(names(*lines)) % LINE_WORDS)))


# A trait, a counter, or one item of a list.
CELL = _layout("value")

# A fighter's address is also that of the cell of their vital, `left`. Play changes only the first line of
# fields, and in a rich build the second.
#   owes, owes_tax   effort and tax that are yet to be paid
#   held             how many conditions their `slots` hold; the fields after it add those up
#   drain            damage less healing
#   entered          what the table's die showed for this round's initiative
#   stream           where their draws lie in a round's
#   watcher          the side that remembers them if they are weakest
#   speed            added to initiative, as is the attribute at `speed_cell` if there is one
FIGHTER = _in_lines(
    "left actions_left status hindrance owes owes_tax backfire first_move",
    "held added_modifier added_armor drain stuns was_revived has_next_skill entered",
    "stream side defenses die die_outcomes speed seat paths watcher yield_at tally speed_cell",
    "body_cell mind_cell body_track mind_track",
    "unhurt other_vitals more_actions acts_from arrives is_back slots",
)
# `by_status` and `by_left` list how many trials ended with each. In others they ended up again, `revived`.
FIGHTER_TALLY = _layout("taken fatigue by_status by_left revived")

# Sides are numbered from 1. Play changes only the first line of fields.
#   tied        so many foes, listed at `weakest`, have `least` left; if 0, they must be found again
#   sole        the foe, when there is only one of those
#   end         the index, in the field's list of those standing, after its own members
#   in_front    how many of its front rank stand
#   by_fates    lists how many trials ended with each union of its members' fates
SIDE = _in_lines(
    "tied sole least standing end advantage in_front to_come",
    "weakest number members members_end by_fates",
)

# One thing that a move does if it works. `harms` is an offset from the other fighter's `paths`. `shown`
# lists by seat the points that the table rolled, or `NO_CAP`.
_EFFECT = "kind points handful handful_outcomes more_handfuls adds_margin harms condition shown next_effect"
EFFECT = _layout(_EFFECT)
# What has come of a move, over all trials. An area attack has `further` exchanges after its first.
MOVE_COUNTS = ("actions", "hits", "dealt", "downed", "clashes", "advantage_won", "further", "aids", "healed")
# One line of a plan, or a reaction: a way to roll, starting with its first effect. A cell that it lacks is 0.
#   skill, attribute   cells, unless play cannot change them: then they are part of `modifier`
#   strength           the attribute that adds to its blow, unless that is at `strength_cell`
#   against            an offset from the other fighter's `defenses`
#   payer              the cell that pays effort, unless one listed at `payers` is richer
#   uses, power_uses   cells of those that are left
#   recharged, ready   cells of the round in which it, and its power, can be used again
#   instead            the move that is rolled while its maker `has_next_skill`, if that is another
#   is_selective       it is an aid, picks several, or tests its targets
#   meets_cover        some foe may be out of its reach
MOVE = _layout(
    _EFFECT,
    "die die_outcomes skill attribute modifier strength strength_cell aim",
    *MOVE_COUNTS,
    "is_conditional uses against effort_before effort_after reserve payer payers payer_count",
    "level power_uses ready tax taxed windup backfires recharged recharge",
    "role when tests_targets needs_power instead is_selective is_area most_targets",
    "meets_cover is_ranged never_clashes reach revives has_check",
)
# The tests of a line. `all_out` lists `out_count` fighters, and `target_is` has a flag for each seat.
# `target_has` and `target_lacks` are conditions.
WHEN = _layout(
    "from_round to_round self_at_most foes_at_least allies_at_most all_out out_count if_covered",
    "target_is target_has target_lacks target_at_most target_at_least",
)
HANDFUL = _layout("die die_outcomes next")
# Where damage to one trait of one fighter goes: to a skill and an attribute if it has them, then the
# contest's vital, or the cell `other_vital`.
PATH = _layout("other_vital armor first_attribute first_skill feels_armor")
# `slot` is the offset, from a fighter's `slots`, of the place for a condition of this name.
CONDITION = _layout("slot rounds adds_modifier adds_armor adds_drain adds_stun")
# `condition` holds through round `until`. The move `source`, if any, is credited with its drain.
SLOT = _layout("condition until source")
# An effect that waits for the round's end. `what` is a path or a condition, and `move` is credited with it.
IMPACT = _layout("kind move by to what points")

# The exchange that is open, or forced, when play starts. Its targets are in the field's `given_targets`.
SCRIPT = _layout("action reaction is_clash action_score action_botch reaction_score reaction_botch")

# The whole contest. Play changes only the first line of fields, and in a rich build `picks`.
#   fighters   lists the `standing`, side by side
#   side_sum   adds up the numbers of the sides that have anyone standing
#   order      the round's queue of turns; if play `is_resumed` within someone's turn, they are just before it
#   turn_keys  lists `LANES` keys that are behind everyone, and then the round's
#   picked     lists an action's targets, `picks` in number
#   deferred   holds impacts up to `deferred_end`, starting with a copy of those that are `waiting`
FIELD = _in_lines(
    "round standing sides_standing side_sum known is_mid_round is_resumed deferred_end",
    "picks",
    "fighters order turn_keys keys tied sides sides_end max_rounds",
    "draws_cards for_advantage has_free_order only_winner_acts is_simultaneous is_opposed may_push is_capped",
    "lead given_order turns_given script given_targets deferred deferred_limit waiting is_over result run",
    "is_rich has_other_dice armor_stops_half other_vital_count slot_bytes last_arrival pool picked",
)

# One call of the kernel. It plays `count` trials: those listed at `numbers`, or else from `first` on.
#   lines      lists the lines that trials change, which are kept at `spare`
#   results    unless 0, each trial is listed there, at `rounds` and, a byte for each seat, at `fates`
#   carried    in an adventure, has a row for each of the cells listed at `cells`, with the value that it has
#              as each trial starts, and then as it ends
RUN = _layout(
    "field lines line_count spare seed_key scene_stream first numbers count seats endings",
    "results rounds fates carried cells cell_count limited overflowed",
)
ENDING = _layout("count first_trial")
