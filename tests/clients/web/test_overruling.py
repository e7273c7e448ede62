"""The game master changes the order and the cast on the page."""

import pytest
from playwright.sync_api import expect

from tests.clients.web.seats import last, move, sheet_of, tick
from tests.clients.web.visitor import arrive, choose, field, press
from tests.integration.test_tracker import table_of


@pytest.mark.parametrize("ruleset", ["dice", "d20"])
def test_the_game_master_reorders_renames_overrules_and_removes(page, server, client, ruleset):
    table = table_of(client, ruleset)
    arrive(page, server, f"/play/{table.id}")
    move(table, page, "Delay")
    expect(page.locator(".turn h2")).to_contain_text("Bo")

    press(page, "Adjust Goblin 1")
    page.get_by_text("Name, side and place").click()
    field(page, "New name").fill("Snag")
    page.get_by_role("textbox", name="Initiative").fill("1")
    page.get_by_text("Sheet and moves").click()
    field(page, "Armor class" if ruleset == "d20" else "Worn armor").fill("3")
    move(table, page, "Adjust")
    expect(sheet_of(page, "Snag")).to_contain_text("Initiative 1")
    assert table.state()["contestants"][2]["ac" if ruleset == "d20" else "armor"] == 3

    press(page, "Adjust Goblin 2")
    move(table, page, "Remove from the contest")
    expect(sheet_of(page, "Goblin 2")).to_have_count(0)
    press(page, "Adjust Ada")
    move(table, page, "Let them act now")
    expect(page.locator(".turn h2")).to_contain_text("Ada")

    page.get_by_text("More choices").click()
    tick(page, "Overrule")
    choose(page.get_by_role("group", name="Target"), "Bo")
    field(page, "The table's roll").fill("45")
    move(table, page, "Roll to hit" if ruleset == "d20" else "Roll to act")
    assert [last(table, "action")[key] for key in ("target", "score", "overruled")] == ["c2", 45, True]
