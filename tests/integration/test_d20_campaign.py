"""Stored d20 characters, from one fight to the next."""

import pytest

from tests.support.characters import Hero, answer
from tests.support.contests import Table, problem
from tests.support.d20 import creature

WIZARD = {"class": "wizard", "level": 5}
FIGHTER = {"class": "fighter", "level": 4}
OGRE = creature("Ogre", 11, 59, 6, "2d8+4", control="auto")


def fight(client, *party, foe=OGRE, **terms):
    return Table(client, {"sides": [{"contestants": list(party)}, {"contestants": [foe]}], **terms})


def told(hero):
    return hero.events()[-1]["text"]


def test_rests_give_back_what_the_rules_say(client):
    hero = Hero(client, **FIGHTER)
    assert told(hero) == "Hero is created as a level 4 fighter."
    hero.do("hurt", damage={"HP": 30})
    hero.do("use", power="second wind")
    state = hero.do("rest", length="short", hit_dice=3, roll=10)
    assert (state["sheet"]["hp"], state["uses_left"]["Second Wind"]) == (6 + 10 + 3 * 2, 1)
    assert told(hero) == (
        "Hero takes a short rest: 16 damage to hp healed, 1 use of Second Wind restored, 3 hit dice spent."
    )
    assert hero.do("rest", length="short")["sheet"]["hp"] == 29
    hero.do("hurt", damage={"maximum": 10})
    state = hero.do("rest")
    assert (state["sheet"]["hp"], state["damage"], state["uses_left"]["Hit dice"]) == (36, {}, 2)
    assert hero.do("undo")["sheet"]["max_hp"] == 26


def test_the_dead_come_back_only_when_that_is_meant(client):
    hero = Hero(client, **FIGHTER)
    assert not hero.do("hurt", damage={"hp": 71})["sheet"].get("dead")
    assert hero.do("hurt", damage={"hp": 36})["sheet"]["dead"]
    for refused in (hero.send("rest"), hero.send("heal", all=True)):
        assert "is dead" in problem(refused, 409)["detail"]
    state = hero.do("heal", revive=True)
    assert (state["sheet"]["hp"], state["out"]) == (1, False)
    assert hero.do("undo")["sheet"]["dead"]


def test_a_level_rebuilds_the_hero_and_keeps_amendments_and_wounds(client):
    hero = Hero(client, **FIGHTER, scores={"STR": 20}, hp=40)
    hero.do("hurt", damage={"hp": 5})
    hero.do(
        "amend", ac=21, set_attacks=[{"name": "Maul", "to_hit": 9, "damage": "2d6+5"}], remove=["Javelin"]
    )
    state = hero.do("amend", level=5)
    sheet = state["sheet"]
    assert (state["level"], sheet["hp"], sheet["max_hp"], sheet["ac"]) == (5, 43, 48, 21)
    assert [(each["name"], each["to_hit"]) for each in sheet["attacks"]] == [("Longsword", 8), ("Maul", 9)]
    assert sheet["multiattack"] == [["Longsword or Maul"] * 2]
    assert told(hero).startswith("Hero becomes a level 5 fighter")
    assert hero.do("undo")["level"] == 4


def test_a_fight_is_entered_as_they_stand_and_carried_back(client):
    hero, squire = Hero(client, **WIZARD), Hero(client, **creature("Squire", 10, 4, hero=True))
    hero.do("hurt", damage={"hp": 3})
    hero.do("use", power="Slot 3")
    hero.do("rest", length="short", hit_dice=1, roll=1)
    before = hero.do("hurt", damage={"hp": 2})
    blast = {"name": "Blast", "damage": 9, "tags": ["unerring"], "targets": 2, "uses": 1}
    table = fight(
        client, hero.entry, squire.entry, foe=creature("Lump", 5, 150, attacks=[blast], initiative=50)
    )
    table.play("auto", until="contest")
    assert table.state()["outcome"]
    answer(client.post(f"{table.url}/carry-back", json={}))
    after = hero.state()
    assert after["sheet"]["hp"] == before["sheet"]["hp"] - 9
    assert (after["uses_left"]["Slot 3"], after["uses_left"]["Hit dice"]) == (0, 4)
    assert squire.state()["sheet"]["dead"]
    assert answer(client.get(f"{hero.url}/record"))["text"]
    assert hero.do("undo")["sheet"] == before["sheet"]


