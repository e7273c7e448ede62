"""A round robin through HTTP and the workers, beside the kernel alone, and beside a tenth of it."""

import os
import threading
import time
from typing import NamedTuple

import httpx

from benchmarks.harness import Report, best_seconds, serving
from tests.support.rosters import npcs
from tests.support.servers import Server
from tests.support.simulations import finish
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.formats.rosters import with_files_read
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack_setup
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.setup.rosters import RosterFile

TRIALS = 10_000
SAMPLED_MATCHUPS = 100
WATCH_SECONDS = 0.2


class Cost(NamedTuple):
    matchups: int
    seconds: float
    redis_bytes: int
    worker_bytes: int


def run(report: Report) -> None:
    workers = os.cpu_count() or 1
    # 32 rows make 496 match-ups, a tenth of the 4,950 that 100 make.
    rows, tenth_rows = (20, 7) if report.quick else (100, 32)
    kernel_rate = _kernel_rate(rows)
    with serving(workers=workers) as server, server.client() as client:
        _round_robin(server, client, tenth_rows)  # Until every worker is warm.
        tenth = _round_robin(server, client, tenth_rows)
        whole = _round_robin(server, client, rows)
    rate = whole.matchups * TRIALS / whole.seconds
    report.figure("Kernel alone on these match-ups, one core", kernel_rate, "trials/s")
    report.figure(
        f"{whole.matchups:,} match-ups of {TRIALS:,} trials, request to ranking", whole.seconds, "s"
    )
    report.figure(
        f"Their rate, against the kernel's x {workers} workers", rate / kernel_rate / workers, at_least=0.5
    )
    for cost in (tenth, whole):
        report.figure(
            f"Time for each of {cost.matchups:,} match-ups", 1e3 * cost.seconds / cost.matchups, "ms"
        )
        report.figure(
            f"Redis memory for each of {cost.matchups:,}", cost.redis_bytes / cost.matchups, "bytes"
        )
        report.figure(
            f"Largest worker during {cost.matchups:,}", cost.worker_bytes / 2**20, "MiB", at_most=400
        )
    scale = tenth.matchups / whole.matchups
    about = {"at_least": 2 / 3, "at_most": 1.5}
    report.figure(
        "Time for each, against a tenth as many", scale * whole.seconds / tenth.seconds, "times", **about
    )
    memory = scale * whole.redis_bytes / tenth.redis_bytes
    report.figure("Redis memory for each, against a tenth as many", memory, "times", **about)


def _kernel_rate(rows: int) -> float:
    """Trials a second on match-ups spread over the grid, packed beforehand and in calls ten times as long."""
    request, _ = with_files_read(BatchRequest(roster=RosterFile(csv=npcs(rows))))
    plan = plan_batch(request, 1)
    step = max(1, plan.grid.size // SAMPLED_MATCHUPS)
    packed = [pack_setup(plan.setup(index)) for index in range(0, plan.grid.size, step)]
    engine.load()
    seconds = best_seconds(lambda: [engine.run(each, 1, 0, 10 * TRIALS) for each in packed])
    return len(packed) * 10 * TRIALS / seconds


def _round_robin(server: Server, client: httpx.Client, rows: int) -> Cost:
    request = {"roster": {"csv": npcs(rows)}, "trials": TRIALS, "seed": 1}
    workers, sizes, over = server.processes("worker"), [], threading.Event()

    def watch() -> None:
        while True:
            sizes.extend(worker.memory_info().rss for worker in workers)
            if over.wait(WATCH_SECONDS):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        start = time.perf_counter()
        batch = client.post("/v1/batches", json=request).raise_for_status().json()
        batch = finish(client, f"/v1/batches/{batch['id']}")
        seconds = time.perf_counter() - start
    finally:
        over.set()
        watcher.join()
    with server.redis() as redis:
        kept = sum(redis.memory_usage(key, samples=0) for key in redis.scan_iter(f"*:batch:{batch['id']}:*"))
    return Cost(batch["matchup_count"], seconds, kept, max(sizes))
