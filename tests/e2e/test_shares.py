"""No caller can stall another: each load is tried on a capped server whose shares are small.

The `shares` benchmark tries the same loads at full size, and times them.
"""

import json
import signal

import pytest

from tests.support.contests import Table, example, problem
from tests.support.faults import LONG_CONTEST
from tests.support.loads import MIB, Flood, key_of, played_to, question_keys, skilled
from tests.support.servers import capped_server, extra_worker, wait_until

SMALL = {
    "UPPERHAND_OPEN_FEEDS": "100",
    "UPPERHAND_OPEN_REQUESTS": "400",
    "UPPERHAND_QUESTIONS": "20",
    "UPPERHAND_THREADS": "4",
    "UPPERHAND_WORK_MIB": "40",
}
# A token's 15 % of those.
FEEDS, REQUESTS, QUESTIONS = 15, 60, 3


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with capped_server(tmp_path_factory.mktemp("shares"), env=SMALL) as server:
        yield server


@pytest.fixture(scope="module")
def worker(small):
    with extra_worker(small.redis_url, small.home / "worker.log") as process:
        small.wait_ready()
        yield process


@pytest.fixture(scope="module")
def api(small):
    with small.client() as client:
        yield client


@pytest.fixture(scope="module")
def neighbour(small):
    with small.client(key_of(small, "neighbour")) as client:
        yield client


@pytest.fixture(scope="module")
def redis(small):
    with small.redis() as connection:
        yield connection


def logged(server, route, status):
    lines = (json.loads(line) for line in server.log.splitlines() if route in line)
    return sum(line["status"] == status for line in lines)


def questions(redis):
    return redis.llen("upperhand:{default}:questions")


def test_a_spectators_odds_leave_the_owner_room_and_end_when_they_hang_up(small, worker, api, redis):
    table = Table(api, LONG_CONTEST)
    with Flood(small) as flood:
        flood.send(table.token("spectator", read_only=True), f"{table.url}/odds?trials=1000000", 110)
        assert flood.statuses(110 - REQUESTS)[429] > 0
        assert "one token may have 60 requests open" in flood.refusals[0]["detail"]
        assert 1 <= wait_until(lambda: questions(redis)) <= QUESTIONS
        job = api.post("/v1/simulations", json={"contest": example("duel"), "trials": 100})
        assert api.get(f"/v1/simulations/{job.json()['id']}?wait=30").json()["status"] == "done"
        assert api.get(f"{Table(api, example('duel')).url}/odds?trials=100").status_code == 200
    wait_until(lambda: sum(logged(small, "/odds", status) for status in (200, 408, 429)) == 111)
    assert logged(small, "/odds", 408) > REQUESTS // 2
    wait_until(lambda: not question_keys(redis), 10, "the questions to be dropped")


def test_curves_past_a_tokens_memory_are_refused_and_leave_nothing(small, worker, api, redis):
    table = played_to(api, skilled(10, 20, attributes={"BE": 100}), 200)
    with Flood(small) as flood:
        flood.send(table.token("spectator"), f"{table.url}/curve?points=200&trials=100", 50)
        statuses = flood.statuses()
    assert statuses.keys() == {200, 429}
    assert statuses[429] > 40
    assert {refusal["code"] for refusal in flood.refusals} == {"too_much_at_once"}
    assert "one token may have 6 MiB" in flood.refusals[0]["detail"]
    assert "UPPERHAND_WORK_MIB or UPPERHAND_TOKEN_PERCENT" in flood.refusals[0]["detail"]
    assert question_keys(redis) == []


def test_a_question_whose_api_process_died_is_dropped_by_a_worker(small, worker, api, redis):
    table = Table(api, LONG_CONTEST)
    [process] = small.processes("api")
    with Flood(small) as flood:
        flood.send(small.key, f"{table.url}/odds?trials=1000000", 30)
        wait_until(lambda: questions(redis) > 3)
        process.send_signal(signal.SIGSTOP)
        try:
            # As if they had expired.
            redis.delete(*redis.keys("*:asker"))
            wait_until(lambda: not questions(redis), what="the questions to be over")
        finally:
            process.send_signal(signal.SIGCONT)
        wait_until(lambda: flood.statuses(0) and "job_failed" in {each["code"] for each in flood.refusals})
    wait_until(lambda: not question_keys(redis), 10, "the questions to be dropped")


HEAVY = {
    "/v1/balances": {"knob": "A0.BE", "target": 0.6, "trials": 100},
    "/v1/coachings": {"trials": 100},
    "/v1/reviews": {},
    "/v1/setups/knobs": {},
}


