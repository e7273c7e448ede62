"""What compiling costs, with nothing cached."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

from benchmarks.harness import EXAMPLES, Report, best_seconds, serving
from benchmarks.released import OURS, Tree, checked_out
from tests.support.contests import example
from tests.support.simulations import finish, simulate, submit

TURNS = 3
D20_EXAMPLE = "drowned-chapel"

# What a worker imports, and then every build and the largest fight.
_WORKER = """
import json, resource, sys, time
import upperhand.jobs.worker
from upperhand.jobs.warmup import warm_up
warm_up(may_compile=False)
import upperhand.jobs.chunks
from tests.support.contests import example
from tests.support.simulations import resolved
from upperhand.jobs.loading import are_loaded
from upperhand.jobs.play import play
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.kernel.compiler import builds

upperhand.jobs.worker.tagged_plans()
seconds = []
for build in builds.EVERY_BUILD:
    began = time.process_time()
    are_loaded([build], within_seconds=None)
    seconds.append(time.process_time() - began)
for crowd in map(example, sys.argv[1:]):
    everyone = [each for side in crowd["sides"] for each in side["contestants"]]
    times = 256 // sum(each.get("count", 1) for each in everyone)
    for each in everyone:
        each["count"] = times * each.get("count", 1)
    play(Stage(1, 100, lambda _: Cell(StartingPoint(resolved(crowd)), 1, True)), 0, 100, 60)
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))
"""


def run(report: Report) -> None:
    _in_the_shell(report)
    if not report.quick:
        _on_a_server(report)
    _every_build(report)


@contextmanager
def _empty_cache() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as empty:
        yield {"UPPERHAND_CACHE_DIR": empty}


def _in_the_shell(report: Report) -> None:
    def seconds(tree: Tree, name: str) -> float:
        command = [tree.program, "simulate", str(EXAMPLES / f"{name}.json"), "--json"]
        with _empty_cache() as cache:
            simulate = partial(
                subprocess.run, command, env=os.environ | cache, check=True, capture_output=True
            )
            return best_seconds(simulate, repeats=1)

    with checked_out(report.against) as theirs:
        turns = [
            (seconds(theirs, "dragon"), seconds(OURS, D20_EXAMPLE))
            for _ in range(1 if report.quick else TURNS)
        ]
    dragon, d20 = map(median, zip(*turns, strict=True))
    report.figure("the first d20 simulation in the shell, with no kernel cached", d20, "s")
    report.figure(f"  the first dragon in {report.against}", dragon, "s")
    report.figure("  the first d20 simulation, against that dragon", d20 / dragon, "times", at_most=1.5)
    for name in () if report.quick else ("duel", "dragon", "rooftop"):
        report.figure(f"the first {name} in the shell", seconds(OURS, name), "s")


def _on_a_server(report: Report) -> None:
    with _empty_cache() as cache, serving(workers=1, env=cache) as server, server.client() as client:
        duel = partial(simulate, client, example("duel"), trials=10_000)
        report.figure("the first duel on a server, once it is ready", best_seconds(duel, repeats=1), "s")
        began, dragon, waits = time.perf_counter(), submit(client, example("dragon"), trials=10_000), []
        while not waits or client.get(dragon).json()["status"] != "done":
            waits.append(best_seconds(duel, repeats=1))
        finish(client, dragon)
        report.figure("the first dragon on its one worker, among duels", time.perf_counter() - began, "s")
        report.figure("  the longest that a duel took meanwhile", max(waits), "s", at_most=2)


def _every_build(report: Report) -> None:
    command = [sys.executable, "-c", _WORKER, "dragon", D20_EXAMPLE]
    with _empty_cache() as cache:
        output = subprocess.check_output(command, env=os.environ | ({} if report.quick else cache))
    seconds, peak = json.loads(output)
    report.figure("compiling the largest build", max(seconds), "s")
    report.figure(f"compiling all {len(seconds)}", sum(seconds), "s")
    # macOS counts bytes, and Linux KiB.
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    report.figure("a worker's peak memory, with all and crowds of dice and d20", megabytes, "MB", at_most=400)
