"""A workspace's quota, and what idempotency keys keep, on a capped server with a small quota."""

import asyncio
import json

import pytest

from tests.support.contests import Table, bearer, example, problem
from tests.support.faults import LONG_CONTEST
from tests.support.loads import MIB, key_of, petition, skilled, stored_bytes
from tests.support.servers import capped_server, wait_until
from upperhand.store.core import quota
from upperhand.store.core.connection import connect_async

QUOTA = 4 * MIB
SCENE = {"name": "Gate", "foes": [{}]}
LONG_NOTE = "\N{GAME DIE}" * 2000


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    env = {"UPPERHAND_WORKSPACE_MIB": "4", "UPPERHAND_REDIS_MIB": "200"}
    with capped_server(tmp_path_factory.mktemp("storage"), env=env) as server:
        yield server


@pytest.fixture(scope="module")
def redis(small):
    with small.redis() as connection:
        yield connection


@pytest.fixture
def workspace(request):
    return request.node.name[-30:].strip("_")


@pytest.fixture
def api(small, workspace):
    with small.client(key_of(small, workspace)) as client:
        yield client


def noted(api, notes):
    table = Table(api, LONG_CONTEST)
    for _ in range(notes):
        table.play("note", text=LONG_NOTE)
    return table


def until_refused(send):
    """The answers that were taken, and the refusal."""
    taken = []
    while (answer := send()).is_success:
        taken.append(answer.json())
        assert len(taken) < 1_000
    refusal = problem(answer, 409)
    assert refusal["code"] == "storage_full"
    assert "UPPERHAND_WORKSPACE_MIB" in refusal["detail"]
    return taken, refusal["detail"]


def take_census(server):
    async def count():
        async with connect_async(server.redis_url) as redis:
            await quota.take_census(redis)

    asyncio.run(count())


def test_the_private_redis_has_a_bound_and_evicts_nothing(redis):
    assert redis.config_get("maxmemory") == {"maxmemory": str(200 * MIB)}
    assert redis.config_get("maxmemory-policy") == {"maxmemory-policy": "noeviction"}


def test_a_tokens_forks_stop_short_of_the_quota(api, redis, workspace):
    table = noted(api, 20)
    gm = bearer(table.token("gm"))
    forks, why = until_refused(lambda: api.post(f"{table.url}/forks", json={}, headers=gm))
    assert "one contest's tokens may fork" in why
    assert len(forks) == 4
    assert api.post(f"{table.url}/forks", json={}).status_code == 201


def test_a_full_workspace_is_read_ended_and_emptied(small, api, redis, workspace):
    table, other = noted(api, 20), Table(api, LONG_CONTEST)
    first = other.send("note", text="Before.", idempotency_key="before").content
    forks, why = until_refused(lambda: api.post(f"{table.url}/forks", json={}))
    assert "this workspace may store 4 MiB" in why
    notes, _ = until_refused(lambda: other.send("note", text=LONG_NOTE))
    assert len(notes) > 10
    assert QUOTA / 2 < stored_bytes(redis, f"*{{{workspace}}}*") < 1.3 * QUOTA
    for path, body in {
        "/v1/contests": LONG_CONTEST,
        "/v1/contests/import": table.read("/export"),
        "/v1/simulations": {"contest": example("duel")},
        "/v1/coachings": {"contest": example("duel")},
        "/v1/adventures": {"adventure": {"party": LONG_CONTEST["sides"][0], "scenes": [SCENE]}},
        "/v1/characters": {"character": {"name": "Ada"}},
    }.items():
        assert problem(api.post(path, json=body), 409)["code"] == "storage_full", path

    assert len(other.events()) == len(notes) + 2
    assert other.send("note", text="Before.", idempotency_key="before").content == first
    assert other.play("end")["state"]["status"] == "ended"
    with small.client() as neighbour:
        noted(neighbour, 1)
    for fork in forks[:4]:
        assert api.delete(f"/v1/contests/{fork['id']}").status_code == 204
    assert api.post(f"{table.url}/forks", json={}).status_code == 201


