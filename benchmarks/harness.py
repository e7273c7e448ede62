"""What every benchmark shares: the report, timing, and a server to measure."""

import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from benchmarks.released import LAST_RELEASE
from tests.support.servers import Server
from upperhand.cli.launcher.redis_binary import redis_binary

EXAMPLES = Path(__file__).parent.parent / "examples"


@dataclass
class Report:
    """Prints each figure as it comes. With `quick`, benchmarks shrink their work to a smoke test.

    `against` is the commit to compare with.
    """

    quick: bool = False
    against: str = LAST_RELEASE
    met: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def figure(
        self,
        name: str,
        value: float,
        unit: str = "",
        *,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """Report one measurement, and whether it meets its target if it has one."""
        bounds = {"at least": at_least, "at most": at_most}
        target = " and ".join(
            f"{word} {_number(bound)}" for word, bound in bounds.items() if bound is not None
        )
        verdict = ""
        if target:
            met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
            (self.met if met else self.missed).append(name)
            verdict = f"{'met' if met else 'MISSED'}: {target}"
        print(f"  {name:<66} {_number(value):>13} {unit:<14} {verdict}".rstrip(), flush=True)

    def note(self, text: str) -> None:
        print(f"  {text}", flush=True)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several timings: noise only ever adds."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


@contextmanager
def serving(**options: Any) -> Iterator[Server]:
    """A fresh `upperhand serve`, with the options of `Server`."""
    with tempfile.TemporaryDirectory() as home, Server(home, **options) as server:
        yield server


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    redis = subprocess.check_output([redis_binary(), "--version"], text=True).partition(" sha=")[0]
    return (
        f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, load {os.getloadavg()[0]:.2f}\n"
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, {redis}"
    )
