"""Odds, curves and advice on a warm server, idle and while a huge simulation runs."""

import statistics
import time

from benchmarks.harness import Report, best_seconds, serving
from tests.support.contests import Table, example
from tests.support.servers import wait_until
from tests.support.simulations import BILLION, stalemate, submit

LONG_EVENTS = 10_000


def run(report: Report) -> None:
    repeats = 3 if report.quick else 20
    with serving(workers=2) as server, server.client() as client:
        table = Table(client, example("bridge-ambush", seed=1))
        table.play("initiative")
        awaited = table.state()["version"]
        _odds(report, table, "idle", repeats)
        report.figure(
            "Advice for bridge-ambush", best_seconds(lambda: table.read("/advice", at=awaited)), "s"
        )
        table.play("auto", until="contest")
        report.figure("Curve of bridge-ambush", best_seconds(lambda: table.read("/curve")), "s")
        _long_contest(report, client)

        huge = submit(client, example("skirmish"), trials=BILLION)
        wait_until(lambda: client.get(huge).json()["trials_done"] > 2_000_000)
        _odds(report, table, "beside a billion trials", repeats)
        assert client.post(f"{huge}/cancel").json()["status"] == "cancelled", "the simulation ended too soon"


def _odds(report, table, when, repeats):
    seconds, widths = [], []
    for seed in range(repeats):
        began = time.perf_counter()
        odds = table.read("/odds", at=1, seed=seed)
        seconds.append(time.perf_counter() - began)
        widths += [abs(end - side["win_rate"]) for side in odds["sides"] for end in side["interval"]]
    report.figure(f"Odds for bridge-ambush, {when}: median", statistics.median(seconds), "s")
    report.figure(f"Odds for bridge-ambush, {when}: slowest of {repeats}", max(seconds), "s", at_most=1)
    report.figure(f"Odds for bridge-ambush, {when}: within", 100 * max(widths), "points", at_most=1)


def _long_contest(report, client):
    table = Table(client, stalemate(count=2, max_rounds=1_000))
    while table.play("auto", until="contest")["version"] < LONG_EVENTS:
        pass
    table.play("end")
    seconds = best_seconds(lambda: table.read("/curve"), repeats=1 if report.quick else 3)
    report.figure(f"Curve of {table.state()['version']:,} events", seconds, "s")
