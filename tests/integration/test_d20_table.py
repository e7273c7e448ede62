"""A d20 fight over HTTP: tokens, hidden sheets, its history, and the questions that can be asked of it."""

import re

import pytest

from tests.support.contests import Table, bearer, problem
from tests.support.d20 import DRAKE, MAGE, SPRAY, marsh
from tests.support.logs import first_of, rehashed, verified
from tests.support.simulations import simulate
from upperhand.client import Client

READS = ["", "/events", "/transcript", "/recap", *(f"/posts?format={name}" for name in ("text", "foundry"))]


def usual(due):
    aimed = {"target": due["targets"][0]} if due["command"] == "act" else {}
    return {"type": due["command"], **aimed}


def play_until(table, wanted, key=None):
    while (awaiting := table.state(key)["awaiting"]) and wanted not in awaiting[0]:
        table.play(key=key, **usual(awaiting[0]))


def begun(client, **changes):
    table = Table(client, marsh(**changes))
    table.play("initiative")
    return table


def test_a_player_makes_their_own_rolls_and_no_others(client):
    table = Table(client, marsh(drake={"control": "manual", "count": 1}))
    mage, drake = (table.token("player", each, table_rolls=True) for each in ("Mage", "Drake"))
    assert table.play("initiative", mage, rolls={"Mage": 3})["state"]["awaiting"][0]["entered"] == ["c1"]
    table.play("initiative", drake, rolls={"Drake": 20})
    assert problem(table.send("act", mage, edge="advantage"), 403)["field"] == "edge"
    assert problem(table.send("act", mage, skill="Sword"), 422)["field"] == "skill"
    table.play("act", mage, attack="Blast", level=2, ask_damage=True)
    problem(table.send("react", mage, actor="Drake", roll=1), 403)
    problem(table.send("react", mage, roll=1), 409)
    table.play("react", drake, roll=1)
    assert table.play("damage", mage, roll=[1, 2, 3, 4])["state"]["contestants"][1]["hp"] == 20


def test_a_latecomers_player_enters_their_initiative_alone(client):
    setup = marsh()
    setup["sides"][0]["contestants"].append(MAGE | {"name": "Late", "arrives": 2})
    table = Table(client, setup)
    _, late = (table.token("player", each, table_rolls=True) for each in ("Mage", "Late"))
    table.play("initiative")
    play_until(table, "rollers")
    assert table.play("initiative", late, rolls={"Late": 7})["state"]["phase"] != "initiative"


def test_a_player_reads_the_same_whatever_a_hidden_armor_class_is(client):
    def seen(**secret):
        table = Table(client, marsh(drake={"hidden": True, "count": 1, **secret}))
        player, read = table.token("player", "Mage", table_rolls=True), []
        table.play("initiative", player)
        for roll in (1, 19, 20, 2):
            play_until(table, "attacks", player)
            read.append(table.send("act", player, roll=roll).text)
        table.play("undo")
        for path in ("/odds", "/curve", "/advice", "/export"):
            problem(client.get(table.url + path, headers=bearer(player)), 403)
        read += [client.get(table.url + path, headers=bearer(player)).text for path in READS]
        return re.sub(r'"(time|by)":"[^"]*"', "", "".join(read).replace(table.id, ""))

    soft = seen(ac=12, hp=500)
    assert soft == seen(ac=28, hp=900, immunities=["fire"], saves={"DEX": 5})
    assert "That is a hit on Drake." in soft
    assert "That is a miss on Drake." in soft


