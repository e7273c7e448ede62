"""Live contests over HTTP: play, order, races, repeats and refusals."""

import asyncio
import hashlib
from collections import Counter

import pytest
import rfc8785
from litestar.testing import TestClient

from tests.support.contests import Table, bearer, example, problem
from upperhand.api.app import create_app
from upperhand.api.reference import examples
from upperhand.api.settings import Settings
from upperhand.schemas import limits


def race(server, url, bodies):
    async def all_at_once():
        async with server.async_client() as racer:
            return await asyncio.gather(*(racer.post(url, json=body) for body in bodies))

    return asyncio.run(all_at_once())


def test_albert_wins_the_cook_off_by_20(client):
    table = Table(client, example("combat-cooking"))
    steps = [
        table.play("act", actor="Albert", roll=10),
        table.play("react", actor="Betty", roll=7),
        table.play("act", actor=" betty ", roll=[4]),
        table.play("react", actor="c1", roll=17),
    ]
    assert [step["events"][0]["score"] for step in steps] == [15, 10, 7, 22]
    assert table.state()["outcome"] == {"winner": "Albert", "reason": "rounds", "margin": 20}
    assert table.state()["awaiting"] == []


def test_average_drawing_2_and_superior_drawing_4_is_a_stand_off(client):
    table = Table(client, example("swordplay"))
    table.play("act", actor="Guard", roll=2)
    step = table.play("react", actor="Duelist", roll=4)
    assert (step["events"][0]["score"], step["events"][0]["margin"]) == (2, 0)
    assert step["state"]["outcome"]["winner"] is None


def test_the_log_has_no_gap_and_its_hashes_chain(client):
    table = Table(client, example("bridge-ambush", name="Brücke 🌉"))
    table.play("auto", until="contest")
    events, previous = table.events(), ""
    assert [event["seq"] for event in events] == list(range(1, table.state()["version"] + 1))
    for event in events:
        assert event.pop("text")
        assert event["by"] == "owner"
        assert event["time"].endswith("Z")
        assert ("command" in event) == (event["seq"] == event["step"])
        claimed = event.pop("hash")
        previous = hashlib.sha256(previous.encode() + rfc8785.dumps(event)).hexdigest()
        assert claimed == previous
    assert hashlib.sha256(events[-1]["secret"].encode()).hexdigest() == events[0]["commitment"]


def test_a_seed_repeats_the_rolls_and_no_seed_does_not(client):
    def scores(**changes):
        table = Table(client, example("skirmish", **changes))
        return [event.get("score") for event in table.play("auto", until="contest")["events"]]

    assert scores(seed=0) == scores(seed=0)
    assert scores(seed=None) != scores(seed=None)


def test_events_come_in_pages(client):
    table = Table(client, example("duel"))
    for number in range(4):
        table.play("note", text=f"note {number}")
    first = table.read("/events", limit=3)
    second = table.read("/events", limit=3, after=first["next"])
    assert [[event["seq"] for event in page["items"]] for page in (first, second)] == [[1, 2, 3], [4, 5]]
    assert second["next"] is None
    assert table.read("/events", after=5) == {"items": [], "next": None}


def test_the_state_at_an_event_is_the_one_served_then_with_or_without_snapshots(server, client):
    table = Table(client, example("combat-cooking", max_rounds=400, seed=3))
    served = {
        step["version"]: step["state"] for step in (table.play("auto", until="round") for _ in range(60))
    }
    last = table.play("auto", until="contest")
    served[last["version"]] = last["state"]
    with server.redis() as redis:
        (snapshots,) = redis.keys(f"*{table.id}:snapshots")
        assert redis.zcard(snapshots) > 2
        assert {at: table.state(at=at) for at in served} == served
        redis.delete(snapshots)
        assert {at: table.state(at=at) for at in served} == served
        assert redis.zcard(snapshots) > 0, "a long replay rebuilds snapshots"
    assert table.state(at=last["version"]) == last["state"]


def test_a_full_step_stops_and_awaits_auto(client):
    sides = [{"contestants": [{"control": "auto"}]}] * 2
    table = Table(client, {"sides": sides, "stakes": "advantage", "max_rounds": 400})
    assert 2_000 <= table.first["version"] < 2_010
    assert [each["command"] for each in table.first["state"]["awaiting"]] == ["auto"]
    assert table.play("auto", until="contest")["state"]["status"] == "ended"


