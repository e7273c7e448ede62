"""Running a plan here, on every core.

The kernel releases the GIL, so threads are enough for it. A job that spends its time packing gets processes.
"""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, Generic

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.planning.ledger import Ledger, close, settle
from upperhand.analysis.planning.plans import Count, JobPlan, Result, Stage
from upperhand.analysis.planning.shares import OPENING_SECONDS
from upperhand.jobs.processes import PlayingProcess
from upperhand.jobs.warmup import warm_up
from upperhand.schemas.jobs.common import Progress

if TYPE_CHECKING:
    from upperhand.jobs.play import Played

SLICE_SECONDS = 0.1
# With more chunks than cores, those that end a stage are short.
CHUNKS_PER_CORE = 3
# A process takes half a second to start, and 150 MB. One starts each time that packing has taken so long.
PACKING_SECONDS_PER_PROCESS = 0.1
MOST_PROCESSES = 15


@dataclass(frozen=True)
class Finished(Generic[Count, Result]):
    """`counts` are those of the last stage, by cell."""

    result: Result
    counts: list[Count]
    progress: Progress


def run_locally(
    plan: JobPlan[Count, Result],
    on_progress: Callable[[Progress], object] | None = None,
    threads: int | None = None,
    on_stage: Callable[[list[Count]], object] | None = None,
) -> Finished[Count, Result]:
    """Give the result that workers would.

    `on_stage` gets each finished stage's counts. It and `on_progress` are called on the caller's thread.
    """
    warm_up(may_compile=False)
    threads = threads or usable_cores()
    stages, ledger = plan.stages(), Ledger()
    counts: Any = None
    with closing(_Cores(plan, threads)) as cores:
        while True:
            try:
                stage = stages.send(counts)
            except StopIteration as end:
                return Finished(end.value, counts or [], close(ledger, "done").progress)
            ledger, counts = _run_stage(stage, ledger, cores, on_progress)
            if on_stage:
                on_stage(counts)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Cores:
    """A thread for each, which has a process play its chunk if one is idle, and otherwise plays it itself.

    So a process that fails is only left out, and whatever is wrong with the chunk is raised here.
    """

    def __init__(self, plan: JobPlan[Any, Any], count: int) -> None:
        self.count, self._plan, self._threads = count, plan, ThreadPoolExecutor(count)
        # The counts of each stage that is over.
        self.past: list[list[Any]] = []
        self._processes: list[PlayingProcess] = []
        self._idle: SimpleQueue[PlayingProcess] = SimpleQueue()
        self._packing_seconds = 0.0

    def play(self, stage: Stage[Any], start: int, end: int, seconds: float, earlier: Any) -> Future["Played"]:
        return self._threads.submit(self._play, stage, start, end, seconds, earlier)

    def note_packing(self, seconds: float) -> None:
        self._packing_seconds += seconds
        earned = int(self._packing_seconds / PACKING_SECONDS_PER_PROCESS)
        while len(self._processes) < min(earned, self.count - 1, MOST_PROCESSES):
            self._processes.append(process := PlayingProcess())
            Thread(target=self._enlist, args=(process,), daemon=True).start()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.end()

    def _enlist(self, process: PlayingProcess) -> None:
        with suppress(Exception):
            process.take_on(self._plan)
            self._idle.put(process)

    def _play(self, stage: Stage[Any], start: int, end: int, seconds: float, earlier: Any) -> "Played":
        from upperhand.jobs.play import play

        with suppress(Exception):
            process = self._idle.get_nowait()
            played = process.play(self.past, start, end, seconds, earlier)
            self._idle.put(process)
            return played
        return play(stage, start, end, seconds, earlier=earlier)


def _run_stage(
    stage: Stage[Any], ledger: Ledger, cores: _Cores, on_progress: Callable[[Progress], object] | None
) -> tuple[Ledger, list[Any]]:
    counts: list[Any] = [None] * stage.cells
    playing = {cores.play(stage, 0, stage.size, OPENING_SECONDS, None): ledger.chunks[0]}
    window = cores.count * (CHUNKS_PER_CORE if stage.cells > CHUNKS_PER_CORE * cores.count else 1)
    while playing:
        for future in wait(playing, return_when=FIRST_COMPLETED).done:
            chunk, played = playing.pop(future), future.result()
            for cell, count in played.counts.items():
                counts[cell] = count if counts[cell] is None else merge(counts[cell], count)
            cores.note_packing(played.packing_seconds * (stage.cells > 1))
            before = ledger
            ledger = settle(
                before,
                chunk,
                size=stage.size,
                grain=stage.grain(window),
                reached=played.reached,
                trials=played.trials,
                seconds=played.seconds,
                window=window,
            )
            for fresh in ledger.since(before):
                if fresh.end is not None:
                    earlier = None if (at := stage.resumes(fresh.start)) is None else counts[at]
                    playing[cores.play(stage, fresh.start, fresh.end, SLICE_SECONDS, earlier)] = fresh
            if on_progress:
                on_progress(ledger.progress)
    cores.past.append(counts)
    return ledger, counts
