"""Live commands: how many a second beside a bare handler, and whether a long contest costs more."""

import asyncio
import json
import os
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import NamedTuple

import httpx
import msgspec
import psutil
import uvloop
from litestar import Litestar, post
from redis.asyncio import Redis

from benchmarks.harness import EXAMPLES, Report, serving
from benchmarks.released import checked_out
from tests.support.contests import lasting_duel
from tests.support.servers import Server, environment, free_port, running, wait_until
from upperhand.store.core.batching import Batcher
from upperhand.store.core.connection import connect_async
from upperhand.store.core.scripts import Script

CLIENTS = 50
LONG_EVENTS = 10_000

PLAIN, BATCHING, OURS = "a bare handler that does not batch", "a bare handler that batches", "this release"
BRIEF = "this release, with no state in the answer"

APPEND = Script("""
local version = redis.call('XLEN', KEYS[1])
redis.call('XADD', KEYS[1], (version + 1) .. '-0', 'event', ARGV[1])
return version + 1
""")


class BareCommand(msgspec.Struct):
    type: str
    actor: str | None = None
    expected_version: int | None = None


def _bare_app(redis: Redis | Batcher) -> Litestar:
    """The yardstick: no key, rules, hash or log. It reads a command and makes one Lua append."""

    @post("/v1/contests/{contest_id:str}/commands", status_code=200)
    async def send_command(contest_id: str, data: BareCommand) -> dict[str, int]:
        return {"version": await APPEND(redis, [f"bare:{contest_id}"], [msgspec.json.encode(data)])}

    return Litestar([send_command], openapi_config=None)


def plain_app() -> Litestar:
    return _bare_app(Redis.from_url(os.environ["UPPERHAND_REDIS_URL"]))


def batching_app() -> Litestar:
    return _bare_app(Batcher(connect_async(os.environ["UPPERHAND_REDIS_URL"])))


class Rival(NamedTuple):
    port: int
    process: psutil.Process
    key: str


@contextmanager
def _rival(server: Server, port: int, argv: list[object]) -> Iterator[Rival]:
    """Another API on the server's own Redis."""
    metrics = server.home / f"metrics-{port}"
    metrics.mkdir()
    env = environment(
        UPPERHAND_REDIS_URL=server.redis_url,
        UPPERHAND_API_KEY=server.key,
        PROMETHEUS_MULTIPROC_DIR=str(metrics),
    )

    def answers() -> bool:
        with suppress(httpx.TransportError), server.client(base_url=f"http://127.0.0.1:{port}") as client:
            return bool(client.get("/healthz"))
        return False

    with running([sys.executable, *argv], server.home / f"rival-{port}.log", env) as process:
        wait_until(answers, what="a rival")
        yield Rival(port, psutil.Process(process.pid), server.key)


def bare_server(server: Server, factory: str) -> AbstractContextManager[Rival]:
    port = free_port()
    options = ["--port", port, "--app-dir", EXAMPLES.parent, "--no-access-log"]
    return _rival(server, port, ["-m", "uvicorn", "--factory", f"benchmarks.live:{factory}", *options])


@contextmanager
def released_server(commit: str) -> Iterator[Rival]:
    with checked_out(commit) as tree, serving(workers=0, program=tree.program) as server:
        yield Rival(server.port, server.processes("api")[0], server.key)


def long_duel() -> dict[str, object]:
    """The seed makes one script of commands legal in every copy."""
    return lasting_duel(endurance=1_000, seed=1) | {"max_rounds": 1_000}


def create(client: httpx.Client, setup: object) -> str:
    return f"/v1/contests/{client.post('/v1/contests', json=setup).raise_for_status().json()['id']}"


def record_script(client: httpx.Client, length: int) -> list[bytes]:
    """Initiative, action and reaction, as `awaiting` asks for them."""
    url, script = create(client, long_duel()), []
    state = client.get(url).json()
    for _ in range(length):
        wanted = state["awaiting"][0]
        actor = {"actor": wanted["contestant"]} if wanted["contestant"] else {}
        script.append(json.dumps({"type": wanted["command"], **actor, "expected_version": state["version"]}))
        state = client.post(f"{url}/commands", content=script[-1]).raise_for_status().json()["state"]
    return [command.encode() for command in script]


