"""Mid-game, what is typed stays, a gesture is one move, a slip is undone."""

import re

from playwright.sync_api import expect

from tests.clients.tools import PLAIN_HOST
from tests.clients.web.seats import catch_up, last, move, newest_line, sheet_of, tick
from tests.clients.web.visitor import PHONE, arrive, button, choose, field, press, submit_dialog
from tests.support.contests import Table, example


def against_orcs(client, first="Knight", **terms):
    setup = example("duel", **terms)
    setup["sides"][1]["contestants"][0]["count"] = 3
    table = Table(client, setup)
    table.play(
        "initiative", rolls={"c1": 2, "c2": 1, "c3": 1, "c4": 1} | {"c1" if first == "Knight" else "c2": 20}
    )
    return table


def count_of(table, type):
    return sum(event["type"] == type for event in table.events())


def test_a_half_made_move_outlives_whatever_the_gm_does(page, server, client):
    table = against_orcs(client)
    arrive(page, server, key=table.token("player", "Knight", table_rolls=True))
    choose(page, "Orc 2")
    page.get_by_text("More choices").click()
    field(page, "The table's roll").press_sequentially("1")
    table.play("adjust", actor="Orc 2", hurt={"BE": 4})
    # This one changes what is on offer, so the form is drawn again.
    table.play("adjust", actor="Knight", hurt={"BE": 3})
    catch_up(table, page)
    page.keyboard.type("9")
    expect(field(page, "The table's roll")).to_have_value("19")
    expect(page.get_by_role("radio", name="Orc 2 11 of 15")).to_be_checked()
    expect(field(page, "Damage dice")).to_be_visible()

    table.play("yield", actor="Orc 2")
    catch_up(table, page)
    press(page, "Roll to act")
    expect(page.locator(".targets")).to_contain_text("Orc 2 can no longer be picked.Pick a target.")
    choose(page, "Orc 3")
    move(table, page, "Roll to act")
    assert (last(table, "action")["target"], last(table, "action")["faces"]) == ("c4", [19])


def test_a_move_is_what_its_form_shows(page, server, client):
    table = against_orcs(client, reputation="free")
    arrive(page, server, f"/play/{table.id}")
    page.get_by_text("More choices").click()
    field(page, "Another skill").fill("Axe")
    choose(page, "Reputation")
    choose(page, "Improvise")
    page.get_by_label("Improvised damage").fill("")
    field(page, "The table's roll").fill("high")
    press(page, "Roll to act")
    expect(page.get_by_label("Improvised damage")).to_have_attribute("aria-invalid", "true")
    choose(page, "Longsword")
    press(page, "Roll to act")
    expect(page.locator(".error")).to_have_text("Type what each die of 1d20 shows, or their total.")
    field(page, "The table's roll").fill("")
    field(page, "The table's damage").fill("9")
    press(page, "Roll to act")
    expect(page.locator(".error")).to_have_text("A d8 has no 9. For the total, type =9.")
    field(page, "The table's damage").fill("=9")
    expect(field(page, "Another skill")).to_have_value("Axe")
    move(table, page, "Roll to act")
    assert last(table, "action")["skill"] == "Axe"


def test_petitions_are_ruled_on_by_a_press_answered_in_the_players_panel_and_withdrawn(
    new_page, server, client
):
    table = against_orcs(client)
    gm = arrive(new_page(), server, f"/play/{table.id}")
    player = arrive(new_page(), server, key=table.token("player", "Knight"))
    press(player, "Petition")
    submit_dialog(player, "Petition", Skill="Shield")
    field(gm, "Reason").fill("You have no shield")
    gm.keyboard.press("Enter")
    table.play("petition", actor="Orc 1", skill="Sword")
    catch_up(table, gm)
    assert count_of(table, "ruling") == 0
    button(gm, "Deny").first.click()
    expect(player.locator(".turn")).to_contain_text("You have no shield")

    press(gm, "Grant")
    expect(gm.locator(".turn .notice")).to_contain_text("replaces the default skill")
    press(gm, "Adjust Orc 1")
    tick(gm, "Withdraw: Rolls Sword")
    submit_dialog(gm, "Adjust")
    expect(sheet_of(gm, "Orc 1")).not_to_contain_text("Rolls Sword")

    press(player, "Petition")
    submit_dialog(player, "Petition", Skill="Shield")
    press(gm, "Grant")
    expect(sheet_of(player, "Knight")).to_contain_text("Rolls Shield next")
    move(table, player, "Roll to act")
    assert last(table, "action")["skill"] == "Shield"


