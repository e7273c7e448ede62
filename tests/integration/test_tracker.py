"""The GM changes the order and the cast, and overrules the rules, in every ruleset."""

import pytest

from tests.support.characters import Hero, answer
from tests.support.contests import Table, problem
from tests.support.d20 import creature
from tests.support.logs import verified

CLUB = {"attacks": [{"name": "Club", "damage": 2}]}
SHEETS = {
    "dice": {"attributes": {"BE": 60}, "attacks": [{"name": "Club", "dice": "1d4"}]},
    "cards": {"qualities": {"Endurance": 30}} | CLUB,
    "d20": creature("", 10, 60, 0, "1d4"),
}
every_ruleset = pytest.mark.parametrize("ruleset", SHEETS)


def table_of(client, ruleset, ada=None, **goblins):
    """Ada, Bo and then the goblins, who share a roll."""
    sheet, (high, middle, low) = SHEETS[ruleset], (1, 2, 7) if ruleset == "cards" else (20, 15, 2)
    party = [ada or sheet | {"name": "Ada"}, sheet | {"name": "Bo"}]
    foes = [sheet | {"name": "Goblin", "count": 3, "group_initiative": True, "reacts": "auto"} | goblins]
    sides = [{"name": "Party", "contestants": party}, {"name": "Cave", "contestants": foes}]
    table = Table(client, {"ruleset": ruleset, "order": "fixed", "sides": sides})
    table.play("initiative", rolls={"c1": high, "c2": middle, "c4": low})
    return table


def turns(step):
    return step["state"]["turns"]


def finish_round(table):
    state = table.state()
    for actor in state["turns"]:
        step = table.play("pass", actor=actor)
    assert step["state"]["round"] == state["round"] + 1
    return step


def texts(table, key=None):
    return [event["text"] for event in table.events(key)]


def interventions(table):
    return [event.text for event in verified(table.read("/export")).interventions]


@every_ruleset
def test_a_place_lasts_and_a_delay_or_a_turn_out_of_order_holds_for_a_round(client, ruleset):
    table = table_of(client, ruleset)
    state = table.state()
    goblins = state["turns"][2:]
    assert state["turns"] == state["turn_order"] == ["c1", "c2", *goblins]
    assert len({each["initiative"] for each in state["contestants"][2:]}) == 1
    assert state["awaiting"][0]["may_delay"]

    ada = table.token("player", "Ada")
    problem(table.send("delay", ada, actor="Bo"), 403)
    problem(table.send("act_now", ada, actor="Ada"), 403)
    assert turns(table.play("delay", ada, after="Bo")) == ["c2", "c1", *goblins]
    table.play("pass", actor="Bo")
    assert turns(table.play("act_now", actor="Bo")) == ["c2", "c1", *goblins]
    assert turns(finish_round(table)) == ["c1", "c2", *goblins]

    table.play("pass", actor="Ada")
    assert turns(table.play("adjust", actor="Ada", initiative=-9)) == ["c2", *goblins]
    assert turns(finish_round(table)) == ["c2", *goblins, "c1"]
    assert [event["type"] for event in table.events()].count("initiative") == 1
    assert interventions(table) == [
        "By the GM's word, Bo acts next, in an extra turn.",
        "By the GM's word, Ada has an initiative of -9.",
    ]


@pytest.mark.parametrize("ruleset", ["dice", "d20"])
def test_an_extra_turn_has_dice_of_its_own(client, ruleset):
    table, faces = table_of(client, ruleset), set()
    for _ in range(4):
        faces.add(table.play("act", actor="Ada", target="c3")["events"][0]["faces"][0])
        if table.state()["turns"][0] == "c1":
            table.play("pass", actor="Ada")
        table.play("act_now", actor="Ada")
    assert len(faces) > 2
    assert len(interventions(table)) == 4


def test_a_turn_that_is_put_off_does_not_start_twice(client):
    mending = {"name": "Ada", "max_hp": 90, "abilities": [{"on": "turn_start", "do": {"heal": 5}}]}
    table = table_of(client, "d20", SHEETS["d20"] | mending)
    table.play("delay", actor="Ada", after="Bo")
    state = table.play("pass", actor="Bo")["state"]
    assert (state["turns"][0], state["contestants"][0]["hp"]) == ("c1", 65)
    assert finish_round(table)["state"]["contestants"][0]["hp"] == 70


