"""The game master's dialogs in d20: reinforcements, supplies and stored rosters."""

from playwright.sync_api import expect

from tests.clients.web.building import start_from
from tests.clients.web.seats import last
from tests.clients.web.test_d20_play import table_of
from tests.clients.web.visitor import arrive, choose, field, press, submit_dialog


def test_the_gm_reinforces_from_a_roster_or_with_a_copy_and_sets_supplies(page, server, client):
    table = table_of(client, {"name": "Ada", "class": "barbarian", "level": 3}, first="c2")
    arrive(page, server, f"/play/{table.id}")
    press(page, "Reinforce")
    press(page, "Another of those here")
    press(page, "Another Drake")
    expect(page.get_by_role("dialog")).to_have_count(1)
    submit_dialog(page, "Join the contest")
    assert last(table, "join")["contestants"][0]["ac"] == 14
    press(page, "Reinforce")
    press(page, "Bring a monster from a roster")
    picker = page.get_by_role("dialog", name="Add from a roster")
    expect(picker).to_contain_text("recharge 5\u20136")
    picker.get_by_role("button", name="Add ").first.click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    submit_dialog(page, "Join the contest")
    assert last(table, "join")["contestants"][0]["challenge"] is not None

    press(page, "Adjust Ada")
    submit_dialog(page, "Adjust", **{"Rage left": "1", "Temporary hit points": "7"})
    assert (last(table, "adjust")["uses"], last(table, "adjust")["pools"]) == ({"Rage": 1}, {"Temporary": 7})
    table.play("act", attack="Spray", targets=["c1"])
    expect(page.locator(".turn h2")).to_contain_text("save")
    press(page, "Adjust Ada")
    expect(page.get_by_role("dialog")).to_contain_text("A move is waiting for an answer")


def test_foes_may_come_from_a_stored_roster(page, server, client):
    rows = "Name,AC,HP,to hit,damage\nNewt,12,9,+3,1d6\n"
    kept = client.post("/v1/rosters/keep", params={"name": "Pond"}, content=rows).json()
    start_from(arrive(page, server), "The drowned chapel")
    choose(page, "What should they meet?")
    assert field(page, "Foes from").select_option(label="Pond") == [kept["id"]]
