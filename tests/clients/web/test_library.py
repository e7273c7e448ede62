"""Worlds and characters from their making to their deletion, and the lists that hold them."""

import re

from playwright.sync_api import expect

from tests.clients.web.visitor import (
    arrive,
    button,
    choose,
    drop_file,
    field,
    go,
    id_in,
    press,
    submit_dialog,
)
from tests.support.contests import EXAMPLES, Table


def test_a_character_is_made_within_a_worlds_budget_then_fights_rests_and_grows(page, server, client):
    arrive(page, server, "/worlds/new")
    press(page, "High fantasy")
    field(page, "Name").fill("Thin magic")
    field(page, "Point budget").fill("5")
    press(page, "Save the world")
    expect(page.get_by_role("link", name="Thin magic")).to_be_visible()

    go(page, "/characters/new")
    field(page, "Name").fill("Wren of the page")
    field(page, "World").select_option(label="Thin magic")
    field(page, "AE").fill("16")
    expect(field(page, "Point cost")).to_have_text("6 of 5 points")
    press(page, "Create the character")
    expect(page.locator(".error, .form-errors .notice")).to_contain_text("budget")
    field(page, "AE").fill("15")
    press(page, "Create the character")
    character = id_in(page, "characters")

    go(page, "/simulate")
    press(page.get_by_role("region", name="Side 1"), "Add a stored character")
    press(page, "Add Wren of the page")
    expect(page.get_by_text("who enters as they now stand")).to_be_visible()
    press(page, "Play it at the table")
    press(page, "Adjust Wren of the page")
    submit_dialog(page, "Adjust", Points="5")
    press(page, "End it")
    submit_dialog(page, "End the contest")
    press(page, "Carry wounds back to the sheets")
    page.get_by_role("link", name="Wren of the page").click()

    body = page.locator(".character .vital").first
    expect(body).to_contain_text("5 of 10")
    press(page, "Rest")
    submit_dialog(page, "Rest", Days="2")
    expect(body).to_contain_text("9 of 10")
    press(page, "Grow")
    choose(page, "Petition for it")
    submit_dialog(page, "Grow", Trait="Sword", Points="2")
    press(page, "Grant Sword")
    expect(page.locator(".character .skills")).to_have_text("Sword +2")
    events = client.get(f"/v1/characters/{character}/events").json()["items"]
    expect(page.locator(".history span")).to_have_text([event["text"] for event in reversed(events)])


def test_each_of_a_characters_tools_writes_its_event(page, server, client):
    sheet = {"name": "Moth", "powers": {"Flight": "Poor"}}
    character = client.post("/v1/characters", json={"ruleset": "cards", "character": sheet}).json()["id"]
    arrive(page, server, f"/characters/{character}")
    tools = {
        "Hurt": {"Points": "3"},
        "Heal": {},
        "Check": {"Skill": "Flight"},
        "Amend": {"Armor": "2"},
    }
    for tool, typed in tools.items():
        press(page, tool)
        submit_dialog(page, tool, **typed)
    events = client.get(f"/v1/characters/{character}/events").json()["items"]
    assert [event["type"] for event in events[1:]] == [
        "hurt",
        "healed",
        "checked",
        "amended",
    ]
    expect(page.locator(".character .vital").first).to_contain_text("6 of 8")


def test_saving_an_example_world_changes_only_what_was_edited(page, server, client):
    for world in client.get("/v1/examples/worlds").json()["items"]:
        stored = client.post("/v1/worlds", json=world).json()
        arrive(page, server, f"/worlds/{stored['id']}")
        field(page, "Point budget").fill("77")
        press(page, "Save the world")
        page.wait_for_url(re.compile("library/worlds"))
        assert client.get(f"/v1/worlds/{stored['id']}").json()["world"] == world | {"budget": 77}


