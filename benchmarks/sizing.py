"""What one event, command and chunk cost in Redis, for sizing a deployment."""

import json
import time
from typing import NamedTuple

import httpx
from redis import Redis

from benchmarks.harness import EXAMPLES, Report, serving

# RQ's record of a chunk would otherwise count as the simulation's own memory.
RQ_RECORDS_GONE_SECONDS = 8


class Meters(NamedTuple):
    """Running totals of one Redis. `commands` includes those that scripts run."""

    commands: int
    cpu_seconds: float
    memory_bytes: int
    disk_bytes: int
    chunks: int

    def since(self, earlier: "Meters") -> "Meters":
        return Meters(*(now - then for now, then in zip(self, earlier, strict=True)))


def read_meters(redis: Redis) -> Meters:
    info = redis.info()
    # RQ's workers count the jobs that they have finished.
    chunks = sum(int(redis.hget(key, "successful_job_count") or 0) for key in redis.smembers("rq:workers"))
    return Meters(
        commands=info["total_commands_processed"],
        cpu_seconds=info["used_cpu_sys"] + info["used_cpu_user"],
        memory_bytes=info["used_memory_dataset"],
        disk_bytes=info["aof_current_size"],
        chunks=chunks,
    )


def setup_of(name: str) -> dict:
    setup = json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8"))
    for side in setup["sides"]:
        for contestant in side["contestants"]:
            contestant["control"] = "manual"
    return setup


def play(client: httpx.Client, setup: dict, contests: int, *, idempotent: bool) -> tuple[int, int]:
    """Play whole contests, an exchange a command. Return how many events and requests that took."""
    events = requests = 0
    for seed in range(contests):
        step = client.post("/v1/contests", json=setup | {"seed": seed}).raise_for_status().json()
        requests += 1
        while step["state"]["status"] == "active":
            command = {"type": "auto", "until": "exchange"}
            headers = {"Idempotency-Key": str(requests)} if idempotent else {}
            answer = client.post(f"/v1/contests/{step['id']}/commands", json=command, headers=headers)
            step = answer.raise_for_status().json()
            requests += 1
        events += step["version"]
    return events, requests


def simulate(client: httpx.Client, setup: dict, trials: int) -> None:
    request = {"contest": setup, "trials": trials, "seed": 1}
    simulation = client.post("/v1/simulations", json=request).raise_for_status().json()
    while simulation["status"] in ("queued", "running"):
        simulation = client.get(f"/v1/simulations/{simulation['id']}", params={"wait": 30}).json()
    assert simulation["status"] == "done", simulation


def measure_contests(report: Report, setup: dict) -> None:
    contests = 10 if report.quick else 100
    with serving(workers=0) as server, server.client() as client, server.redis() as redis:
        redis.config_set("auto-aof-rewrite-percentage", 0)
        play(client, setup, 1, idempotent=True)
        start = read_meters(redis)
        events, requests = play(client, setup, contests, idempotent=False)
        middle = read_meters(redis)
        play(client, setup, contests, idempotent=True)
        plain, keyed = middle.since(start), read_meters(redis).since(middle)
    report.figure("Events in a bridge-ambush contest", events / contests)
    report.figure("Memory per event, set-up and snapshots included", plain.memory_bytes / events, "bytes")
    report.figure("Append-only file per event, before a rewrite", plain.disk_bytes / events, "bytes")
    kept = (keyed.memory_bytes - plain.memory_bytes) / (requests - contests)
    report.figure("Memory per idempotency key, for 24 hours", kept, "bytes")
    report.figure("Redis operations per live command", plain.commands / requests)
    report.figure("Redis CPU per live command, one client", 1e6 * plain.cpu_seconds / requests, "us")


def measure_jobs(report: Report, setup: dict) -> None:
    simulations = 20 if report.quick else 200
    with serving(workers=2) as server, server.client() as client, server.redis() as redis:
        redis.config_set("auto-aof-rewrite-percentage", 0)
        simulate(client, setup, 100_000)
        start = read_meters(redis)
        for _ in range(simulations):
            simulate(client, setup, 10_000)
        time.sleep(RQ_RECORDS_GONE_SECONDS)
        middle = read_meters(redis)
        simulate(client, setup, 1_000_000 if report.quick else 10_000_000)
        small, long = middle.since(start), read_meters(redis).since(middle)
    report.figure("Memory per finished simulation", small.memory_bytes / simulations, "bytes")
    report.figure("Chunks in the long job", long.chunks)
    report.figure(
        "Redis operations per chunk, heartbeats and one waiter included", long.commands / long.chunks
    )
    report.figure("Append-only file per chunk, before a rewrite", long.disk_bytes / long.chunks, "bytes")
    report.figure("Redis CPU per chunk", 1e6 * long.cpu_seconds / long.chunks, "us")


def run(report: Report) -> None:
    setup = setup_of("bridge-ambush")
    measure_contests(report, setup)
    measure_jobs(report, setup)
