"""Counts over a run of trials. All are integers, so runs merge exactly, in any order."""

from msgspec import Struct


class Ending(Struct, frozen=True, array_like=True):
    """How many trials one side won (-1: nobody) in so many rounds, and the first that did."""

    winner: int
    rounds: int
    count: int
    first_trial: int


class Tally(Struct, frozen=True, kw_only=True):
    """`any_out` and `all_out` go by side; `out`, `dealt`, `taken` and `fatigue` by seat."""

    trials: int
    exchanges: int
    round_limit: int
    endings: list[Ending]
    any_out: list[int]
    all_out: list[int]
    out: list[int]
    dealt: list[int]
    taken: list[int]
    fatigue: list[int]
