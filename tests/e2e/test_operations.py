"""Logs, metrics, shutdown and scale-out, on real processes."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from tests.support.faults import EXCHANGE, LONG_CONTEST, items_of
from tests.support.servers import Server, alive, extra_worker, tcp_redis, upperhand, wait_until

PASSWORD = "a-redis-password"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """A server with two API processes."""
    with Server(tmp_path_factory.mktemp("pair"), args=["--api-processes", 2]) as server:
        yield server


@contextmanager
def a_client_of_each_process(server):
    """A connection stays with the process that accepted it, so each is opened while the other is paused."""
    with ExitStack() as stack:
        clients = []
        for paused in server.processes("api"):
            clients.append(stack.enter_context(server.client()))
            paused.suspend()
            try:
                clients[-1].get("/healthz")
            finally:
                paused.resume()
        yield clients


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def lines_of(server):
    return [json.loads(line) for line in server.log.splitlines()]


def test_two_api_processes_play_one_contest_and_each_reports_the_sum(pair):
    route = {"route": "/v1/contests/{contest_id}/commands", "status": "200"}
    with a_client_of_each_process(pair) as clients:
        path = "/v1/contests/" + clients[0].post("/v1/contests", json=LONG_CONTEST).json()["id"]
        appends = metric(clients[0], "upperhand_append_seconds_count")
        steps = [client.post(f"{path}/commands", json=EXCHANGE).json() for client in clients * 3]

        events = items_of(clients[1], f"{path}/events")[steps[0]["events"][0]["seq"] - 1 :]
        assert events == [event for step in steps for event in step["events"]]
        assert len({line["pid"] for line in lines_of(pair) if line.get("route") == route["route"]}) == 2
        for client in clients:
            assert metric(client, "upperhand_request_seconds_count", **route) == 6
            # A process that is behind the other finds out by an append that is turned down.
            assert appends + 6 <= metric(client, "upperhand_append_seconds_count") <= appends + 12


def test_metrics_count_queued_chunks_and_each_trial_once(pair):
    [worker] = pair.processes("worker")
    with pair.client() as client:
        before = metric(client, "upperhand_trials_total")
        assert metric(client, "upperhand_workers") == 1
        worker.suspend()
        try:
            request = {"contest": LONG_CONTEST, "trials": 500}
            ids = [client.post("/v1/simulations", json=request).json()["id"] for _ in range(3)]
            # Redis hands one chunk to the paused worker, which was waiting for it.
            assert metric(client, "upperhand_queue_depth") >= 2
        finally:
            worker.resume()
        for simulation in ids:
            assert client.get(f"/v1/simulations/{simulation}?wait=30").json()["status"] == "done"
        assert metric(client, "upperhand_trials_total") == before + 1500
        assert metric(client, "upperhand_queue_depth") == 0


def test_callers_can_neither_read_the_metrics_nor_add_labels(pair):
    made = upperhand("keys", "create", "guests", "--data-dir", pair.data_dir, check=True)
    with pair.client(made.stdout.strip()) as guest, pair.client("wrong") as stranger:
        assert guest.get("/metrics").status_code == 403
        assert stranger.get("/metrics").status_code == 401
        stranger.get("/made-up")
        stranger.get("/v1/contests/made-up")
    with pair.client() as client:
        assert "made-up" not in client.get("/metrics").text


def test_a_request_is_logged_once_under_the_id_in_its_answer(pair):
    with pair.client() as client:
        answers = [
            client.get("/v1/contests"),
            client.get("/nowhere", headers={"X-Request-Id": "from-a-proxy.1"}),
            client.get("/v1/contests", headers={"X-Request-Id": 'not "plain"', "Authorization": "none"}),
        ]
    ids = [answer.headers["X-Request-Id"] for answer in answers]
    assert ids[1] == "from-a-proxy.1"
    assert ids[2].isalnum()
    logged = [(line["route"], line["status"]) for line in lines_of(pair) if line.get("request_id") in ids]
    assert logged == [("/v1/contests", 200), ("unmatched", 404), ("/v1/contests", 401)]


def test_no_key_or_token_is_logged(pair):
    with pair.client() as client, httpx.Client(base_url=pair.url, trust_env=False) as browser:
        path = "/v1/contests/" + client.post("/v1/contests", json=LONG_CONTEST).json()["id"]
        token = client.post(f"{path}/tokens", json={"role": "spectator", "read_only": True}).json()["token"]
        assert browser.get(f"{path}/events", params={"token": token}).status_code == 200
        assert browser.get(f"{path}/events", params={"token": pair.key}).status_code == 403
        client.get(f"/v1/contests/{token}")
        client.delete(f"{path}/tokens/{token}")
        client.get(f"/{pair.key}")
    assert token not in pair.log
    assert pair.key not in pair.log


def test_shutdown_answers_a_request_under_way_and_does_not_wait_for_an_open_feed(tmp_path):
    body = json.dumps(LONG_CONTEST).encode()
    with Server(tmp_path, workers=0) as server, server.client() as client, ThreadPoolExecutor() as pool:
        head = f"POST /v1/contests HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.key}\r\n"
        head += f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
        contest = client.post("/v1/contests", json=LONG_CONTEST).json()["id"]
        processes = server.processes()
        with (
            client.stream("GET", f"/v1/contests/{contest}/stream") as feed,
            socket.create_connection(("127.0.0.1", server.port), timeout=30) as slow,
        ):
            assert feed.status_code == 200
            slow.sendall(head.encode())
            assert slow.recv(1024).startswith(b"HTTP/1.1 100")
            stopping = pool.submit(server.stop)
            wait_until(lambda: refuses_connections(server.port), 10, "the port to close")
            slow.sendall(body)
            assert slow.recv(1024).startswith(b"HTTP/1.1 201")
            assert stopping.result() == 0
    assert not any(map(alive, processes))
    assert [line for line in lines_of(server) if line["level"] != "info"] == []


def refuses_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_a_worker_joins_over_tcp_on_a_redis_with_tls_and_a_password(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    pem = tmp_path / "redis.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    tls = ["--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]

    with tcp_redis(tmp_path, *tls, "--requirepass", PASSWORD, tls=True) as port:
        url = f"rediss://:{PASSWORD}@127.0.0.1:{port}/2?ssl_ca_certs={tmp_path}/ca.pem"
        wrong = {"UPPERHAND_REDIS_URL": url.replace(PASSWORD, "wrong")}
        assert "password" in upperhand("serve", "--port", 0, "--data-dir", tmp_path, env=wrong).stderr

        env = {"UPPERHAND_REDIS_URL": url, "UPPERHAND_LOG_LEVEL": "debug"}
        with Server(tmp_path, workers=0, env=env) as server, server.client() as client:
            assert server.processes("redis") == []
            queued = client.post("/v1/simulations", json={"contest": LONG_CONTEST, "trials": 100}).json()
            with extra_worker(url, tmp_path / "worker.log"):
                server.wait_ready()
                assert client.get(f"/v1/simulations/{queued['id']}?wait=30").json()["status"] == "done"
    assert PASSWORD not in server.output + server.log + (tmp_path / "worker.log").read_text()
