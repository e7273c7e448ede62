"""What was typed is kept, and what a screen shows follows what is stored."""

import re
import secrets

from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, card, saved, store_character
from tests.clients.web.visitor import (
    arrive,
    button,
    drop_file,
    field,
    finished,
    go,
    press,
    settle,
    submit_dialog,
)
from tests.support.contests import Table, example
from tests.support.d20 import creature
from tests.support.rosters import as_xlsx


def by_the_top_bar(page, section):
    link = page.get_by_role("navigation", name="Sections").get_by_role("link", name=section, exact=True)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    settle(page)


def names_in(setup):
    return [[each["name"] for each in side["contestants"]] for side in setup["sides"]]


def test_an_unfinished_draft_opens_again_and_undo_takes_back_only_its_own_change(page, server):
    # Toasts stay for as long as a busy machine takes.
    page.add_init_script("const wait = setTimeout; setTimeout = (act, ms) => ms < 7000 && wait(act, ms)")
    arrive_at_duel(page, server)
    field(card(page, 0), "Armor").fill("lots")
    unfinished = saved(page)
    press(page, "Blank")
    expect(field(page, "Encounter")).to_have_value("")
    drop_file(page, "draft.json", unfinished)
    expect(field(card(page, 0), "Armor")).to_have_attribute("aria-invalid", "true")
    assert saved(page) == unfinished

    unfinished["sides"][0]["contestants"][0]["armor"] = -4
    drop_file(page, "draft.json", unfinished)
    expect(field(card(page, 0), "Armor")).to_have_value("-4")
    expect(field(card(page, 0), "Armor")).to_have_attribute("aria-invalid", "true")
    field(card(page, 0), "Armor").fill("1")
    drop_file(page, "slip.json", {"sides": [{"contestants": [{"atacks": []}]}]})
    expect(page.get_by_text("slip.json was not opened")).to_be_visible()

    drop_file(page, "bestiary.csv", "name,BE,terms\nBugbear,27,reaction die 10")
    press(page, "Add Bugbear to Orc")
    expect(page.get_by_text("Bugbear joins Orc")).to_be_visible()
    settle(page)
    field(page, "Encounter").fill("Typed later")
    field(card(page, 1), "Armor").fill("3")
    press(page, "Undo")
    expect(page.locator(".troop > .contestant")).to_have_count(2)
    setup = saved(page)
    assert (setup["name"], names_in(setup)) == ("Typed later", [["Knight"], ["Orc"]])
    assert (setup["sides"][1]["contestants"][0]["armor"], "reaction_die" in setup) == (3, False)

    press(page, "Blank")
    expect(field(page, "Encounter")).to_have_value("")
    field(page, "Encounter").fill("Begun")
    press(page, "Undo")
    expect(field(page, "Encounter")).to_have_value("Typed later")
    expect(button(page, "Back to Begun")).to_be_visible()


def test_pasted_text_and_new_sheets_are_kept_and_the_worksheet_named_is_the_one_read(page, server):
    press(arrive_at_duel(page, server), "Paste a stat block or a table")
    dialog, rows = page.get_by_role("dialog"), "name,BE\nOrc,big\nImp,4"
    dialog.get_by_role("textbox").fill(rows)
    press(page, "Read it")
    press(page, "Change the text")
    expect(dialog.get_by_role("textbox")).to_have_value(rows)
    dialog.get_by_role("textbox").fill(rows.replace("big", "12"))
    press(page, "Read it")
    submit_dialog(page, "Use these characters")
    for _ in range(3):
        button(page, "Add Imp to Orc").press("Enter")
    assert [each.get("count") for each in saved(page)["sides"][1]["contestants"]] == [None, 3]

    book = as_xlsx(
        [["name", "BE"], ["Troll", 30]], lambda made: made.create_sheet("Notes", 0).append(["Snacks"])
    )
    page.locator("input[type=file]").set_input_files({"name": "book.xlsx", "mimeType": "", "buffer": book})
    expect(button(page, "Add Troll to Orc")).to_be_visible()
    press(page, "Columns")
    expect(dialog).to_contain_text("Troll")
    expect(field(dialog, "Worksheet")).to_have_value("Sheet")

    for path in ("/characters/new", "/worlds/new"):
        go(page, path)
        expect(page.locator("h1")).to_contain_text(path.split("/")[1][:-1])
        field(page, "Name").first.fill(path)
    page.reload()
    expect(field(page, "Name").first).to_have_value("/worlds/new")
    press(page, "Discard it")
    expect(field(page, "Name").first).to_have_value("")
    page.go_back()
    expect(field(page, "Name").first).to_have_value("/characters/new")


