"""The server says which event turned a fight, and what stands, is counted and was carried back."""

import json

from tests.support.characters import DUMMY, Hero, answer, duel, store_world
from tests.support.contests import Table, example
from tests.support.servers import upperhand
from tests.support.simulations import simulate


def test_a_long_fights_turning_points_are_those_of_a_curve_with_every_event(client):
    simulation = simulate(client, example("skirmish"), seed=7, trials=1_000)
    path = f"/v1/simulations/{simulation['id']}/trials/627/curve"
    sampled = answer(client.get(path))
    assert sampled["points"][-1]["seq"] > len(sampled["points"])
    assert sampled["turning_points"]
    for turn in sampled["turning_points"]:
        exact = answer(client.get(path, params={"first": turn["seq"] - 1, "last": turn["seq"]}))
        assert exact["turning_points"] == [turn]


def test_what_was_undone_is_marked_in_every_transcript(server, client, tmp_path):
    table = Table(client, example("duel"))
    table.play("adjust", actor="Orc", hurt={"BE": 4})
    table.play("undo")
    table.play("adjust", actor="Orc", hurt={"BE": 2})
    assert table.read("/taken-back", table.token("spectator"))["items"] == [{"first": 2, "last": 3}]
    export = tmp_path / "duel.json"
    export.write_text(json.dumps(table.read("/export")))
    for told in (
        client.get(f"{table.url}/transcript").text,
        upperhand("replay", export).stdout,
        upperhand("replay", table.id, "--url", server.url, "--key", server.key).stdout,
    ):
        assert [line.split()[0] for line in told.splitlines() if "Taken back: " in line] == ["2"]


def test_the_import_of_a_log_with_no_ending_says_so(client):
    table = Table(client, example("duel"))
    table.play("auto", until="contest")
    export = table.read("/export")
    assert answer(client.post("/v1/contests/import", json=export), 201)["warnings"] == []
    cut = answer(client.post("/v1/contests/import", json=export | {"events": export["events"][:1]}), 201)
    assert "stops at event 1, before the contest ends" in cut["warnings"][0]


def test_one_who_leaves_a_fight_flees_and_one_who_leaves_a_debate_yields(client):
    for stakes, text in (("damage", "Ann flees."), ("advantage", "Ann yields.")):
        table = duel(client, {"name": "Ann"}, {"name": "Bob"}, stakes=stakes)
        assert table.play("yield", actor="Ann")["events"][0]["text"] == text


def test_it_is_said_who_was_not_carried_back_and_which_ending_is_counted(client):
    ann, bob = Hero(client, name="Ann"), Hero(client, name="Bob")
    table = Table(client, {"sides": [{"contestants": [ann.entry, bob.entry]}, {"contestants": [DUMMY]}]})
    fork = answer(client.post(f"{table.url}/forks", json={}), 201)["id"]
    table.play("end")
    answer(client.post(f"/v1/contests/{fork}/commands", json={"type": "end"}))
    answer(client.post(f"/v1/contests/{fork}/carry-back", json={"contestants": ["c2"]}))
    answer(client.post(f"{table.url}/carry-back", json={"contestants": ["c1"]}))
    assert [table.read("/undo")[field] for field in ("carried_back", "not_carried")] == [True, [bob.id]]
    for hero, counted in ((ann, table.id), (bob, fork)):
        listed = answer(client.get(f"{hero.url}/contests"))["items"]
        assert {each["id"]: each["counted"] for each in listed} == {
            table.id: False,
            fork: False,
            counted: True,
        }


def test_characters_are_listed_by_their_world(client):
    world = store_world(client, {"name": "Marsh"})
    Hero(client)
    native = Hero(client, world)
    assert [
        each["id"] for each in answer(client.get("/v1/characters", params={"world": world}))["items"]
    ] == [native.id]
