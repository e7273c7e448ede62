"""Keys arrive in the fragment, and belong to one tab."""

from playwright.sync_api import expect

from tests.clients.web.visitor import arrive, button, field, go, press
from tests.support.contests import Table, example


def test_a_key_leaves_the_address_bar_and_the_history_but_outlives_a_reload(page, server):
    arrive(page, server)
    assert page.url == f"{server.url}/#/simulate"
    visited = page.context.new_cdp_session(page).send("Page.getNavigationHistory")["entries"]
    assert not any(server.key in entry["url"] for entry in visited)
    page.reload()
    expect(button(page, "Simulate")).to_be_visible()


def test_a_wrong_key_is_refused_at_its_field_and_signing_out_forgets_the_right_one(page, server):
    page.goto(server.url)
    field(page, "Key").fill("not-a-key")
    press(page, "Sign in")
    expect(page.locator(".field .error")).to_contain_text("unknown or has been revoked")
    field(page, "Key").fill(server.key)
    press(page, "Sign in")
    expect(button(page, "Simulate")).to_be_visible()
    press(page, "Sign out")
    expect(button(page, "Sign in")).to_be_visible()
    assert server.key not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_players_tab_and_the_owners_keep_their_own_keys(page, server, client):
    table = Table(client, example("duel"))
    owner = arrive(page, server, f"/play/{table.id}")
    player = arrive(page.context.new_page(), server, key=table.token("player", "Knight"))
    for tab in (owner, player):
        tab.reload()
        expect(button(tab, "Roll initiative")).to_be_visible()
    expect(button(owner, "Invite")).to_be_visible()
    expect(button(player, "Invite")).to_have_count(0)
    go(player, "/library")
    expect(player.get_by_role("alert")).to_contain_text("Your link opens one contest")


def test_the_theme_that_is_chosen_is_kept(new_page, server):
    page = arrive(new_page(color_scheme="light"), server)
    paper = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    press(page, "Switch between light and dark")
    page.reload()
    expect(button(page, "Simulate")).to_be_visible()
    assert page.evaluate(paper) != light
