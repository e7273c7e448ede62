"""Contest tokens, and what a player may not do."""

import pytest

from tests.support.contests import Table, bearer, example, problem
from tests.support.servers import wait_until


@pytest.fixture
def table(client):
    return Table(client, example("combat-cooking", max_rounds=5))


def test_players_finish_a_contest_with_their_own_tokens(client):
    table = Table(client, example("duel"))
    tokens = {"c1": table.token("player", "knight"), "c2": table.token("player", "c2")}
    state = table.state(tokens["c1"])
    while state["status"] == "active":
        wanted = state["awaiting"][0]
        who = wanted["contestant"]
        state = table.play(wanted["command"], tokens[who or "c1"], **{"actor": who} if who else {})["state"]
    players = {f"player:{each['id']}": each["contestants"] for each in table.read("/tokens")["items"]}
    rolls = [event for event in table.events() if event["type"] in ("action", "reaction")]
    assert rolls
    assert all(players[roll["by"]] == [roll["actor"]] for roll in rolls)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"type": "act", "actor": "Betty"}, "not_your_contestant"),
        ({"type": "pass", "actor": "c2"}, "not_your_contestant"),
        ({"type": "yield", "actor": "Betty"}, "not_your_contestant"),
        ({"type": "petition", "actor": "Betty", "skill": "Knife"}, "not_your_contestant"),
        ({"type": "act", "actor": "Albert", "modifier": 1}, "gm_only"),
        ({"type": "act", "actor": "Albert", "roll": 20}, "table_rolls_not_allowed"),
        ({"type": "act", "actor": "Albert", "damage_roll": 6}, "table_rolls_not_allowed"),
        ({"type": "initiative", "rolls": {"Albert": 20}}, "table_rolls_not_allowed"),
        ({"type": "act", "actor": "Albert", "skill": "Knife"}, "petition_needed"),
        ({"type": "auto", "until": "exchange"}, "gm_only"),
        ({"type": "ruling", "granted": True}, "gm_only"),
        ({"type": "adjust", "actor": "Albert", "modifier": 5}, "gm_only"),
        ({"type": "join", "side": "Albert", "contestants": [{}]}, "gm_only"),
        ({"type": "note", "text": "I win"}, "gm_only"),
        ({"type": "undo"}, "gm_only"),
        ({"type": "end", "winner": "Albert"}, "gm_only"),
    ],
)
def test_a_player_is_refused_what_is_the_gms_or_anothers(table, command, code):
    assert problem(table.send(key=table.token("player", "Albert"), **command), 403)["code"] == code
    assert table.state()["version"] == 1


def test_the_gm_may_allow_a_player_their_own_table_rolls(client):
    table = Table(client, example("duel"))
    knight = table.token("player", "Knight", table_rolls=True)
    assert problem(table.send("initiative", knight, rolls={"Orc": 1}), 403)["field"] == "rolls.Orc"
    roll = table.play("initiative", knight, rolls={"Knight": 20})["events"][0]["rolls"][0]
    assert (roll["source"], roll["faces"]) == ("table", [20])


def test_a_player_rolls_another_skill_only_once_the_gm_has_ruled(table):
    albert, gm = table.token("player", "Albert"), table.token("gm")
    table.play("act", gm, actor="Betty", skill="Charm", modifier=2, roll=3)
    assert problem(table.send("react", albert, actor="Albert", skill="Knife"), 403)["field"] == "skill"
    table.play("react", albert, actor="Albert", skill=" cooking")
    table.play("petition", albert, actor="Albert", skill="Knife", argument="Garnish!")
    problem(table.send("act", albert, actor="Albert", skill="Knife"), 403)
    table.play("ruling", gm, granted=True)
    assert table.play("act", albert, actor="Albert", skill="Knife")["events"][0]["skill"] == "Knife"


