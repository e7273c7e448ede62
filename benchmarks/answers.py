"""The time to an answer, beside another commit's: in the shell, the library and over HTTP."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from benchmarks.harness import EXAMPLES, Report, best_seconds, serving
from benchmarks.released import OURS, Tree, checked_out
from tests.support.contests import example
from tests.support.rosters import npcs
from upperhand.jobs.local import usable_cores

ROUTES = {"batch": "/v1/batches", "weigh": "/v1/weighings", "coach": "/v1/coachings"}
_LIBRARY = (
    "import json, sys, upperhand; getattr(upperhand, sys.argv[1])(sys.argv[2], **json.loads(sys.argv[3]))"
)


class Question(NamedTuple):
    """`command` is also the library's function. It should be `target` times as fast as the last release."""

    name: str
    command: str
    file: Path
    options: dict[str, Any]
    target: float = 0


Timer = Callable[[Question], float]


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder, checked_out(report.against) as theirs, ExitStack() as stack:
        ways = [stack.enter_context(_ways(tree)) for tree in (theirs, OURS)]
        small, full = _questions(Path(folder), quick=True), _questions(Path(folder), quick=report.quick)
        # Until every build is compiled and every worker has it.
        for timer in (each["over HTTP"] for each in ways):
            for question in small:
                timer(question)
        for question in full:
            for way in ways[0]:
                before, now = (each[way](question) for each in ways)
                name = f"{question.name}, {way}: {before:.1f} s to {now:.1f} s"
                report.figure(name, before / now, "times as fast", at_least=question.target)
        _large_rosters(report, Path(folder), ways[1]["in the shell"])


def _questions(folder: Path, *, quick: bool) -> list[Question]:
    rows = 8 if quick else 200
    roster, few = _roster(folder, rows), {"trials": 100} if quick else {}
    day, lair = EXAMPLES / "barrow.json", EXAMPLES / "dragon.json"
    coached = [EXAMPLES / "duel.json"] * 2 if quick else [day, lair]
    return [
        Question(f"Round robin of {rows}, 100 trials", "batch", roster, {"trials": 100}, 8),
        Question(f"Round robin of {rows}", "batch", roster, {}, 4),
        Question("Weighing the barrow", "weigh", day, few, 3),
        Question(f"Coaching the {coached[0].stem}", "coach", coached[0], few, 2),
        Question(f"The {coached[1].stem}'s range", "coach", coached[1], few | {"range": True}, 2),
    ]


def _large_rosters(report: Report, folder: Path, timer: Timer) -> None:
    """The SRD has 334 monsters. These rows are of `dice`, and so need no file from elsewhere."""
    some, all_, many = (8, 12, 16) if report.quick else (200, 334, 1_000)
    seconds = {
        rows: timer(Question("", "batch", _roster(folder, rows), {"trials": 100}))
        for rows in (some, all_, many)
    }
    cost = seconds[all_] / (all_ * (all_ - 1)) / (seconds[some] / (some * (some - 1)))
    report.figure(f"A match-up among {all_}, against one among {some}", cost, "times", at_most=1)
    report.figure(f"Ranking {many:,} rows, 100 trials", seconds[many], "s")


def _roster(folder: Path, rows: int) -> Path:
    path = folder / f"{rows}.csv"
    path.write_text(npcs(rows))
    return path


@contextmanager
def _ways(tree: Tree) -> Iterator[dict[str, Timer]]:
    with serving(workers=usable_cores(), program=tree.program) as server, server.client() as client:
        yield {
            "in the shell": partial(_in_the_shell, tree),
            "in the library": partial(_in_the_library, tree),
            "over HTTP": partial(_over_http, client),
        }


def _in_the_shell(tree: Tree, question: Question) -> float:
    options = (f"--{name}" + f"={value}" * (value is not True) for name, value in question.options.items())
    return _process_seconds(tree.program, question.command, str(question.file), "--seed=1", *options)


def _in_the_library(tree: Tree, question: Question) -> float:
    options = json.dumps(question.options | {"seed": 1})
    return _process_seconds(tree.python, "-c", _LIBRARY, question.command, str(question.file), options)


def _process_seconds(*command: str) -> float:
    return best_seconds(partial(subprocess.run, command, check=True, capture_output=True), repeats=1)


def _over_http(client: httpx.Client, question: Question) -> float:
    body, query = question.options | {"seed": 1}, {"wait": "10"}
    if question.command == "batch":
        body["roster"], query["partial"] = {"csv": question.file.read_text()}, "false"
    else:
        written = example(question.file.stem)
        body["adventure" if "scenes" in written else "contest"] = written
    began, route = time.perf_counter(), ROUTES[question.command]
    job = client.post(route, json=body).raise_for_status().json()
    while job["status"] != "done":
        assert job["status"] in ("queued", "running"), job
        job = client.get(f"{route}/{job['id']}", params=query).raise_for_status().json()
    return time.perf_counter() - began
