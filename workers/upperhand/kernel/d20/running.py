"""Packs a `d20` contest, plays its trials, and reads their tally."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from upperhand.kernel import engine, records
from upperhand.kernel.compiled.draws import signed
from upperhand.kernel.compiler.builds import D20_EVERYTHING, D20_PLAIN, D20Build
from upperhand.kernel.d20.trials import Bearer, Count, Run, SideCount
from upperhand.kernel.layout import WORD_BYTES
from upperhand.kernel.packing.graph import FIRST_ITEM, Graph, fields_of, lay_out
from upperhand.kernel.packing.memory import Image, Words
from upperhand.kernel.reading import OUT, having, histogram, of_sides
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.between import cells_of
from upperhand.rules.d20.live.commands import fight_after
from upperhand.rules.d20.records import Fight, Fighter, Spare
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.luck.chance import seed_key
from upperhand.schemas.commands import Act, Pass, Push, React
from upperhand.schemas.jobs.tally import ContestantTally, Details, Ending, MoveTally, Tally
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import ResolvedSetup


class Packed(NamedTuple):
    """Never written to, so any number of threads can play from one."""

    contest: Contest
    build: D20Build
    run: Run
    graph: Graph

    @property
    def image(self) -> Image:
        return self.graph.image


# For each of an adventure's party: the row of their hit points, and those of their stores.
PartyRows = Sequence[tuple[int, Mapping[str, int]]]


def pack_setup(setup: ResolvedSetup, party: PartyRows = ()) -> Packed:
    return pack(evolve(None, opening(setup, commitment="")), party=party)


def pack(contest: Contest, move: Act | React | Push | Pass | None = None, party: PartyRows = ()) -> Packed:
    """Everyone plays on by their tactics, after `move` if one is given. Its `roll` is not used."""
    fight = fight_after(contest, move)
    endings = (len(fight.sides) + 1) * (fight.max_rounds + 1)
    sides = [
        SideCount(members=list(map(_count_of, side.members)), by_fates=Spare(int, records.FATES))
        for side in fight.sides
    ]
    bearers = []
    for fighter, sheet, (row, rows) in zip(fight.fighters, contest.sheets, party, strict=False):
        cells = cells_of(sheet, fighter.creature)
        bearers.append(
            Bearer(fighter=fighter, row=row, rows=[rows[each] for each in cells], cells=[*cells.values()])
        )
    run = Run(
        fight=fight, party=bearers, sides=sides, endings=Spare(int, endings), first_trials=Spare(int, endings)
    )
    return Packed(contest, D20_PLAIN if _is_plain(fight) else D20_EVERYTHING, run, lay_out(run))


def _count_of(fighter: Fighter) -> Count:
    creature = fighter.creature
    rolled = sum(part.count * part.size + part.flat for part in creature.hit_dice)
    return Count(
        fighter=fighter,
        by_status=Spare(int, records.STATUSES),
        by_left=Spare(int, max(fighter.most, rolled) + 1),
        watched=[cell for cell, size in enumerate(creature.sizes) if size],
        left=Spare(int, len(creature.sizes)),
    )


def _is_plain(fight: Fight) -> bool:
    """Whether all that the plain build takes to be 0 is so, in every record that play can reach."""
    creatures = {each.creature for each in fight.fighters}
    stepped = (
        move
        for each in creatures
        for routine in each.routines
        for step in routine.steps
        for move in step.moves
    )
    moves = {*stepped, *(move for each in creatures for move in each.actions), *filter(None, [fight.move])}
    fight.has_statuses = (
        any(each.held for each in fight.fighters)
        or any(each.has_choice or each.rules for each in creatures)
        or any(move.status or move.own_status or move.rules for move in moves)
    )
    every: list[object] = [fight, *fight.fighters, *creatures, *moves]
    is_used = any(
        getattr(each, name, None) for name in D20_PLAIN.constants if name != "triggers" for each in every
    )
    is_fired = any(each.triggers for each in fight.fighters) or any(move.triggers for move in moves)
    return not (is_used or is_fired)


def play(packed: Packed, seed: int, first: int, count: int, **more: int) -> Words:
    """The records after these trials. `more` has other fields of the run."""
    graph = packed.graph
    words = graph.image.load()
    start, size = words.ctypes.data, WORD_BYTES * graph.changing
    asked = {"start": start, "size": size, "spare": start + WORD_BYTES * len(graph.image.words)}
    for name, value in {
        "seed_key": signed(seed_key(seed)),
        "first": first,
        "count": count,
        **asked,
        **more,
    }.items():
        words[_index(packed, packed.run, name)] = value
    engine.load(packed.build)(start + WORD_BYTES * graph.indexes[id(packed.run)])
    return words


def _index(packed: Packed, record: Run | SideCount | Count, field: str) -> int:
    kind: type = type(record)
    return packed.graph.indexes[id(record)] + [name for name, _ in fields_of(kind)].index(field)


def _items(packed: Packed, words: Words, spare: Spare[int]) -> Words:
    start = packed.graph.indexes[id(spare)] + FIRST_ITEM
    return words[start : start + spare.count]


def run(packed: Packed, seed: int, first: int, count: int, *, details: bool = False) -> Tally:
    return tally_of(packed, play(packed, seed, first, count), details=details)


def run_each(packed: Packed, seed: int, first: int, count: int) -> engine.TrialOutcomes:
    results, rounds = np.zeros((2, count), np.int64)
    fates = np.zeros((count, len(packed.contest.sheets)), np.uint8)
    play(
        packed,
        seed,
        first,
        count,
        results=results.ctypes.data,
        rounds=rounds.ctypes.data,
        fates=fates.ctypes.data,
    )
    return engine.TrialOutcomes((results - 1).astype(np.int16), rounds.astype(np.int16), having(fates, *OUT))


def tally_of(packed: Packed, words: Words, *, details: bool) -> Tally:
    run, per_result = packed.run, packed.run.fight.max_rounds + 1
    trials = int(words[_index(packed, run, "count")])
    counts = sorted(
        (count for side in run.sides for count in side.members), key=lambda each: each.fighter.seat
    )
    # By seat: a row for what no move of theirs did and one for each move, and then two sums.
    own = [_items(packed, words, each.fighter.counts).tolist() for each in counts]
    ended = [_items(packed, words, each.by_status).tolist() for each in counts]
    sides = of_sides(np.array([_items(packed, words, side.by_fates) for side in run.sides]))
    endings, firsts = (_items(packed, words, each) for each in (run.endings, run.first_trials))
    return Tally(
        trials=trials,
        exchanges=sum(sum(each[w.ATTEMPTS : -2 : w.MOVE_COUNTS]) for each in own),
        round_limit=int(words[_index(packed, run, "limited")]),
        endings=[
            Ending(index // per_result - 1, index % per_result, times, int(firsts[index]))
            for index, times in histogram(endings).items()
        ],
        any_out=sides.pop("any_out"),
        all_out=sides.pop("all_out"),
        out=[sum(each[status] for status in OUT) for each in ended],
        dealt=[sum(each[w.DEALT : -2 : w.MOVE_COUNTS]) for each in own],
        taken=[each[-2] for each in own],
        fatigue=[0] * len(own),
        any_died=[int(words[_index(packed, side, "any_died")]) for side in run.sides],
        details=Details(
            contestants=[
                _contestant(packed, words, trials, *each) for each in zip(counts, own, ended, strict=True)
            ],
            **sides,
        )
        if details
        else None,
    )


def _contestant(
    packed: Packed, words: Words, trials: int, count: Count, own: list[int], ended: list[int]
) -> ContestantTally:
    fighter, sheet = count.fighter, packed.contest.sheets[count.fighter.seat]
    rows: Any = np.array(own[:-2]).reshape(-1, w.MOVE_COUNTS)
    named = len(sheet.attacks) + len(sheet.aids)
    listed = [*rows[1 : named + 1].tolist(), (rows[0] + rows[named + 1 :].sum(axis=0)).tolist()]
    left, creature = _items(packed, words, count.left).tolist(), fighter.creature
    return ContestantTally(
        down=ended[records.DOWN],
        fled=ended[records.FLED],
        absent=ended[records.ABSENT],
        fell=ended[records.DOWN] + int(words[_index(packed, count, "revived")]),
        died=int(words[_index(packed, count, "died")]),
        left=histogram(_items(packed, words, count.by_left)),
        foes_downed=own[-1],
        advantage=0,
        spent={
            name: trials * fighter.left[cell] - left[cell]
            for cell, name in enumerate(creature.cell_names)
            if creature.sizes[cell] and name in sheet.pools
        },
        moves=[
            MoveTally(
                name=move.name if move else None,
                is_aid=bool(move and move.is_aid),
                uses=row[w.USES],
                attempts=row[w.ATTEMPTS],
                hits=row[w.HITS],
                damage=row[w.DEALT],
                healing=row[w.HEALED],
            )
            for move, row in zip([*creature.moves[:named], None], listed, strict=True)
        ],
    )