def test_a_full_contest_can_only_be_ended(server, monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_PER_CONTEST", 3)
    with TestClient(create_app(Settings(server.redis_url, server.key))) as client:
        client.headers.update(bearer(server.key))
        table = Table(client, example("duel"))
        table.play("note", text="The last but one")
        assert problem(table.send("note", text="No room for the end"), 409)["code"] == "contest_full"
        assert table.play("end")["version"] == 3


def test_of_50_clients_racing_with_one_version_one_succeeds(server, client):
    table = Table(client, example("duel"))
    notes = [{"type": "note", "text": f"racer {number}", "expected_version": 1} for number in range(50)]
    answers = race(server, f"{table.url}/commands", notes)
    assert Counter((a.status_code, a.json().get("code")) for a in answers) == {
        (200, None): 1,
        (409, "stale_version"): 49,
    }
    assert table.state()["version"] == 2


def test_racing_commands_without_a_version_all_land(server, client):
    table = Table(client, example("duel"))
    answers = race(server, f"{table.url}/commands", [{"type": "note", "text": str(n)} for n in range(50)])
    assert sorted(answer.json()["version"] for answer in answers) == list(range(2, 52))


def test_a_repeated_idempotency_key_gets_the_first_answer_and_stores_nothing(client):
    table = Table(client, example("combat-cooking"))
    move = {"actor": "Albert", "expected_version": 1}
    first = table.play("act", idempotency_key="k", **move)
    table.play("react", actor="Betty")
    version = table.state()["version"]
    assert table.play("act", idempotency_key="k", **move) == first
    by_header = client.post(
        f"{table.url}/commands", json={**move, "type": "act"}, headers={"Idempotency-Key": "k"}
    )
    assert by_header.json() == first
    assert table.state()["version"] == version


def test_a_key_used_for_another_request_is_refused(client):
    table = Table(client, example("duel"))
    table.play("note", text="one", idempotency_key="k")
    assert (
        problem(table.send("note", text="two", idempotency_key="k"), 422)["code"] == "idempotency_key_reused"
    )
    assert table.state()["version"] == 2


def test_a_key_is_scoped_to_its_caller_and_route_and_kept_a_day(server, client):
    one, other = Table(client, example("duel")), Table(client, example("duel"))
    with server.redis() as redis:
        before = set(redis.keys("*:once:*"))
        one.play("note", text="same", idempotency_key="k")
        assert other.play("note", text="same", idempotency_key="k")["id"] == other.id
        assert one.play("note", one.token("gm"), text="same", idempotency_key="k")["version"] == 3
        assert [round(redis.ttl(key) / 3600) for key in set(redis.keys("*:once:*")) - before] == [24] * 3


def test_a_refused_command_does_not_use_up_its_key(client):
    table = Table(client, example("combat-cooking"))
    problem(table.send("react", actor="Betty", idempotency_key="k"), 409)
    assert table.play("act", actor="Betty", idempotency_key="k")["version"] == 2


def test_racing_creations_with_one_key_make_one_contest(server, client):
    setup = example("duel", name="Created once", idempotency_key="creation")
    answers = race(server, "/v1/contests", [setup] * 10)
    assert len({(answer.status_code, answer.text) for answer in answers}) == 1
    listed = client.get("/v1/contests", params={"q": "created ONCE"}).json()["items"]
    assert [each["id"] for each in listed] == [answers[0].json()["id"]]


def test_contests_are_listed_newest_first_in_pages(client):
    tables = [Table(client, example("duel", name=f"Paged Ölkrieg {number}")) for number in range(3)]
    tables[0].play("end", winner="Orc")
    first = client.get("/v1/contests", params={"q": "ölkrieg", "limit": 2}).json()
    second = client.get("/v1/contests", params={"q": "ölkrieg", "after": first["next"]}).json()
    listed = first["items"] + second["items"]
    assert [each["id"] for each in listed] == [table.id for table in reversed(tables)]
    assert [(each["status"], each["version"]) for each in listed] == [("active", 1)] * 2 + [("ended", 2)]
    assert (listed[2]["outcome"]["winner"], second["next"]) == ("Orc", None)


def test_a_contest_is_deleted_whole(server, client):
    table = Table(client, example("combat-cooking", max_rounds=40, name="Doomed"))
    token = table.token("spectator")
    table.play("auto", until="contest")
    assert client.delete(table.url).status_code == 204
    with server.redis() as redis:
        assert redis.keys(f"*{table.id}*") == []
    assert client.get("/v1/contests", params={"q": "Doomed"}).json()["items"] == []
    problem(client.get(table.url, headers=bearer(token)), 401)
    for response in (client.get(table.url), table.send("note", text="late"), client.delete(table.url)):
        problem(response, 404)


@pytest.mark.parametrize(
    ("command", "status", "field", "mend"),
    [
        ({"type": "act", "actor": "Albert", "roll": 21}, 422, "roll", "20"),
        ({"type": "act", "actor": "Albert", "die": "2d6"}, 422, "die", "10"),
        ({"type": "act", "actor": "Albert", "efort": 1}, 422, "efort", "effort"),
        ({"type": "act", "actor": "Albret"}, 422, "actor", "Albert"),
        ({"type": "act", "actor": "Albert", "effort": 1, "effort_from": "XP"}, 422, "effort_from", "BP"),
        ({"type": "act"}, 422, "actor", "missing"),
        ({"type": "atc", "actor": "Albert"}, 422, "type", "act"),
        ({"type": "react", "actor": "Betty"}, 409, "type", "act"),
        ({"type": "undo"}, 409, "type", "no step"),
        ({"type": "pass", "actor": "Albert", "expected_version": 7}, 409, "expected_version", "version 1"),
        ({"type": "note", "text": "x" * 2_001}, 422, "text", "000"),
    ],
)
def test_a_bad_command_is_refused_by_field_and_stores_nothing(client, command, status, field, mend):
    table = Table(client, example("combat-cooking"))
    refusal = problem(table.send(**command), status)
    assert refusal["field"].startswith(field)
    assert field in refusal["detail"]
    assert mend in refusal["detail"]
    assert table.state() == table.first["state"]


def pair(contestant, **more):
    return {"sides": [{"contestants": [contestant]}, {"contestants": [{}]}], **more}


@pytest.mark.parametrize(
    ("setup", "field"),
    [
        ({"sides": [{"contestants": [{}]}]}, "sides"),
        (pair({}, stake="damage"), "stake"),
        (pair({}, max_rounds=1_001), "max_rounds"),
        (pair({}, seed=2**32), "seed"),
        (pair({}, world="no such world"), "world"),
        (pair({"count": 256}), "count"),
        (pair({"attributes": {"Luck": 3}}), "attributes.Luck"),
        (pair({"qualities": {"Sword": "Splendid"}}, ruleset="cards"), "qualities.Sword"),
        (pair({"attacks": [{"name": "Axe", "damage": 5, "dice": "1d12"}]}), "attacks[0].dice"),
    ],
)
def test_a_bad_set_up_is_refused_by_field_and_stores_nothing(client, setup, field):
    refusal = problem(client.post("/v1/contests", json=setup | {"name": "Never stored"}), 422)
    assert field in refusal["field"]
    assert client.get("/v1/contests", params={"q": "Never stored"}).json()["items"] == []


def test_after_an_undo_the_same_command_gets_the_same_dice(client):
    table = Table(client, example("duel"))
    before = table.state()
    first = table.play("auto", until="exchange")
    undone = table.play("undo")
    assert undone["version"] == first["version"] + 1
    assert undone["state"] == before | {"version": undone["version"]}
    again = table.play("auto", until="exchange")
    assert [event["text"] for event in again["events"]] == [event["text"] for event in first["events"]]
    table.play("end")
    assert problem(table.send("undo"), 409)["code"] == "contest_ended"


def test_the_documented_examples_play_in_order_and_each_is_an_event(client):
    table = Table(client, examples.SETUPS["duel"])
    for token in examples.TOKENS.values():
        assert client.post(f"{table.url}/tokens", json=token).status_code == 201
    steps = {name: table.play(**command) for name, command in examples.COMMANDS.items()}
    tools = ("adjust", "join", "note", "undo", "petition", "ruling")
    assert tuple(steps[tool]["events"][0]["type"] for tool in tools) == tools
    assert [each["name"] for each in steps["join"]["state"]["contestants"]][2:] == ["Kobold", "Kobold"]
    assert steps["end"]["state"]["outcome"] == {"winner": "Party", "reason": "ended_by_gm", "margin": None}
    assert Table(client, examples.SETUPS["cards"]).first["state"]["ruleset"] == "cards"


def test_handing_a_contestant_to_auto_plays_their_turn(client):
    table = Table(client, example("combat-cooking"))
    table.play("act", actor="Albert")
    step = table.play("adjust", actor="Betty", control="auto")
    assert [event["type"] for event in step["events"]][:2] == ["adjust", "reaction"]


@pytest.mark.parametrize("kind", ["contests", "worlds", "characters", "simulations", "batches"])
@pytest.mark.parametrize("cursor", ["null", "100"])
def test_a_list_refuses_what_is_not_a_cursor(client, kind, cursor):
    answer = client.get(f"/v1/{kind}", params={"after": cursor})
    assert (answer.status_code, answer.json()["field"]) == (422, "after")
