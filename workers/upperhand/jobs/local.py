"""Running a plan in this process, on threads. The kernel releases the GIL, so they use every core."""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Generic

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.planning.ledger import Chunk, Ledger, close, settle
from upperhand.analysis.planning.plans import Count, JobPlan, Result, Stage
from upperhand.analysis.planning.shares import OPENING_SECONDS
from upperhand.jobs.warmup import warm_up
from upperhand.schemas.jobs.common import Progress

SLICE_SECONDS = 0.1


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
    with ThreadPoolExecutor(threads) as pool:
        while True:
            try:
                stage = stages.send(counts)
            except StopIteration as end:
                return Finished(end.value, counts or [], close(ledger, "done").progress)
            ledger, counts = _run_stage(stage, ledger, pool, threads, on_progress)
            if on_stage:
                on_stage(counts)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_stage(
    stage: Stage[Any],
    ledger: Ledger,
    pool: ThreadPoolExecutor,
    threads: int,
    on_progress: Callable[[Progress], object] | None,
) -> tuple[Ledger, list[Any]]:
    from upperhand.jobs.play import Played, play

    counts: list[Any] = [None] * stage.cells
    playing: dict[Future[Played], Chunk] = {
        pool.submit(play, stage, 0, stage.size, OPENING_SECONDS): ledger.chunks[0]
    }
    while playing:
        for future in wait(playing, return_when=FIRST_COMPLETED).done:
            chunk, played = playing.pop(future), future.result()
            for cell, count in played.counts.items():
                counts[cell] = count if counts[cell] is None else merge(counts[cell], count)
            before = ledger
            ledger = settle(
                before, chunk, size=stage.size, reached=played.reached, seconds=played.seconds, window=threads
            )
            for fresh in ledger.since(before):
                if fresh.end is not None:
                    playing[pool.submit(play, stage, fresh.start, fresh.end, SLICE_SECONDS)] = fresh
            if on_progress:
                on_progress(ledger.progress)
    return ledger, counts