def test_a_player_cannot_fill_the_log_for_the_gm(api):
    table = Table(api, skilled(2, 2))
    player = table.token("player", "c1")
    _, why = until_refused(lambda: table.send("petition", player, skill="Skill 1", argument=LONG_NOTE))
    assert "a player token" in why
    assert table.play("note", table.token("gm"), text=LONG_NOTE)


def test_what_was_never_counted_is_found(small, api, redis, workspace):
    """As all that 0.1.0 stored is."""
    table = noted(api, 20)
    stream = f"upperhand:{{{workspace}}}:contest:{table.id}:events"
    for copy in range(15):
        redis.copy(stream, f"{stream}{copy}")
    take_census(small)
    assert problem(api.post("/v1/contests", json=LONG_CONTEST), 409)["code"] == "storage_full"
    assert len(table.events()) == 21
    assert table.play("end")["state"]["status"] == "ended"
    redis.delete(*redis.keys(f"{stream}?*"))
    take_census(small)
    wait_until(lambda: api.post("/v1/contests", json=LONG_CONTEST).is_success)


def test_keys_keep_little_and_go_with_the_contest(api, redis, workspace):
    before = set(redis.keys(f"*{{{workspace}}}*"))
    table = Table(api, skilled(20, 100) | {"idempotency_key": "start"})
    table.token("spectator", idempotency_key="token")
    answers = petition(table, 30)
    assert min(map(len, answers)) > 20_000
    assert stored_bytes(redis, f"*{{{workspace}}}*:once*") < 32 * 1_100
    assert petition(table, 30) == answers
    api.delete(table.url)
    assert {key for key in redis.keys(f"*{{{workspace}}}*") if b":rate:" not in key} == before
    assert int(redis.hget(quota.USAGE_KEY, workspace) or 0) < 50_000


def test_a_retry_gets_the_same_bytes_whatever_came_later(api):
    sent = []

    def send(path, body, key=None):
        headers = {"Idempotency-Key": str(len(sent)), **(bearer(key) if key else {})}
        answer = api.post(path, json=body, headers=headers)
        assert answer.is_success, answer.text
        sent.append((path, body, headers, answer))
        return answer.json()

    setup = skilled(4, 3, attributes={"BE": 30}) | {"seed": 3, "tags": ["saga"]}
    setup["sides"][1]["contestants"][0]["hidden"] = True
    url = f"/v1/contests/{send('/v1/contests', setup)['id']}"
    player = api.post(f"{url}/tokens", json={"role": "player", "contestants": ["c1"]}).json()["token"]
    join = {
        "type": "join",
        "side": "B",
        "contestants": [{"name": "Spy", "hidden": True}],
    }
    send(f"{url}/commands", {"type": "petition", "skill": "Skill 2"}, player)
    send(f"{url}/commands", join)
    for command in (
        {"type": "undo"},
        {"type": "auto", "until": "exchange"},
        {"type": "adjust", "actor": "c3", "hidden": False},
        {"type": "note", "text": "A trap.", "secret": True},
        {"type": "auto", "until": "round"},
        {"type": "undo"},
    ):
        send(f"{url}/commands", command)
        send(f"{url}/commands", {"type": "petition", "skill": "Skill 1"}, player)
    send(f"{url}/forks", {"at": 3})
    send("/v1/contests/import", api.get(f"{url}/export").json())
    api.patch(url, json={"name": "Renamed", "tags": []}).raise_for_status()
    send(f"{url}/commands", {"type": "auto", "until": "contest"})
    for path, body, headers, first in sent:
        again = api.post(path, json=body, headers=headers)
        assert (again.status_code, again.content) == (first.status_code, first.content), body


def test_a_key_that_holds_its_whole_answer_still_gives_it(api, redis, workspace):
    """As those of 0.1.0 do."""
    table = Table(api, LONG_CONTEST)
    table.play("note", text="Once.", idempotency_key="old")
    [key] = redis.keys(f"*{{{workspace}}}:once:*")
    redis.hset(key, "answer", json.dumps({"version": 2}))
    assert table.play("note", text="Once.", idempotency_key="old") == {"version": 2}
