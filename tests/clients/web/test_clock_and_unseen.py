"""The clock and an unseen contestant, as the game master and a player see them."""

from playwright.sync_api import expect

from tests.clients.web.seats import invited, sheet_of, tick
from tests.clients.web.visitor import arrive, press
from tests.support.contests import Table


def test_a_player_waits_on_the_clock_and_sees_the_unseen_once_revealed(page, new_page, server, client):
    sides = [{"contestants": [{"name": "Knight"}]}, {"contestants": [{"name": "Lurker", "unseen": True}]}]
    table = Table(client, {"order": "simultaneous", "stakes": "damage", "sides": sides})
    table.send(type="pass", actor="Knight")
    gm = arrive(page, server, f"/play/{table.id}")
    player = invited(gm, new_page, "Player")
    expect(player.get_by_role("heading", name="Waiting for the game master")).to_be_visible()
    expect(player.locator("main")).not_to_contain_text("Lurker")

    press(gm, "Clock")
    gm.get_by_role("dialog").get_by_label("Unit").select_option("hours")
    press(gm, "Set the clock")
    expect(player.get_by_role("timer")).to_contain_text("Tactics move in 59:")
    press(gm, "Pause the clock")
    expect(player.get_by_role("timer")).to_contain_text("The clock is paused")

    press(gm, "Adjust Lurker")
    tick(gm.get_by_role("dialog"), "Unseen", False)
    press(gm.get_by_role("dialog"), "Adjust")
    expect(sheet_of(player, "Lurker")).to_be_visible()
