"""Simulations over HTTP, on real workers."""

import json

import pytest

from tests.support.contests import example
from tests.support.servers import Server, wait_until
from tests.support.simulations import BILLION, finish, simulate, stalemate, submit
from upperhand.store.work.jobs import MAX_UNFINISHED_JOBS

DUEL = example("duel")


def test_a_simulation_is_queued_and_then_gives_its_whole_result(client):
    queued = client.post("/v1/simulations", json={"contest": example("bridge-ambush"), "seed": 7})
    assert queued.status_code == 202
    expected = {"status": "queued", "seed": 7, "trials": 100_000, "trials_done": 0, "result": None}
    assert expected.items() <= queued.json().items()

    done = finish(client, f"/v1/simulations/{queued.json()['id']}")
    result = done["result"]
    assert (done["trials_done"], done["partial"], done["rules_version"]) == (100_000, None, 1)
    assert sum(side["wins"] for side in result["sides"]) + result["draws"] == 100_000
    assert sum(result["rounds"]["histogram"].values()) == 100_000
    assert result["sides"][0]["win_rate"] == pytest.approx(0.5209, abs=0.008)
    assert result["verdict"]["difficulty"] == "hard"
    assert result["verdict"]["any_out_rate"] == result["sides"][0]["any_out_rate"]


def test_a_seed_is_chosen_and_shown_and_the_set_ups_own_is_not_used(client):
    first = simulate(client, DUEL | {"seed": 1}, trials=2_000)
    assert simulate(client, DUEL | {"seed": 2}, trials=2_000, seed=first["seed"])["result"] == first["result"]
    assert simulate(client, DUEL | {"seed": 1}, trials=2_000)["seed"] != first["seed"]


def test_a_fight_nobody_can_win_ends_at_the_round_limit(client):
    done = simulate(client, stalemate(), trials=500)
    assert done["result"]["draws"] == done["result"]["round_limit"] == 500
    assert done["result"]["verdict"]["difficulty"] == "stalemate"
    assert any("round limit" in warning for warning in done["warnings"])


def test_precision_alone_plays_until_it_is_reached(client):
    done = simulate(client, DUEL, precision=0.002, seed=1)
    assert done["trials_done"] > 200_000
    assert all(
        abs(end - side["win_rate"]) <= 0.002 for side in done["result"]["sides"] for end in side["interval"]
    )
    assert done["warnings"] == []


def test_a_precision_that_the_trials_cannot_reach_is_warned_of(client):
    done = simulate(client, DUEL, precision=0.001, trials=3_000)
    assert done["trials_done"] == 3_000
    assert "Raise trials" in done["warnings"][0]


def test_a_running_simulation_shows_estimates_and_keeps_them_when_cancelled(client):
    path = submit(client, DUEL, trials=BILLION)
    running = wait_until(lambda: (now := client.get(path, params={"wait": 0.1}).json())["partial"] and now)
    assert (running["status"], running["result"]) == ("running", None)
    assert sum(side["wins"] for side in running["partial"]["sides"]) == running["trials_done"]

    cancelled = client.post(f"{path}/cancel").json()
    assert (cancelled["status"], cancelled["result"]) == ("cancelled", None)
    assert running["trials_done"] <= cancelled["trials_done"] < BILLION
    simulate(client, DUEL, trials=2_000_000)
    assert client.get(path).json() == cancelled == client.post(f"{path}/cancel").json()


def test_progress_streams_until_the_simulation_is_over(client):
    path, seen = submit(client, DUEL, trials=BILLION), []
    with client.stream("GET", f"{path}/stream") as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        for line in stream.iter_lines():
            if line.startswith("data: "):
                seen.append(json.loads(line.removeprefix("data: ")))
                if len(seen) == 3:
                    cancelled = client.post(f"{path}/cancel").json()
            elif line.startswith("id: "):
                last_id = line.removeprefix("id: ")
    assert seen[0]["trials_done"] < seen[1]["trials_done"] < seen[2]["trials_done"]
    assert seen[2]["partial"]["sides"][0]["win_rate"] == pytest.approx(0.3877, abs=0.02)
    assert seen[-1] == cancelled
    assert client.get(f"{path}/stream", headers={"Last-Event-ID": last_id}).status_code == 204


def test_cancelling_what_is_done_changes_nothing(client):
    done = simulate(client, DUEL, trials=100)
    assert client.post(f"/v1/simulations/{done['id']}/cancel").json() == done