def test_a_player_s_move_outlives_replay_and_a_reload_and_a_new_name_reaches_them(page, server, client):
    foes = [creature("Rat", 10, 9, 2, "1d4"), creature("Bat", 10, 9, 2, "1d4")]
    hero = creature("Ada", 15, 30, 5, "1d8", attacks=[{"name": "Kick", "to_hit": 1, "damage": "1d2"}])
    table = Table(client, {"sides": [{"contestants": [hero]}, {"contestants": foes}]})
    table.play("initiative", rolls={"c1": 20, "c2": 1, "c3": 1})
    arrive(page, server, key=table.token("player", "c1", table_rolls=True))
    choices = [page.get_by_role("radio", name=name) for name in ("Kick", "Bat")]
    for each in choices:
        each.check()
    field(page, "The table's roll").fill("17")

    def is_as_typed():
        for each in choices:
            expect(each).to_be_checked()
        expect(field(page, "The table's roll")).to_have_value("17")

    by_the_top_bar(page, "Replay")
    by_the_top_bar(page, "Play")
    is_as_typed()
    page.goto("about:blank")
    table.play("adjust", actor="c2", hurt={"hp": 1})
    page.go_back()
    is_as_typed()

    client.patch(table.url, json={"name": "The cellar"}).raise_for_status()
    expect(page).to_have_title("The cellar · Upperhand")
    is_as_typed()


def test_names_tags_and_records_follow_every_write(page, server, client):
    word = secrets.token_hex(4)
    ysolde = store_character(client, {"name": f"Ysolde {word}", "attributes": {"BE": 30}})
    setup = example("duel", name=f"Ford {word}", tags=["Old"])
    setup["sides"][0]["contestants"] = [{"character": ysolde}]
    table = Table(client, setup)
    fork = f"/v1/contests/{client.post(f'{table.url}/forks', json={}).json()['id']}"
    table.play("end", winner="Knight")
    client.post(f"{fork}/commands", json={"type": "end", "winner": "Orc"}).raise_for_status()
    client.post(f"{fork}/carry-back", json={}).raise_for_status()

    arrive(page, server, f"/characters/{ysolde}")
    expect(page.locator(".record")).to_contain_text("0 won, 1 lost")
    press(page, "Undo")
    submit_dialog(page, "Take it back")
    expect(page.locator(".record")).to_contain_text("1 won, 0 lost")

    go(page, f"/replay/contests/{table.id}")
    press(page, "Name and tags")
    expect(page.get_by_role("dialog")).to_be_visible()
    client.patch(table.url, json={"add_tags": ["Elsewhere"]}).raise_for_status()
    submit_dialog(page, "Save", Name=f"Bridge {word}", Tags="Mine")
    assert table.read("/summary")["tags"] == ["Elsewhere", "Mine"]
    expect(page).to_have_title(f"Bridge {word} · Upperhand")
    for label, suffix in (("Export", ".upperhand.json"), ("Save as Markdown", " recap.md")):
        with page.expect_download() as saving:
            press(page, label)
        assert saving.value.suggested_filename == f"Bridge {word}{suffix}"
        assert f"Bridge {word}" in saving.value.path().read_text()

    by_the_top_bar(page, "Library")
    press(page, f"Rename or tag Bridge {word}")
    submit_dialog(page, "Save", Tags=word)
    expect(field(page, "Tag").locator(f"option[value='{word}']")).to_be_attached()
    page.get_by_role("link", name="Characters").click()
    with page.expect_response(re.compile(f"q={word}")):
        page.get_by_role("searchbox", name="Search characters").fill(word)
    by_the_top_bar(page, "Play")
    by_the_top_bar(page, "Library")
    expect(page.get_by_role("searchbox", name="Search characters")).to_have_value(word)
    press(page, f"Delete Ysolde {word}")
    submit_dialog(page, "Delete")
    expect(page.get_by_text("Nothing by that name")).to_be_visible()


def test_a_batch_keeps_its_cell_and_a_d20_amendment_what_was_changed_elsewhere(page, server, client):
    rows = [
        {"name": name, "attributes": {"BE": most}} for name, most in (("Imp", 4), ("Elf", 20), ("Orc", 21))
    ]
    batch = finished(client, "batches", {"roster": rows, "trials": 50, "seed": 1})
    arrive(page, server, f"/batches/{batch['id']}")
    cell = page.get_by_role("button", name="Orc against Imp:")
    cell.click()
    by_the_top_bar(page, "Library")
    go(page, f"/batches/{batch['id']}")
    for _ in range(2):
        expect(cell).to_have_attribute("aria-current", "true")
        expect(page.get_by_role("heading", name="Imp against Orc")).to_be_visible()
        page.reload()

    ada = store_character(client, creature("Ada", 15, 30, 5, "1d8"), ruleset="d20")
    go(page, f"/characters/{ada}")
    press(page, "Amend")
    field(page, "Hit points").fill("40")
    sling = {"name": "Sling", "to_hit": 2, "damage": "1d4"}
    client.post(f"/v1/characters/{ada}/commands", json={"type": "amend", "ac": 17, "set_attacks": [sling]})
    press(page.get_by_role("dialog"), "Amend")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Sling")
    submit_dialog(page, "Amend")
    sheet = client.get(f"/v1/characters/{ada}").json()["unhurt"]
    assert (sheet["hp"], sheet["ac"], sheet["attacks"][-1]["name"]) == (40, 17, "Sling")
