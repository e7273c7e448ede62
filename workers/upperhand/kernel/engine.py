"""Runs trials of a packed contest. Trial n depends on the seed and n alone."""

import fcntl
from collections import Counter
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.compiling import cache_dir
from upperhand.kernel.draws import signed
from upperhand.kernel.loop import play_trials
from upperhand.kernel.memory import Place, Words
from upperhand.kernel.packing import Packed, pack_setup
from upperhand.rules.luck.chance import seed_key
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.errors import Unavailable
from upperhand.schemas.setups import Contestant, Setup, Side
from upperhand.schemas.tally import Ending, Tally


class TrialOutcomes(NamedTuple):
    """By trial: the winning side or -1, the last round, and for each seat whether it ended out."""

    winner: NDArray[Any]
    rounds: NDArray[Any]
    out: NDArray[Any]


@cache
def load() -> None:
    """Compile the kernel, or load it. Of several processes one compiles, while the rest wait for it."""
    folder, side = cache_dir(), Side(contestants=(Contestant(),))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise Unavailable(
            f"the kernel cannot be kept in {folder} ({error.strerror}); name a folder that you can write to",
            field="UPPERHAND_CACHE_DIR",
        ) from error
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        packed = pack_setup(resolve(Setup(sides=(side, side))))
        _play(packed, 0, 0, 0, _room_for(packed, 0))


def run(packed: Packed, seed: int, first: int, count: int) -> Tally:
    """The tally of `count` trials, from trial `first` on."""
    load()
    return _play(packed, seed, first, count, _room_for(packed, 0))


def run_each(packed: Packed, seed: int, first: int, count: int) -> TrialOutcomes:
    """The same trials, one by one."""
    load()
    trials = _room_for(packed, count)
    _play(packed, seed, first, count, trials)
    return trials


def _room_for(packed: Packed, count: int) -> TrialOutcomes:
    out = np.zeros((count, len(packed.contest.sheets)), np.bool_)
    return TrialOutcomes(np.zeros(count, np.int16), np.zeros(count, np.int16), out)


def _play(packed: Packed, seed: int, first: int, count: int, trials: TrialOutcomes) -> Tally:
    contest, words = packed.contest, packed.image.load()
    side_names = [side.name for side in contest.setup.sides]
    endings = np.zeros((len(side_names) + 1, contest.setup.max_rounds + 1), records.ENDING)
    was_out = [fighter.out is not None for fighter in contest.fighters]
    if contest.outcome is None:
        spare, key = np.zeros(packed.image.changing_words, np.int64), signed(seed_key(seed))
        exchanges, limited = play_trials(words.ctypes.data, spare, key, first, count, endings, *trials)
    else:
        exchanges, limited = 0, count * (contest.outcome.reason == "round_limit")
        winner = side_names.index(contest.outcome.winner) if contest.outcome.winner else -1
        endings[winner + 1, contest.round] = (count, first)
        trials.winner[:], trials.rounds[:], trials.out[:] = winner, contest.round, was_out

    # The kernel counts those who go out; those who were out already are so in every trial.
    fighters = _read(packed, words, packed.fighter_tallies, records.FIGHTER_TALLY, len(was_out))
    sides = _read(packed, words, packed.side_tallies, records.SIDE_TALLY, len(side_names))
    sizes = Counter(contest.side_of)
    for side, fallen in Counter(
        side for side, out in zip(contest.side_of, was_out, strict=True) if out
    ).items():
        sides["any_out"][side] = count
        sides["all_out"][side] += count * (fallen == sizes[side])
    results, rounds = np.nonzero(endings["count"])
    seen = zip(results.tolist(), rounds.tolist(), endings[results, rounds].tolist(), strict=True)
    return Tally(
        trials=count,
        exchanges=exchanges,
        round_limit=limited,
        endings=[Ending(result - 1, round_, *ending) for result, round_, ending in seen],
        any_out=sides["any_out"].tolist(),
        all_out=sides["all_out"].tolist(),
        out=(fighters["out"] + count * np.array(was_out)).tolist(),
        dealt=fighters["dealt"].tolist(),
        taken=fighters["taken"].tolist(),
        fatigue=fighters["fatigue"].tolist(),
    )


def _read(packed: Packed, words: Words, first: Place, layout: records.Layout, count: int) -> NDArray[Any]:
    return np.frombuffer(words, layout, count, records.WORD_BYTES * packed.image.index_of(first))
