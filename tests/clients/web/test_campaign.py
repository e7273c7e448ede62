"""Looking back on contests, and changing a stored character without losing anything."""

import re

from playwright.sync_api import expect

from tests.clients.web.seats import tick
from tests.clients.web.visitor import (
    arrive,
    button,
    choose,
    drop_file,
    field,
    go,
    press,
    settle,
    submit_dialog,
)
from tests.support.contests import Table, example


def store(client, sheet, **setting):
    response = client.post("/v1/characters", json={"character": sheet, **setting})
    assert response.status_code == 201, response.text
    return response.json()["id"]


def unhurt(client, character):
    return client.get(f"/v1/characters/{character}").json()["unhurt"]


def test_contests_are_renamed_tagged_filtered_and_told_from_their_forks(page, server, client):
    ysolde = store(client, {"name": "Ysolde", "attributes": {"BE": 30}})
    setup = example("duel", name="At the ford")
    setup["sides"][0]["contestants"] = [{"character": ysolde}]
    table = Table(client, setup)
    table.play("auto", until="contest")
    fork = client.post(f"{table.url}/forks", json={"at": 2}).json()["id"]

    arrive(page, server, f"/play/{table.id}")
    press(page, "Name and tags")
    page.get_by_role("combobox", name="Tags").fill("Thaw 1/2")
    press(page, "Save")
    expect(page.locator(".error")).to_contain_text("no slash or comma")
    submit_dialog(page, "Save", Name="Ambush at the ford", Tags="Thaw #2?, Session 4")
    expect(page.locator("h1")).to_have_text("Ambush at the ford")
    page.get_by_role("link", name="Thaw #2?").click()
    rows = page.locator(".listing > li")
    expect(rows).to_have_count(1)
    press(page, "Recap of this tag")
    expect(page.get_by_role("dialog")).to_contain_text(table.read("/recap")["text"])
    with page.expect_download() as saving:
        press(page, "Save as Markdown")
    assert saving.value.path().read_text() == client.get("/v1/tags/Thaw %232%3F/recap").json()["markdown"]
    page.keyboard.press("Escape")

    page.get_by_text("Filters").click()
    field(page, "Tag").select_option("")
    field(page, "Character").select_option(ysolde)
    expect(rows).to_have_count(2)
    field(page, "Status").select_option("active")
    expect(rows).to_have_count(1)
    expect(rows.locator("a.what")).to_have_attribute("href", f"#/play/{fork}")
    field(page, "Begun until").fill("2001-01-01")
    expect(page.get_by_text("Nothing found")).to_be_visible()

    go(page, f"/characters/{ysolde}")
    record = client.get(f"/v1/characters/{ysolde}/record").json()
    expect(page.locator(".record")).to_contain_text(f"Damage taken{record['damage_taken']}")
    page.get_by_role("link", name="Fork at event 2: see the original").click()
    page.wait_for_url(re.compile(f"replay/contests/{table.id}"))


def test_the_library_keeps_its_search_and_its_place_and_doubles_nobody(page, server, client):
    world = client.post("/v1/worlds", json={"name": "Marsh"}).json()["id"]
    roster = "name,BE\n" + "".join(f"Reed {number:02},9\n" for number in range(40))
    arrive(page, server, "/library/characters")
    field(page, "Import into").select_option(world)
    drop_file(page, "reeds.csv", roster)
    expect(page.get_by_text("Stored 40 characters")).to_be_visible()
    drop_file(page, "reeds.csv", roster + "Reed 40,9\n")
    submit_dialog(page, "Store only the 1 new one")
    reeds = client.get("/v1/characters", params={"q": "reed"}).json()["items"]
    assert len(reeds) == 41
    assert client.get(f"/v1/characters/{reeds[0]['id']}").json()["world"]["id"] == world

    with page.expect_response(re.compile("q=reed")):
        page.get_by_role("searchbox").fill("reed")
    press(page, "Show more")
    rows = page.locator(".listing > li")
    expect(rows).to_have_count(41)
    name = rows.nth(38).locator("strong").inner_text()
    page.get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    page.go_back()
    expect(page.get_by_role("link", name=name)).to_be_in_viewport()
    press(page, f"Delete {name}")
    submit_dialog(page, "Delete")
    expect(rows).to_have_count(40)
    expect(page.get_by_role("searchbox")).to_have_value("reed")
    expect(field(page, "Import into")).to_have_value(world)


