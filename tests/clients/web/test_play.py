"""A live contest, from the pages of its game master, players and spectators."""

import re

from playwright.sync_api import expect

from tests.clients.web.seats import catch_up, invited, move, newest_line, sheet_of
from tests.clients.web.visitor import PHONE, arrive, button, choose, field, id_in, press, submit_dialog
from tests.support.contests import Table, example
from tests.support.servers import Server

TABS = 8


def test_a_gm_and_a_player_finish_a_contest_from_two_pages(new_page, server, client):
    table = Table(client, example("duel", seed=4, effort="after"))
    gm = arrive(new_page(), server, f"/play/{table.id}")
    player = invited(gm, new_page, "Player", **PHONE)
    spectator = invited(gm, new_page, "Spectator")
    labels = {
        "initiative": "Roll initiative",
        "act": "Roll to act",
        "react": "Roll to react",
        "push": "Let it stand",
    }

    while (state := catch_up(table, gm, player))["status"] == "active":
        due = state["awaiting"][0]
        if due["contestant"] == "c2":
            expect(player.get_by_role("heading", name="Waiting for Orc")).to_be_visible()
            expect(player.locator("main button")).to_have_count(0)
        expect(spectator.locator("main button")).to_have_count(0)
        is_gms = due["contestant"] == "c2" or due.get("entered")
        move(table, gm if is_gms else player, labels[due["command"]])

    for page in (gm, player, spectator):
        expect(page.get_by_role("heading", name=f"Won by {state['outcome']['winner']}")).to_be_visible()
    movers = {event["actor"]: event["by"] for event in table.events() if event["type"] == "action"}
    assert movers["c1"] != movers["c2"]


def test_the_tables_own_rolls_play_combat_cooking_to_a_win_by_20(page, server):
    press(arrive(page, server), "Combat Cooking")
    expect(field(page, "Encounter")).to_have_value("Combat Cooking")
    press(page, "Play it at the table")
    id_in(page, "play")
    field(page, "The table's roll").fill("21")
    press(page, "Roll to act")
    expect(field(page, "The table's roll")).to_have_attribute("aria-invalid", "true")
    for title, roll in (
        ("Albert to act", 10),
        ("Betty to answer", 7),
        ("Betty to act", 4),
        ("Albert to answer", 17),
    ):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        field(page, "The table's roll").fill(str(roll))
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Won by Albert, 20 ahead")).to_be_visible()
    expect(page.locator(".felt .score")).to_have_text(["7", "22"])
    expect(page.locator(".felt").get_by_role("img", name="1d20 showing 17")).to_be_visible()


def test_a_move_shows_its_damage_and_fatigue_on_the_sheets(page, server, client):
    table = Table(client, example("duel"))
    table.play("initiative", rolls={"Knight": 20, "Orc": 1})
    arrive(page, server, f"/play/{table.id}")
    page.get_by_label("Effort up to").fill("2")
    field(page, "The table's roll").fill("20")
    page.get_by_text("More choices").click()
    field(page, "Damage dice").fill("1d6+1d4")
    field(page, "The table's damage").fill("3 2")
    move(table, page, "Roll to act")
    table.play("react", actor="Orc", roll=1)
    expect(sheet_of(page, "Knight").locator(".loss")).to_have_text("\N{MINUS SIGN}2 fatigue")
    expect(sheet_of(page, "Orc").locator(".loss")).to_have_text("\N{MINUS SIGN}5 damage")


def test_only_usable_attacks_and_standing_targets_are_offered(page, server, client):
    setup = example("witch-hunt")
    setup["sides"][0]["contestants"][0]["powers"]["Firebolt"]["uses"] = 0
    table = Table(client, setup)
    table.play("yield", actor="c2")
    arrive(page, server, key=table.token("player", "Witch"))
    expect(page.locator(".turn .option")).to_have_text([re.compile("^Staff"), re.compile("^Hunter 2")])
    expect(page.get_by_label("The table's card")).to_have_count(0)
    move(table, page, "Draw to act")
    expect(page.locator(".felt .card")).to_have_count(1)


