"""Aids, area attacks, conditions and latecomers at a live table, with players' tokens and hidden sheets."""

import json

import pytest

from tests.support.characters import answer
from tests.support.contests import Table, bearer, example, lasting_duel, problem
from tests.support.logs import verified

PRIEST = {
    "name": "Priest",
    "attributes": {"BE": 20},
    "skills": {"Healing": 6, "Fame": 2},
    "attacks": [{"name": "Mace", "dice": "1d6"}],
    "aids": [{"name": "Mend", "skill": "Healing", "dice": "1d8", "uses": 2, "revives": True}],
}
KNIGHT = {
    "name": "Knight",
    "armor": 1,
    "attributes": {"BE": 20},
    "attacks": [{"name": "Sword", "dice": "1d8"}],
}
# Every name that must stay hidden holds "Secret". What it inflicts, its victims know.
LICH = {
    "name": "Lich",
    "hidden": True,
    "attributes": {"BE": 30},
    "unhurt": {"BE": 77},
    "actions": 2,
    "skills": {"Secret art": 3},
    "conditions": [{"name": "Secret pact", "heals": 1, "rounds": 2}],
    "attacks": [
        {
            "name": "Secret storm",
            "dice": "1d6",
            "targets": "all",
            "recharge": 1,
            "tax": 1,
            "inflicts": {"name": "Chilled", "modifier": -1, "rounds": 1},
        },
        {"name": "Secret claw", "dice": "1d8"},
    ],
    "aids": [
        {"name": "Secret rite", "skill": "Secret art", "dice": "1d4", "uses": 2},
        {"name": "Secret ward", "to": "self", "uses": 1, "grants": {"name": "Secret shell", "armor": 1}},
    ],
    "tactics": {"plan": [{"use": "Secret ward"}, {"use": "Secret storm"}]},
}
GOBLINS = {"name": "Goblin", "count": 2, "attacks": [{"name": "Knife", "damage": 2}]}
OF_A_SHEET = {
    "actions",
    "actions_left",
    "actions_used",
    "unhurt",
    "conditions",
    "move_uses",
    "recharging",
    "armor",
}


def crypt(*foes, **terms):
    sides = [{"name": "Party", "contestants": [PRIEST, KNIGHT]}, {"name": "Dead", "contestants": foes}]
    return {"order": "opposed", "sides": sides} | terms


def texts(step):
    return [event["text"] for event in step["events"]]


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from objects_in(member)


