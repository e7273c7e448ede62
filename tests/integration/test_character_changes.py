"""A stored character in whole fights, and changes to one that lose nothing and can be taken back."""

import pytest

from tests.support.characters import Hero, answer, duel
from tests.support.contests import example, problem
from tests.support.logs import verified

FIREBALL = {"name": "Fireball", "damage": 2, "uses": 3, "per": "day", "spent": 1}
MEND = {"name": "Mend", "heals": 4, "uses": 2, "per": "day"}
MAGE = {"attributes": {"BE": 14}, "actions": 2, "attacks": [FIREBALL], "aids": [MEND]}


def last_text(hero):
    return hero.events()[-1]["text"]


def test_one_who_enters_hurt_is_healed_up_to_unhurt_and_comes_back_with_less_uses(client):
    mage = Hero(client, **MAGE)
    assert mage.do("hurt", damage={"BE": 7})["uses_left"] == {"Fireball": 2, "Mend": 2}
    table = duel(client, mage.entry)
    assert table.state()["contestants"][0]["unhurt"] == {"BE": 14}
    table.play("act", actor="c1", aid="Mend")
    table.play("act", actor="c1", attack="Fireball", roll=20)
    table.play("react", actor="c2", roll=1)
    assert table.play("adjust", actor="c1", heal={"BE": 9})["events"][0]["healed"] == {"BE": 3}
    table.play("end")
    answer(client.post(f"{table.url}/carry-back", headers={"Authorization": f"Bearer {table.token('gm')}"}))
    assert (mage.state()["damage"], mage.state()["uses_left"]) == ({}, {"Fireball": 1, "Mend": 1})
    assert duel(client, mage.entry).state()["contestants"][0]["move_uses"] == {"Fireball": 1, "Mend": 1}
    assert mage.do("heal", uses={"mend": 5})["uses_left"] == {"Fireball": 1, "Mend": 2}
    assert mage.do("rest")["uses_left"] == {"Fireball": 3, "Mend": 2}


@pytest.mark.parametrize(
    ("sheet", "hurt", "left"),
    [
        (MAGE, {"damage": {"BE": 5, "ME": 3}, "fatigue": {"BE": 1}}, {"BE": 4, "ME": 1}),
        ({"ruleset": "cards"}, {"damage": {"body": 3}}, {"body": 2}),
    ],
)
def test_a_percent_rest_gives_back_a_share_of_each_endurance_and_no_uses(client, sheet, hurt, left):
    hero = Hero(client, **sheet)
    before = hero.do("hurt", **hurt)
    state = hero.do("rest", percent=20)
    assert (state["damage"], state["fatigue"], state["uses_left"]) == (left, {}, before["uses_left"])
    assert problem(hero.send("rest", percent=20, days=1), 422)["field"] == "percent"


def test_an_amendment_keeps_what_the_present_world_hides_or_flattens(client):
    attacks = [{"name": "Sword", "dice": "1d8+1"}, {"name": "Hex", "skill": "AP", "damage": 2}]
    home = example("worlds/high-fantasy")
    hero = Hero(client, home, attacks=attacks, defense="Dodge")
    stored = hero.state()["unhurt"]["attacks"]
    away = hero.do("visit", world={"dice": [6]})["sheet"]["attacks"]
    assert away == [{"name": "Sword", "damage": 5}]
    assert hero.do("amend", armor=2, attacks=away)["unhurt"]["attacks"] == stored
    assert last_text(hero) == "Hero changes armor from 0 to 2."
    state = hero.do("amend", defense="", set_attacks=[{"name": "Bow", "dice": "1d6"}], remove=["hex"])
    assert [each["name"] for each in state["unhurt"]["attacks"]] == ["Sword", "Bow"]
    assert "defense" not in state["unhurt"]
    assert last_text(hero) == (
        "Hero changes defense from Dodge to none, gains Bow (dice 1d6, damage 3) "
        "and loses Hex (skill AP, damage 2)."
    )


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (
            {"set_attacks": [{"name": "Axe", "damage": 1}, {"name": "axe", "damage": 2}]},
            "set_attacks[1].name",
        ),
        ({"set_attacks": [{"name": "Axe", "dice": "1d7"}]}, "set_attacks[0].dice"),
        ({"set_aids": [{"name": "Fireball", "heals": 1}]}, "set_aids"),
        ({"set_attacks": [{"name": f"Dart {n}", "damage": 1} for n in range(48)]}, "set_attacks"),
        ({"remove": ["Firebal"]}, "remove[0]"),
    ],
)
def test_a_bad_amendment_is_refused_at_its_field(client, change, field):
    assert problem(Hero(client, **MAGE).send("amend", **change), 422)["field"] == field


def test_an_amended_move_keeps_todays_uses(client):
    mage = Hero(client, **MAGE)
    stronger = {"name": "Fireball", "damage": 3, "uses": 4, "per": "day"}
    assert mage.do("amend", set_attacks=[stronger])["uses_left"]["Fireball"] == 3
    mage.do("amend", remove=["Fireball"])
    assert mage.do("amend", set_attacks=[stronger])["uses_left"]["Fireball"] == 4


