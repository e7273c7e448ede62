"""Live commands: how many a second beside a bare handler, and whether a long contest costs more."""

import asyncio
import json
import os
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import msgspec
import uvloop
from litestar import Litestar, post
from redis.asyncio import Redis

from benchmarks.harness import EXAMPLES, Report, serving
from tests.support.servers import Server, environment, free_port, running, wait_until

CLIENTS = 50
LONG_EVENTS = 10_000

APPEND = """
local version = redis.call('XLEN', KEYS[1])
redis.call('XADD', KEYS[1], (version + 1) .. '-0', 'event', ARGV[1])
return version + 1
"""


class BareCommand(msgspec.Struct):
    type: str
    actor: str | None = None
    expected_version: int | None = None


def bare_app() -> Litestar:
    """The yardstick: no key, rules, hash or log. It reads a command and makes one Lua append."""
    append = Redis.from_url(os.environ["UPPERHAND_REDIS_URL"]).register_script(APPEND)

    @post("/v1/contests/{contest_id:str}/commands", status_code=200)
    async def send_command(contest_id: str, data: BareCommand) -> dict[str, int]:
        return {"version": await append([f"bare:{contest_id}"], [msgspec.json.encode(data)])}

    return Litestar([send_command], openapi_config=None)


@contextmanager
def bare_server(server: Server) -> Iterator[int]:
    """The bare handler under the same uvicorn, on the server's own Redis. Yields its port."""
    port = free_port()
    argv = [sys.executable, "-m", "uvicorn", "--factory", "benchmarks.live:bare_app", "--port", port]
    argv += ["--app-dir", EXAMPLES.parent, "--no-access-log"]
    log = server.home / "bare.log"
    with running(argv, log, environment(UPPERHAND_REDIS_URL=server.redis_url)):
        wait_until(lambda: "Uvicorn running" in log.read_text(), what="the bare handler")
        yield port


def long_duel(**changes: object) -> dict[str, object]:
    """`duel.json` between two who last. The seed makes one script of commands legal in every copy."""
    duel = json.loads((EXAMPLES / "duel.json").read_text())
    for side in duel["sides"]:
        side["contestants"][0]["attributes"]["BE"] = 1_000
    return {**duel, "seed": 1, "max_rounds": 1_000, **changes}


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


async def send_all(port: int, key: str, url: str, script: list[bytes]) -> list[float]:
    """Each command's seconds. HTTP by hand, since a client library would cost more than either server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST {url}/commands HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {key}\r\n".encode()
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


def commands_a_second(port: int, key: str, urls: list[str], script: list[bytes]) -> float:
    async def all_clients() -> None:
        await asyncio.gather(*(send_all(port, key, url, script) for url in urls))

    began = time.perf_counter()
    uvloop.run(all_clients())
    return len(urls) * len(script) / (time.perf_counter() - began)


def throughput(report: Report, server: Server, client: httpx.Client) -> None:
    """Many short turns, all of them counted, so that a change in the machine's speed touches both alike."""
    script = record_script(client, 20 if report.quick else 60)
    turns = []
    with bare_server(server) as bare_port:
        for _ in range(1 if report.quick else 16):
            urls = [create(client, long_duel()) for _ in range(CLIENTS)]
            turns.append(
                [commands_a_second(port, server.key, urls, script) for port in (bare_port, server.port)]
            )
    bare, ours = map(statistics.harmonic_mean, zip(*turns, strict=True))
    report.figure(f"Bare Litestar handler with one Lua append, {CLIENTS} clients", bare, "requests/s")
    report.figure(f"Initiative, act and react in {CLIENTS} duels at once", ours, "commands/s")
    report.figure("Commands against the bare handler", 100 * ours / bare, "%", at_least=50)


def cost_by_length(report: Report, server: Server, client: httpx.Client) -> None:
    """One exchange and its undoing, early and late in a log. An undo reads a past state back from Redis."""
    crowd = {"sides": [{"contestants": [{"count": 2}]}] * 2, "order": "simultaneous", "max_rounds": 1_000}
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