@pytest.mark.parametrize("name", ["dragon", "rooftop"])
def test_a_whole_fight_is_told_posted_exported_imported_and_forked(client, name):
    table = Table(client, example(name, seed=None))
    state = table.play("auto", until="contest")["state"]
    events, export = table.events(), table.read("/export")
    assert all(event["text"] and "None" not in event["text"] for event in events)
    assert len(table.read("/posts", format="foundry")["items"]) == len(events)
    found = verified(json.dumps(export).encode())
    assert (found.secret_from, found.rolls_unrevealed) == ("ending", 0)
    copy = answer(client.post("/v1/contests/import", json=export), 201)
    assert copy["state"] | {"id": table.id} == state
    fork = answer(client.post(f"{table.url}/forks", json={"at": len(events) // 2}), 201)["id"]
    answer(client.post(f"/v1/contests/{fork}/commands", json={"type": "auto", "until": "contest"}))
    assert verified(client.get(f"/v1/contests/{fork}/export").content).outcome


@pytest.mark.parametrize("order", ["initiative", "simultaneous"])
def test_nothing_new_shows_a_hidden_sheet(client, order):
    table = Table(client, crypt(LICH, GOBLINS, LICH | {"arrives": 2}, order=order))
    player = table.token("player", "Priest")
    table.play("adjust", actor="c3", conditions=[{"name": "Secret rot", "damage": 1, "rounds": 1}])
    table.play("auto", until="contest")
    table.play("reopen")
    table.play("auto", until="contest")
    whole, events = table.events(), table.events(player)
    assert {"Secret storm", "Secret ward", "Secret pact"} <= {
        value for each in objects_in(whole) for value in each.values() if isinstance(value, str)
    }
    seen = [events, [table.state(player, at=at) for at in range(1, min(len(whole), 120), 6)]]
    told = [
        client.get(f"{table.url}/{path}", headers=bearer(player)).text for path in ("transcript", "posts")
    ]
    assert "Secret" not in json.dumps([seen, told, table.read("/recap")])
    for each in objects_in(seen):
        assert "restored" not in each
        if {each.get("id"), each.get("actor"), each.get("contestant")} & {"c3", "c6"}:
            assert not each.keys() & OF_A_SHEET
        if each.get("to") in ("c3", "c6"):
            assert each.keys() == {"kind", "by", "to"}
    assert "Chilled" in told[0]


def test_a_player_heals_with_their_own_dice_and_need_not_say_who_they_are(client):
    table = Table(client, crypt(GOBLINS))
    table.play("adjust", actor="Knight", hurt={"BE": 20})
    aid = {"aid": "Mend", "target": "Knight", "flavor": "Rise!"}
    refusal = problem(table.send("act", table.token("player", "Priest"), heal_roll=5, **aid), 403)
    assert (refusal["field"], refusal["code"]) == ("heal_roll", "table_rolls_not_allowed")
    step = table.play("act", table.token("player", "Priest", table_rolls=True), roll=2, heal_roll=5, **aid)
    assert texts(step) == [
        "Priest aids Knight with Mend (Healing: 2 on 1d20; under 11 needed, from half the attribute +5, "
        'skill +6); Knight regains 5 BE (5 on 1d8); Knight is back on their feet: "Rise!"'
    ]
    assert verified(client.get(f"{table.url}/export").content).table_rolls == [step["version"]]


def test_the_log_explains_its_sums_and_copies_answer_to_their_numbers(client):
    table = Table(client, crypt(GOBLINS | {"armor": 3, "attributes": {"BS": 6}}, order="initiative"))
    knight = table.token("player", "Knight", table_rolls=True)
    table.play("initiative", rolls={"Knight": 20, "Priest": 1, "Goblin 1": 1, "Goblin 2": 1})
    step = table.play("act", knight, target="goblin 2", roll=12, ask_damage=True)
    assert texts(step) == ["Knight attacks Goblin 2 with Sword and scores 12 (BS: 12 on 1d20)."]
    step = table.play("react", actor="Goblin 2", roll=3, modifier=-1)
    assert texts(step) == [
        "Goblin 2 reacts and scores -2 (BS: 3 on 1d20, BS -4, modifier -1); that is 14 behind."
    ]
    assert texts(table.play("damage", knight, roll={"total": 1}))[-1] == (
        "Knight wins the exchange by 14; Goblin 2 takes no damage (1 on 1d8, armor -3)."
    )


def test_old_lines_keep_their_names_after_a_join_is_undone(client):
    table = Table(client, crypt(GOBLINS))
    for newcomer in ("Goblin", "Ogre"):
        table.play("join", side="Dead", contestants=[{"name": newcomer}])
        table.play("adjust", actor="c5", modifier=1)
        table.play("undo")
        table.play("undo")
    table.play("join", side="Dead", contestants=[{"name": "Troll"}, {"name": "Goblin"}])
    assert [event["text"] for event in table.events() if event["type"] in ("join", "adjust")] == [
        "Goblin 3 joins Dead.",
        "By the GM's word, Goblin 3 has a modifier of +1.",
        "Ogre joins Dead.",
        "By the GM's word, Ogre has a modifier of +1.",
        "Troll and Goblin 3 join Dead.",
    ]


def test_a_player_sets_only_how_their_own_contestant_is_played(client):
    table = Table(client, crypt(GOBLINS, order="initiative"))
    knight = table.token("player", "Knight")
    assert texts(table.play("adjust", knight, reacts="auto")) == ["Knight now defends by tactics."]
    assert table.play("adjust", knight, control="auto")["state"]["contestants"][1]["control"] == "auto"
    for fields in ({"hidden": True}, {"cure": ["Chilled"]}, {"withdraw": True}, {"hindrance": 0}):
        refusal = problem(table.send("adjust", knight, control="manual", **fields), 403)
        assert (refusal["code"], refusal["field"]) == ("gm_only", *fields)
    assert problem(table.send("adjust", knight, actor="Priest", reacts="auto"), 403)["field"] == "actor"
    assert problem(table.send("initiative", knight, only=["Priest"]), 403)["field"] == "only[0]"
    assert problem(table.send("reopen", knight), 403)["code"] == "gm_only"


def test_the_first_player_to_roll_initiative_waits_for_the_others_dice(client):
    table = Table(client, crypt(GOBLINS, order="initiative"))
    priest, knight = (table.token("player", name, table_rolls=True) for name in ("Priest", "Knight"))
    assert table.play("initiative", priest, rolls={"Priest": 17})["state"]["phase"] == "initiative"
    problem(table.send("initiative", priest, rolls={"Priest": 20}), 409)
    rolls = table.play("initiative", knight, rolls={"Knight": 4})["events"][0]["rolls"]
    assert [(each["actor"], each["faces"]) for each in rolls if each["source"] == "table"] == [
        ("c1", [17]),
        ("c2", [4]),
    ]


def test_under_a_ruling_term_a_players_reputation_needs_a_petition(client):
    table = Table(client, crypt(GOBLINS, reputation="ruling"))
    priest, move = table.token("player", "Priest"), {"reputation": True, "skill": "fame", "target": "c3"}
    assert problem(table.send("act", priest, **move), 403)["code"] == "petition_needed"
    table.play("petition", priest, skill="Fame", reputation=True)
    assert texts(table.play("ruling", granted=True)) == ["The GM lets Priest use Fame as a reputation."]
    assert table.play("act", priest, **move)["events"][0]["attack"]["kind"] == "reputation"


def test_a_slip_that_ends_the_fight_is_reopened_under_a_new_secret(client):
    table = Table(client, lasting_duel())
    spectator = table.token("spectator")
    table.play("auto", until="exchange")
    before = table.state()
    old_secret = table.play("adjust", actor="Orc", hurt={"BE": 99})["events"][-1]["secret"]
    table.play("note", text="That was a slip")
    preview = table.read("/undo")
    assert (preview["command"], preview["first"]) == ("reopen", before["version"] + 1)
    assert preview["text"].startswith("By the GM's word, Orc loses")
    step = table.play("reopen", expected_version=preview["version"])
    assert table.state(spectator) == step["state"] == before | {"version": step["version"]}
    assert table.read("/summary")["status"] == "active"
    table.play("auto", until="exchange")
    active = verified(client.get(f"{table.url}/export").content)
    assert (active.secret_from, active.rolls_checked > 0, active.rolls_unrevealed > 0) == (None, True, True)
    assert table.play("auto", until="contest")["events"][-1]["secret"] != old_secret
    table.play("note", text="For good")
    found = verified(client.get(f"{table.url}/export").content)
    assert (found.secret_from, found.rolls_unrevealed) == ("ending", 0)
    assert "reopens" in found.interventions[-1].text
    assert answer(client.post("/v1/contests/import", json=table.read("/export")), 201)["warnings"] == []


def test_a_secret_note_is_the_gms_alone_in_a_fork_too(client):
    table = Table(client, example("duel", seed=None))
    table.play("note", text="Rain")
    table.play("note", text="The orc is a spy", secret=True)
    table.play("note", text="More rain")
    assert "spy" in table.events()[2]["text"]
    assert table.read("/posts")["items"][2]["content"] == "The GM makes a secret note."
    fork = f"/v1/contests/{answer(client.post(f'{table.url}/forks', json={}), 201)['id']}"
    for url in (table.url, fork):
        token = bearer(answer(client.post(f"{url}/tokens", json={"role": "spectator"}), 201)["token"])
        seen = [client.get(f"{url}/{path}", headers=token) for path in ("events", "transcript", "recap")]
        assert not any("spy" in each.text for each in seen)
        assert ["hash" in event for event in seen[0].json()["items"][:4]] == [True, True, False, False]
