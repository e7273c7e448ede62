"""Cutting a stage into chunks, and sharing the workers."""

import random

import pytest

from upperhand.analysis.planning.cursor import Cursor
from upperhand.analysis.planning.ledger import MAX_ATTEMPTS, Chunk, Ledger, retry, settle, stage_of
from upperhand.analysis.planning.plans import JobPlan, Stage
from upperhand.analysis.planning.shares import SLICE_SECONDS, Share


@pytest.mark.parametrize("seed", range(30))
def test_every_trial_is_played_once_however_chunks_stop_or_are_lost(seed):
    rng = random.Random(seed)
    size, played, ledger = rng.choice([1, 2, 7, 500]), [], Ledger()
    while len(played) < size:
        chunk = rng.choice(ledger.chunks)
        if chunk.failures < MAX_ATTEMPTS - 1 and rng.random() < 0.2:
            ledger = retry(ledger, chunk, "lost")
        else:
            reached = min(chunk.start + rng.randint(1, 40), size if chunk.end is None else chunk.end)
            played += range(chunk.start, reached)
            ledger = settle(
                ledger,
                chunk,
                size=size,
                reached=reached,
                trials=reached - chunk.start,
                seconds=0,
                window=rng.randint(1, 6),
                grain=rng.choice([1, 7]),
            )
        assert ledger.chunk(chunk.number) is None
        assert len(ledger.chunks) <= 6
        assert ledger.progress.trials_done == ledger.progress.stage_done == len(played)
    assert sorted(played) == list(range(size))
    (opener,) = ledger.chunks
    assert (opener.end, ledger.progress.stage, stage_of(ledger, opener)) == (None, 0, 1)


def test_what_is_left_of_a_chunk_is_cut_evenly_to_fill_the_window():
    ledger = settle(Ledger(), Chunk(0), size=100, reached=10, trials=10, seconds=0, window=3)
    assert ledger.since(Ledger()) == [Chunk(1, 10, 40), Chunk(2, 40, 70), Chunk(3, 70, 100)]


def test_a_chunk_that_always_fails_ends_the_job_with_the_cause():
    ledger = Ledger()
    for _ in range(MAX_ATTEMPTS):
        assert not ledger.progress.over
        ledger = retry(ledger, ledger.chunks[0], "no such die")
    assert (ledger.progress.status, ledger.chunks) == ("failed", ())
    assert "no such die" in ledger.progress.error


@pytest.mark.parametrize("jobs", [1, 2, 3, 8, 40])
def test_many_jobs_keep_the_workers_busy_but_win_a_workspace_no_larger_share(jobs):
    share = Share(workers=8, jobs=jobs)
    assert jobs * share.window >= share.workers
    assert jobs * share.window * share.slice_seconds < 2 * share.workers * SLICE_SECONDS


def test_a_cursor_reads_each_stages_counts_once():
    class Sums(JobPlan):
        def stages(self):
            total = 0
            for cells in (1, 2, 3):
                total += sum((yield Stage(cells, 1, None)))
            return total

    read = []

    def counts_of(stage, cells):
        read.append(stage)
        return [10**stage] * cells

    cursor = Cursor(Sums())
    assert [cursor.go_to(index, counts_of).cells for index in (0, 0, 2, 2)] == [1, 1, 3, 3]
    assert (cursor.go_to(3, counts_of).result, read) == (321, [0, 1, 2])
