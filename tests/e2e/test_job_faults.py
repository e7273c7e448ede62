"""A job ends by itself, with an undisturbed run's result, whatever dies under it."""

import random
import signal
import time

import msgspec
import pytest

from tests.support.contests import example
from tests.support.faults import LONG_CONTEST
from tests.support.servers import Server, upperhand, wait_until
from upperhand.store.work.job_records import TRIALS_PLAYED_KEY, Job
from upperhand.store.work.workers import held_chunks

RECOVERY_SECONDS = 30
# Some seconds of work, and so dozens of chunks.
TRIALS = 30_000


@pytest.fixture(scope="module")
def victim(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("victim"), workers=2) as server:
        yield server


@pytest.fixture
def api(victim):
    victim.wait_ready()
    with victim.client() as client:
        yield client


def submit(client, trials, seed=1):
    request = {"contest": LONG_CONTEST, "trials": trials, "seed": seed}
    return "/v1/simulations/" + client.post("/v1/simulations", json=request).raise_for_status().json()["id"]


def read_when(client, path, condition, seconds=120):
    def reached():
        answer = client.get(path)
        return answer.status_code != 503 and condition(answer.json()) and answer.json()

    return wait_until(reached, seconds, path)


def over(simulation):
    return simulation["status"] not in ("queued", "running")


def play_past(client, path, trials):
    simulation = read_when(client, path, lambda now: now["trials_done"] > trials or over(now))
    assert simulation["status"] == "running", "the job ended before the fault: raise TRIALS"


def strike(server, fault):
    if fault == "serve":
        server.restart(signal.SIGKILL)
    elif fault == "full redis":
        with server.redis() as redis:
            redis.config_set("maxmemory", 1)
            time.sleep(RECOVERY_SECONDS)
            redis.config_set("maxmemory", 0)
    else:
        role = "redis" if fault == "redis" else "worker"
        doomed = wait_until(lambda: server.processes(role), what=f"a {role}")
        for process in doomed[: 1 if fault == "one worker" else None]:
            process.kill()


QUICK = ["one worker", "every worker", "redis"]
SOAK = [[fault] for fault in (*QUICK, "serve", "full redis")] + [QUICK * 3, ["serve", *QUICK] * 2]


@pytest.mark.parametrize(
    ("seed", "faults"),
    [(1, QUICK), *(pytest.param(*case, marks=pytest.mark.soak) for case in enumerate(SOAK, start=2))],
)
def test_a_disturbed_job_ends_by_itself_with_the_same_result(victim, api, seed, faults):
    chance = random.Random(seed)
    trials = TRIALS * max(1, len(faults) // 2)
    began = time.monotonic()
    calm = read_when(api, submit(api, trials, seed), over)
    calm_seconds = time.monotonic() - began

    path = submit(api, trials, seed)
    done = 0
    for fault in chance.sample(faults, k=len(faults)):
        play_past(api, path, done + chance.randrange(trials // len(faults) // 8))
        strike(victim, fault)
        done = read_when(api, path, bool)["trials_done"]
    disturbed = read_when(api, path, over, calm_seconds + RECOVERY_SECONDS)

    assert (disturbed["status"], disturbed["trials_done"]) == ("done", trials)
    assert disturbed["result"] == calm["result"]


def test_an_adventure_and_a_coaching_outlive_their_workers(victim, api):
    party, foes = LONG_CONTEST["sides"]
    scenes = [{"name": name, "foes": foes["contestants"]} for name in ("Moot", "Appeal")]
    adventure = {"party": party, "scenes": scenes, "stakes": "advantage", "max_rounds": 1000}
    requests = {
        "/v1/adventures": {"adventure": adventure, "trials": TRIALS // 3},
        "/v1/coachings": {"contest": example("duel"), "range": True},
    }

    def submit_both():
        return [
            f"{path}/{api.post(path, json=body | {'seed': 1}).raise_for_status().json()['id']}"
            for path, body in requests.items()
        ]

    calm = [read_when(api, path, over)["result"] for path in submit_both()]
    paths = submit_both()
    for path in paths:
        play_past(api, path, 0)
    strike(victim, "every worker")
    assert all(calm)
    assert [read_when(api, path, over)["result"] for path in paths] == calm


def test_a_chunk_that_always_fails_ends_its_job_with_the_cause(victim, api):
    workers = victim.processes("worker")
    for worker in workers:
        worker.suspend()
    try:
        path = submit(api, 10)
        key = Job("default", "simulation", path.rpartition("/")[2]).key("plan")
        with victim.redis() as redis:
            plan = msgspec.json.decode(redis.get(key))
            plan["value"]["kind"] = "no-such-kind"
            redis.set(key, msgspec.json.encode(plan))
    finally:
        for worker in workers:
            worker.resume()

    failed = read_when(api, path, over)
    assert (failed["status"], failed["result"]) == ("failed", None)
    assert "no job of the kind 'no-such-kind'" in failed["error"]
    assert read_when(api, submit(api, 10), over)["status"] == "done"
    assert victim.processes("worker") == workers


def test_a_billion_trials_starve_no_other_workspace_and_cancelling_frees_the_workers(victim, api):
    made = upperhand("keys", "create", "guests", "--data-dir", victim.data_dir, check=True)
    huge = [submit(api, 10**9, seed) for seed in range(5)]
    play_past(api, huge[0], 0)
    with victim.client(made.stdout.strip()) as guest:
        assert read_when(guest, submit(guest, 1000), over, RECOVERY_SECONDS)["status"] == "done"

    for path in huge:
        assert api.post(f"{path}/cancel").json()["status"] == "cancelled"
    with victim.redis() as redis:
        assert not redis.keys("rq:queue:*")
        counted = redis.get(TRIALS_PLAYED_KEY)
        wait_until(lambda: not held_chunks(redis), RECOVERY_SECONDS, "the workers to let go")
        assert not redis.keys("rq:queue:*")
        assert redis.get(TRIALS_PLAYED_KEY) == counted


def await_expiry(redis, pattern, seconds):
    """Wait until every such key is gone, or due to go."""
    wait_until(
        lambda: all(redis.ttl(key) != -1 for key in redis.keys(pattern)), seconds, f"{pattern} to expire"
    )


@pytest.mark.soak
def test_the_records_of_chunks_that_died_with_their_worker_expire_too(victim, api):
    path = submit(api, TRIALS)
    play_past(api, path, 0)
    strike(victim, "every worker")
    read_when(api, path, over)
    with victim.redis() as redis:
        await_expiry(redis, "rq:job:*", 600)
        await_expiry(redis, "rq:results:*", 10)


def test_working_records_expire_and_what_users_made_never_does(victim, api):
    path = submit(api, TRIALS // 10)
    read_when(api, path, over)
    cancelled = submit(api, 10**9)
    play_past(api, cancelled, 0)
    api.post(f"{cancelled}/cancel")
    contest = api.post("/v1/contests", json=LONG_CONTEST, headers={"Idempotency-Key": "k"}).json()["id"]

    with victim.redis(decode_responses=True) as redis:
        for made in (path.rpartition("/")[2], cancelled.rpartition("/")[2], contest):
            await_expiry(redis, f"rq:*:{made}*", 10)
            # Snapshots may be dropped, and what is kept for idempotency keys lasts a day.
            keys = redis.keys(f"upperhand:*:{made}:*")
            keys = [key for key in keys if "snapshot" not in key and not key.endswith(":once")]
            assert keys
            assert [key for key in keys if redis.ttl(key) != -1] == []
        assert not redis.keys(f"*{path.rpartition('/')[2]}:counts")
