"""What was acknowledged is stored exactly once, whatever dies. A seed in a test's name repeats its run."""

import random
import signal

import pytest

from tests.support.faults import EXCHANGE, LONG_CONTEST, Crowd, items_of, lossy_link, stored
from tests.support.servers import Server, alive, free_port, tcp_redis, wait_until

VICTIMS = ("api", "redis", "serve")


def kill(server, victim):
    if victim == "serve":
        processes = server.processes()
        server.stop(signal.SIGKILL)
        wait_until(lambda: not any(map(alive, processes)), 10, "the children to follow their parent")
        server.start()
    else:
        doomed = server.processes(victim)
        for process in doomed:
            process.kill()
        wait_until(lambda: set(server.processes(victim)) - set(doomed), what=f"a new {victim}")


def assert_unavailable(answer, code):
    assert (answer.status_code, answer.json()["code"]) == (503, code)
    assert int(answer.headers["Retry-After"]) > 0


@pytest.mark.parametrize(
    ("seed", "kills_each", "api_processes"),
    [(1, 1, 1), *(pytest.param(seed, 8, 1 + seed % 2, marks=pytest.mark.soak) for seed in (2, 3, 4))],
)
def test_kill_9_under_load_loses_and_doubles_nothing(tmp_path, seed, kills_each, api_processes):
    chance = random.Random(seed)
    victims = chance.sample(VICTIMS * kills_each, k=len(VICTIMS) * kills_each)
    with Server(tmp_path, workers=0, args=["--api-processes", api_processes]) as server:
        with Crowd(server, seed) as crowd:
            for victim in victims:
                crowd.let_play(chance.randint(60, 200))
                kill(server, victim)
            crowd.let_play(60)
        with server.client() as client:
            # Every request was repeated until it was answered, so the answers are the whole of each log.
            assert stored(client) == crowd.acknowledged()
    assert crowd.retries > 0


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(100, 120))
def test_a_thousand_random_kills_in_twenty_runs(tmp_path, seed):
    chance = random.Random(seed)
    with Server(tmp_path, workers=0) as server:
        with Crowd(server, seed) as crowd:
            # Redis is what holds the data, so it dies most often.
            for victim in chance.choices(VICTIMS, weights=(3, 6, 1), k=50):
                crowd.let_play(chance.randint(5, 40))
                kill(server, victim)
            crowd.let_play(20)
        with server.client() as client:
            assert stored(client) == crowd.acknowledged()
    assert crowd.retries > 0


def test_a_lost_reply_from_redis_doubles_nothing(tmp_path):
    with (
        tcp_redis(tmp_path) as port,
        lossy_link(port) as link,
        Server(tmp_path, workers=0, env={"UPPERHAND_REDIS_URL": link.url}) as server,
        server.client() as client,
    ):

        def post_losing_the_reply(path, body, **headers):
            link.lose_reply_to = b"XADD"
            assert_unavailable(client.post(path, json=body, headers=headers), "redis_away")
            assert link.lose_reply_to is None

        post_losing_the_reply("/v1/contests", LONG_CONTEST)
        [contest] = items_of(client, "/v1/contests")
        path, once = f"/v1/contests/{contest['id']}", {"Idempotency-Key": "once"}

        post_losing_the_reply(f"{path}/commands", EXCHANGE)
        post_losing_the_reply(f"{path}/commands", EXCHANGE, **once)
        events = items_of(client, f"{path}/events")
        assert [event["type"] for event in events].count("effect") == 2

        repeat = client.post(f"{path}/commands", json=EXCHANGE, headers=once).json()
        assert repeat["events"] == events[-len(repeat["events"]) :]
        assert items_of(client, f"{path}/events") == events


def test_with_redis_away_writes_get_503_and_recovery_needs_no_restart(tmp_path):
    port = free_port()
    env = {"UPPERHAND_REDIS_URL": f"redis://127.0.0.1:{port}"}
    with Server(tmp_path, workers=0, env=env) as server, server.client() as client:
        api = server.processes("api")
        for returns in (1, 2):
            assert_unavailable(client.post("/v1/contests", json=LONG_CONTEST), "redis_away")
            assert client.get("/healthz").status_code == 200
            assert client.get("/readyz").status_code == 503
            with tcp_redis(tmp_path, port=port):
                # A Redis that is met for the first time is checked before it is written to.
                wait_until(lambda: client.get("/v1/contests").is_success)
                assert client.post("/v1/contests", json=LONG_CONTEST).status_code == 201
                assert len(items_of(client, "/v1/contests")) == returns
        assert server.processes("api") == api


def test_a_full_redis_refuses_writes_whole_and_still_reads_and_deletes(tmp_path):
    with Server(tmp_path, workers=0) as server, server.client() as client, server.redis() as redis:
        kept, spare = (client.post("/v1/contests", json=LONG_CONTEST).json()["id"] for _ in range(2))
        before = stored(client)

        redis.config_set("maxmemory", 1)
        for path, body in [
            ("/v1/contests", LONG_CONTEST),
            (f"/v1/contests/{kept}/commands", EXCHANGE),
            (f"/v1/contests/{kept}/forks", {"at": 1}),
            (f"/v1/contests/{kept}/tokens", {"role": "gm"}),
            ("/v1/worlds", {"name": "Full"}),
            ("/v1/simulations", {"contest": LONG_CONTEST, "trials": 10}),
        ]:
            assert_unavailable(client.post(path, json=body), "redis_full")
        assert stored(client) == before
        assert client.delete(f"/v1/contests/{spare}").is_success

        redis.config_set("maxmemory", 0)
        assert client.post(f"/v1/contests/{kept}/commands", json=EXCHANGE).status_code == 200
        assert items_of(client, "/v1/simulations") == []
