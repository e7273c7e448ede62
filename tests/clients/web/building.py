"""Steps that the tests of the Simulate screen share."""

import json

from playwright.sync_api import expect

from tests.clients.web.visitor import arrive, field, id_in, press
from tests.support.contests import example


def arrive_at_duel(page, server):
    """As a tab does whose draft is the duel."""
    draft = json.dumps({"setup": example("duel"), "question": {"kind": "simulation"}})
    page.add_init_script(f"sessionStorage['upperhand.draft'] ??= {json.dumps(draft)}")
    return arrive(page, server)


def start_from(page, chip, name=None, label="Encounter"):
    press(page, chip)
    expect(field(page, label)).to_have_value(chip if name is None else name)
    return page


def unfold(within, summary):
    within.locator("summary").get_by_text(summary, exact=True).first.click()


def card(page, index):
    return page.locator(".troop > .contestant").nth(index)


def saved(page):
    """The set-up as the form has it."""
    with page.expect_download() as saving:
        press(page, "Save as a file")
    return json.loads(saving.value.path().read_text())


def run(page, client, action, jobs, trials="1000"):
    """Run the chosen question on few trials and a fixed seed, and read the job back over the API."""
    if not field(page, "Trials").is_visible():
        unfold(page, "Trials and seed")
    field(page, "Trials").fill(trials)
    field(page, "Seed").fill("5")
    press(page, action)
    return client.get(f"/v1/{jobs}/{id_in(page, jobs)}").json()


def watch(page, which):
    press(page, f"Watch {which}")
    expect(page.get_by_role("slider", name="Timeline")).to_be_visible()


def store_character(client, sheet, **more):
    response = client.post("/v1/characters", json={"character": sheet, **more})
    response.raise_for_status()
    return response.json()["id"]
