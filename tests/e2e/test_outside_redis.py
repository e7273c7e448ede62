"""A Redis that someone else has set up: what is refused, a usual ACL, and a planned failover."""

import asyncio
import socket
import socketserver
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress

import hiredis
import psutil
import pytest
import redis

from tests.support.contests import Table, example
from tests.support.faults import stored
from tests.support.servers import BIN, Server, environment, free_port, tcp_redis, upperhand, wait_until
from tests.support.simulations import simulate
from upperhand.cli.launcher.outside_redis import OutsideRedis
from upperhand.schemas.errors import Invalid

USUAL_ACL = ["--user", "default", "on", "nopass", "~upperhand*", "~rq:*", "+@all", "-@dangerous"]


def url_of(port):
    return f"redis://127.0.0.1:{port}"


def server_on(home, port, **options):
    return Server(home, env={"UPPERHAND_REDIS_URL": url_of(port)}, **options)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (["--appendonly", "no", "--appendfsync", "everysec"], "`appendonly no`, `appendfsync everysec`;"),
        (["--maxmemory-policy", "allkeys-lru"], "`maxmemory-policy allkeys-lru`;"),
        (["--appendonly", "no", *USUAL_ACL], "`appendonly no`;"),
        (["--appendfsync", "everysec", *USUAL_ACL], "`appendfsync everysec or no`;"),
        (["--appendfsync", "no", "--rename-command", "CONFIG", ""], "`appendfsync everysec or no`;"),
    ],
)
def test_a_redis_that_can_lose_events_is_refused_with_its_settings(tmp_path, settings, named):
    with tcp_redis(tmp_path, *settings) as port, pytest.raises(Invalid, match=f"since it has {named}"):
        OutsideRedis(url_of(port), accept_loss=False)


def test_a_lossy_redis_that_comes_late_ends_the_server_unless_the_loss_is_accepted(tmp_path):
    port = free_port()
    server = server_on(tmp_path, port, workers=0)
    with server, tcp_redis(tmp_path, "--appendonly", "no", port=port):
        assert server.process.wait(30) == 1
        assert "or give --accept-data-loss" in server.log
        server.env["UPPERHAND_ACCEPT_DATA_LOSS"] = "yes"
        with server.start().client() as client:
            assert client.post("/v1/contests", json=example("duel")).status_code == 201
        assert "This Redis can lose events" in server.log


@pytest.mark.parametrize("is_lossy", [True, False])
def test_a_redis_that_comes_late_takes_no_write_before_it_is_checked(tmp_path, is_lossy):
    port, settings = free_port(), ["--appendonly", "no"] if is_lossy else []
    with server_on(tmp_path, port, workers=0) as server, server.client() as client, ExitStack() as stack:

        def create():
            return client.post("/v1/contests", json=example("duel")).status_code

        # The launcher checks, so while it is stopped the API wins every race with it.
        launcher = psutil.Process(server.process.pid)
        launcher.suspend()
        try:
            stack.enter_context(tcp_redis(tmp_path, *settings, port=port))
            assert [create() for _ in range(3)] == [503] * 3
        finally:
            launcher.resume()
        if is_lossy:
            assert server.process.wait(30) == 1
            assert redis.Redis(port=port).keys() == []
        else:
            wait_until(lambda: create() == 201)


def refusals(url, home):
    """What the server and a worker say as they end."""
    env = {"UPPERHAND_REDIS_URL": url}
    serve = upperhand("serve", "--port", 0, "--data-dir", home, "--accept-data-loss", env=env, timeout=60)
    argv = [BIN / "upperhand-worker"]
    worker = subprocess.run(argv, env=environment(**env), capture_output=True, text=True, timeout=60)
    assert (serve.returncode, worker.returncode) == (1, 1)
    return serve.stderr, worker.stderr


def test_a_cluster_is_refused_by_the_server_and_by_a_worker(tmp_path):
    with tcp_redis(tmp_path, "--cluster-enabled", "yes", "--cluster-port", free_port(), *USUAL_ACL) as port:
        for said in refusals(url_of(port), tmp_path):
            assert "this Redis runs in cluster mode" in said


@contextmanager
def listening(handler):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield listener
        finally:
            listener.shutdown()


class OldRedis(socketserver.BaseRequestHandler):
    def handle(self):
        reader = hiredis.Reader()
        replies = {b"HELLO": b"-ERR unknown command\r\n", b"INFO": b"$20\r\nredis_version:5.0.14\r\n"}
        while data := self.request.recv(4096):
            reader.feed(data)
            while command := reader.gets():
                self.request.sendall(replies.get(command[0], b"+OK\r\n"))


