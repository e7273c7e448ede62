"""Callers who ask for too much, each on a fresh server with the usual shares: what it costs everyone else."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import httpx

from benchmarks.harness import Report, serving
from tests.e2e import test_limits
from tests.support.contests import Table, bearer, example
from tests.support.faults import LONG_CONTEST
from tests.support.loads import (
    MIB,
    Flood,
    key_of,
    peak_of,
    petition,
    played_to,
    question_keys,
    skilled,
    stored_bytes,
)
from tests.support.servers import Server, wait_until
from upperhand.cli.launcher.unix import allow_open_files
from upperhand.schemas import limits

MB = 10**6
ENDLESS = LONG_CONTEST | {"sides": [{"contestants": [{"count": 10}]}] * 2, "teamwork": "apart"}


def _cpu_seconds(server: Server, role: str) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in server.processes(role))


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


@contextmanager
def _watched(report: Report, server: Server) -> Iterator[None]:
    """Reports the API's most memory during the block, and the longest wait of another workspace's notes."""
    [api], waits, is_over = server.processes("api"), [0.0], False
    with server.client(key_of(server, "neighbour")) as client, ThreadPoolExecutor(1) as pool:
        duel = Table(client, example("duel"))

        def write_notes() -> None:
            while not is_over:
                waits.append(_seconds(lambda: duel.play("note", text="Still here.")))
                time.sleep(0.05)

        writing = pool.submit(write_notes)
        try:
            with peak_of(lambda: api.memory_info().rss) as peak:
                yield
        finally:
            is_over = True
        writing.result()
    report.figure("Longest wait for a note in another workspace", max(waits), "s", at_most=1)
    report.figure("Most memory of the API", peak[0] / MB, "MB", at_most=512)


def odds(report: Report, server: Server, client: httpx.Client) -> None:
    """A spectator asks for odds of a million trials 110 times, and hangs up"""
    table = Table(client, LONG_CONTEST)
    job = {"contest": example("duel"), "trials": 10_000}

    def simulate() -> None:
        made = client.post("/v1/simulations", json=job).raise_for_status().json()
        assert client.get(f"/v1/simulations/{made['id']}?wait=30").json()["status"] == "done"

    simulate()
    with server.redis() as redis:
        with Flood(server) as flood:
            flood.send(table.token("spectator", read_only=True), f"{table.url}/odds?trials=1000000", 110)
            wait_until(lambda: question_keys(redis))
            report.figure("The owner's simulation is done, while they wait", _seconds(simulate), "s")
        began = _cpu_seconds(server, "worker")
        report.figure("The owner's simulation is done, once they hang up", _seconds(simulate), "s", at_most=1)
        time.sleep(3)
        report.figure("Workers' time in the next 3 s", _cpu_seconds(server, "worker") - began, "s", at_most=1)
        report.figure("Keys of questions left", len(question_keys(redis)), at_most=0)


def curves(report: Report, server: Server, client: httpx.Client) -> None:
    """A spectator asks for 50 curves of 500 points at once, of 40 sheets with 20 skills"""
    table = played_to(client, skilled(40, 20, attributes={"BE": 100}), 600)
    token = table.token("spectator", read_only=True)
    with server.redis() as redis, _watched(report, server):
        with peak_of(lambda: redis.info("memory")["used_memory"]) as peak, Flood(server) as flood:
            flood.send(token, f"{table.url}/curve?points=500", 50)
            report.figure("48 are refused within", _seconds(lambda: flood.statuses(48)), "s", at_most=2)
            statuses = flood.statuses()
        report.figure("Answers that are neither 200 nor 429", 50 - statuses[200] - statuses[429], at_most=0)
        report.note(f"Refused with {', '.join(sorted({each['code'] for each in flood.refusals}))}")
        report.figure("Keys of questions left", len(question_keys(redis)), at_most=0)
        report.figure("Most memory of Redis", peak[0] / MB, "MB")


def balances(report: Report, server: Server, client: httpx.Client) -> None:
    """Six balances of 60 sheets with 100 skills"""
    contest = skilled(60, 100)
    balance = {"contest": contest, "knob": "sides[0].contestants[0].attributes.BE", "target": 0.6}

    def cost(path: str, body: object) -> float:
        began = _cpu_seconds(server, "api")
        for _ in range(5):
            client.post(path, json=body).raise_for_status()
        return (_cpu_seconds(server, "api") - began) / 5

    simulating, balancing = cost("/v1/simulations", {"contest": contest}), cost("/v1/balances", balance)
    report.figure("Processor time to accept a simulation", simulating, "s")
    report.figure("To accept a balance, against that", balancing / simulating, "times", at_most=2)
    with _watched(report, server), Flood(server) as flood:
        flood.send(server.key, "/v1/balances", 6, body=balance)
        assert flood.statuses() == {202: 6}


def petitions(report: Report, server: Server, client: httpx.Client) -> None:
    """200 petitions with idempotency keys, in a contest of 256 sheets with 100 skills"""
    table = Table(client, skilled(256, 100))
    with server.redis() as redis:
        answers = petition(table, 20 if report.quick else 200)
        report.figure("The answers", sum(map(len, answers)) / MB, "MB")
        report.figure("What their keys keep", stored_bytes(redis, "*:once*") / MB, "MB", at_most=1)
        report.figure(
            "Retries with another answer", sum(map(bytes.__ne__, answers, petition(table, 20))), at_most=0
        )
        client.delete(table.url).raise_for_status()
        report.figure("Keys left once it is deleted", len(redis.keys("*:once*")), at_most=0)


def forks(report: Report, server: Server, client: httpx.Client) -> None:
    """A GM's token forks a contest of 18,000 events 20 times, in a workspace that may store 128 MiB"""
    table = played_to(client, ENDLESS, 18_000)
    gm = bearer(table.token("gm"))
    with server.redis() as redis, _watched(report, server):
        statuses = [client.post(f"{table.url}/forks", json={}, headers=gm).status_code for _ in range(20)]
        report.figure("Forks refused with 409", statuses.count(409), at_least=1)
        report.figure("Stored", stored_bytes(redis) / MIB, "MiB", at_most=128)
        report.figure(
            "Redis's maxmemory", int(redis.config_get("maxmemory")["maxmemory"]) / MIB, "MiB", at_least=1
        )


