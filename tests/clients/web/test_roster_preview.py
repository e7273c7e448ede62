"""A roster on the Simulate screen: how it is read, under which terms it plays, and writing it back."""

import json

from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, run, saved, start_from
from tests.clients.web.visitor import arrive, button, choose, drop_file, field, press, submit_dialog
from tests.support.contests import EXAMPLES

BESTIARY = "Name,STR,DEX,CON,HP,AC\nMarsh Giant,22,9,20,110,14\nField Mouse,2,12,6,1,10\n"
STAT_BLOCK = """Bog Lurker
Medium monstrosity
Armor Class 13
Hit Points 27 (5d8 + 5)
STR DEX CON INT WIS CHA
14 (+2) 12 (+1) 12 (+1) 6 (-2) 10 (+0) 6 (-2)
Actions
Claw. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) slashing damage.
"""


def test_a_bestiary_opens_a_d20_set_up(page, server):
    drop_file(
        arrive_at_duel(page, server),
        "bestiary.json",
        json.dumps([{"name": "Marsh Giant", "ac": 14, "hp": 110}]),
    )
    page.get_by_role("button", name="Add Marsh Giant to").last.click()
    assert saved(page)["sides"][1]["contestants"][-1]["hp"] == 110


def test_a_kept_roster_is_filtered_and_picked_from(page, server, client):
    arrive(page, server).goto(f"{server.url}/#/library/rosters")
    drop_file(page, "Marsh.csv", BESTIARY)
    page.get_by_role("link", name="Marsh").first.click()
    press(page, "Show Marsh Giant")
    expect(page.get_by_role("dialog")).to_contain_text("110")
    page.goto(f"{server.url}/#/simulate")
    drop_file(page, "bestiary.csv", BESTIARY)
    button(page, "Add a monster from a roster").last.click()
    dialog = page.get_by_role("dialog")
    field(dialog, "Challenge").fill("17..")
    expect(dialog.get_by_role("listitem")).to_have_count(1)
    press(page, "Add Old Cinderwing")
    button(page, "Add a monster from a roster").last.click()
    field(dialog, "Roster").select_option("Marsh")
    dialog.get_by_role("button", name="Add Field Mouse").click()
    assert [each["hp"] for each in saved(page)["sides"][1]["contestants"][-2:]] == [297, 1]


def test_a_gm_says_which_column_is_which_and_saves_the_roster_as_read(page, server, client):
    drop_file(arrive(page, server), "odd.csv", "name,BE,Girth\nOrc,big,15\nImp,small,4\n")
    press(page, "Say which column is which")
    field(page, "BE is").select_option("ignore")
    field(page, "Girth is").select_option("BE")
    expect(page.get_by_role("dialog")).to_contain_text("BE 15")
    submit_dialog(page, "Use these characters")
    with page.expect_download() as saving:
        press(page, "Save the roster as CSV")
    again = client.post("/v1/rosters", content=saving.value.path().read_bytes()).json()
    assert [sheet["attributes"]["BE"] for sheet in again["characters"]] == [15, 4]
    press(page, "Columns")
    expect(field(page, "Girth is")).to_have_value("BE")


def test_an_attack_named_as_a_skill_is_said_to_roll_it(page, server):
    drop_file(
        arrive_at_duel(page, server), "npcs.csv", "Name,skills,attack,damage\nWarden,Sword +6,Sword,1d8\n"
    )
    expect(page.locator(".builder")).to_contain_text("Warden's Sword rolls Sword.")


def test_a_roster_is_not_ranked_under_the_terms_of_the_open_set_up(page, server, client):
    press(start_from(arrive(page, server), "Combat Cooking"), "A roster")
    expect(page.locator(".question")).to_contain_text("Played under: the usual rules")
    batch = run(page, client, "Run the round robin", "batches")
    assert batch["result"]["ranking"][-1]["name"] == "Kobold"


def test_a_round_robin_names_the_world_and_the_terms_that_it_is_played_under(page, server):
    field(arrive(page, server), "World").select_option("A copy of Fair play")
    expect(page.get_by_text("On the stricter terms of Fair play")).to_be_visible()
    press(page, "A roster")
    expect(page.locator(".question")).to_contain_text("Armor stops: Half at most, in Fair play")


def test_a_roster_of_the_other_ruleset_is_shown_whatever_was_open_before(page, server):
    choose(arrive(page, server), "Cards")
    expect(field(page, "Encounter")).to_have_value("")
    start_from(page, "Duel", "Knight against orc")
    drop_file(page, "cards-roster.csv", (EXAMPLES / "cards-roster.csv").read_text())
    expect(page.locator(".roster > li")).to_have_count(3)


def test_a_pasted_stat_block_joins_the_roster_that_is_open(page, server, client):
    drop_file(arrive_at_duel(page, server), "npcs.csv", "Name,HP,AC\nOrc chief,15,12\nImp,4,12\n")
    expect(page.get_by_role("button", name="Add Imp to").last).to_be_visible()
    press(page, "Paste a stat block or a table")
    page.get_by_role("dialog").get_by_role("textbox").fill(STAT_BLOCK)
    press(page, "Read it")
    submit_dialog(page, "Add to the roster")
    expect(page.get_by_text("Added Bog Lurker to the roster.")).to_be_visible()
    batch = run(page, client, "Run the round robin", "batches", trials="100")
    assert (batch["name"], batch["rows"]["labels"]) == ("npcs and more", ["Orc chief", "Imp", "Bog Lurker"])


def test_a_monster_takes_the_place_of_a_new_scene_s_blank_foe_and_brings_its_terms_there_alone(page, server):
    choose(arrive_at_duel(page, server), "A day of scenes")
    press(page, "Add a contest")
    drop_file(page, "bestiary.csv", "name,BE,terms\nMarsh Giant,110,reaction die 10")
    press(page, "Add Marsh Giant to Scene 2")
    expect(page.get_by_text("Reactions roll: 10 (only the attacker rolls) to that scene")).to_be_visible()
    day = saved(page)
    first, second = day["scenes"]
    assert [each["name"] for each in second["foes"]] == ["Marsh Giant"]
    assert ["reaction_die" in each for each in (day, first, second)] == [False, False, True]