def test_a_roster_is_stored_searched_paged_and_deleted_from(page, server):
    header = (EXAMPLES / "roster.csv").read_text().splitlines()[0]
    rows = [f"Extra {number:02}" + "," * header.count(",") for number in range(35)]
    drop_file(arrive(page, server, "/library/characters"), "extras.csv", "\n".join([header, *rows]))
    expect(page.get_by_role("link", name="Extra").first).to_be_visible()
    search = page.get_by_role("searchbox")
    with page.expect_response(re.compile("q=extra")):
        search.fill("extra")
    expect(page.locator(".listing li")).to_have_count(30)
    press(page, "Show more")
    expect(page.locator(".listing li")).to_have_count(35)
    expect(button(page, "Show more")).to_have_count(0)

    search.fill("extra 07")
    expect(page.locator(".listing li")).to_have_count(1)
    press(page, "Delete Extra 07")
    submit_dialog(page, "Delete")
    expect(page.get_by_text("Nothing by that name")).to_be_visible()


def test_a_list_that_fails_to_load_says_so_and_can_be_tried_again(page, server, client):
    client.post("/v1/worlds", json={"name": "Worth the wait"}).raise_for_status()
    arrive(page, server, "/library")
    page.context.set_offline(True)
    page.get_by_role("link", name="Worlds").click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_role("link", name="Worth the wait")).to_be_visible()


def test_a_check_asks_before_it_rolls_a_skill_that_may_be_a_slip(page, server, client):
    sheet = {"name": "Archer", "skills": {"Bow": 3}}
    character = client.post("/v1/characters", json={"ruleset": "dice", "character": sheet}).json()["id"]
    press(arrive(page, server, f"/characters/{character}"), "Check")
    dialog = page.get_by_role("dialog")
    field(dialog, "Skill").fill("Bwo")
    press(dialog, "Check")
    expect(dialog).to_contain_text("Bwo is not on the sheet; did you mean 'Bow'?")
    dialog.get_by_label("Roll Bwo all the same").check()
    submit_dialog(page, "Check")
    told = ["check on Bwo", "created in a world of plain rules"]
    expect(page.locator(".history span")).to_contain_text(told)


def test_a_new_character_is_told_of_a_stored_one_of_that_name(page, server, client):
    client.post("/v1/characters", json={"ruleset": "dice", "character": {"name": "D'Arcy"}})
    arrive(page, server, "/characters/new")
    for name, notices in (("d\u2019arcy", 1), ("D'Arcy the younger", 0)):
        field(page, "Name").fill(name)
        expect(page.get_by_text("This will be a second one")).to_have_count(notices)


def test_carrying_back_says_who_was_not_carried_and_why(page, server, client):
    def stored(name):
        made = client.post("/v1/characters", json={"ruleset": "dice", "character": {"name": name}})
        return {"character": made.json()["id"]}

    ash, latecomer = stored("Ash"), stored("Latecomer")
    sides = [{"name": "Ours", "contestants": [ash, {"name": "Priest"}]}, {"contestants": [{"name": "Rat"}]}]
    table = Table(client, {"ruleset": "dice", "sides": sides})
    fork = client.post(f"{table.url}/forks", json={}).json()["id"]
    table.play("end")
    press(arrive(page, server, f"/play/{table.id}"), "Carry wounds back to the sheets")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing is kept for Priest:")
    page.reload()
    expect(page.get_by_text("Carried back", exact=True)).to_be_visible()

    for command in ({"type": "join", "side": "Ours", "contestants": [latecomer]}, {"type": "end"}):
        assert client.post(f"/v1/contests/{fork}/commands", json=command).json()["warnings"] == []
    press(arrive(page, server, f"/play/{fork}"), "Carry wounds back to the sheets")
    rows = page.get_by_role("dialog").get_by_role("listitem")
    expect(rows).to_contain_text(["AshNot carried", "Latecomer comes back"])
    expect(page.get_by_role("link", name="another ending")).to_have_attribute("href", f"#/play/{table.id}")