def test_a_second_tap_does_nothing_even_if_the_first_was_answered_already(page, server, client):
    table = Table(client, example("dragon"))
    table.play("initiative", rolls={"Fighter": 1, "Archer": 1, "Priest": 1, "Wizard": 1, "Dragon": 20})
    page.clock.install()
    arrive(page, server, f"/play/{table.id}")
    # With the page's clock stopped, both taps come in the same instant however slow the server is.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    for label, type in (("Roll to react", "reaction"), ("Undo a step", "undo")):
        with page.expect_response(re.compile("/commands")):
            press(page, label)
        catch_up(table, page)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        button(page, label).click(force=True)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert count_of(table, type) == 1
        page.clock.run_for(1000)


def test_a_tap_meant_for_a_move_that_another_has_made_does_nothing(page, server, client):
    table = Table(client, example("dragon"))
    table.play("initiative", rolls={"Fighter": 1, "Archer": 1, "Priest": 1, "Wizard": 1, "Dragon": 20})
    page.clock.install()
    arrive(page, server, f"/play/{table.id}")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    field(page, "The table's roll").fill("17")
    table.play("react", actor="Wizard")
    expect(page.get_by_text("your 17 was not used")).to_be_visible()
    button(page, "Roll to react").click(force=True)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert count_of(table, "reaction") == 1


def test_a_player_without_dice_does_not_start_the_round_over_anothers(page, server, client):
    table = Table(client, example("duel"))
    arrive(page, server, key=table.token("player", "Knight"))
    move(table, page, "Roll initiative")
    expect(page.get_by_role("heading", name="Waiting for Orc to roll initiative")).to_be_visible()
    assert count_of(table, "initiative") == 0


def test_pressing_again_after_a_lost_answer_wounds_once(page, server, client):
    table = against_orcs(client)
    arrive(page, server, f"/play/{table.id}")
    page.route("**/commands", lambda route: (route.fetch(), route.abort()), times=2)
    press(page, "Adjust Knight")
    field(page, "Points").fill("3")
    press(page.get_by_role("dialog"), "Adjust")
    expect(page.get_by_text("does not answer")).to_be_visible()
    expect(page.get_by_text("does not answer")).to_have_count(0)
    submit_dialog(page, "Adjust")
    assert count_of(table, "adjust") == 1
    press(page, "Adjust Knight")
    submit_dialog(page, "Adjust", Points="3")
    expect(sheet_of(page, "Knight")).to_contain_text("8 of 14")


def test_a_slip_that_ends_the_fight_is_reopened_for_everyone(new_page, server, client):
    table = against_orcs(client)
    gm = arrive(new_page(), server, f"/play/{table.id}")
    player = arrive(new_page(), server, key=table.token("player", "Knight"))
    expect(gm.locator(".undone")).to_contain_text("Undo takes back: Initiative for round 1")
    press(gm, "Adjust Knight")
    submit_dialog(gm, "Adjust", Points="22")
    expect(player.get_by_role("heading", name="Won by Orc")).to_be_visible()
    expect(player.locator(".recap p")).to_have_text(table.read("/recap")["text"])
    press(gm, "Note")
    tick(gm, "Secret")
    field(gm.get_by_role("dialog"), "Note").fill("A slip of the finger")
    gm.keyboard.press("Escape")
    press(gm, "Note")
    submit_dialog(gm, "Add the note")
    catch_up(table, gm, player)
    expect(newest_line(gm)).to_contain_text("A slip of the finger")
    expect(newest_line(player)).not_to_contain_text("A slip")
    press(gm, "Reopen")
    expect(gm.get_by_role("dialog")).to_contain_text(table.read("/undo")["text"])
    submit_dialog(gm, "Reopen")
    expect(player.get_by_role("heading", name="Your turn, Knight")).to_be_visible()


