"""A thousand open feeds on one API process: its connections to Redis, its memory, and how soon events arrive.

The clients are bare sockets in this process, so that reading them costs little beside what is measured.
"""

import asyncio
import resource
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

import httpx

from benchmarks.harness import Report, serving
from tests.support.faults import LONG_CONTEST
from tests.support.servers import Server
from upperhand.store.core.connection import POOL_CONNECTIONS

FEEDS = 1_000
# The pool that all requests share, and the feeds' one blocked read.
MOST_CONNECTIONS = POOL_CONNECTIONS + 1
IDLE_SECONDS = 5


class Table(NamedTuple):
    url: str
    feeds: list[asyncio.StreamReader]


def run(report: Report) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * FEEDS), hard))
    feeds = 100 if report.quick else FEEDS
    for tables, commands in ((1, 100), (feeds // 5, 1_000), (feeds, 1_000)):
        report.note(f"{feeds:,} feeds over {tables:,} contest(s), each with a token of its own")
        with serving(workers=0) as server:
            asyncio.run(_measure(report, server, tables, feeds // tables, 10 if report.quick else commands))


async def _measure(report: Report, server: Server, tables: int, feeds_each: int, commands: int) -> None:
    [api] = server.processes("api")
    async with server.async_client() as client, AsyncExitStack() as stack:
        opened = []
        for _ in range(tables):
            url = f"/v1/contests/{(await client.post('/v1/contests', json=LONG_CONTEST)).json()['id']}"
            feeds = [await stack.enter_async_context(_feed(server, client, url)) for _ in range(feeds_each)]
            opened.append(Table(url, feeds))
        delays = [
            delay for turn in range(commands) for delay in await _deliver(client, opened[turn % tables])
        ]

        before = sum(api.cpu_times()[:2])
        await asyncio.sleep(IDLE_SECONDS)
        idle_share = (sum(api.cpu_times()[:2]) - before) / IDLE_SECONDS
        with server.redis() as redis:
            connections = len(redis.client_list()) - 1
        percentiles = statistics.quantiles(delays, n=100)
        report.figure("Connections to Redis", connections, at_most=MOST_CONNECTIONS)
        report.figure("Memory of the API process", api.memory_info().rss / 1e6, "MB", at_most=300)
        report.figure("Command sent to event received, p50", 1000 * percentiles[49], "ms")
        report.figure("Command sent to event received, p99", 1000 * percentiles[98], "ms")
        report.figure("Processor time while nothing happens", 100 * idle_share, "% of a core")


@asynccontextmanager
async def _feed(server: Server, client: httpx.AsyncClient, url: str) -> AsyncIterator[asyncio.StreamReader]:
    issued = await client.post(f"{url}/tokens", json={"role": "spectator", "read_only": True})
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        writer.write(
            f"GET {url}/stream?token={issued.json()['token']} HTTP/1.1\r\nHost: bench\r\n\r\n".encode()
        )
        await reader.readuntil(b"id: 1\n")
        yield reader
    finally:
        writer.close()


async def _deliver(client: httpx.AsyncClient, table: Table) -> list[float]:
    """The seconds from sending one command until each feed has its event."""
    mark = f"Note {time.perf_counter_ns()}"

    async def arrival(feed: asyncio.StreamReader) -> float:
        await feed.readuntil(mark.encode())
        return time.perf_counter()

    arrivals = asyncio.gather(*map(arrival, table.feeds))
    await asyncio.sleep(0)
    sent = time.perf_counter()
    (await client.post(f"{table.url}/commands", json={"type": "note", "text": mark})).raise_for_status()
    return [arrived - sent for arrived in await asyncio.wait_for(arrivals, 60)]
