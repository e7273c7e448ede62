"""A worker finishes the jobs of earlier releases, and leaves those of later ones alone."""

import base64
import json
import sys
from pathlib import Path

import pytest

from tests.support.contests import example
from tests.support.inventory import known_then
from tests.support.servers import Server, environment, extra_worker, running, wait_until
from tests.support.simulations import finish, submit
from upperhand.store.work.queues import ALL_QUEUES, queued_chunks

KEPT = sorted(Path(__file__).parents[1].glob("fixtures/releases/*/unfinished-jobs.json"))
FIRST_RELEASE_QUEUES = {"interactive-v1", "bulk-v1"}

NEXT_RULES_WORKER = """
from upperhand.schemas import base
base.RULES_VERSION += 1
base.RULES_VERSIONS = (*base.RULES_VERSIONS, base.RULES_VERSION)
from upperhand.jobs.worker import main
main()
"""


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("idle"), workers=0) as server:
        yield server


@pytest.fixture
def redis(idle):
    with idle.redis() as connection:
        connection.flushall()
        yield connection


def test_unfinished_jobs_have_been_kept():
    assert KEPT


@pytest.mark.parametrize("file", KEPT, ids=lambda file: file.parent.name)
def test_the_unfinished_jobs_of_a_release_end_with_the_results_that_it_gave(idle, redis, file, tmp_path):
    """One of them is half played, and lost its chunk with its worker."""
    kept = json.loads(file.read_text())
    for command, *arguments in kept["writes"]:
        redis.execute_command(command, *map(base64.b64decode, arguments))
    with idle.client() as client:
        assert {client.get(path).json()["status"] for path in kept["results"]} == {"queued", "running"}
        with extra_worker(idle.redis_url, tmp_path / "worker.log"):
            results = {path: finish(client, path)["result"] for path in kept["results"]}
    assert known_then(results, kept["results"]) == kept["results"]
    assert not redis.keys("upperhand:*unfinished")


def test_a_new_job_is_hidden_from_earlier_workers_and_finished_by_later_ones(idle, redis, tmp_path):
    with idle.client() as client:
        path = submit(client, example("duel"), trials=10)
        assert queued_chunks(redis)
        assert not any(redis.exists(f"rq:queue:{queue}") for queue in FIRST_RELEASE_QUEUES)
        assert not redis.keys("upperhand:rules-1:*")

        env = environment(UPPERHAND_REDIS_URL=idle.redis_url)
        with running([sys.executable, "-c", NEXT_RULES_WORKER], tmp_path / "worker.log", env):
            finish(client, path)
            listened = wait_until(lambda: {key.decode().split(":")[2] for key in redis.keys("rq:workers:*")})
    assert listened > set(ALL_QUEUES), "new rules come with queues of their own"
