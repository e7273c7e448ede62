"""Simulations through HTTP and RQ, and from the shell, beside the kernel alone and the baseline."""

import random
import statistics
import time
from typing import Any

import httpx

from benchmarks import baseline
from benchmarks.harness import EXAMPLES, Report, best_seconds, serving
from tests.support.contests import example
from tests.support.servers import Server, upperhand, wait_until
from tests.support.simulations import BILLION, resolved, simulate, stalemate, submit
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack_setup
from upperhand.store.work.workers import living_workers

CANCEL_SECONDS = 2


def run(report: Report) -> None:
    duel = example("duel")
    with serving(workers=1) as lone, serving(workers=2) as pair, lone.client() as one, pair.client() as two:
        for server, count in ((lone, 1), (pair, 2)):
            _await_workers(server, count)
        _long_jobs(report, duel, one, two)
        busy = _busy_after_cancelling(pair, two, duel)
        report.figure(
            f"Workers' processor use {CANCEL_SECONDS} s after a cancel", busy, "% of a core", at_most=20
        )

        simulate(one, stalemate(128, 1_000), trials=10 if report.quick else 100)
        memory_mb = lone.processes("worker")[0].memory_info().rss / 1e6
        report.figure("A worker's memory after that and the largest set-up", memory_mb, "MB", at_most=400)

        baseline_rate = _baseline_rate(duel, 5_000 if report.quick else 50_000)
        million = statistics.median(_seconds(two, duel, 1_000_000) for _ in range(9))
        report.figure("A million duels, request to result, median of 9", 1_000 * million, "ms")
        report.figure("  against the baseline's 10,000", million * baseline_rate / 10_000, "times", at_most=1)

    shell = best_seconds(_simulate_in_a_shell, repeats=2 if report.quick else 5)
    report.figure("A second `upperhand simulate` of 100,000 duels, whole process", 1_000 * shell, "ms")
    report.figure("  against the baseline's 50,000", shell * baseline_rate / 50_000, "times", at_most=1)


def _await_workers(server: Server, count: int) -> None:
    with server.redis() as redis:
        wait_until(lambda: len(living_workers(redis)) == count, what="the workers")


def _long_jobs(report: Report, setup: dict[str, Any], one: httpx.Client, two: httpx.Client) -> None:
    """The three take turns and last equally long, so that a change in the machine's speed touches all."""
    engine.load()
    packed, trials = pack_setup(resolved(setup)), 2_000_000 if report.quick else 35_000_000
    turns = [
        (
            trials / best_seconds(lambda: engine.run(packed, 1, 0, trials), repeats=1),
            trials / _seconds(one, setup, trials),
            2 * trials / _seconds(two, setup, 2 * trials),
        )
        for _ in range(1 if report.quick else 5)
    ]
    alone, on_one, on_two = map(statistics.median, zip(*turns, strict=True))
    report.figure("A long job on one worker, of the kernel's rate", 100 * on_one / alone, "%", at_least=85)
    report.figure("A long job on two workers", on_two, "duels/s")
    report.figure("  of the kernel's rate x workers", 50 * on_two / alone, "%", at_least=85)
    report.figure("  against one worker", on_two / on_one, "times", at_least=1.8)


def _busy_after_cancelling(server: Server, client: httpx.Client, setup: dict[str, Any]) -> float:
    paths = [submit(client, setup, trials=BILLION, seed=seed) for seed in range(5)]
    wait_until(lambda: client.get(paths[0]).json()["trials_done"], what="the first trials")
    for path in paths:
        client.post(f"{path}/cancel").raise_for_status()
    time.sleep(CANCEL_SECONDS)
    return sum(worker.cpu_percent(interval=0.5) for worker in server.processes("worker"))


def _baseline_rate(setup: dict[str, Any], trials: int) -> float:
    fighters, rng = baseline.read_fighters(setup), random.Random(1)
    return trials / best_seconds(lambda: [baseline.play(fighters, rng) for _ in range(trials)])


def _seconds(client: httpx.Client, setup: dict[str, Any], trials: int) -> float:
    """From the request to the result."""
    start = time.perf_counter()
    assert simulate(client, setup, trials=trials)["trials_done"] == trials
    return time.perf_counter() - start


def _simulate_in_a_shell() -> None:
    done = upperhand("simulate", EXAMPLES / "duel.json", "--trials", 100_000, check=True)
    assert "100,000 trials" in done.stdout
