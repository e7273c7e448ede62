"""Reads a tally out of the records that a run has played on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.layout import WORD_BYTES, Record
from upperhand.kernel.packing.contest import Packed
from upperhand.kernel.packing.memory import Place, Words
from upperhand.kernel.records import ABSENT, DOWN, FLED, REVIVED, STANDING, YIELDING
from upperhand.schemas.jobs.tally import ContestantTally, Details, Ending, MoveTally, Tally

OUT = [YIELDING, FLED, DOWN]
_FIRST_COUNT = records.Move.INDEXES[records.MOVE_COUNTS[0]]
_COUNTS = np.dtype([(name, np.int64) for name in records.MOVE_COUNTS])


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


def read(packed: Packed, words: Words, first: Place, layout: type[Record], count: int) -> NDArray[Any]:
    return np.frombuffer(words, layout.DTYPE, count, WORD_BYTES * packed.image.index_of(first))


def histogram(counts: NDArray[Any]) -> dict[int, int]:
    (seen,) = np.nonzero(counts)
    return dict(zip(seen.tolist(), counts[seen].tolist(), strict=True))


def tally_of(packed: Packed, words: Words, *, details: bool) -> Tally:
    setup, seats = packed.contest.setup, len(packed.contest.sheets)
    (run,) = read(packed, words, packed.run, records.Run, 1)
    fighters = read(packed, words, packed.fighter_tallies, records.FighterTally, seats)
    by_status = _table(packed, words, packed.by_status, seats, records.STATUSES)
    by_fates = _table(packed, words, packed.by_fates, len(setup.sides), records.FATES)
    sides = of_sides(by_fates)
    per_result = setup.max_rounds + 1
    endings = read(packed, words, packed.endings, records.Ending, (len(setup.sides) + 1) * per_result)
    (seen,) = np.nonzero(endings["count"])
    by_seat = _move_counts(packed, words, [seat for _, seat, _ in packed.moves], seats)
    return Tally(
        trials=int(run["count"]),
        exchanges=int(by_seat["actions"].sum() + by_seat["further"].sum()),
        round_limit=int(run["limited"]),
        endings=[
            Ending(index // per_result - 1, index % per_result, *ending)
            for index, ending in zip(seen.tolist(), endings[seen].tolist(), strict=True)
        ],
        any_out=sides.pop("any_out"),
        all_out=sides.pop("all_out"),
        out=by_status[:, OUT].sum(axis=1).tolist(),
        dealt=by_seat["dealt"].tolist(),
        taken=fighters["taken"].tolist(),
        fatigue=fighters["fatigue"].tolist(),
        details=Details(contestants=_contestants(packed, words, fighters, by_status, by_seat), **sides)
        if details
        else None,
    )


def _table(packed: Packed, words: Words, first: Place, rows: int, columns: int) -> Words:
    start = packed.image.index_of(first)
    return words[start : start + rows * columns].reshape(rows, columns)


def _move_counts(packed: Packed, words: Words, groups: list[int], group_count: int) -> NDArray[Any]:
    """The counts of `packed.moves`, each added to its group."""
    starts = np.array([packed.image.index_of(place) for place, _, _ in packed.moves]) + _FIRST_COUNT
    sums = np.zeros((group_count, len(records.MOVE_COUNTS)), np.int64)
    np.add.at(sums, groups, words[starts[:, None] + np.arange(len(records.MOVE_COUNTS))])
    return sums.view(_COUNTS)[:, 0]


def _contestants(
    packed: Packed, words: Words, fighters: NDArray[Any], by_status: Words, by_seat: NDArray[Any]
) -> list[ContestantTally]:
    moves, revived = _moves(packed, words), fighters["revived"].tolist()
    downed, advantage = by_seat["downed"].tolist(), by_seat["advantage_won"].tolist()
    return [
        ContestantTally(
            down=ended[DOWN],
            fled=ended[YIELDING] + ended[FLED],
            absent=ended[ABSENT],
            fell=ended[DOWN] + revived[seat],
            left=histogram(_table(packed, words, place, 1, length)[0]),
            foes_downed=downed[seat],
            advantage=advantage[seat],
            moves=moves[seat],
        )
        for seat, (ended, (place, length)) in enumerate(zip(by_status.tolist(), packed.by_left, strict=True))
    ]


def _moves(packed: Packed, words: Words) -> list[list[MoveTally]]:
    sheets = packed.contest.sheets
    names = [
        (seat, name)
        for seat, sheet in enumerate(sheets)
        for name in (*(move.name for move in (*sheet.attacks, *sheet.aids)), None)
    ]
    rows = {key: row for row, key in enumerate(names)}
    counts = _move_counts(packed, words, [rows[seat, name] for _, seat, name in packed.moves], len(rows))
    moves: list[list[MoveTally]] = [[] for _ in sheets]
    for (seat, name), values in zip(names, counts.tolist(), strict=True):
        count = dict(zip(records.MOVE_COUNTS, values, strict=True))
        uses = count["actions"] + count["clashes"] + count["aids"]
        moves[seat].append(
            MoveTally(
                name=name,
                is_aid=any(aid.name == name for aid in sheets[seat].aids),
                uses=uses,
                attempts=uses + count["further"],
                hits=count["hits"],
                damage=count["dealt"],
                healing=count["healed"],
            )
        )
    return moves
