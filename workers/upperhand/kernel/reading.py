"""Reads a tally out of the records that a run has played on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.memory import Place, Words
from upperhand.kernel.packing import Packed
from upperhand.schemas.tally import ContestantTally, Details, Ending, MoveTally, Tally

_FIRST_COUNT = (records.MOVE.names or ()).index(records.MOVE_COUNTS[0])
_COUNTS = np.dtype([(name, np.int64) for name in records.MOVE_COUNTS])


def read(packed: Packed, words: Words, first: Place, layout: records.Layout, count: int) -> NDArray[Any]:
    return np.frombuffer(words, layout, count, records.WORD_BYTES * packed.image.index_of(first))


def histogram(counts: NDArray[Any]) -> dict[int, int]:
    (seen,) = np.nonzero(counts)
    return dict(zip(seen.tolist(), counts[seen].tolist(), strict=True))


def tally_of(packed: Packed, words: Words, *, details: bool) -> Tally:
    setup, seats = packed.contest.setup, len(packed.contest.sheets)
    (run,) = read(packed, words, packed.run, records.RUN, 1)
    fighters = read(packed, words, packed.fighter_tallies, records.FIGHTER_TALLY, seats)
    sides = read(packed, words, packed.side_tallies, records.SIDE_TALLY, len(setup.sides))
    per_result = setup.max_rounds + 1
    endings = read(packed, words, packed.endings, records.ENDING, (len(setup.sides) + 1) * per_result)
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
        any_out=sides["any_out"].tolist(),
        all_out=sides["all_out"].tolist(),
        out=fighters["out"].tolist(),
        dealt=by_seat["dealt"].tolist(),
        taken=fighters["taken"].tolist(),
        fatigue=fighters["fatigue"].tolist(),
        details=_details(packed, words, fighters, sides, by_seat) if details else None,
    )


def _move_counts(packed: Packed, words: Words, groups: list[int], group_count: int) -> NDArray[Any]:
    """The counts of `packed.moves`, each added to its group."""
    starts = np.array([packed.image.index_of(place) for place, _, _ in packed.moves]) + _FIRST_COUNT
    sums = np.zeros((group_count, len(records.MOVE_COUNTS)), np.int64)
    np.add.at(sums, groups, words[starts[:, None] + np.arange(len(records.MOVE_COUNTS))])
    return sums.view(_COUNTS)[:, 0]


def _details(
    packed: Packed, words: Words, fighters: NDArray[Any], sides: NDArray[Any], by_seat: NDArray[Any]
) -> Details:
    moves, contestants = _moves(packed, words), []
    for seat, (place, length) in enumerate(packed.by_left):
        contestants.append(
            ContestantTally(
                **{name: int(fighters[name][seat]) for name in ("down", "absent", "fell")},
                fled=int(fighters["out"][seat] - fighters["down"][seat]),
                left=histogram(read(packed, words, place, records.CELL, length)["value"]),
                foes_downed=int(by_seat["downed"][seat]),
                advantage=int(by_seat["advantage_won"][seat]),
                moves=moves[seat],
            )
        )
    return Details(
        contestants=contestants,
        any_down=sides["any_down"].tolist(),
        all_down=sides["all_down"].tolist(),
        any_fell=sides["any_fell"].tolist(),
    )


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