def test_a_new_trait_can_be_asked_about_and_commands_are_taken_back_one_by_one(client):
    hero = Hero(client, skills={"Sword": 2})
    states = [hero.state()]
    refusal = problem(hero.send("award", trait="Swrod", new_trait=False), 422)
    assert (refusal["code"], "did you mean 'Sword'" in refusal["detail"]) == ("new_trait", True)
    states.append(hero.do("petition", trait="sword", new_trait=False))
    states.append(hero.do("ruling", granted=True))
    hero.do("award", trait="Swrod")
    for told in ("the skill Swrod", "is granted the petition", "petitions to raise"):
        preview = answer(client.get(f"{hero.url}/undo"))
        assert told in preview["text"]
        state = hero.do("undo", expected_version=preview["version"])
        assert state == states.pop() | {"version": state["version"]}
    problem(hero.send("undo"), 409)
    assert answer(client.get(f"{hero.url}/undo"))["command"] is None


def test_history_keeps_the_name_of_the_time_with_an_old_snapshot_too(server, client):
    hero = Hero(client)
    hero.do("amend", name="Zed")
    hero.do("rest")
    hero.do("undo")
    assert hero.do("undo")["name"] == "Hero"
    hero.do("amend", name="Yan")
    assert [event["text"].split()[0] for event in hero.events()] == [
        "Hero",
        "Hero",
        "Zed",
        "Zed",
        "Zed",
        "Hero",
    ]
    told, key = hero.events(), f"upperhand:{{default}}:character:{hero.id}:snapshot"
    with server.redis() as redis:
        redis.set(key, redis.get(key).replace(b'"names"', b'"gone"').replace(b'"undo_to"', b'"lost"'))
    assert (hero.events(), hero.do("undo")["name"]) == (told, "Hero")


def test_a_contest_is_not_reopened_until_its_carrying_back_is_undone(client):
    hero = Hero(client)
    table = duel(client, hero.entry | {"count": 2})
    table.play("adjust", actor="Hero 2", hurt={"BE": 3})
    table.play("end")
    (line,) = answer(client.post(f"{table.url}/carry-back"))["characters"]
    assert (line["status"], line["copies"]) == ("copies", ["c1", "c2"])
    answer(client.post(f"{table.url}/carry-back", json={"contestants": ["Hero 2"]}))
    assert problem(table.send("reopen"), 409)["code"] == "already_carried"
    assert table.read("/undo")["command"] is None
    assert hero.do("undo")["damage"] == {}
    table.play("reopen")
    table.play("adjust", actor="c2", hurt={"BE": 1})
    table.play("end")
    answer(client.post(f"{table.url}/carry-back", json={"contestants": ["c2"]}))
    assert hero.state()["damage"] == {"BE": 4}


def test_a_scene_starts_at_the_table_with_the_party_as_it_now_stands(client):
    mage, guard = Hero(client, name="Mage", **MAGE), Hero(client, name="Guard")
    mage.do("hurt", damage={"BE": 4})
    foes = [{"name": "Rat", "count": 2}]
    scenes = [
        {"name": "Nap", "rest": {"percent": 20}},
        {"name": "Lair", "foes": foes, "front": ["Guard"], "surprised": "foes", "order": "opposed"},
    ]
    adventure = {"name": "Barrow", "party": {"contestants": [mage.entry, guard.entry]}, "scenes": scenes}

    def start(**choice):
        return client.post("/v1/scenes", json={"adventure": adventure} | choice)

    state = answer(start(scene="lair", tags=["day 1"]), 201)["state"]
    first, _, rat, _ = state["contestants"]
    assert (state["name"], state["order"], state["tags"]) == ("Barrow: Lair", "opposed", ["day 1"])
    assert (first["character"], first["attributes"]["BE"], first["rank"]) == (mage.id, 10, "back")
    assert (first["unhurt"], rat["surprised"]) == ({"BE": 14}, True)
    assert [problem(start(scene=scene), 422)["field"] for scene in (0, 2, "Den")] == ["scene"] * 3
    foes[0]["armor"], foes[0]["attacks"] = 1, [{}]
    assert problem(start(scene=1), 422)["field"] == "adventure.scenes[1].foes[0].attacks[0].damage"


def test_a_simulated_adventures_scene_verifies_and_starts_with_the_party_as_it_is_by_then(client):
    mage = Hero(client, name="Mage", **MAGE)
    scenes = [
        {"name": name, "foes": [{"name": "Rat"}], "if_lost": then}
        for name, then in (("Hall", "Lair"), ("Lair", None))
    ]
    body = {"adventure": {"party": {"contestants": [mage.entry]}, "scenes": scenes}, "trials": 20, "seed": 1}
    url = f"/v1/adventures/{answer(client.post('/v1/adventures', json=body), 202)['id']}"
    while answer(client.get(url, params={"wait": 30}))["status"] in ("queued", "running"):
        pass
    assert verified(client.get(f"{url}/trials/0/scenes/1/export").content).outcome
    assert answer(client.get(f"{url}/trials/0/scenes/1/recap"))["text"].startswith("Lair: Party (Mage) met")
    mage.do("hurt", damage={"BE": 4})
    state = answer(client.post(f"{url}/contests", json={"scene": "Lair"}), 201)["state"]
    assert state["contestants"][0]["attributes"]["BE"] == 10
