"""A store that is short of room, damaged or badly set up says so, by its real cause."""

import errno
import os
import shutil
import subprocess

import pytest

from tests.support.faults import EXCHANGE, LONG_CONTEST, stored
from tests.support.servers import (
    Server,
    capped_server,
    wait_until,
)

# With a sheet of some weight, so that a few hundred fill a small disk.
SKILLS = {f"Skill number {number} of a hundred": 1 for number in range(100)}
HEAVY = {
    "sides": [{"name": name, "contestants": [{"name": name, "skills": SKILLS, "count": 5}]} for name in "AB"]
}


def outcome(answer):
    return answer.status_code, answer.json().get("code")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Making a small disk needs Linux and root.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(file):
    with file.open("wb", buffering=0) as filler, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):  # noqa: PT012
        while True:
            filler.write(bytes(4096))


def test_contests_that_fill_the_disk_are_refused_and_deleting_them_makes_room(tmp_path, small_disk):
    (small_disk / "most").write_bytes(bytes(30 * 2**20))
    with capped_server(tmp_path, data_dir=small_disk / "data") as server, server.client() as client:
        redis = server.processes("redis")
        made = []
        while (answer := client.post("/v1/contests", json=HEAVY)).is_success:
            made.append(answer.json()["id"])
        assert outcome(answer) == (503, "disk_full")
        assert len(made) > 20
        assert sorted(stored(client)) == sorted(made)

        (small_disk / "other").write_bytes(bytes(100_000))
        wait_until(lambda: "The disk is full" in server.log)
        assert outcome(client.get("/readyz")) == (503, "disk_full")
        assert {client.delete(f"/v1/contests/{contest}").status_code for contest in made} == {204}
        wait_until(lambda: "The disk has room again" in server.log)
        assert client.post("/v1/contests", json=HEAVY).status_code == 201
        assert server.processes("redis") == redis


def test_on_a_disk_that_another_program_fills_reads_deletes_and_a_restart_work(tmp_path, small_disk):
    with Server(tmp_path, data_dir=small_disk / "data") as server, server.client() as client:
        kept, spare = (client.post("/v1/contests", json=LONG_CONTEST).json()["id"] for _ in range(2))
        before = stored(client)
        fill(small_disk / "other")
        wait_until(lambda: outcome(client.get("/readyz")) == (503, "disk_full"))
        wait_until(lambda: shutil.disk_usage(small_disk).free, what="the ballast")
        redis = server.processes("redis")

        assert outcome(client.post(f"/v1/contests/{kept}/commands", json=EXCHANGE)) == (503, "disk_full")
        assert {client.get(f"/v1/contests/{kept}").status_code for _ in range(140)} == {200}
        assert client.delete(f"/v1/contests/{spare}").status_code == 204
        assert server.processes("redis") == redis

        server.workers = 0
        server.restart()
        assert stored(client) == {kept: before[kept]}
        assert outcome(client.post("/v1/contests", json=LONG_CONTEST)) == (503, "disk_full")
        (small_disk / "other").unlink()
        wait_until(lambda: client.post(f"/v1/contests/{kept}/commands", json=EXCHANGE).is_success)
        assert "DATA MAY BE LOST" not in server.log


def test_a_full_redis_is_not_mistaken_for_a_missing_worker(tmp_path):
    with capped_server(tmp_path) as server, server.client() as client, server.redis() as redis:
        contest = client.post("/v1/contests", json=LONG_CONTEST).json()["id"]
        job = client.post("/v1/simulations", json={"contest": LONG_CONTEST, "trials": 10}).json()["id"]
        assert outcome(client.get("/readyz")) == (503, "no_worker")

        redis.config_set("maxmemory", 1)
        assert outcome(client.get("/readyz")) == (503, "redis_full")
        assert outcome(client.get(f"/v1/contests/{contest}/odds")) == (503, "redis_full")
        assert "Redis is out of memory" in client.get(f"/v1/simulations/{job}").json()["warnings"][-1]


@pytest.mark.parametrize("between_commands", [False, True])
def test_an_append_only_file_that_was_cut_short_is_announced_once(tmp_path, between_commands):
    server = Server(tmp_path, workers=0)
    with server, server.client() as client:
        contest = client.post("/v1/contests", json=LONG_CONTEST).json()["id"]
        [file] = server.data_dir.glob("redis/appendonlydir/*.incr.aof")
        before, whole = stored(client), file.stat().st_size
        client.post(f"/v1/contests/{contest}/commands", json=EXCHANGE).raise_for_status()
    assert "DATA MAY BE LOST" not in server.log

    lost = file.stat().st_size - whole
    if between_commands:
        os.truncate(file, whole)
    else:
        os.truncate(file, whole + lost - 20)
        # As in a data directory of 0.1.0.
        (server.data_dir / "redis-lengths").unlink()
        lost -= 20
    with server, server.client() as client:
        wait_until(lambda: f"cut short, by at least {lost:,} bytes" in server.output)
        assert stored(client) == before
        client.post(
            f"/v1/contests/{contest}/commands", json={"type": "note", "text": "Again"}
        ).raise_for_status()
        after = stored(client)
    with server, server.client() as client:
        assert stored(client) == after
        assert server.log.count("DATA MAY BE LOST") == 1