def test_a_refusal_names_no_field_and_no_id(page, server, client):
    table = against_orcs(client)
    table.play("act", actor="Knight", target="Orc 2")
    arrive(page, server, f"/play/{table.id}")
    press(page, "Adjust Orc 2")
    field(page, "Points").fill("3")
    press(page.get_by_role("dialog"), "Adjust")
    expect(page.locator(".form-errors .notice")).to_have_text(
        "Orc 2 is in an open exchange; finish that first"
    )


def test_a_stored_character_joins_the_side_that_was_chosen(page, server, client):
    client.post("/v1/characters", json={"character": {"name": "Squire Odo"}}).raise_for_status()
    table = against_orcs(client)
    arrive(page, server, f"/play/{table.id}")
    press(page, "Reinforce")
    choose(page.get_by_role("dialog"), "Knight")
    press(page, "Use a stored character")
    press(page, "Add Squire Odo")
    expect(page.get_by_role("dialog")).to_have_count(1)
    submit_dialog(page, "Join the contest")
    assert last(table, "join")["side"] == "Knight"


def test_players_on_plain_http_enter_their_own_initiative_and_go_on_autopilot(new_page, server, client):
    table = Table(client, example("duel"))
    address = server.url.replace("127.0.0.1", PLAIN_HOST)
    gm = new_page()
    gm.goto(f"{address}/#/play/{table.id}?key={server.key}")
    press(gm, "Invite")
    tick(gm.get_by_role("dialog"), "Knight")
    tick(gm, "May enter their own dice")
    gm.get_by_label("Whose link").fill("Ana")
    press(gm, "Make a link")
    press(gm, "Copy: Link for Ana")
    expect(gm.get_by_text("Selected. Copy it")).to_be_visible()
    expect(gm.get_by_role("dialog").locator(".notice")).to_have_count(0)

    knight, orc = new_page(**PHONE), new_page(**PHONE)
    knight.goto(field(gm, "Link for Ana").input_value())
    orc.goto(f"{address}/#key={table.token('player', 'Orc', table_rolls=True)}")
    assert knight.evaluate("[isSecureContext, 'clipboard' in navigator, 'locks' in navigator]") == [False] * 3
    knight.get_by_role("textbox", name="Knight").fill("17")
    orc.get_by_role("textbox", name="Orc").fill("4")
    move(table, knight, "Roll initiative")
    expect(knight.get_by_role("heading", name="Waiting for Orc to roll initiative")).to_be_visible()
    move(table, orc, "Roll initiative")
    assert [roll["faces"] for roll in last(table, "initiative")["rolls"]] == [[17], [4]]

    tick(orc, "Defend without asking me")
    expect(sheet_of(knight, "Orc")).to_contain_text("Auto defense")
    move(table, knight, "Roll to act")
    expect(orc.get_by_role("heading", name="Your turn, Orc")).to_be_visible()
    tick(orc, "Autopilot")
    expect(knight.get_by_role("heading", name="Your move, Knight: answer Orc")).to_be_visible()
    knight.get_by_label("Autopilot").click()
    expect(knight.get_by_role("dialog")).to_contain_text("Nobody else is played by hand")
    assert table.state()["status"] == "active"
    submit_dialog(knight, "Go on autopilot")
    expect(knight.get_by_role("heading", name="Won by")).to_be_visible()
    ending = last(table, "effect")["text"]
    expect(knight.locator(".last p").last).to_have_text(f"Last {ending}")


def test_the_whole_log_can_be_read(page, server, client):
    sides = [{"name": name, "contestants": [{"name": name}]} for name in ("Fox", "Crow")]
    table = Table(client, {"sides": sides, "stakes": "advantage", "max_rounds": 30})
    version = table.play("auto", until="contest")["version"]
    assert 150 < version <= 300
    arrive(page, server, f"/play/{table.id}")
    press(page, "Show earlier")
    expect(page.get_by_role("log").locator(".seq")).to_have_text([str(seq) for seq in range(version, 0, -1)])
    expect(button(page, "Show earlier")).to_have_count(0)
