"""The integer tables that the kernel plays on.

Here contestants are numbered side by side; a `Seat.seat` is their seat in the contest. A *cell* is an index
into `Arena.cells`, which holds every trait and counter. Cell n is contestant n's vital. Indices are unsigned
so that the compiled code needs no check for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]
Row = Any

# Seat.aim
WEAKEST, STRONGEST, RANDOM = range(3)
# Move.kind, Impact.kind
DAMAGE, UNPAID, HINDRANCE, ADVANTAGE, BACKFIRE = range(5)
# Script.stage: how much of the scripted exchange is already known.
NO_SCRIPT, ACTION_CHOSEN, ACTION_ROLLED, REACTION_CHOSEN, REACTION_ROLLED, PUSHED = range(6)
DRAW = -1


def _row(unsigned: str = "", signed: str = "", wide: str = "") -> np.dtype[np.void]:
    kinds = ((wide, np.int64), (unsigned, np.uint32), (signed, np.int32))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)


# What does not change in a trial, and the tallies over all trials. `defenses` and `paths` are first rows.
SEAT = _row(
    wide="out dealt taken fatigue",
    unsigned="seat side aim first_move defenses paths die die_outcomes speed_cell body_cell mind_cell",
    signed="speed body_track mind_track yield_at",
)
# A way to roll, and what it does if it wins. `die` and `handful` are offsets into `Arena.sums`. `against` and
# `harms` count from the other contestant's `defenses` and `paths`. `payer_cell` pays effort or tax.
MOVE = _row(
    unsigned="die die_outcomes skill_cell attribute_cell payer_cell is_limited uses_cell against "
    "is_power power_uses_cell ready_cell kind harms handful handful_outcomes more_handfuls more_handfuls_end "
    "strength_cell",
    signed="bonus level effort reserve tax windup backfire points margin_weight armor_weight",
)
# Where damage to one trait of one contestant goes. A step that is not needed has a cell that stays 0.
PATH = _row(unsigned="runs_on skill_cell attribute_cell endurance_cell", signed="armor")
HANDFUL = _row(unsigned="sums outcomes")
IMPACT = _row(unsigned="kind by to harms", signed="points")
SIDE_TALLY = _row(wide="any_out all_out size")
ENDING = _row(wide="count first_trial")
# The exchange that is open, or forced, when play starts.
SCRIPT = _row(
    unsigned="stage actor target action reaction is_clash",
    signed="action_score action_botch action_cost action_backfire "
    "reaction_score reaction_botch reaction_cost reaction_backfire",
)

# These change in a trial. `end` is where a side ends in `Arena.standing`. With two sides, each remembers its
# weakest foes: `tied` of them have `least` left, or `tied` is 0 and they must be found again.
FIGHTER = _row(unsigned="has_turn is_out", signed="hindrance")
SIDE = _row(wide="advantage", unsigned="standing end tied", signed="least")
FIELD = _row(unsigned="standing sides_standing deferred_start deferred_end")


class Terms(NamedTuple):
    """The contest's own choices, and where in it play starts."""

    is_cards: bool
    for_advantage: bool
    has_initiative: bool
    only_winner_acts: bool
    is_simultaneous: bool
    is_opposed: bool
    effort_before: bool
    effort_after: bool
    is_capped: bool
    max_rounds: int
    lead: int
    first_round: int
    starts_mid_round: bool
    turns_given: int


class Arena(NamedTuple):
    """`changing` spans `cells` to `weakest`, and is copied from `start` before each trial."""

    start: Table
    changing: Table
    cells: Table
    fighters: Table
    sides: Table
    field: Table
    standing: Table
    weakest: Table
    seats: Table
    moves: Table
    paths: Table
    handfuls: Table
    sums: Table
    script: Table
    deferred: Table
    given_order: Table
    order: Table
    keys: Table
    tied: Table