def test_a_small_simulation_does_not_wait_for_huge_ones(client):
    huge = [submit(client, stalemate(128, 1_000), trials=10**7) for _ in range(3)]
    simulate(client, DUEL, trials=1_000)
    assert [client.post(f"{path}/cancel").json()["status"] for path in huge] == ["cancelled"] * 3


def test_a_repeated_idempotency_key_makes_no_second_simulation(client):
    body = {"contest": DUEL, "name": "Only once", "trials": 10, "idempotency_key": "only-once"}
    first, again = (client.post("/v1/simulations", json=body) for _ in range(2))
    assert (again.status_code, again.json()) == (202, first.json())
    assert client.post("/v1/simulations", json=body | {"trials": 11}).status_code == 422
    assert len(client.get("/v1/simulations", params={"q": "only once"}).json()["items"]) == 1


def test_simulations_are_listed_newest_first_and_searched_by_name(client):
    ids = [simulate(client, DUEL | {"name": f"Listed Tourney {n}"}, trials=10)["id"] for n in range(3)]
    page = client.get("/v1/simulations", params={"q": "listed tourney", "limit": 2}).json()
    rest = client.get("/v1/simulations", params={"q": "listed tourney", "after": page["next"]}).json()
    assert [item["id"] for item in page["items"] + rest["items"]] == ids[::-1]
    assert (page["items"][0]["status"], page["items"][0]["trials_done"], rest["next"]) == ("done", 10, None)


def test_a_finished_simulation_keeps_only_what_the_user_made_and_keeps_it_for_good(server, client):
    simulation_id = simulate(client, DUEL, trials=3_000_000)["id"]
    with server.redis(decode_responses=True) as redis:
        wait_until(lambda: all(redis.ttl(key) != -1 for key in redis.keys(f"rq:*{simulation_id}*")))
        kept = {key.rpartition(":")[2]: redis.ttl(key) for key in redis.keys(f"upperhand:*{simulation_id}*")}
    assert kept == dict.fromkeys(["record", "plan", "ledger", "result"], -1)


def test_deleting_a_running_simulation_leaves_nothing(server, client):
    path = submit(client, DUEL, trials=BILLION)
    wait_until(lambda: client.get(path).json()["trials_done"])
    assert client.delete(path).status_code == 204
    simulate(client, DUEL, trials=2_000_000)
    assert client.get(path).status_code == client.delete(path).status_code == 404
    with server.redis() as redis:
        assert redis.keys(f"upperhand:*{path.rpartition('/')[2]}*") == []


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"trials": 0}, "trials"),
        ({"trials": BILLION + 1}, "trials"),
        ({"trials": 5.5}, "trials"),
        ({"trails": 5}, "trails"),
        ({"seed": 2**32}, "seed"),
        ({"precision": 0}, "precision"),
        ({"precision": "nan"}, "precision"),
        ({"contest": {"sides": DUEL["sides"][:1]}}, "contest.sides"),
        ({"contest": DUEL | {"die": "2d6"}}, "contest.die"),
        ({"contest": stalemate(128, 1_000), "trials": BILLION}, "trials"),
    ],
)
def test_a_bad_request_names_its_field_and_stores_nothing(client, fields, field):
    response = client.post("/v1/simulations", json={"contest": DUEL, "name": "Refused"} | fields)
    assert response.status_code == 422
    assert response.json()["field"] == field
    assert client.get("/v1/simulations", params={"q": "Refused"}).json()["items"] == []


@pytest.mark.parametrize(
    "route", ["GET ", "GET ?wait=5", "GET /stream", "GET /trials", "GET /trials/0", "POST /cancel"]
)
def test_an_unknown_simulation_is_not_found(client, route):
    method, suffix = route.split(" ")
    assert client.request(method, f"/v1/simulations/nothing{suffix}").status_code == 404


def test_a_workspace_may_queue_only_so_many_jobs(tmp_path):
    with Server(tmp_path, workers=0) as server, server.client() as client:
        paths = [submit(client, DUEL) for _ in range(MAX_UNFINISHED_JOBS)]
        refused = client.post("/v1/simulations", json={"contest": DUEL})
        assert (refused.status_code, refused.json()["code"]) == (429, "too_many_jobs")
        assert client.post(f"{paths[0]}/cancel").json()["status"] == "cancelled"
        assert client.get(submit(client, DUEL)).json()["status"] == "queued"

        # With no worker, a trial can still be read, but not searched for.
        assert client.get(f"{paths[1]}/trials/0").json()["state"]["status"] == "ended"
        assert client.get(f"{paths[1]}/trials").json()["code"] == "no_worker"
