"""The compose file's topology on five hosts whose links fail: the same results, and nothing lost."""

import os
import random
import re
import shutil
import sys
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import httpx
import pytest
import yaml

from tests.support.contests import EXAMPLES
from tests.support.faults import LONG_CONTEST, Crowd, stored
from tests.support.hosts import Network
from tests.support.servers import BIN, START_SECONDS, UPPERHAND, environment, wait_until
from upperhand.cli.launcher.redis_binary import redis_binary

pytestmark = [
    pytest.mark.soak,
    pytest.mark.skipif(
        sys.platform != "linux" or os.geteuid() != 0 or not (shutil.which("ip") and shutil.which("tc")),
        reason="network namespaces need Linux, root and iproute2",
    ),
]

KEY = "a-key-for-these-test-hosts-alone"
APIS, WORKERS = ("api1", "api2"), ("worker1", "worker2")
HOSTS = ("store", *APIS, *WORKERS)
# Longer than any timeout of a client of Redis, and than a worker may be silent.
FAULT_SECONDS = 20
TRIALS = 20_000


def client_of(network, host):
    headers = {"Authorization": f"Bearer {KEY}"}
    return httpx.Client(
        base_url=f"http://{network.address[host]}:8000", headers=headers, timeout=8, trust_env=False
    )


def answered(client, method, path, **options):
    """The body of the first good answer."""

    def attempt():
        with suppress(httpx.TransportError):
            answer = client.request(method, path, **options)
            return answer.status_code != 503 and answer.raise_for_status().json()

    return wait_until(attempt, START_SECONDS, path)


def submit(client, seed, key):
    request = {"contest": LONG_CONTEST, "trials": TRIALS, "seed": seed}
    return answered(client, "POST", "/v1/simulations", json=request, headers={"Idempotency-Key": key})["id"]


def finished(client, job):
    def result():
        simulation = answered(client, "GET", f"/v1/simulations/{job}", params={"wait": 5})
        assert simulation["status"] in ("queued", "running", "done"), simulation["error"]
        return simulation["result"]

    return wait_until(result, START_SECONDS, "the result")


@pytest.fixture
def network(tmp_path):
    compose = (EXAMPLES.parent / "docker-compose.yml").read_text()
    # Each variable takes its default.
    services = yaml.safe_load(re.sub(r"\$\{\w+:-(.*?)\}", r"\1", compose))["services"]
    with Network(HOSTS, tmp_path) as hosts, ExitStack() as stack:
        env = environment(UPPERHAND_REDIS_URL=f"redis://{hosts.address['store']}:6379", UPPERHAND_API_KEY=KEY)
        redis = [
            redis_binary(),
            *services["redis"]["command"][1:],
            "--dir",
            tmp_path,
            "--protected-mode",
            "no",
        ]
        stack.enter_context(hosts.run("store", redis, environment(LC_ALL="C")))
        for host in APIS:
            serve = [
                UPPERHAND,
                "serve",
                "--host",
                hosts.address[host],
                "--workers",
                0,
                "--data-dir",
                tmp_path / host,
            ]
            stack.enter_context(hosts.run(host, serve, env))
        for host in WORKERS:
            stack.enter_context(hosts.run(host, [BIN / "upperhand-worker"], env))
        yield hosts


@pytest.mark.parametrize("seed", [1])
def test_cut_and_slow_links_lose_nothing_and_change_no_result(network, seed):
    faults = [(fault, host) for fault in (network.cut, network.slow) for host in HOSTS]
    random.Random(seed).shuffle(faults)
    with client_of(network, "api1") as first, client_of(network, "api2") as second:
        answered(first, "GET", "/readyz")
        calm = finished(second, submit(first, seed, "calm"))
        apis = [SimpleNamespace(client=lambda host=host: client_of(network, host)) for host in APIS]
        shared = []
        with Crowd(apis[0], seed, shared, pause=1) as one, Crowd(apis[1], -seed, shared, pause=1) as other:
            for number, (fault, host) in enumerate(faults):
                job = submit(first, seed, f"job-{number}")
                with fault(host):
                    time.sleep(FAULT_SECONDS)
                assert finished(second, job) == calm, (fault.__name__, host)
                one.let_play(5)
                other.let_play(5)
        one.steps += other.steps
        assert stored(first) == stored(second) == one.acknowledged()
        assert len(answered(first, "GET", "/v1/simulations")["items"]) == len(faults) + 1
    assert min(one.retries, other.retries) > 0
