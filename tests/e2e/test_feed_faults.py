"""A follower gets every event exactly once, whatever restarts."""

import random
import signal
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import httpx
import pytest

from tests.support.contests import Table, bearer, problem
from tests.support.faults import LONG_CONTEST, Crowd, items_of
from tests.support.feeds import Feed, feed, seqs
from tests.support.servers import Server, free_port, tcp_redis, wait_until


def test_feeds_cross_api_processes_and_outlast_redis(tmp_path):
    port = free_port()
    env = {"UPPERHAND_REDIS_URL": f"redis://127.0.0.1:{port}", "UPPERHAND_API_KEY": "shared-by-both-servers"}
    with ExitStack() as stack, ExitStack() as redis:
        redis.enter_context(tcp_redis(tmp_path, port=port))
        servers = [stack.enter_context(Server(tmp_path / name, workers=0, env=env)) for name in "ab"]
        writer, reader = (stack.enter_context(server.client()) for server in servers)
        table = Table(writer, LONG_CONTEST)
        token = table.token("spectator", read_only=True)
        events = stack.enter_context(feed(table, token, client=reader))
        got = events.through(table.play("auto")["version"])

        redis.close()
        away = reader.get(f"{table.url}/stream", params={"token": token})
        assert (away.status_code, away.text) == (200, "retry: 1000\n\n")
        assert away.headers["content-type"].startswith("text/event-stream")
        problem(reader.get(f"{table.url}/events", params={"after": len(got), "wait": 5}), 503)

        redis.enter_context(tcp_redis(tmp_path, port=port))
        wait_until(lambda: table.send("auto").is_success)
        got += events.through(table.state()["version"])
        table.play("end")
        assert [*got, *events] == table.events(token)


def test_feeds_are_limited_and_let_go_when_the_server_stops(tmp_path):
    with (
        Server(tmp_path, workers=0, env={"UPPERHAND_OPEN_FEEDS": "4"}) as server,
        server.client() as client,
        ThreadPoolExecutor() as pool,
        ExitStack() as stack,
    ):
        table = Table(client, LONG_CONTEST)
        second, third = (table.token("spectator") for _ in range(2))

        def refusal(path, key):
            with client.stream("GET", f"{table.url}/{path}", headers=bearer(key)) as answer:
                return answer.status_code != 200 and answer.read() and problem(answer, 429)

        owners = [stack.enter_context(feed(table, after=1)) for _ in range(2)]
        assert "one key may have 2" in refusal("stream", server.key)["detail"]
        with feed(table, second) as _one, feed(table, second) as _other:
            assert "keeps 4" in refusal("stream", third)["detail"]
            assert refusal("events?after=1&wait=1", third)["code"] == "too_many_feeds"
        wait_until(lambda: not refusal("stream", third), what="closed feeds to free their places")

        poll = pool.submit(table.read, "/events", second, after=1, wait=30)
        assert not wait([poll], timeout=1).done
        assert server.stop() == 0
        # A connection that was cut, not closed, would raise here.
        assert [list(events) for events in owners] == [[], []]
        assert poll.result()["items"] == []
    assert "Traceback" not in server.log


@pytest.mark.soak
def test_a_client_that_reads_nothing_loses_its_place_to_another(tmp_path):
    narrow = httpx.HTTPTransport(socket_options=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)])
    with (
        Server(tmp_path, workers=0, env={"UPPERHAND_OPEN_FEEDS": "1"}) as server,
        server.client() as client,
        server.client(transport=narrow) as slow,
    ):
        table = Table(client, LONG_CONTEST)
        with feed(table, client=slow) as _stalled:
            for _ in range(1_000):
                version = table.play("note", text="\N{GAME DIE}" * 2_000)["version"]
            poll = f"{table.url}/events?after={version}&wait=0.01"
            problem(client.get(poll), 429)
            wait_until(lambda: "read nothing" in server.log, 200, "the feed to be dropped")
            assert client.get(poll).status_code == 200


def follow(server, contest, chance):
    """Read to the contest's end as a browser would, but also hanging up at random."""
    got = []
    with server.client() as client:

        def is_over():
            headers = {"Last-Event-ID": str(got[-1]["seq"])} if got else {}
            try:
                with client.stream("GET", f"/v1/contests/{contest}/stream", headers=headers) as answer:
                    if answer.status_code == 204:
                        return True
                    for event in Feed(answer):
                        got.append(event)
                        if chance.random() < 0.05:
                            break
            except (httpx.TransportError, StopIteration):
                return False

        wait_until(is_over, 240, "the contest's end")
    return got


@pytest.mark.parametrize(("seed", "kills"), [(1, 1), pytest.param(2, 8, marks=pytest.mark.soak)])
def test_reconnecting_under_load_and_kill_9_loses_and_doubles_nothing(tmp_path, seed, kills):
    with (
        Server(tmp_path, workers=0, args=["--api-processes", 2]) as server,
        server.client() as client,
        ThreadPoolExecutor(8) as pool,
    ):
        with Crowd(server, seed) as crowd:
            crowd.let_play(30)
            contests = list(crowd.acknowledged())[:4]
            followers = [
                (contest, pool.submit(follow, server, contest, random.Random(f"{seed}/{number}")))
                for number, contest in enumerate(contests * 2)
            ]
            for victim in ("redis", "api") * kills:
                server.processes(victim)[0].send_signal(signal.SIGKILL)
                crowd.let_play(100)
        for contest in contests:
            end = {"type": "end", "idempotency_key": "end"}
            wait_until(lambda: client.post(f"/v1/contests/{contest}/commands", json=end).is_success)  # noqa: B023
        for contest, follower in followers:
            assert seqs(follower.result()) == seqs(items_of(client, f"/v1/contests/{contest}/events"))