def test_a_free_reputation_needs_no_ruling_but_opens_no_other_defence(client):
    cook = {"name": "Cook", "skills": {"Cooking": 5}}
    sides = [{"contestants": [cook]}, {"contestants": [{}]}]
    table = Table(client, {"order": "opposed", "reputation": "free", "skill": "BS", "sides": sides})
    token = table.token("player", "Cook")
    table.play("act", actor="c2")
    problem(table.send("react", token, actor="Cook", skill="Cooking", reputation=True), 403)
    table.play("undo")
    action = table.play("act", token, actor="Cook", skill="Cooking", reputation=True)["events"][0]
    assert (action["skill"], action["attribute"]) == ("Cooking", "MI")


def test_a_token_is_for_its_contest_alone(client, table):
    other = Table(client, example("duel"))
    problem(client.get(other.url, headers=bearer(table.token("gm"))), 403)


@pytest.mark.parametrize("role", ["gm", "player", "spectator"])
def test_only_a_read_only_token_may_go_in_a_url_and_it_cannot_write(client, table, role):
    own = ["Albert"] if role == "player" else []
    reader, writer = table.token(role, *own, read_only=True), table.token(role, *own)
    keyless = {"Authorization": ""}
    assert client.get(table.url, params={"token": reader}, headers=keyless).json()["id"] == table.id
    assert problem(client.get(table.url, params={"token": writer}), 403)["code"] == "token_in_url"
    problem(table.send("pass", reader, actor="Albert"), 403)


def test_the_owners_key_may_not_go_in_a_url(server, client, table):
    assert problem(client.get(table.url, params={"token": server.key}), 403)["code"] == "token_in_url"


def test_a_token_is_in_neither_the_log_nor_redis_and_a_repeat_still_gets_it(server, client, table):
    body = {"role": "spectator", "read_only": True, "idempotency_key": "once"}
    with server.redis() as redis:
        before = set(redis.keys())
        issued, again = (client.post(f"{table.url}/tokens", json=body).json() for _ in range(2))
        hashes = [key for key in set(redis.keys()) - before if redis.type(key) == b"hash"]
        stored = repr([(key, redis.hgetall(key)) for key in hashes])
    assert issued == again
    assert table.read("/tokens")["items"] == [{key: issued[key] for key in issued.keys() - {"token"}}]
    secret = issued["token"].rpartition(".")[2]
    assert issued["id"] in stored
    assert secret not in stored
    request_id = client.get(table.url, params={"token": issued["token"]}).headers["x-request-id"]
    wait_until(lambda: request_id in server.log)
    assert secret not in server.log


def test_a_revoked_token_stops_working_at_once_and_the_others_go_on(client, table):
    kept, revoked = table.token("spectator"), table.token("player", "Albert", name="Lost phone")
    caller = client.get("/v1/me", headers=bearer(revoked)).json()
    assert (caller["role"], caller["contest"], caller["contestants"]) == ("player", table.id, ["c1"])
    assert client.delete(f"{table.url}/tokens/{caller['id']}").status_code == 204
    problem(client.get(table.url, headers=bearer(revoked)), 401)
    problem(client.delete(f"{table.url}/tokens/{caller['id']}"), 404)
    assert table.state(kept)["id"] == table.id


def test_a_gm_token_makes_tokens_for_players_but_not_its_own_equal(client, table):
    gm, url = bearer(table.token("gm")), f"{table.url}/tokens"
    assert client.post(url, json={"role": "player", "contestants": ["c1"]}, headers=gm).status_code == 201
    problem(client.post(url, json={"role": "gm"}, headers=gm), 403)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"role": "king"}, "role"),
        ({"role": "player"}, "contestants"),
        ({"role": "player", "contestants": ["Albert", "Nobody"]}, "contestants[1]"),
        ({"role": "spectator", "contestants": ["Albert"]}, "contestants"),
    ],
)
def test_a_token_that_makes_no_sense_is_refused(client, table, body, field):
    assert problem(client.post(f"{table.url}/tokens", json=body), 422)["field"] == field
    assert table.read("/tokens")["items"] == []