@pytest.mark.parametrize("path", HEAVY)
def test_more_heavy_requests_than_a_key_has_threads_wait_and_are_all_taken(small, api, neighbour, path):
    with Flood(small) as flood:
        flood.send(small.key, path, 6, body={"contest": skilled(12, 100)} | HEAVY[path])
        assert Table(neighbour, example("duel")).play("note", text="Still here.")
        assert flood.statuses().keys() <= {200, 202}
    for item in api.get(path).json().get("items", ()):
        api.delete(f"{path}/{item['id']}")


def test_feeds_are_shared_by_token_contest_and_workspace(small, api, neighbour):
    table, other, third = (Table(api, LONG_CONTEST) for _ in range(3))
    with Flood(small) as flood:

        def opens(key, url, times):
            """How many are taken, and the words of the last refusal."""
            before = flood.statuses()[200]
            flood.send(key, f"{url}/stream", times)
            return flood.statuses()[200] - before, flood.refusals[-1]["detail"].partition(" feeds")[0]

        assert opens(table.token("spectator"), table.url, 20) == (FEEDS, "one token may have 15")
        assert opens(table.token("spectator"), table.url, 20) == (10, "one contest's spectators may have 25")
        assert opens(table.token("gm"), table.url, 20) == (10, "one contest's tokens may have 35")
        assert opens(other.token("gm"), other.url, 5)[0] == 5
        assert opens(small.key, third.url, 20) == (10, "one workspace may have 50")
        for workspace, share in (("second", 25), ("third", 12)):
            with small.client(key := key_of(small, workspace)) as client:
                url = Table(client, LONG_CONTEST).url
                assert opens(key, url, 30) == (share, f"one workspace may have {share}")
    assert {refusal["code"] for refusal in flood.refusals} == {"too_many_feeds"}


def test_long_imports_are_refused_before_their_bodies_are_sent(small, api, neighbour):
    log = Table(api, LONG_CONTEST).read("/export")
    with Flood(small) as flood:
        flood.send(small.key, "/v1/contests/import", 16, stated_bytes=63 * MIB)
        assert flood.statuses(14) == {429: 14}
        assert {refusal["code"] for refusal in flood.refusals} == {"too_many_logs"}
        assert neighbour.post("/v1/contests/import", content=json.dumps(log).ljust(9 * MIB)).is_success
    wait_until(lambda: api.post("/v1/contests/import", content=json.dumps(log).ljust(9 * MIB)).is_success)


@pytest.mark.parametrize("path", ["/v1/rosters/preview", "/v1/rosters/csv", "/v1/adventures"])
def test_a_large_body_waits_for_memory_and_a_small_one_does_not(small, api, path):
    table = Table(api, LONG_CONTEST)
    with Flood(small) as waiting:
        with Flood(small) as holding:
            holding.send(small.key, path, stated_bytes=2 * MIB)
            table.play("note", text="Play goes on.")
            waiting.send(small.key, path, body={"padding": " " * 40_000})
            assert Table(api, LONG_CONTEST).play("note", text="So does this.")
            assert waiting.statuses(0) == {}
        # Padding is no set-up, and no roster of any format.
        assert waiting.statuses().keys() <= {400, 422}


def test_a_body_of_no_stated_length_is_taken(api):
    table = Table(api, LONG_CONTEST)
    for _ in range(3):
        pieces = iter([b'{"type": "note",', b'"text": "In pieces."}'])
        assert api.post(f"{table.url}/commands", content=pieces).status_code == 200


def test_a_turn_that_never_comes_is_a_refusal(tmp_path):
    env = {"UPPERHAND_TURN_SECONDS": "0", "UPPERHAND_WORK_MIB": "1"}
    with capped_server(tmp_path, env=env) as server, server.client() as client, Flood(server) as flood:
        made = client.post("/v1/characters", json={"character": {"name": "Ada"}}).json()["id"]
        table = Table(
            client,
            {"tags": ["saga"], "sides": [{"contestants": [{"character": made}]}, LONG_CONTEST["sides"][1]]},
        )
        table.play("note", text="The record is now behind.")
        flood.send(server.key, "/v1/reviews", stated_bytes=MIB)
        assert table.play("note", text="Play goes on.")
        for path in ("/v1/tags/saga/recap", f"/v1/characters/{made}/record"):
            assert "one key may have 1 MiB" in problem(client.get(path), 429)["detail"]
