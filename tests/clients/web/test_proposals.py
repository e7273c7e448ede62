"""Asking the page what a party should meet."""

from playwright.sync_api import expect

from tests.clients.web.building import run, start_from, unfold
from tests.clients.web.visitor import arrive, choose, field, id_in, press, settle


def test_an_encounter_from_the_starter_roster_opens_and_plays(page, server, client):
    start_from(arrive(page, server), "The drowned chapel")
    choose(page, "What should they meet?")
    unfold(page, "Which foes")
    field(page, "Types").fill("undead, giant")
    job = run(page, client, "Propose encounters", "proposals")
    cards = page.locator(".encounter")
    expect(cards).to_have_count(5, timeout=60_000)
    job = client.get(f"/v1/proposals/{job['id']}").json()
    first = job["result"]["encounters"][0]
    assert job["grade"] == "hard"
    expect(cards.locator("h2")).to_have_text([each["name"] for each in job["result"]["encounters"]])
    cards.first.get_by_role("button", name="Play it at the table").click()
    assert client.get(f"/v1/contests/{id_in(page, 'play')}").status_code == 200
    page.go_back()
    cards.first.get_by_role("button", name="Open the set-up").click()
    settle(page)
    assert run(page, client, "Simulate", "simulations")["name"] == first["name"]


def test_a_day_is_drawn_from_the_foes_of_a_set_up_in_dice(page, server, client):
    start_from(arrive(page, server), "Bridge ambush")
    choose(page, "What should they meet?")
    unfold(page, "A whole day")
    field(page, "Fights").fill("2")
    press(page, "Propose encounters")
    first = page.locator(".encounter").first
    expect(first).to_contain_text("2 fights that end with", timeout=60_000)
    first.get_by_role("button", name="Open the set-up").click()
    assert run(page, client, "Simulate", "adventures")["result"]["scenes"][1]["name"] == "Rest 1"