def feeds(report: Report, server: Server, client: httpx.Client) -> None:
    """Two spectators open 2,000 feeds each"""
    allow_open_files(5_000)
    table = Table(client, LONG_CONTEST)
    with Flood(server) as flood, Flood(server) as others, _watched(report, server):
        for token in (table.token("spectator"), table.token("spectator")):
            for _ in range(2 if report.quick else 20):
                flood.send(token, f"{table.url}/stream", 100)
                flood.statuses()
        report.figure("Feeds that they get", flood.statuses()[200])
        with server.client(key := key_of(server, "other")) as other:
            others.send(key, f"{Table(other, LONG_CONTEST).url}/stream", 100)
        others.send(table.token("gm"), f"{table.url}/stream", 10)
        report.figure("Refusals to their GM and to another workspace", others.statuses()[429], at_most=0)


def imports(report: Report, server: Server, client: httpx.Client) -> None:
    """16 imports of 63 MiB at once"""
    table = Table(client, LONG_CONTEST)
    note = {"type": "note", "text": "\N{BLACK CHESS KNIGHT}" * 2_000}
    # A note's text is in its event and in its command.
    for _ in range(10 if report.quick else 5_200):
        table.play(**note)
    log = client.get(f"{table.url}/export?text=false").content.ljust(63 * MIB)
    with Flood(server) as flood:
        flood.send(server.key, "/v1/contests/import", 16, stated_bytes=len(log))
        report.figure("Refused before any of the body is sent", flood.statuses(14)[429], at_least=14)

    def send(_: int) -> int:
        # httpx would copy the body, and hold up this process's own notes.
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("POST", "/v1/contests/import", log, bearer(server.key))
            return connection.getresponse().status

    with _watched(report, server), ThreadPoolExecutor(16) as pool:
        report.figure(
            "Taken, when all send their bodies", [*pool.map(send, range(16))].count(201), at_least=1
        )


def crowd(report: Report, server: Server, client: httpx.Client) -> None:
    """The largest contest is played by `auto`"""
    with _watched(report, server):
        setup = test_limits.crowd(limits.CONTESTANTS, "auto", teamwork="apart")
        played_to(client, setup, 4_000 if report.quick else 20_000)


def refusals(report: Report, server: Server, client: httpx.Client) -> None:
    """Input past each limit on size"""
    costs = {}
    for limit, (path, make_body, status, _) in test_limits.PAST_A_LIMIT.items():
        content = json.dumps(body) if isinstance(body := make_body(), dict) else body
        began = _cpu_seconds(server, "api")
        assert client.post(path, content=content).status_code == status
        costs[limit] = _cpu_seconds(server, "api") - began
    dearest = max(costs, key=costs.__getitem__)
    report.figure(f"Processor time of the dearest refusal: {dearest}", costs[dearest], "s", at_most=2)


def run(report: Report) -> None:
    for load in (odds, curves, balances, petitions, forks, feeds, imports, crowd, refusals):
        report.note(f"{load.__doc__}")
        env = {"UPPERHAND_WORKSPACE_MIB": "128"} if load is forks else {}
        with serving(workers=int(load in (odds, curves)), env=env) as server, server.client() as client:
            load(report, server, client)
