"""A link hands over only the contestants that the game master meant."""

from playwright.sync_api import expect

from tests.clients.web.seats import tick
from tests.clients.web.visitor import arrive, press
from tests.support.contests import Table, example


def test_nobody_is_ticked_and_a_hidden_sheet_is_handed_over_only_when_confirmed(page, server, client):
    setup = example("duel")
    setup["sides"][0]["contestants"][0]["hidden"] = True
    table = Table(client, setup)

    def handed():
        return [each["contestants"] for each in client.get(f"/v1/contests/{table.id}/tokens").json()["items"]]

    press(arrive(page, server, f"/play/{table.id}"), "Invite")
    dialog = page.get_by_role("dialog", name="Invite to the table")
    question = page.get_by_role("dialog", name="Hand over a hidden sheet?")
    expect(dialog.get_by_role("checkbox", name="Knight")).to_be_visible()
    expect(dialog.get_by_role("checkbox", checked=True)).to_have_count(0)
    press(dialog, "Make a link")
    expect(dialog.locator(".error")).to_be_visible()

    tick(dialog, "Knight")
    press(dialog, "Make a link")
    expect(question).to_contain_text("Knight")
    press(question, "Cancel")
    assert handed() == []

    press(dialog, "Make a link")
    press(question, "Hand it over")
    expect(dialog.get_by_role("textbox", name="Link for Player: Knight")).to_be_visible()
    assert handed() == [[table.state()["contestants"][0]["id"]]]
