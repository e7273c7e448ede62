"""Stored characters in contests: entering, petitioning, and carrying the outcome back."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.characters import DUMMY, Hero, answer, duel, example_world, store_world
from tests.support.contests import bearer, problem


def ended_with(table, **hurt):
    table.play("adjust", actor="c1", hurt=hurt)
    table.play("end")
    return table


def carry(client, url, **body):
    return answer(client.post(f"{url}/carry-back", json=body))["characters"]


def statuses(report):
    return [line["status"] for line in report]


def test_a_character_enters_as_they_stand_and_brings_their_world(client):
    mage = Hero(client, store_world(client, example_world("high-fantasy")), attributes={"AS": 15})
    mage.do("hurt", damage={"AS": 2})
    table = duel(client, mage.entry | {"name": "The stranger"})
    entered, opponent = table.state()["contestants"]
    assert (entered["name"], entered["character"], entered["attributes"]["AS"]) == (
        "The stranger",
        mage.id,
        13,
    )
    assert opponent["attributes"]["AS"] == 10
    mage.do("heal", all=True)
    assert table.state()["contestants"][0] == entered
    assert [each["id"] for each in answer(client.get(f"{mage.url}/contests"))["items"]] == [table.id]


def test_a_visitors_foreign_attributes_are_left_off_the_contests_sheet(client):
    mage = Hero(client, example_world("high-fantasy"), attributes={"AS": 15})
    table = duel(client, DUMMY, world={})
    table.play("join", side="Ours", contestants=[mage.entry])
    assert sorted(table.state()["contestants"][2]["attributes"]) == sorted(
        table.state()["contestants"][0]["attributes"]
    )
    assert len(answer(client.get(f"{mage.url}/contests"))["items"]) == 1


def test_editing_or_deleting_a_world_changes_no_contest(client):
    world = store_world(client, {"skills": {"Taunt": {"attribute": "MI"}}})
    table = duel(client, {"attributes": {"MI": 15}}, {}, world=world, skill="Taunt")
    before = table.events()
    answer(client.put(f"/v1/worlds/{world}", json={"skills": {"Taunt": {"attribute": "BP"}}}))
    client.delete(f"/v1/worlds/{world}")
    assert table.events() == before
    assert table.play("act", actor="c1", roll=10)["events"][0]["score"] == 15


def test_the_budget_is_never_checked_on_a_sheet_written_in_a_contest(client):
    assert duel(client, DUMMY, world=store_world(client, {"budget": 0})).state()["status"] == "active"


def test_a_character_who_cannot_enter_is_refused_by_field(client):
    knight, mage = Hero(client, {"name": "Here"}), Hero(client, {"name": "There"})
    psychic = Hero(client, ruleset="cards")
    for first, second, field, words in [
        ({"character": "nobody"}, DUMMY, "sides[0].contestants[0].character", "no stored character"),
        (knight.entry | {"armor": 2}, DUMMY, "sides[0].contestants[0].armor", "their own sheet"),
        (knight.entry, psychic.entry, "sides[1].contestants[0].character", "is a cards character"),
        (knight.entry, mage.entry, "world", "different worlds (Here, There)"),
    ]:
        setup = {"sides": [{"contestants": [first]}, {"contestants": [second]}]}
        refusal = problem(client.post("/v1/contests", json=setup), 422)
        assert refusal["field"] == field
        assert words in refusal["detail"]


def test_a_granted_petition_allows_a_substitute_skill_and_a_denied_one_does_not(client):
    cook = {"name": "Cook", "skills": {"Cooking": -2, "Knife": 5}}
    table = duel(client, cook, {"name": "Rival"}, skill="Cooking", order="simultaneous", max_rounds=9)
    player = table.token("player", "c1", table_rolls=True)
    problem(table.send("act", player, actor="Cook", skill="Knife"), 403)
    for granted, skill, score in ((False, "Cooking", 8), (True, "Knife", 15)):
        asked = table.play("petition", player, actor="Cook", skill="knife", argument="Carved garnish")
        assert {"command": "ruling", "argument": "Carved garnish"}.items() <= next(
            each for each in asked["state"]["awaiting"] if each["command"] == "ruling"
        ).items()
        problem(table.send("ruling", player, granted=True), 403)
        table.play("ruling", granted=granted)
        action = table.play("act", player, actor="Cook", roll=10)["events"][0]
        assert (action["skill"], action["score"]) == (skill, score)
        table.play("auto", until="round")
    problem(table.send("ruling", granted=True), 409)


def test_a_contest_is_carried_back_once_however_many_ask_at_once(client):
    hero, foe = Hero(client), Hero(client)
    table = duel(client, hero.entry, foe.entry)
    assert "still active" in problem(client.post(f"{table.url}/carry-back"), 409)["detail"]
    table.play("adjust", actor="c2", hurt={"ME": 1})
    ended_with(table, BE=3)
    with ThreadPoolExecutor(8) as pool:
        reports = list(pool.map(lambda _: carry(client, table.url), range(8)))
    assert sorted(map(statuses, reports)) == [["already_carried"] * 2] * 7 + [["carried"] * 2]
    assert all(report[0]["event"] == hero.events()[-1] for report in reports)
    assert (hero.state()["damage"], foe.state()["damage"]) == ({"BE": 3}, {"ME": 1})


def test_what_is_carried_back_is_a_change_to_the_sheet_as_it_is_by_then(client):
    hero = Hero(client, skills={"sword": 2})
    hero.do("hurt", damage={"ME": 4})
    table = duel(client, {"skills": {"SWORD": 1}}, hero.entry)
    table.play("adjust", actor="c2", hurt={"Sword": 2, "ME": 1})
    table.play("end")
    hero.do("heal", all=True)
    hero.do("hurt", damage={"Sword": 1})
    hero.do("award", trait="ME", points=5)
    carry(client, table.url)
    state = hero.state()
    assert (state["damage"], state["sheet"]["attributes"]["ME"]) == ({"sword": 2, "BS": 1, "ME": 1}, 14)


def test_spent_uses_tax_and_the_gms_healing_are_carried_back(client):
    bolt = {"level": "Good", "uses": 3, "tax": 1}
    witch = Hero(
        client, ruleset="cards", powers={"Bolt": bolt}, wounds={"body": 3}, attacks=[{"skill": "Bolt"}]
    )
    witch.do("use", power="Bolt")
    table = duel(client, witch.entry, {"name": "Hunter"})
    table.play("act", actor="c1", roll=1)
    table.play("react", actor="c2", roll=4)
    table.play("adjust", actor="c1", heal={"body": 2})
    table.play("end")
    carry(client, table.url)
    state = witch.state()
    assert (state["uses_left"], state["fatigue"], state["damage"]) == ({"Bolt": 1}, {"mind": 2}, {"body": 1})


def test_damage_to_an_attribute_first_met_in_a_contest_stays_and_heals(client):
    hero = Hero(client)
    carry(client, ended_with(duel(client, hero.entry, world=example_world("high-fantasy")), AE=3).url)
    assert (hero.state()["damage"], hero.state()["dormant"]) == ({"AE": 3}, ["AP", "AS", "AE"])
    assert hero.do("rest")["damage"] == {"AE": 1}


def test_of_a_characters_copies_only_a_chosen_one_is_carried_back(client):
    hero = Hero(client)
    table = ended_with(duel(client, hero.entry | {"count": 2}), BE=3)
    assert statuses(carry(client, table.url)) == ["copies"]
    for chosen in (["c1", "c2"], ["c3"], ["Hero"]):
        problem(client.post(f"{table.url}/carry-back", json={"contestants": chosen}), 422)
    assert len(hero.events()) == 1
    assert statuses(carry(client, table.url, contestants=["c1"])) == ["carried"]
    assert statuses(carry(client, table.url, contestants=["c2"])) == ["already_carried"]
    assert hero.state()["damage"] == {"BE": 3}


def test_a_deleted_character_is_passed_over_and_only_the_gm_carries_back(client):
    gone, kept = Hero(client), Hero(client)
    table = duel(client, gone.entry, kept.entry)
    player, gm = table.token("player", "c1"), table.token("gm")
    ended_with(table, BE=1)
    client.delete(gone.url)
    problem(client.post(f"{table.url}/carry-back", headers=bearer(player)), 403)
    report = answer(client.post(f"{table.url}/carry-back", headers=bearer(gm)))["characters"]
    assert statuses(report) == ["missing", "carried"]
    problem(client.get(gone.url), 404)


def test_of_a_contest_its_fork_and_its_import_only_one_is_carried_back(client):
    hero = Hero(client)
    table = ended_with(duel(client, hero.entry), BE=3)
    fork = f"/v1/contests/{answer(client.post(f'{table.url}/forks', json={'at': 2}), 201)['id']}"
    answer(client.post(f"{fork}/commands", json={"type": "end"}))
    assert statuses(carry(client, fork)) == ["carried"]
    exported = table.read("/export")
    client.delete(fork)
    imported = f"/v1/contests/{answer(client.post('/v1/contests/import', json=exported), 201)['id']}"
    for url in (table.url, imported):
        assert problem(client.post(f"{url}/carry-back"), 409)["code"] == "already_carried"
    assert hero.state()["damage"] == {"BE": 3}


def test_simulations_never_touch_a_character(client):
    hero = Hero(client, attributes={"BE": 3})
    setup = {"sides": [{"contestants": [hero.entry]}, {"contestants": [DUMMY]}]}
    submitted = answer(client.post("/v1/simulations", json={"contest": setup, "trials": 50}), 202)
    url = f"/v1/simulations/{submitted['id']}"
    simulated = answer(client.get(url, params={"wait": 30}, timeout=40))["result"]["contestants"][0]
    assert (simulated["name"], simulated["damage_taken"] > 0) == ("Hero", True)
    assert answer(client.get(f"{hero.url}/contests"))["items"] == []
    fork = f"/v1/contests/{answer(client.post(f'{url}/trials/0/forks', json={'at': 1}), 201)['id']}"
    answer(client.post(f"{fork}/commands", json={"type": "end"}))
    assert problem(client.post(f"{fork}/carry-back"), 409)["code"] == "simulated"
    assert len(hero.events()) == 1


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_a_stored_character_with_only_a_name_enters_a_contest(client, ruleset):
    stored = client.post("/v1/characters", json={"ruleset": ruleset, "character": {"name": "Nobody"}}).json()
    sides = [{"contestants": [{"character": stored["id"]}]}, {"contestants": [{}]}]
    step = client.post("/v1/contests", json={"sides": sides}).json()
    assert step["state"]["contestants"][0]["character"] == stored["id"]