async def send_all(port: int, key: str, url: str, script: list[bytes], tail: str = "") -> list[float]:
    """Each command's seconds. HTTP by hand, since a client library would cost more than either server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST {url}/commands{tail} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {key}\r\n".encode()
    seconds = []
    for body in script:
        began = time.perf_counter()
        writer.write(
            b"%sContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (head, len(body), body)
        )
        headers = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(headers.partition(b"content-length: ")[2].partition(b"\r")[0]))
        if not headers.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"A command was refused: {answer!r}")
        seconds.append(time.perf_counter() - began)
    writer.close()
    return seconds


def seconds_to_send(port: int, key: str, urls: list[str], script: list[bytes], tail: str) -> float:
    async def all_clients() -> None:
        await asyncio.gather(*(send_all(port, key, url, script, tail) for url in urls))

    began = time.perf_counter()
    uvloop.run(all_clients())
    return time.perf_counter() - began


def throughput(report: Report, server: Server, client: httpx.Client) -> None:
    """Many short turns, all of them counted, so that a change in the machine's speed touches all alike."""
    script = record_script(client, 20 if report.quick else 60)
    turns, seconds, cpu_seconds = 1 if report.quick else 8, defaultdict(float), defaultdict(float)
    with ExitStack() as stack:
        rivals = {
            PLAIN: stack.enter_context(bare_server(server, "plain_app")),
            BATCHING: stack.enter_context(bare_server(server, "batching_app")),
            report.against: stack.enter_context(released_server(report.against)),
            OURS: Rival(server.port, server.processes("api")[0], server.key),
        }
        rivals[BRIEF] = rivals[OURS]
        for _ in range(turns):
            for name, (port, process, key) in rivals.items():
                with server.client(key, base_url=f"http://127.0.0.1:{port}") as own:
                    is_bare = name in (PLAIN, BATCHING)
                    urls = [
                        f"/v1/contests/{n}" if is_bare else create(own, long_duel()) for n in range(CLIENTS)
                    ]
                began = sum(process.cpu_times()[:2])
                seconds[name] += seconds_to_send(port, key, urls, script, "/brief" * (name == BRIEF))
                cpu_seconds[name] += sum(process.cpu_times()[:2]) - began
    commands = turns * CLIENTS * len(script)
    report.note(f"Initiative, act and react in {CLIENTS} duels at once; a bare handler makes one Lua append")
    for name in rivals:
        report.figure(name.capitalize(), commands / seconds[name], "a second")
        report.figure("  its processor time for each", 1e6 * cpu_seconds[name] / commands, "\N{MICRO SIGN}s")
    for bare in (BATCHING, PLAIN):
        report.figure(f"This release, of {bare}", 100 * seconds[bare] / seconds[OURS], "%", at_least=50)
    report.figure(
        f"This release against {report.against}",
        seconds[report.against] / seconds[OURS],
        "times",
        at_least=1.2,
    )
    report.figure(
        "  with no state in the answer", seconds[report.against] / seconds[BRIEF], "times", at_least=2
    )


def cost_by_length(report: Report, server: Server, client: httpx.Client) -> None:
    """One exchange and its undoing, early and late in a log. An undo reads a past state back from Redis."""
    lasting = {"count": 2, "attributes": {"BE": 1_000}, "attacks": [{"name": "Jab", "damage": 1}]}
    sides = [{"contestants": [lasting]}] * 2
    crowd = {
        "sides": sides,
        "stakes": "damage",
        "order": "simultaneous",
        "max_rounds": 1_000,
        "teamwork": "apart",
    }
    moves = [{"type": "act", "actor": "c1", "target": "c3"}, {"type": "react", "actor": "c3"}]
    script = [json.dumps(command).encode() for command in (*moves, {"type": "undo"}, {"type": "undo"})]

    def played_to(version: int) -> str:
        url = create(client, crowd)
        step = {"version": 1}
        while step["version"] < version:
            step = client.post(f"{url}/commands", json={"type": "auto", "until": "round"}).json()
        return url

    long, early, late = played_to(LONG_EVENTS), [], []
    for _ in range(5 if report.quick else 60):
        early.append(uvloop.run(send_all(server.port, server.key, played_to(10), script)))
        late.append(uvloop.run(send_all(server.port, server.key, long, script)))
    for name, part in (("An action and a reaction", slice(0, 2)), ("Two undos", slice(2, 4))):
        at_10, at_10k = (statistics.median(sum(run[part]) for run in runs) for runs in (early, late))
        report.figure(f"{name} at event 10", 1_000 * at_10, "ms")
        report.figure(f"{name} at event {LONG_EVENTS:,}, against that", at_10k / at_10, "times", at_most=1.5)


def run(report: Report) -> None:
    with serving(workers=0) as server, server.client() as client:
        throughput(report, server, client)
        cost_by_length(report, server, client)