def test_too_old_a_redis_is_refused_by_the_server_and_by_a_worker(tmp_path):
    with listening(OldRedis) as old:
        for said in refusals(url_of(old.server_address[1]), tmp_path):
            assert "this Redis is version 5.0.14; upgrade it to 7 or later" in said


def test_all_works_under_an_acl_that_forbids_dangerous_commands(tmp_path):
    with (
        tcp_redis(tmp_path, *USUAL_ACL) as port,
        server_on(tmp_path, port) as server,
        server.client() as client,
        server.redis() as direct,
    ):
        with pytest.raises(redis.exceptions.NoPermissionError):
            direct.keys()
        # More than one piece of a scan.
        direct.mset({f"upperhand:filler:{number}": number for number in range(3_000)})
        table = Table(client, example("duel"))
        table.play("auto", until="contest")
        assert simulate(client, example("duel"), trials=100)["status"] == "done"
        assert "upperhand_workers 1" in client.get("/metrics").text
        before, env = stored(client), {"UPPERHAND_REDIS_URL": server.redis_url}
        upperhand("backup", tmp_path / "file", env=env, check=True)
        assert client.delete(table.url).status_code == 204
        direct.unlink(*direct.scan_iter("upperhand:filler:*", 1_000))
        Table(client, example("duel"))
        upperhand("restore", tmp_path / "file", "--replace", env=env, check=True)
        assert stored(client) == before
        assert len(set(direct.scan_iter("upperhand:filler:*", 1_000))) == 3_000
    assert "See that it has `maxmemory-policy noeviction`." in server.log
    assert "Traceback" not in server.log


@pytest.mark.parametrize("is_private", [True, False])
def test_by_default_a_workspace_is_full_before_redis_is(tmp_path, is_private):
    sides = [{"name": name, "contestants": [{"name": name}]} for name in "AB"]
    with ExitStack() as stack:
        if is_private:
            server = Server(tmp_path, workers=0, env={"UPPERHAND_REDIS_MIB": "12"})
        else:
            server = server_on(
                tmp_path, stack.enter_context(tcp_redis(tmp_path, "--maxmemory", "12mb")), workers=0
            )
        client = stack.enter_context(stack.enter_context(server).client())
        table = Table(client, {"sides": sides, "stakes": "advantage", "max_rounds": 1000})
        table.play("auto", until="contest")
        while (answer := client.post(f"{table.url}/forks", json={})).is_success:
            pass
        assert answer.json()["code"] == "storage_full"
        assert "may store 6 MiB" in answer.json()["detail"]


class Endpoint(socketserver.BaseRequestHandler):
    """As a name in DNS does, it leads new connections to the primary and leaves open ones where they are."""

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.primary)) as node:
            threading.Thread(target=self.copy, args=[node, self.request], daemon=True).start()
            self.copy(self.request, node)

    def copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


def test_the_api_and_a_worker_follow_a_planned_failover(tmp_path):
    async def fill_the_pool():
        async with server.async_client() as many:
            await asyncio.gather(*(many.get("/v1/contests") for _ in range(20)))

    with ExitStack() as stack:
        (tmp_path / "replica").mkdir()
        old = stack.enter_context(tcp_redis(tmp_path, "--repl-diskless-sync-delay", 0))
        new = stack.enter_context(tcp_redis(tmp_path / "replica", "--replicaof", "127.0.0.1", old))
        old_node, new_node = (stack.enter_context(redis.Redis("127.0.0.1", port)) for port in (old, new))
        endpoint = stack.enter_context(listening(Endpoint))
        endpoint.primary = old
        server = stack.enter_context(server_on(tmp_path, endpoint.server_address[1]))
        client = stack.enter_context(server.client())
        table = Table(client, example("duel"))
        result = simulate(client, example("duel"), trials=100, seed=1)["result"]
        asyncio.run(fill_the_pool())
        before, processes = stored(client), server.processes()

        wait_until(lambda: old_node.info().get("slave0", {}).get("state") == "online")
        old_node.execute_command("FAILOVER")
        wait_until(lambda: new_node.info()["role"] == "master")
        wait_until(lambda: old_node.info()["master_failover_state"] == "no-failover")
        endpoint.primary = new

        assert stored(client) == before
        note = {"type": "note", "text": "Still here"}
        statuses = [client.post(f"{table.url}/commands", json=note).status_code for _ in range(5)]
        assert statuses in ([503, 200, 200, 200, 200], [200] * 5)
        asyncio.run(fill_the_pool())
        assert simulate(client, example("duel"), trials=100, seed=1)["result"] == result
        # This test's own is the one client that stays.
        wait_until(lambda: len(old_node.client_list("normal")) == 1, 20, "the old primary to be left")
        wait_until(lambda: client.get("/readyz").is_success, 20)
        assert server.processes() == processes
    assert "Traceback" not in server.log
