"""Workspace keys from the shell, and the settings that guard the API."""

import asyncio
import json

import pytest

from tests.support.contests import Table, bearer, example, problem
from tests.support.servers import Server, upperhand
from tests.support.simulations import stalemate, submit
from upperhand.api.access.owner_key import PROMPT_REFUSALS_PER_MINUTE, refuse_if_guessable
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Invalid
from upperhand.store.access import grants
from upperhand.store.core.names import new_id

ALLOWED = "http://foundry.test:30000"
CHOSEN = "a-key-that-the-owner-chose"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    env = {"UPPERHAND_CORS_ORIGINS": f"https://other.test, {ALLOWED}/", "UPPERHAND_API_KEY": CHOSEN}
    with Server(tmp_path_factory.mktemp("guarded"), workers=0, env=env) as server:
        yield server


def keys(data_dir, *args):
    return upperhand("keys", *args, "--data-dir", data_dir)


def test_a_key_is_made_listed_and_revoked_while_the_server_runs(guarded):
    key = keys(guarded.data_dir, "create", "friday", "--name", "Discord bot").stdout.strip()
    (listed,) = json.loads(keys(guarded.data_dir, "list", "--json").stdout)
    assert (listed["workspace"], listed["name"]) == ("friday", "Discord bot")
    with guarded.client(key) as friday, guarded.client(CHOSEN) as owner:
        theirs, ours = Table(friday, example("duel")), Table(owner, example("duel"))
        assert [each["id"] for each in friday.get("/v1/contests").json()["items"]] == [theirs.id]
        assert [each["id"] for each in owner.get("/v1/contests").json()["items"]] == [ours.id]
        problem(owner.get(theirs.url), 404)
        assert keys(guarded.data_dir, "revoke", listed["id"]).returncode == 0
        problem(friday.get("/v1/contests"), 401)
    on_disk = b"".join(path.read_bytes() for path in guarded.data_dir.rglob("*") if path.is_file())
    assert b"Discord bot" in on_disk
    assert key.rpartition(".")[2].encode() not in on_disk


def new_key(server, workspace):
    return json.loads(keys(server.data_dir, "create", workspace, "--json").stdout)


def test_a_key_takes_its_tokens_with_it_unless_they_are_kept(guarded):
    revoked, kept = new_key(guarded, "monday"), new_key(guarded, "monday")
    with guarded.client(revoked["token"]) as first, guarded.client(kept["token"]) as second:
        table = Table(first, example("duel"))
        gm, elsewhere = table.token("gm"), Table(first, example("duel")).token("spectator")
        by_gm = first.post(f"{table.url}/tokens", json={"role": "spectator"}, headers=bearer(gm)).json()
        table.client = second
        others = table.token("spectator")
        assert keys(guarded.data_dir, "revoke", revoked["id"]).stdout.endswith(" and 3 tokens.\n")
        assert keys(guarded.data_dir, "revoke", kept["id"], "--keep-tokens").returncode == 0
        tokens = (gm, elsewhere, by_gm["token"], kept["token"], others)
        assert [first.get("/v1/me", headers=bearer(each)).status_code for each in tokens] == [401] * 4 + [200]


def test_a_token_that_names_no_maker_goes_with_any_older_key(guarded):
    older = new_key(guarded, "sunday")
    token = Caller(id=new_id(), workspace="sunday", role="spectator", read_only=True, contest=new_id())
    secret = grants.bearer_for(token, "ab" * 20)
    with guarded.redis() as redis, guarded.client(secret) as client:
        redis.execute_command(*grants.granting(token, secret))
        for key, status in ((new_key(guarded, "sunday"), 200), (older, 401)):
            keys(guarded.data_dir, "revoke", key["id"])
            assert client.get("/v1/me").status_code == status


def test_a_revoked_key_gets_no_more_of_a_job_and_its_slow_body_is_not_stored(guarded):
    key, other = new_key(guarded, "tuesday"), new_key(guarded, "tuesday")

    async def revoke_meanwhile(owner, job):
        revoked = asyncio.Event()

        async def slow_body():
            yield b" "
            await revoked.wait()
            yield json.dumps(example("duel")).encode()

        async with (
            guarded.async_client(key["token"]) as client,
            client.stream("GET", f"{job}/stream") as stream,
        ):
            waiting = asyncio.create_task(client.get(job, params={"wait": 30}))
            posting = asyncio.create_task(client.post("/v1/contests", content=slow_body()))
            await asyncio.to_thread(keys, guarded.data_dir, "revoke", key["id"])
            revoked.set()
            assert owner.post(f"{job}/cancel").json()["status"] == "cancelled"
            return (await stream.aread()).decode(), await waiting, await posting

    with guarded.client(other["token"]) as owner:
        streamed, *answers = asyncio.run(revoke_meanwhile(owner, submit(owner, stalemate())))
        assert owner.get("/v1/contests").json()["items"] == []
    assert "queued" in streamed
    assert "cancelled" not in streamed
    # Not "unknown or revoked", which a request gets as it comes in.
    assert all("this key has been revoked" in problem(each, 401)["detail"] for each in answers)


@pytest.mark.parametrize("key", ["a", "Tr0ub4dor&3", "a" * 64, "1234567890" * 3, "changeme" * 4])
def test_a_key_that_could_be_guessed_is_refused(key):
    with pytest.raises(Invalid, match="could be guessed"):
        refuse_if_guessable(key)


def test_a_server_does_not_start_with_such_a_key(tmp_path):
    refused = upperhand(
        "serve",
        "--port",
        0,
        "--workers",
        0,
        "--data-dir",
        tmp_path,
        env={"UPPERHAND_API_KEY": "a"},
        timeout=60,
    )
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "UPPERHAND_API_KEY: this key could be guessed" in refused.stderr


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


def test_many_wrong_keys_are_answered_late_while_the_right_one_is_not_held_up(guarded):
    async def statuses():
        async with guarded.async_client() as client:
            for _ in range(PROMPT_REFUSALS_PER_MINUTE):
                await client.get("/v1/me", headers=bearer("wrong"))
            wrong = asyncio.create_task(client.get("/v1/me", headers=bearer("wrong")))
            right = [(await client.get("/v1/me")).status_code for _ in range(3)]
            return right, wrong.done(), (await wrong).status_code

    assert asyncio.run(statuses()) == ([200] * 3, False, 401)


def test_two_servers_on_one_redis_take_turns_in_one_contest(guarded, tmp_path):
    """Each keeps the state that it last saw, which the other's commands make stale."""
    env = {"UPPERHAND_REDIS_URL": guarded.redis_url, "UPPERHAND_API_KEY": CHOSEN}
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
