"""Runs trials of a packed contest. Trial n depends on the seed and n alone."""

import fcntl
from functools import cache
from typing import NamedTuple

import numpy as np

from upperhand.kernel import tables
from upperhand.kernel.compiling import cache_dir
from upperhand.kernel.loop import play_trials
from upperhand.kernel.packing import Packed, pack_setup
from upperhand.kernel.tables import Arena, Table
from upperhand.rules.chance import seed_key
from upperhand.rules.resolve import resolve
from upperhand.schemas.setups import Contestant, Setup, Side
from upperhand.schemas.tally import Ending, Tally

# A strike and two backfires.
IMPACTS_PER_EXCHANGE = 3


class Trials(NamedTuple):
    """By trial: the winning side or -1, the last round, and for each seat whether it ended out."""

    winner: Table
    rounds: Table
    out: Table


@cache
def load() -> None:
    """Compile the kernel, or load it. Of several processes one compiles, while the rest wait for it."""
    folder, side = cache_dir(), Side(contestants=(Contestant(),))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        packed = pack_setup(resolve(Setup(sides=(side, side))))
        _play(packed, 0, 0, 0, _room_for(packed, 0))


def run(packed: Packed, seed: int, first: int, count: int) -> Tally:
    """The tally of `count` trials, from trial `first` on."""
    load()
    return _play(packed, seed, first, count, _room_for(packed, 0))


def run_each(packed: Packed, seed: int, first: int, count: int) -> Trials:
    """The same trials, one by one."""
    load()
    trials = _room_for(packed, count)
    _play(packed, seed, first, count, trials)
    return trials


def _room_for(packed: Packed, count: int) -> Trials:
    out = np.zeros((count, len(packed.contest.sheets)), np.bool_)
    return Trials(np.zeros(count, np.int16), np.zeros(count, np.int16), out)


def _play(packed: Packed, seed: int, first: int, count: int, trials: Trials) -> Tally:
    contest, arena = packed.contest, _arena(packed)
    side_names = [side.name for side in contest.setup.sides]
    endings = np.zeros((len(side_names) + 1, contest.setup.max_rounds + 1), tables.ENDING)
    sides = np.zeros(len(side_names), tables.SIDE_TALLY)
    sides["size"] = np.bincount(contest.side_of)
    key = int(np.uint64(seed_key(seed)).astype(np.int64))
    terms, ended = packed.terms, contest.outcome
    if ended is None:
        exchanges, limited = play_trials(arena, terms, key, first, count, endings, sides, *trials)
    else:
        exchanges, limited = 0, count * (ended.reason == "round_limit")
        winner = side_names.index(ended.winner) if ended.winner else tables.DRAW
        endings[winner + 1, contest.round] = (count, first)
        sides["any_out"] = count * (arena.sides["standing"] < sides["size"])
        sides["all_out"] = count * (arena.sides["standing"] == 0)
        trials.winner[:], trials.rounds[:] = winner, contest.round
        trials.out[:] = [fighter.out is not None for fighter in contest.fighters]

    by_seat = arena.seats[np.argsort(arena.seats["seat"])]
    were_out = [count * (fighter.out is not None) for fighter in contest.fighters]
    outcomes, rounds = np.nonzero(endings["count"])
    seen = zip(outcomes.tolist(), rounds.tolist(), endings[outcomes, rounds].tolist(), strict=True)
    return Tally(
        trials=count,
        exchanges=exchanges,
        round_limit=limited,
        endings=[Ending(outcome - 1, round_, *ending) for outcome, round_, ending in seen],
        any_out=sides["any_out"].tolist(),
        all_out=sides["all_out"].tolist(),
        out=(by_seat["out"] + were_out).tolist(),
        dealt=by_seat["dealt"].tolist(),
        taken=by_seat["taken"].tolist(),
        fatigue=by_seat["fatigue"].tolist(),
    )


def _arena(packed: Packed) -> Arena:
    """A private copy to play on. What changes lies in one block, so that one loop resets it."""
    words = [-(-table.nbytes // 8) for table in packed.changing.values()]
    block, start = np.zeros(sum(words), np.int64), 0
    own = {}
    for (name, table), size in zip(packed.changing.items(), words, strict=True):
        own[name] = np.frombuffer(block, table.dtype, len(table), 8 * start)
        own[name][:] = table
        start += size
    size, waiting = len(packed.contest.sheets), packed.fixed["deferred"]
    own["seats"] = packed.fixed["seats"].copy()
    own["deferred"] = np.zeros(len(waiting) + IMPACTS_PER_EXCHANGE * (size + 1), tables.IMPACT)
    own["deferred"][: len(waiting)] = waiting
    return Arena(
        **packed.fixed | own,
        start=block.copy(),
        changing=block,
        order=np.zeros(size, np.uint32),
        keys=np.zeros(size, np.int64),
        tied=np.zeros(size, np.uint32),
    )
