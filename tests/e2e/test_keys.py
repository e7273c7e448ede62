"""Workspace keys from the shell, and the settings that guard the API."""

import json

import pytest

from tests.support.contests import Table, example, problem
from tests.support.servers import Server, upperhand

ALLOWED = "http://foundry.test:30000"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    env = {"UPPERHAND_CORS_ORIGINS": f"https://other.test, {ALLOWED}/", "UPPERHAND_API_KEY": "chosen"}
    with Server(tmp_path_factory.mktemp("guarded"), workers=0, env=env) as server:
        yield server


def keys(data_dir, *args):
    return upperhand("keys", *args, "--data-dir", data_dir)


def test_a_key_is_made_listed_and_revoked_while_the_server_runs(guarded):
    key = keys(guarded.data_dir, "create", "friday", "--name", "Discord bot").stdout.strip()
    (listed,) = json.loads(keys(guarded.data_dir, "list", "--json").stdout)
    assert (listed["workspace"], listed["name"]) == ("friday", "Discord bot")
    with guarded.client(key) as friday, guarded.client("chosen") as owner:
        theirs, ours = Table(friday, example("duel")), Table(owner, example("duel"))
        assert [each["id"] for each in friday.get("/v1/contests").json()["items"]] == [theirs.id]
        assert [each["id"] for each in owner.get("/v1/contests").json()["items"]] == [ours.id]
        problem(owner.get(theirs.url), 404)
        assert keys(guarded.data_dir, "revoke", listed["id"]).returncode == 0
        problem(friday.get("/v1/contests"), 401)
    on_disk = b"".join(path.read_bytes() for path in guarded.data_dir.rglob("*") if path.is_file())
    assert b"Discord bot" in on_disk
    assert key.rpartition(".")[2].encode() not in on_disk


def test_a_key_made_while_the_server_is_stopped_works_once_it_starts(tmp_path):
    key = keys(tmp_path / "data", "create", "--read-only").stdout.strip()
    assert "default  read-only" in keys(tmp_path / "data", "list").stdout
    with Server(tmp_path, workers=0) as server, server.client(key) as reader:
        assert reader.get("/v1/contests").status_code == 200
        assert problem(reader.post("/v1/contests", json=example("duel")), 403)["code"] == "read_only"


@pytest.mark.parametrize(
    ("args", "words"), [(("create", "a}b"), "workspace"), (("revoke", "7"), "keys list")]
)
def test_a_bad_argument_gets_a_message(guarded, args, words):
    refused = keys(guarded.data_dir, *args)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert words in refused.stderr
    assert "Traceback" not in refused.stderr


def test_only_the_configured_origins_are_allowed_port_and_all(guarded):
    with guarded.client("wrong") as stranger:
        for origin, allowed in ((ALLOWED, ALLOWED), ("http://foundry.test", None)):
            answer = stranger.get("/v1/contests", headers={"Origin": origin})
            assert (answer.status_code, answer.headers.get("access-control-allow-origin")) == (401, allowed)


def test_with_no_worker_the_server_is_healthy_but_not_ready(guarded):
    with guarded.client() as client:
        assert client.get("/healthz").json() == {"status": "ok"}
        assert problem(client.get("/readyz"), 503)["code"] == "no_worker"


def test_two_servers_on_one_redis_take_turns_in_one_contest(guarded, tmp_path):
    """Each keeps the state that it last saw, which the other's commands make stale."""
    env = {"UPPERHAND_REDIS_URL": guarded.redis_url, "UPPERHAND_API_KEY": "chosen"}
    with Server(tmp_path, workers=0, env=env) as second, guarded.client() as one, second.client() as two:
        table = Table(one, example("combat-cooking", max_rounds=3))
        for _ in range(2):
            for actor, target in (("Albert", "Betty"), ("Betty", "Albert")):
                table.client = one
                version = table.play("act", actor=actor)["version"]
                table.client = two
                table.play("react", actor=target, expected_version=version)
        for table.client in (one, two, one):
            version = table.play("note", text="legal on a stale state too")["version"]
        assert [event["seq"] for event in table.events()] == list(range(1, version + 1))
        two.delete(table.url)
        problem(table.send("note", text="too late"), 404)
