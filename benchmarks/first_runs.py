"""Part of the kernel's topic: what compiling costs, with nothing cached."""

import compileall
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
from benchmarks.released import released_path, released_sources
from tests.support.contests import example
from tests.support.simulations import finish, simulate, submit

TURNS = 3

# What a worker imports, and then every build and the largest fight.
_WORKER = """
import json, resource, time
import upperhand.jobs.worker
from upperhand.jobs.warmup import warm_up
warm_up(may_compile=False)
import upperhand.jobs.chunks
from tests.support.contests import example
from tests.support.simulations import resolved
from upperhand.jobs.loading import are_loaded
from upperhand.kernel import builds, engine, packing

upperhand.jobs.worker.tagged_plans()
seconds = []
for build in builds.BUILDS:
    began = time.process_time()
    are_loaded([build], within_seconds=None)
    seconds.append(time.process_time() - began)
lair = example("dragon")
for each in (each for side in lair["sides"] for each in side["contestants"]):
    each["count"] = 32 * each.get("count", 1)
engine.run(packing.pack_setup(resolved(lair)), 1, 0, 100, details=True)
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))
"""


def measure(report: Report) -> None:
    _in_the_shell(report)
    _on_a_server(report)
    _every_build(report)


@contextmanager
def _empty_cache() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as empty:
        yield {"UPPERHAND_CACHE_DIR": empty}


def _in_the_shell(report: Report) -> None:
    def seconds(name: str, prelude: str = "") -> float:
        script = f"{prelude}\nfrom upperhand.cli.main import main; main()"
        command = [sys.executable, "-c", script, "simulate", str(EXAMPLES / f"{name}.json"), "--json"]
        with _empty_cache() as cache:
            return best_seconds(partial(subprocess.check_output, command, env=os.environ | cache), repeats=1)

    with released_sources() as folders:
        for folder in folders:
            compileall.compile_dir(folder, quiet=1)
        turns = [(seconds("duel", released_path(folders)), seconds("duel")) for _ in range(TURNS)]
    released, duel = map(median, zip(*turns, strict=True))
    report.figure("the first duel in the shell, with no kernel cached", duel, "s")
    report.figure("  in 0.1.0", released, "s")
    report.figure("  the first duel, against 0.1.0", duel / released, "times", at_most=0.5)
    for name in ("dragon", "rooftop"):
        report.figure(f"the first {name} in the shell", seconds(name), "s")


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
    with _empty_cache() as cache:
        output = subprocess.check_output([sys.executable, "-c", _WORKER], env=os.environ | cache)
    seconds, peak = json.loads(output)
    report.figure("compiling the largest build", max(seconds), "s")
    report.figure(f"compiling all {len(seconds)}", sum(seconds), "s")
    # macOS counts bytes, and Linux KiB.
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    report.figure("a worker's peak memory, with all and 256 contestants", megabytes, "MB", at_most=400)
