"""Runs trials of a packed contest. Trial n depends on the seed and n alone."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from upperhand.kernel import records
from upperhand.kernel.compiled.draws import signed
from upperhand.kernel.compiled.loop import play_trials
from upperhand.kernel.compiler.builds import AnyBuild, D20Build, build_for
from upperhand.kernel.compiler.collecting import seldom_collecting
from upperhand.kernel.compiler.compiling import cache_dir, compiled
from upperhand.kernel.compiler.waiting import awaiting
from upperhand.kernel.layout import WORD_BYTES
from upperhand.kernel.packing.contest import Packed
from upperhand.kernel.packing.memory import Fields, Words, address_of
from upperhand.kernel.reading import OUT, having, tally_of
from upperhand.rules.luck.chance import seed_key
from upperhand.schemas.errors import Unavailable
from upperhand.schemas.jobs.tally import Tally

PLAINEST = build_for(frozenset())
# Compiling changes a setting of numba's for a while.
_LOADING = threading.Lock()


class TrialOutcomes(NamedTuple):
    """By trial: the winning side or -1, the last round, and for each seat whether it ended out."""

    winner: NDArray[Any]
    rounds: NDArray[Any]
    out: NDArray[Any]


def is_compiled(build: AnyBuild) -> bool:
    return any(cache_dir().glob(f"*_{build.name}-*.nbi"))


def load(build: AnyBuild = PLAINEST) -> Callable[[int], None]:
    """Compile a build, or load it. Of several processes one compiles, while the rest wait for it."""
    return _load(build)


@cache
def _load(build: AnyBuild) -> Callable[[int], None]:
    noted = nullcontext() if is_compiled(build) else awaiting(build.name)
    with noted, FileLock(writable_cache() / f"{build.name}.lock"), _LOADING, seldom_collecting():
        if isinstance(build, D20Build):
            return compiled(import_module("upperhand.kernel.d20.trials").play_trials, build)
        return compiled(play_trials, build)


def writable_cache() -> Path:
    folder = cache_dir()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Unavailable(
            f"the kernel cannot be kept in {folder} ({error.strerror}); name a folder that you can write to",
            field="UPPERHAND_CACHE_DIR",
        ) from error
    return folder


def run(packed: Packed, seed: int, first: int, count: int, *, details: bool = False) -> Tally:
    """The tally of `count` trials, from trial `first` on."""
    words = packed.image.load()
    play(packed, words, seed, first, count, {})
    return tally_of(packed, words, count, details=details)


def run_each(packed: Packed, seed: int, first: int, count: int) -> TrialOutcomes:
    """The same trials, one by one."""
    results, rounds = np.zeros((2, count), np.int64)
    fates = np.zeros((count, len(packed.contest.sheets)), np.uint8)
    lists = {"results": results.ctypes.data, "rounds": rounds.ctypes.data, "fates": fates.ctypes.data}
    play(packed, packed.image.load(), seed, first, count, lists)
    return TrialOutcomes((results - 1).astype(np.int16), rounds.astype(np.int16), having(fates, *OUT))


def play(packed: Packed, words: Words, seed: int, first: int, count: int, more: Fields) -> None:
    """Play these trials on a private copy of the records. `more` has other fields of the run."""
    load(packed.build)(ask(packed, words, seed, first, count, more))
    if words[packed.image.index_of(packed.run) + records.Run.INDEXES["overflowed"]]:
        raise RuntimeError("a round had more effects than the kernel was given room for")


def ask(packed: Packed, words: Words, seed: int, first: int, count: int, more: Fields) -> int:
    """Fills in the record of the run, and returns its address."""
    run, index_of = packed.image.index_of(packed.run), records.Run.INDEXES
    for name, value in {"seed_key": signed(seed_key(seed)), "first": first, "count": count, **more}.items():
        words[run + index_of[name]] = value
    return address_of(words) + WORD_BYTES * run