@every_ruleset
def test_a_new_name_side_and_sheet_hold_until_they_are_taken_back(client, ruleset):
    table, tough = table_of(client, ruleset, hidden=True), "ac" if ruleset == "d20" else "armor"
    before, watcher = table.state(), table.token("spectator")
    assert "new_side" in problem(table.send("adjust", actor="c3", side="Rebels"), 422)["detail"]
    table.play("adjust", actor="Goblin 1", name="Snag", side="Rebels", new_side=True, **{tough: 17})
    state = table.play("adjust", actor="Snag", rank="back", conditions=[{"name": "Marked"}])["state"]
    snag = state["contestants"][2]
    assert (snag["name"], snag["side"], snag["rank"], snag[tough]) == ("Snag", "Rebels", "back", 17)
    assert [each["label"] for each in state["contestants"][3:]] == ["Goblin 2", "Goblin 3"]
    assert texts(table, watcher)[-2:] == [
        "By the GM's word, Goblin 1 is now called Snag and goes over to Rebels.",
        "By the GM's word, Snag moves to the back rank.",
    ]
    assert not any("revised" in event or "command" in event for event in table.events(watcher)[-2:])
    assert "Rebels (Snag)" in client.get(f"{table.url}/recap").text
    assert [side["name"] for side in table.read("/odds", trials=200)["sides"]] == ["Party", "Cave", "Rebels"]
    fork = answer(client.post(f"{table.url}/forks", json={}), 201)
    assert fork["state"]["contestants"] == state["contestants"]

    table.play("undo")
    assert table.play("undo")["state"] | {"version": 0} == before | {"version": 0}
    assert table.read("/curve", trials=100)["sides"] == ["Party", "Cave", "Rebels"]
    assert len(interventions(table)) == 4


@every_ruleset
def test_a_new_side_rolls_alone_and_the_removed_have_not_fled(client, ruleset):
    table = table_of(client, ruleset)
    table.play("join", side="Wolves", new_side=True, contestants=[SHEETS[ruleset] | {"name": "Wolf"}])
    gone = table.play("remove", actor="Ada")["state"]["contestants"][0]
    assert (gone["out"], gone["removed"], gone.get("yielded")) == (True, True, None)
    assert list(finish_round(table)["state"]["awaiting"][0]["rollers"]) == ["c6"]
    assert len(turns(table.play("initiative"))) == 5
    table.play("end")
    assert "fled" not in client.get(f"{table.url}/recap").text
    assert "By the GM's word, Ada is removed from the contest." in interventions(table)


@every_ruleset
def test_only_the_gm_aims_at_an_ally_with_a_roll_that_the_dice_cannot_give(client, ruleset):
    table = table_of(client, ruleset)
    table.play("adjust", actor="Bo", reacts="auto")
    move = {"actor": "Ada", "target": "Bo"} | (
        {"roll": 0} if ruleset == "cards" else {"roll": 45, "damage_roll": 30}
    )
    problem(table.send("act", **move), 422)
    ada = table.token("player", "Ada", table_rolls=True)
    assert problem(table.send("act", ada, overrule=True, **move), 403)["field"] == "overrule"
    step = table.play("act", overrule=True, **move)
    assert step["events"][0]["overruled"]
    lost = sum(step["state"]["contestants"][1]["damage"].values())
    assert (step["events"][0]["card"], lost > 0) == (0, True) if ruleset == "cards" else lost == 30
    assert interventions(table)[-1].endswith("The GM has overruled the rules.")


@every_ruleset
def test_there_are_odds_with_a_side_that_everyone_has_left(client, ruleset):
    table = table_of(client, ruleset)
    table.play("adjust", actor="Bo", side="Alone", new_side=True)
    table.play("adjust", actor="Bo", side="Party")
    assert table.read("/odds", trials=200)["sides"][2]["win_rate"] == 0


def test_a_new_attack_is_read_as_meant_and_a_latecomer_comes_at_once(client):
    table = table_of(client, "dice")
    table.play("join", side="Cave", contestants=[{"name": "Ogre", "arrives": 9}])
    assert "arrives" not in table.play("adjust", actor="Ogre", arrives=1)["state"]["contestants"][-1]
    step = table.play(
        "adjust", actor="Ada", skills={"Bow": 4}, attacks=[{"name": "Bow", "damage": 3}], drop=["club"]
    )
    (bow,) = step["state"]["awaiting"][0]["attacks"]
    assert (bow["name"], bow["skill"], bow["ranged"]) == ("Bow", "Bow", True)


def test_a_stored_character_gets_back_their_wounds_and_not_the_new_sheet(client):
    stored = Hero(client, name="Ada", attributes={"BE": 12})
    table = table_of(client, "dice", {"character": stored.id})
    table.play("adjust", actor="Ada", hurt={"BE": 3})
    state = table.play("adjust", actor="Ada", name="Giant", attributes={"BE": 30})["state"]
    assert state["contestants"][0]["attributes"]["BE"] == 27
    table.play("end")
    answer(client.post(f"{table.url}/carry-back", json={}))
    assert (stored.state()["name"], stored.state()["damage"]) == ("Ada", {"BE": 3})
