"""Reads a tally out of the records that a run has played on."""

from operator import add
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.packing.contest import Packed
from upperhand.kernel.packing.memory import Place, Words
from upperhand.kernel.records import ABSENT, DOWN, FLED, REVIVED, STANDING, YIELDING
from upperhand.schemas.jobs.tally import ContestantTally, Details, Ending, MoveTally, Tally
from upperhand.schemas.setup.setups import ResolvedContestant

OUT = [YIELDING, FLED, DOWN]
_FIRST_COUNT = records.Move.INDEXES[records.MOVE_COUNTS[0]]
_MoveCounts: Any = msgspec.defstruct("MoveCounts", records.MOVE_COUNTS)
_UNUSED = [0] * len(records.MOVE_COUNTS)
_FIGHTER = records.FighterTally.INDEXES


def having(fates: NDArray[Any], *bits: int) -> NDArray[np.bool_]:
    flags: NDArray[np.bool_] = (fates & sum(1 << bit for bit in bits)) != 0
    return flags


# Which unions of its members' fates count for a side.
_FATES = np.arange(records.FATES)
_OF_SIDES = {
    "any_out": having(_FATES, *OUT),
    "all_out": having(_FATES, *OUT) & ~having(_FATES, STANDING),
    "any_down": having(_FATES, DOWN),
    "all_down": having(_FATES, DOWN) & ~having(_FATES, STANDING, YIELDING, FLED),
    "any_fell": having(_FATES, DOWN, REVIVED),
}
_FATES_OF_SIDES = np.array(list(_OF_SIDES.values()), np.int64)


def of_sides(by_fates: Words) -> dict[str, list[int]]:
    return dict(zip(_OF_SIDES, (_FATES_OF_SIDES @ by_fates.T).tolist(), strict=True))


def histogram(counts: NDArray[Any]) -> dict[int, int]:
    (seen,) = counts.nonzero()
    return dict(zip(seen.tolist(), counts[seen].tolist(), strict=True))


def wins_of(packed: Packed, words: Words) -> list[int]:
    """By side."""
    wins: list[int] = _endings(packed, words)[0].reshape(-1, _per_result(packed)).sum(axis=1).tolist()
    return wins[1:]


def tally_of(packed: Packed, words: Words, trials: int, *, details: bool) -> Tally:
    """Of all the `trials` that have been played on these records."""
    seats, per_result = len(packed.contest.sheets), _per_result(packed)
    fighters = _table(packed, words, packed.fighter_tallies, seats, len(_FIGHTER)).tolist()
    by_status = _table(packed, words, packed.by_status, seats, records.STATUSES).tolist()
    sides = of_sides(_table(packed, words, packed.by_fates, len(packed.contest.setup.sides), records.FATES))
    counts, firsts = _endings(packed, words)
    (seen,) = counts.nonzero()
    moves = _move_counts(packed, words)
    by_seat = [_MoveCounts(*map(sum, zip(_UNUSED, *each.values(), strict=True))) for each in moves]
    return Tally(
        trials=trials,
        exchanges=sum(each.actions + each.further for each in by_seat),
        round_limit=int(words[packed.image.index_of(packed.run) + records.Run.INDEXES["limited"]]),
        endings=[
            Ending(index // per_result - 1, index % per_result, count, first)
            for index, count, first in zip(
                seen.tolist(), counts[seen].tolist(), firsts[seen].tolist(), strict=True
            )
        ],
        any_out=sides.pop("any_out"),
        all_out=sides.pop("all_out"),
        out=[each[YIELDING] + each[FLED] + each[DOWN] for each in by_status],
        dealt=[each.dealt for each in by_seat],
        taken=[each[_FIGHTER["taken"]] for each in fighters],
        fatigue=[each[_FIGHTER["fatigue"]] for each in fighters],
        details=Details(
            contestants=[
                ContestantTally(
                    down=ended[DOWN],
                    fled=ended[YIELDING] + ended[FLED],
                    absent=ended[ABSENT],
                    fell=ended[DOWN] + fighters[seat][_FIGHTER["revived"]],
                    left=histogram(_list(packed, words, *packed.by_left[seat])),
                    foes_downed=by_seat[seat].downed,
                    advantage=by_seat[seat].advantage_won,
                    moves=_moves(packed.contest.sheets[seat], moves[seat]),
                )
                for seat, ended in enumerate(by_status)
            ],
            **sides,
        )
        if details
        else None,
    )


def _per_result(packed: Packed) -> int:
    return packed.contest.setup.max_rounds + 1


def _endings(packed: Packed, words: Words) -> tuple[Words, Words]:
    """The counts and the first trials, by result and then by round."""
    size = (len(packed.contest.setup.sides) + 1) * _per_result(packed)
    both = _list(packed, words, packed.endings, 2 * size)
    return both[::2], both[1::2]


def _list(packed: Packed, words: Words, first: Place, length: int) -> Words:
    start = packed.image.index_of(first)
    return words[start : start + length]


def _table(packed: Packed, words: Words, first: Place, rows: int, columns: int) -> Words:
    return _list(packed, words, first, rows * columns).reshape(rows, columns)


def _move_counts(packed: Packed, words: Words) -> list[dict[str | None, list[int]]]:
    """By seat and by the move's name."""
    by_seat: list[dict[str | None, list[int]]] = [{} for _ in packed.contest.sheets]
    for place, seat, name in packed.moves:
        start = packed.image.index_of(place) + _FIRST_COUNT
        counts, earlier = words[start : start + len(_UNUSED)].tolist(), by_seat[seat].get(name)
        by_seat[seat][name] = list(map(add, counts, earlier)) if earlier else counts
    return by_seat


def _moves(sheet: ResolvedContestant, counts: dict[str | None, list[int]]) -> list[MoveTally]:
    moves, aids = [], [aid.name for aid in sheet.aids]
    for name in (*[attack.name for attack in sheet.attacks], *aids, None):
        count = _MoveCounts(*counts.get(name, _UNUSED))
        uses = count.actions + count.clashes + count.aids
        moves.append(
            MoveTally(
                name=name,
                is_aid=name in aids,
                uses=uses,
                attempts=uses + count.further,
                hits=count.hits,
                damage=count.dealt,
                healing=count.healed,
            )
        )
    return moves
