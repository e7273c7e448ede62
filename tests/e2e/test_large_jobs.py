"""Small requests that stand for large jobs, on an API process and a worker whose memory is capped."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.contests import Table, example, problem
from tests.support.loads import MIB, Flood, key_of, stored_bytes
from tests.support.servers import MEMORY_BYTES, capped_server, extra_worker, wait_until
from tests.support.simulations import finish
from upperhand.store.core.quota import USAGE_KEY

QUOTA = 12 * MIB


def heroes(copies, moves, health=200):
    daily = {"uses": 3, "per": "day"}
    return {
        "name": "Hero",
        "count": copies,
        "attributes": {"BE": health},
        "attacks": [{"name": f"Blow {n}", "dice": "1d6", **daily} for n in range(moves // 2)],
        "aids": [{"name": f"Salve {n}", "heals": 2, **daily} for n in range(moves // 2)],
    }


def day(scenes, *party):
    rooms = [{"name": f"Room {n}", "foes": [{"name": "Rat", "attributes": {"BE": 1}}]} for n in range(scenes)]
    return {"party": {"contestants": [heroes(*party)]}, "scenes": rooms}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    env = {"UPPERHAND_WORKSPACE_MIB": str(QUOTA // MIB)}
    with capped_server(tmp_path_factory.mktemp("large"), env=env) as server:
        yield server


@pytest.fixture
def workspace(request):
    return "".join(filter(str.isalnum, request.node.name))[-30:].lower()


@pytest.fixture
def api(small, workspace):
    with small.client(key_of(small, workspace)) as client:
        yield client


@pytest.fixture
def finished(small, api, tmp_path):
    """Plays jobs on a worker that may take no more than an API process, beyond what it has once warm."""

    def play(*jobs):
        with extra_worker(small.redis_url, tmp_path / "worker.log") as worker:
            warm = api.post("/v1/simulations", json={"contest": example("duel"), "trials": 1})
            finish(api, f"/v1/simulations/{warm.json()['id']}")
            if hasattr(process := psutil.Process(worker.pid), "rlimit"):
                process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + MEMORY_BYTES,) * 2)
            queued = [(route, api.post(route, json=body).raise_for_status().json()) for route, body in jobs]
            return [finish(api, f"{route}/{job['id']}") for route, job in queued]

    return play


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("adventures", {}),
        ("coachings", {}),
        ("weighings", {}),
        ("balances", {"knob": "Hero.BE", "target": 0.5}),
        ("batches", {"sweep": [{"knob": "Hero.BE", "values": [1, 2]}]}),
    ],
)
def test_every_kind_of_job_refuses_an_adventure_whose_sizes_multiply_past_the_limit(api, route, fields):
    body = {"adventure": day(64, 255, 32), "trials": 100, **fields}
    refusal = problem(api.post(f"/v1/{route}", json=body), 422)
    assert (refusal["code"], refusal["field"]) == ("too_much_work", "adventure.scenes")
    assert "25,000" in refusal["detail"]


def sweep(knob, values):
    return {"knob": knob, "values": list(values)}


STORMER = {"count": 255, "actions": 8, "attacks": [{"name": "Gale", "damage": 1, "targets": "all"}]}
STORM = {"party": {"contestants": [STORMER]}, "max_rounds": 1000}
CROWD = {"sides": [{"contestants": [heroes(255, 32)]}, {"contestants": [{"name": "Rat"}]}]}


@pytest.mark.parametrize(
    ("route", "body", "limit"),
    [
        ("balances", {"adventure": day(64, 1, 32), **sweep("Hero.count", [255]), "target": 0.5}, "25,000"),
        ("batches", {"adventure": day(64, 1, 32), "sweep": [sweep("Hero.count", [1, 255])]}, "25,000"),
        ("adventures", {"adventure": day(64, 255, 0, 1000)}, "16 MiB"),
        ("adventures", {"adventure": day(8, 1, 0) | STORM}, "100,000,000"),
        (
            "batches",
            {"contest": CROWD, "sweep": [sweep("Hero.BE", range(1, 100)), sweep("Rat.BE", range(1, 100))]},
            "256 MiB",
        ),
    ],
    ids=["turned", "swept", "healthy", "endless", "many"],
)
def test_a_job_that_is_large_in_another_way_is_refused(api, route, body, limit):
    assert limit in problem(api.post(f"/v1/{route}", json=body), 422)["detail"]


def test_results_count_against_the_quota_before_they_are_made(api):
    def submit(_=None):
        return api.post("/v1/adventures", json={"adventure": day(2, 255, 32), "trials": 1})

    with ThreadPoolExecutor(5) as pool:
        answers = list(pool.map(submit, range(5)))
    taken = [answer.json()["id"] for answer in answers if answer.is_success]
    assert len(taken) == 2
    assert {problem(each, 409)["code"] for each in answers if not each.is_success} == {"storage_full"}
    api.post(f"/v1/adventures/{taken.pop()}/cancel")
    taken.append(submit().json()["id"])
    for each in taken:
        api.delete(f"/v1/adventures/{each}")


def test_a_worker_stores_nothing_past_the_quota(small, api, workspace, tmp_path):
    queued = api.post("/v1/adventures", json={"adventure": day(1, 255, 32), "trials": 1}).json()
    with small.redis() as redis:
        # Real data, which a census would not take off again.
        redis.set(f"upperhand:{{{workspace}}}:filler", b"x" * QUOTA)
        redis.hincrby(USAGE_KEY, workspace, QUOTA)
        with extra_worker(small.redis_url, tmp_path / "worker.log"):
            run = api.get(f"/v1/adventures/{queued['id']}", params={"wait": 30}).json()
        assert (run["status"], run["trials_done"]) == ("failed", 0)
        assert "12 MiB" in run["error"]
        assert not redis.keys(f"*{{{workspace}}}*:counts") + redis.keys(f"*{{{workspace}}}:reserved")


def test_jobs_near_the_limit_are_played_in_little_memory_and_counted_as_they_are_stored(
    small, workspace, finished
):
    run, coaching = finished(
        ("/v1/adventures", {"adventure": day(22, 32, 32, 20), "trials": 300}),
        ("/v1/coachings", {"adventure": day(2, 16, 2), "trials": 100}),
    )
    assert len(run["result"]["scenes"]) == 22
    assert len(json.dumps(run)) < 4 * MIB
    assert coaching["result"]["after"]["win_rate"] == 1
    with small.redis() as redis:
        assert int(redis.hget(USAGE_KEY, workspace)) == pytest.approx(
            stored_bytes(redis, f"*{{{workspace}}}*"), rel=0.3
        )


def test_hanging_up_on_a_long_adventures_trial_stops_the_work(small, api, workspace):
    harmless = {"name": "Monk", "count": 128, "attacks": [{"name": "Tap", "damage": 0}]}
    scenes = [{"name": f"Room {n}", "foes": [harmless], "if_lost": f"Room {n + 1}"} for n in range(8)]
    del scenes[-1]["if_lost"]
    endless = {"party": {"contestants": [harmless]}, "scenes": scenes, "max_rounds": 1000}
    run = api.post("/v1/adventures", json={"adventure": endless, "trials": 1})
    path = f"/v1/adventures/{run.raise_for_status().json()['id']}"
    [process] = small.processes("api")

    def used():
        return sum(process.cpu_times()[:2])

    def is_idle():
        before = used()
        time.sleep(0.3)
        return used() - before < 0.03

    began = used()
    with Flood(small) as flood:
        flood.send(key_of(small, workspace), f"{path}/trials/0")
        wait_until(lambda: used() > began + 0.5, 10)
    left = used()
    wait_until(is_idle)
    lines = [json.loads(line) for line in small.log.splitlines() if "/trials/" in line]
    assert [line["status"] for line in lines] == [408]
    assert used() - left < 1
    api.delete(path)


def test_another_workspace_gets_odds_while_the_largest_adventure_runs(tmp_path):
    # Just under the limit on contestants and moves, on the one worker that there is.
    largest = {"adventure": day(23, 32, 32, 20), "trials": 10**7}
    with (
        capped_server(tmp_path) as server,
        server.client() as api,
        extra_worker(server.redis_url, tmp_path / "log"),
    ):
        with server.client(key_of(server, "other")) as other:
            odds = f"{Table(other, example('duel')).url}/odds"
            path = (
                f"/v1/adventures/{api.post('/v1/adventures', json=largest).raise_for_status().json()['id']}"
            )
            wait_until(lambda: api.get(path).json()["trials_done"], 120)
            assert other.get(odds, params={"trials": 1000}).status_code == 200
        assert api.get(path).json()["status"] == "running"
        api.delete(path)
