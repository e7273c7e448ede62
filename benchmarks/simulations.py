"""Simulations through HTTP and RQ, and from the shell, beside the kernel alone and the baseline."""

import random
import statistics
import time
from typing import Any

import httpx

from benchmarks import baseline
from benchmarks.harness import EXAMPLES, Report, best_seconds, serving
from tests.support.servers import extra_worker, upperhand, wait_until
from tests.support.contests import example
from tests.support.simulations import resolved, simulate, stalemate
from upperhand.kernel import engine
from upperhand.kernel.packing import pack_setup
from upperhand.store.workers import living_workers


def run(report: Report) -> None:
    duel = example("duel")
    kernel_rate = _kernel_rate(duel, 200_000 if report.quick else 5_000_000)
    baseline_rate = _baseline_rate(duel, 5_000 if report.quick else 50_000)
    long_job = int(kernel_rate * (0.5 if report.quick else 8))
    with serving(workers=1) as server, server.client() as client, server.redis() as redis:
        simulate(client, duel, trials=1_000)
        one = long_job / _seconds(client, duel, long_job)
        report.figure(
            "A long job on one worker, of the kernel's rate", 100 * one / kernel_rate, "%", at_least=85
        )
        simulate(client, stalemate(128, 1_000), trials=10 if report.quick else 100)
        memory_mb = server.processes("worker")[0].memory_info().rss / 1e6
        report.figure("A worker's memory after that and the largest set-up", memory_mb, "MB", at_most=400)

        with extra_worker(server.redis_url, server.home / "worker.log"):
            wait_until(lambda: len(living_workers(redis)) == 2, what="the second worker")
            simulate(client, duel, trials=1_000_000)
            commands = redis.info("stats")["total_commands_processed"]
            seconds = _seconds(client, duel, 2 * long_job)
            commands = redis.info("stats")["total_commands_processed"] - commands
            two = 2 * long_job / seconds
            report.figure("A long job on two workers", two, "duels/s")
            report.figure("  of the kernel's rate x workers", 50 * two / kernel_rate, "%", at_least=85)
            report.figure("  against one worker", two / one, "times", at_least=1.8)
            report.figure(
                "  Redis commands for each worker, waiting included", commands / seconds / 2, "a second"
            )
            million = statistics.median(_seconds(client, duel, 1_000_000) for _ in range(9))
            report.figure("A million duels, request to result, median of 9", 1_000 * million, "ms")
            report.figure(
                "  against the baseline's 10,000", million * baseline_rate / 10_000, "times", at_most=1
            )

    shell = best_seconds(_simulate_in_a_shell, repeats=2 if report.quick else 5)
    report.figure("A second `upperhand simulate` of 100,000 duels, whole process", 1_000 * shell, "ms")
    report.figure("  against the baseline's 50,000", shell * baseline_rate / 50_000, "times", at_most=1)


def _kernel_rate(setup: dict[str, Any], trials: int) -> float:
    engine.load()
    packed = pack_setup(resolved(setup))
    return trials / best_seconds(lambda: engine.run(packed, 1, 0, trials))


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