def test_a_fight_is_undone_forked_exported_and_verified_in_the_middle_of_a_move(client):
    table = Table(client, marsh(drake={"attacks": [SPRAY]}) | {"seed": None})
    table.play("initiative")
    play_until(table, "save")
    asked = table.state()
    first = table.play("react")
    assert table.play("undo")["state"]["awaiting"] == asked["awaiting"]
    assert table.play("react")["state"]["contestants"] == first["state"]["contestants"]
    fork = client.post(f"{table.url}/forks", json={"at": asked["version"]}).json()
    assert fork["state"]["awaiting"] == asked["awaiting"]
    ended = client.post(f"/v1/contests/{fork['id']}/commands", json={"type": "auto", "until": "contest"})
    assert ended.json()["state"]["status"] == "ended"

    unfinished = client.get(f"{table.url}/export").json()
    assert verified(unfinished).rolls_checked == 0
    imported = client.post("/v1/contests/import", json=unfinished).json()
    assert imported["state"]["contestants"] == table.state()["contestants"]
    play_until(table, "nothing")
    log = client.get(f"{table.url}/export").json()
    assert verified(log).rolls_checked > 0
    assert table.state(at=asked["version"]) == asked
    first_of(log, "reaction")["score"] += 1
    assert "event" in problem(client.post("/v1/contests/import", json=rehashed(log)), 422)["detail"]


def test_advice_covers_slots_and_offers_and_can_be_sent(client):
    table = begun(client, mage={"hp": 30})
    commands = [each["command"] for each in table.read("/advice", trials=200)["choices"]]
    assert {each.get("level") for each in commands if each.get("attack") == "Blast"} == {1, 2}
    assert {"type": "pass", "actor": "c1"} in commands
    for command in commands:
        table.play(**command)
        table.play("undo")
    play_until(table, "ability")
    best, other = table.read("/advice", trials=2000)["choices"]
    assert (best["command"]["use"], other["command"]["use"], best["choosing"]) == (True, False, "reaction")
    assert best["win_rate"] > other["win_rate"]


def test_the_curve_starts_at_the_simulations_odds_and_ends_at_the_outcome(client):
    table = begun(client, mage={"hp": 30})
    play_until(table, "nothing")
    curve = table.read("/curve", trials=2000)
    simulation = simulate(client, marsh(mage={"hp": 30}), trials=20_000, seed=1)
    rate = simulation["result"]["sides"][0]["win_rate"]
    assert curve["points"][0]["win_rates"][0] == pytest.approx(rate, abs=0.04)
    assert sorted(curve["points"][-1]["win_rates"]) == [0, 1]
    assert curve["turning_points"]
    assert all(each["text"] for each in curve["turning_points"])

    url = f"/v1/simulations/{simulation['id']}"
    lost = client.get(f"{url}/trials", params={"out": "Mage"}).json()["items"][0]["trial"]
    assert client.get(f"{url}/trials/{lost}").json()["state"]["outcome"]["winner"] == "Marsh"
    assert re.search(r"Mage( \(Party\))? died", client.get(f"{url}/trials/{lost}/recap").json()["text"])
    assert "died_rate,spent Slot 1" in client.get(f"{url}/csv").text


def test_the_python_client_plays_a_whole_fight(server):
    with Client(server.url, server.key) as upperhand:
        contest = upperhand.start(marsh())
        contest.send({"type": "initiative"})
        state = contest.send({"type": "act", "attack": "Blast", "level": 2, "ask_damage": True}).state
        answered = set()
        while state.awaiting:
            due = state.awaiting[0]
            answered.add(due.save or due.ability or due.command)
            aimed = {"target": due.targets[0]} if due.command == "act" else {}
            state = contest.send({"type": due.command, **aimed}).state
    assert answered == {"damage", "DEX", "Ward", "act"}


def test_an_attacks_odds_and_a_set_ups_knobs(client):
    sheets = {"actor": {"character": MAGE}, "target": {"character": {"ac": 20, "hp": 1}}}
    assert client.post("/v1/exchanges/odds", json=sheets).json()["exact"]["win"] == "1/2"
    knobs = client.post("/v1/setups/knobs", json={"contest": marsh()}).json()["items"]
    values = {each["name"]: each["value"] for each in knobs}
    assert (values["Drake.ac"], values["Drake.Spray.damage"]) == (DRAKE["ac"], 10)