def test_a_scene_starts_with_the_characters_as_they_now_stand(client):
    hero = Hero(client, **WIZARD)
    scenes = [{"name": "A", "foes": [OGRE]}, {"name": "Nap", "rest": "short"}, {"name": "B", "foes": [OGRE]}]
    body = {"adventure": {"party": {"contestants": [hero.entry]}, "scenes": scenes}, "trials": 200, "seed": 1}
    url = f"/v1/adventures/{answer(client.post('/v1/adventures', json=body), 202)['id']}"
    result = answer(client.get(url, params={"wait": 60}))["result"]
    assert result["slots_spent"] > 0
    assert "hit_dice_spent" in client.get(f"{url}/csv").text
    assert answer(client.get(f"{url}/trials/0"))["scenes"][0]["events"]
    left = hero.do("hurt", damage={"hp": 7})["sheet"]["hp"]
    started = answer(client.post(f"{url}/contests", json={"scene": "B"}), 201)
    (first, *_) = answer(client.get(f"/v1/contests/{started['id']}/events"))["items"]
    assert first["setup"]["sides"][0]["contestants"][0]["hp"] == left


def test_a_roster_of_heroes_is_stored_and_they_gain_levels(client):
    roster = b"name,class,level\nAda,cleric,2\n"
    (entry,) = answer(client.post("/v1/rosters/import", content=roster), 201)["characters"]
    step = answer(client.post(f"/v1/characters/{entry['id']}/commands", json={"type": "amend", "level": 3}))
    assert (
        step["state"]["unhurt"] == Hero(client, name="Ada", level=3, **{"class": "cleric"}).state()["unhurt"]
    )


def test_a_check_is_a_d20_and_a_modifier_against_a_dc(client):
    hero = Hero(client, **FIGHTER)
    check = hero.check("constitution save", dc=15, roll=[3, 11], edge="advantage")
    assert (check["roll"], check["success"], check["exact_chance"]) == (15, True, "3/4")
    body = {"character": {"scores": {"DEX": 16}}, "skill": "stealth", "modifier": 2, "dc": 26, "roll": 20}
    check = answer(client.post("/v1/checks", json=body))
    assert (check["roll"], check["success"], check["chance"]) == (25, False, 0)


@pytest.mark.parametrize(
    ("command", "fields", "field"),
    [
        ("award", {"trait": "STR"}, "type"),
        ("petition", {"trait": "STR"}, "type"),
        ("ruling", {"granted": True}, "type"),
        ("visit", {"world": {}}, "type"),
        ("hurt", {"fatigue": {"hp": 1}}, "fatigue"),
        ("hurt", {"damage": {"BE": 1}}, "damage.BE"),
        ("amend", {"armor": 1}, "armor"),
        ("amend", {"level": 2}, "level"),
        ("amend", {"sheet": {"hp": 1, "max_hp": 5, "ac": 1}}, "sheet"),
        ("rest", {"length": "short", "hit_dice": 99}, "hit_dice"),
        ("rest", {"length": "short", "hit_dice": 1, "roll": 9}, "roll"),
        ("rest", {"length": "long", "hit_dice": 1}, "hit_dice"),
        ("check", {"skill": "STR"}, "dc"),
    ],
)
def test_what_has_no_meaning_is_refused(client, command, fields, field):
    hero = Hero(client, **creature("Guard", 16, 11))
    assert problem(hero.send(command, **fields), 422)["field"] == field


def test_the_words_of_d20_are_refused_elsewhere(client):
    hero = Hero(client)
    assert problem(hero.send("rest", length="short"), 422)["field"] == "length"
    assert problem(hero.send("amend", level=2), 422)["field"] == "level"
    assert "d20" in problem(client.post("/v1/sheets/cost", json={"character": WIZARD}), 422)["detail"]