def test_the_gms_tools_reach_a_players_page(new_page, server, client):
    table = Table(client, example("duel", seed=1))
    table.play("initiative", rolls={"Knight": 20, "Orc": 1})
    gm = arrive(new_page(), server, key=table.token("gm"))
    player = arrive(new_page(**PHONE), server, key=table.token("player", "Knight"))

    table.play("petition", actor="Knight", skill="Swrod")
    for page in (gm, player):
        expect(page.locator(".petition .notice")).to_contain_text(
            "of Knight, so it gives no bonus. Did you mean Sword?"
        )
    press(player, "Petition")
    submit_dialog(player, "Petition", Skill="Sword", Why="I parry")
    expect(gm.locator(".petition")).to_contain_text("Sword (+3)")
    expect(gm.locator(".petition .notice")).to_have_count(0)
    press(gm, "Grant")
    expect(sheet_of(player, "Knight")).to_contain_text("Rolls Sword")

    player.get_by_label("Effort up to").fill("3")
    press(gm, "Note")
    submit_dialog(gm, "Add the note", Note="It starts to rain")
    expect(newest_line(player)).to_contain_text("It starts to rain")
    expect(player.get_by_label("Effort up to")).to_have_value("3")

    press(gm, "Adjust Orc")
    submit_dialog(gm, "Adjust", Points="4")
    expect(sheet_of(player, "Orc")).to_contain_text("11 of 15")
    press(gm, "Undo a step")
    expect(sheet_of(player, "Orc")).to_contain_text("15 of 15")
    expect(player.locator(".taken-back .line")).to_have_attribute("data-type", "adjust")
    press(gm, "Adjust Orc")
    gm.get_by_label("Hide this sheet").check()
    submit_dialog(gm, "Adjust")
    expect(sheet_of(player, "Orc")).to_contain_text("keeps this sheet hidden")
    expect(player.get_by_role("log")).not_to_contain_text("BE")

    press(gm, "Reinforce")
    submit_dialog(gm, "Join the contest", Name="Wolf")
    expect(sheet_of(player, "Wolf")).to_be_visible()
    press(gm, "Advice")
    expect(gm.get_by_role("button", name="Play: Pass")).to_be_visible()
    press(gm, "Play: Longsword against Orc")
    expect(player.locator(".felt")).to_contain_text("Longsword")
    press(gm, "End it")
    choose(gm.get_by_role("dialog"), "Orc")
    submit_dialog(gm, "End the contest")
    expect(player.get_by_role("heading", name="Won by Orc")).to_be_visible()


def test_a_revoked_link_says_so(new_page, server, client):
    table = Table(client, example("duel"))
    gm = arrive(new_page(), server, f"/play/{table.id}")
    player = invited(gm, new_page, "Player")
    catch_up(table, player)
    press(gm, "Invite")
    press(gm, "Revoke Player: Knight")
    expect(button(gm, "Revoke Player: Knight")).to_have_count(0)
    table.play("note", text="For those who are left")
    expect(player.get_by_text("revoked")).to_be_visible()
    expect(player.get_by_role("log")).not_to_contain_text("For those who are left")


def test_many_tabs_follow_a_contest_and_hold_fewer_than_six_connections(page, server, client):
    table = Table(client, example("duel"))
    held = set()
    page.context.on(
        "request", lambda request: held.add(request) if re.search("wait=[1-9]", request.url) else None
    )
    for end in ("requestfinished", "requestfailed"):
        page.context.on(end, lambda request: held.discard(request))
    token = table.token("spectator")
    tabs = [arrive(page.context.new_page(), server, key=token) for _ in range(TABS)]
    assert 0 < len(held) < 6
    table.play("note", text="To all of you")
    catch_up(table, *tabs)


def test_a_hidden_tab_lets_go_of_its_connection_and_catches_up_when_shown(page, server, client):
    table = Table(client, example("duel"))
    # Headless tabs are always in view, so the test says otherwise as the browser would.
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with page.expect_request(re.compile("wait=")):
        arrive(page, server, key=table.token("spectator"))
    with page.expect_event("requestfailed", lambda request: "wait=" in request.url):
        page.evaluate(hide, True)
    table.play("note", text="While you were away")
    page.evaluate(hide, False)
    expect(newest_line(page)).to_contain_text("While you were away")


def test_a_page_says_when_the_server_is_away_and_catches_up_when_it_is_back(page, tmp_path):
    with Server(tmp_path, workers=0) as server:
        with server.client() as client:
            table = Table(client, example("duel"))
            arrive(page, server, key=table.token("spectator"))
        server.stop()
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        server.start()
        with server.client() as table.client:
            table.play("note", text="Back again")
        expect(newest_line(page)).to_contain_text("Back again")
        expect(page.get_by_text("Reconnecting")).to_have_count(0)
