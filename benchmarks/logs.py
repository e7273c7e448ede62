"""Long logs: events a second beside another commit, the longest trial's pages, and undoing in a crowd."""

import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import httpx

from benchmarks.harness import Report, serving
from benchmarks.released import OURS, Tree, answering, checked_out
from tests.support.contests import Table, example
from tests.support.logs import crowd_of_experts
from tests.support.servers import Server
from tests.support.simulations import finish, simulate, stalemate

PAIRS = 284
_TIMER = """
import json, sys, time
import upperhand

for line in sys.stdin:
    began = time.thread_time()
    events = upperhand.verify(*json.loads(line)).events
    print(events / (time.thread_time() - began), flush=True)
"""


def run(report: Report) -> None:
    with checked_out(report.against) as tree, serving(program=tree.program) as old, serving() as new:
        _events_a_second(report, tree, old, new)
        _longest_trial(report, new)
        _undoing(report, new)


def _api_seconds(server: Server, work: Callable[[], object]) -> float:
    """The processor time that the API spends on it."""
    [api] = server.processes("api")
    before = sum(api.cpu_times()[:2])
    work()
    return sum(api.cpu_times()[:2]) - before


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _long_fights(rounds: int) -> dict[str, dict]:
    skirmish = example("skirmish", max_rounds=rounds // 3)
    for side in skirmish["sides"]:
        side["contestants"][0]["attributes"]["BE"] = 1_000
    return {"a stalemate of 4": stalemate(2, rounds), "a long skirmish of 12": skirmish}


def _events_a_second(report: Report, tree: Tree, old: Server, new: Server) -> None:
    with ExitStack() as stack:
        timers = [stack.enter_context(answering(each, _TIMER)) for each in (tree, OURS)]
        clients = [stack.enter_context(server.client()) for server in (old, new)]
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "export.json")
        for name, setup in _long_fights(150 if report.quick else 750).items():
            table = Table(clients[0], setup)
            while (state := table.play("auto", until="contest")["state"])["status"] == "active":
                pass
            file.write_bytes(clients[0].get(f"{table.url}/export").content)
            for work in ("replay", "verify", "import"):
                turns = [
                    [
                        state["version"] / _importing(server, client, file)
                        if work == "import"
                        else _replaying(server, client, setup, seed)
                        if work == "replay"
                        else timer(str(file))
                        for server, client, timer in zip((old, new), clients, timers, strict=True)
                    ]
                    for seed in range(1 if report.quick else 5)
                ]
                before, now = map(median, zip(*turns, strict=True))
                report.figure(f"{work.title()}, {name}", now, "events/s")
                report.figure(f"{work.title()}, {name}, against {report.against}", now / before, "times")


def _replaying(server: Server, client: httpx.Client, setup: dict, seed: int) -> float:
    """Events a second, up to the final state of a trial."""
    path, pages = f"/v1/simulations/{simulate(client, setup, trials=1, seed=seed)['id']}/trials/0", []
    seconds = _api_seconds(server, lambda: pages.append(client.get(path).raise_for_status().json()))
    return pages[0]["state"]["version"] / seconds


def _importing(server: Server, client: httpx.Client, file: Path) -> float:
    export = file.read_bytes()
    return _api_seconds(server, lambda: client.post("/v1/contests/import", content=export).raise_for_status())


def _longest_trial(report: Report, server: Server) -> None:
    setup = stalemate(128, 30 if report.quick else 1_000)
    party, foes = setup["sides"]
    day = {
        "party": party,
        "scenes": [{"name": "Siege", "foes": foes["contestants"]}],
        "max_rounds": setup["max_rounds"],
    }
    sweep = [{"knob": "max_rounds", "values": [setup["max_rounds"]]}]
    with server.client(timeout=600) as client:

        def job(kind: str, **body: object) -> str:
            path = f"/v1/{kind}/{client.post(f'/v1/{kind}', json=body).raise_for_status().json()['id']}"
            finish(client, path)
            return path

        def page(path: str, **query: object) -> float:
            return _seconds(lambda: client.get(path, params=query).raise_for_status())

        trial = f"/v1/simulations/{simulate(client, setup, trials=1, seed=1)['id']}/trials/0"
        for name, path in {
            "trial": trial,
            "match-up": job("batches", contest=setup, sweep=sweep, trials=1, seed=2) + "/matchups/0/trials/0",
            "scene": job("adventures", adventure=day, trials=1, seed=3) + "/trials/0/scenes/0",
        }.items():
            report.figure(
                f"First page of the longest {name}, state=false", page(path, state=False), "s", at_most=2
            )
        report.figure("Second page of the trial", page(trial, state=False, after=2_000), "s", at_most=2)
        report.figure("Its page after event 20,000, next", page(trial, state=False, after=20_000), "s")
        report.figure("A page with the final state, next", page(trial), "s")


def _undoing(report: Report, new: Server) -> None:
    few, many = (5, 20) if report.quick else (PAIRS // 4, PAIRS)
    short, long = _undone(new, few), _undone(new, many)
    report.note("Pairs of note and undo, among 256 with 100 skills each: the API's processor time.")
    for name, seconds in long.items():
        report.figure(f"{name}, {many} pairs", seconds, "s")
    growth = sum(long.values()) / sum(short.values())
    # The square would be 16 times.
    report.figure("All of these, for 4 times the pairs", growth, "times", at_most=6)


def _undone(server: Server, pairs: int) -> dict[str, float]:
    with server.client(timeout=600) as client:
        table = Table(client, crowd_of_experts())

        def play() -> None:
            for _ in range(pairs):
                for command in ({"type": "note", "text": "Wait."}, {"type": "undo"}):
                    client.post(f"{table.url}/commands", json=command).raise_for_status()

        def read(ending: str) -> float:
            return _api_seconds(server, lambda: client.get(table.url + ending).raise_for_status())

        seconds = {"Playing": _api_seconds(server, play)}
        seconds |= {"A transcript": read("/transcript"), "An export": read("/export")}
        seconds["An earlier state"] = read(f"?at={2 * pairs - 1}")
        client.delete(table.url).raise_for_status()
        return seconds