def test_amending_a_traveller_from_an_older_tab_loses_nothing(page, server, client):
    arcane = {"groups": {"Arcane": {"attributes": ["AP", "AE"], "endurance": "AE"}}}
    attacks = [{"name": "Sword", "dice": "1d8+1"}, {"name": "Drain", "damage": 2, "harms": "AE"}]
    sheet = {"name": "Vesna", "skills": {"Shield": 1}, "defense": "Shield", "attacks": attacks}
    vesna = store(client, sheet, world=arcane)
    send = f"/v1/characters/{vesna}/commands"
    client.post(send, json={"type": "visit", "world": {"dice": [6, 20]}}).raise_for_status()
    arrive(page, server, f"/characters/{vesna}")
    client.post(
        send, json={"type": "amend", "set_attacks": [{"name": "Sling", "damage": 1}]}
    ).raise_for_status()
    before = unhurt(client, vesna)

    press(page, "Amend")
    field(page, "Armor").fill("2")
    field(page, "Defends with").fill("")
    press(page.get_by_role("dialog"), "Amend")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Sling")
    submit_dialog(page, "Amend")
    del before["defense"]
    assert unhurt(client, vesna) == before | {"armor": 2}

    press(page, "Amend")
    client.post(send, json={"type": "amend", "set_attacks": [{"name": "Club", "damage": 2}]})
    stored = {attack["name"]: attack for attack in unhurt(client, vesna)["attacks"]}
    for place in (2, 1):
        button(page, "Move this attack up").nth(place).click()
    press(page.get_by_role("dialog"), "Amend")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Club")
    submit_dialog(page, "Amend")
    assert unhurt(client, vesna)["attacks"] == [stored[name] for name in ("Sling", "Sword", "Drain", "Club")]
    expect(page.locator(".history li").first).to_contain_text("in the order Sling, Sword, Drain and Club")


def test_growth_asks_about_a_new_trait_and_the_last_command_can_be_taken_back(page, server, client):
    sheet = {"name": "Ulla", "qualities": {"Sword": "Good"}}
    ulla = store(client, sheet, ruleset="cards")
    arrive(page, server, f"/characters/{ulla}")
    press(page, "Grow")
    field(page, "Trait").fill("Swrod")
    press(page.get_by_role("dialog"), "Grow")
    expect(page.locator(".error")).to_contain_text(
        re.compile("Swrod is not on the sheet; did you mean '?Sword")
    )
    tick(page, "Add Swrod")
    submit_dialog(page, "Grow")
    expect(page.locator(".character")).to_contain_text("Swrod")
    press(page, "Undo")
    expect(page.get_by_role("dialog")).to_contain_text("Swrod")
    submit_dialog(page, "Take it back")
    expect(page.locator(".character")).not_to_contain_text("Swrod")

    press(page, "Grow")
    tick(page, "It is a new power")
    submit_dialog(page, "Grow", Trait="Flight", Kind="magic")
    assert unhurt(client, ulla)["powers"]["Flight"]["kind"] == "magic"


def test_a_character_takes_a_breather_and_travels_only_where_they_can(page, server, client):
    worlds = {
        "Home": {},
        "Abroad": {},
        "Of cards": {"power_kinds": ["magic"]},
        "Of lore": {"groups": {"Old": {"attributes": ["Lore", "Grit"], "endurance": "Grit"}}},
    }
    ids = {
        name: client.post("/v1/worlds", json={"name": name, **each}).json()["id"]
        for name, each in worlds.items()
    }
    tam = store(client, {"name": "Tam", "attributes": {"BE": 20}, "skills": {"Lore": 1}}, world=ids["Home"])
    arrive(page, server, f"/characters/{tam}")
    press(page, "Hurt")
    submit_dialog(page, "Hurt", Points="10")
    press(page, "Rest")
    choose(page, "A breather")
    submit_dialog(page, "Rest", Percent="25 %")
    expect(page.locator(".character .vital").first).to_contain_text("15 of 20")

    press(page, "Travel")
    expect(field(page, "To the world")).to_have_value("")
    assert set(worlds) & set(field(page, "To the world").locator("option").all_inner_texts()) == {"Abroad"}
    field(page, "To the world").select_option(ids["Abroad"])
    submit_dialog(page, "Travel")
    expect(page.locator(".page-head")).to_contain_text("Abroad")


def test_an_example_replaces_a_typed_world_only_when_that_is_confirmed(page, server):
    arrive(page, server, "/worlds/new")
    field(page, "Name").fill("My own")
    press(page, "High fantasy")
    submit_dialog(page, "Cancel")
    expect(field(page, "Name")).to_have_value("My own")
    press(page, "High fantasy")
    submit_dialog(page, "Replace it")
    settle(page)
    expect(field(page, "Name")).to_have_value("High fantasy")


def test_a_world_that_was_changed_elsewhere_is_replaced_only_at_the_second_press(page, server, client):
    path = "/v1/worlds/" + client.post("/v1/worlds", json={"name": "Fen"}).json()["id"]
    arrive(page, server, path.removeprefix("/v1"))
    client.put(path, json={"name": "Fen", "budget": 5}).raise_for_status()
    field(page, "Point budget").fill("9")
    press(page, "Save the world")
    expect(page.get_by_text("changed elsewhere")).to_be_visible()
    assert client.get(path).json()["world"]["budget"] == 5
    press(page, "Save the world")
    page.wait_for_url(re.compile("library/worlds"))
    assert client.get(path).json()["world"]["budget"] == 9
