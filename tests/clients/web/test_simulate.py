"""Building a set-up, asking questions of it, and reading the answers."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients.web.building import (
    arrive_at_duel,
    card,
    run,
    saved,
    start_from,
    store_character,
    unfold,
    watch,
)
from tests.clients.web.visitor import (
    arrive,
    button,
    choose,
    drop_file,
    field,
    finished,
    id_in,
    press,
    settle,
    shown_percent,
)
from tests.support.contests import EXAMPLES, example
from tests.support.servers import wait_until

COUNT_CLICKS = "window.clicks = 0; addEventListener('click', () => clicks++, true)"


def test_a_new_user_gets_from_the_link_to_a_chart_and_a_replay_in_five_clicks(page, server, client):
    page.add_init_script(COUNT_CLICKS)
    # Only a terminal is shown the link's key, and this output is a file.
    page.goto(re.search(r"Web page:\s+(\S+)", server.output)[1] + f"#key={server.key}")
    press(page, "Simulate")
    result = client.get(f"/v1/simulations/{id_in(page, 'simulations')}").json()["result"]
    rates = page.get_by_role("list", name="Win rates").locator("strong")
    expect(rates).to_have_text([shown_percent(side["win_rate"]) for side in result["sides"]])
    expect(page.locator(".histogram")).to_be_visible()
    watch(page, "a typical fight")
    assert f"/trials/{result['notable']['typical']}" in page.url
    expect(page.locator(".sentence")).to_contain_text("The dragon's lair begins")
    assert page.evaluate("clicks") <= 5


@pytest.mark.parametrize(
    ("chip", "name"),
    [("Bridge ambush", "bridge-ambush"), ("Witch hunt", "witch-hunt"), ("The dragon's lair", "dragon")],
)
def test_a_set_up_goes_through_the_form_and_back_from_its_result_unchanged(page, server, client, chip, name):
    direct = finished(client, "simulations", {"contest": example(name), "trials": 1000, "seed": 5})
    start_from(arrive_at_duel(page, server), chip, chip)
    assert run(page, client, "Simulate", "simulations")["result"] == direct["result"]
    arrive(page, server, f"/simulations/{direct['id']}")
    press(page, "Open in the builder")
    assert run(page, client, "Simulate", "simulations")["result"] == direct["result"]


def test_what_is_typed_is_priced_kept_and_sent(page, server):
    press(arrive(page, server), "Blank")
    hero = page.locator(".contestant").first
    expect(field(hero, "Name")).to_have_value("Hero")
    hero.get_by_label("BE Constitution").fill("14")
    expect(field(hero, "Point cost")).to_have_text("4 points")
    press(hero, "Add skill")
    page.keyboard.type("Sword")
    field(hero, "Bonus").fill("3")
    press(hero, "Add attack")
    field(hero, "As dice").fill("1d8+1")
    expect(field(hero, "Point cost")).to_have_text("12 points")

    choose(page, "Cards")
    expect(page.get_by_role("group", name="Qualities").first).to_be_visible()
    choose(page, "Dice")
    expect(field(hero, "Point cost")).to_have_text("12 points")
    page.reload()
    assert saved(page)["sides"][0]["contestants"] == [
        {"name": "Hero", "attributes": {"BE": 14}, "skills": {"Sword": 3}, "attacks": [{"dice": "1d8+1"}]}
    ]


@pytest.mark.parametrize(
    ("label", "text", "cause"),
    [("As dice", "1d7", "d7"), ("How many", "0", "1"), ("Armor", "1e", "number"), ("Bonus", "2.5", "whole")],
)
def test_an_error_is_shown_at_the_field_that_it_names(page, server, label, text, cause):
    control = field(arrive_at_duel(page, server).locator(".contestant").nth(1), label)
    control.clear()
    control.press_sequentially(text)
    press(page, "Simulate")
    expect(control).to_have_attribute("aria-invalid", "true")
    expect(control).to_have_accessible_description(re.compile(cause))
    expect(page.locator(".error")).to_have_count(1)
    control.fill("2")
    expect(page.locator(".error")).to_have_count(0)


def test_an_error_in_a_folded_field_unfolds_it(page, server):
    drop_file(arrive(page, server), "duel.json", example("duel", name="Odd", harms="BP"))
    expect(field(page, "Encounter")).to_have_value("Odd")
    press(page, "Play it at the table")
    expect(field(page, "Fought over")).to_be_focused()


def test_a_bad_roster_has_every_bad_cell_named(page, server):
    drop_file(arrive(page, server), "npcs.csv", "name,BE,damage\nOrc,lots,1d6\nImp,5,1d7\n")
    expect(page.locator(".drop-zone li")).to_have_text([re.compile("row 2"), re.compile("row 3")])


def test_a_long_simulation_shows_its_progress_keeps_folds_open_and_can_be_cancelled(page, server):
    arrive_at_duel(page, server).get_by_text("Trials and seed").click()
    field(page, "Trials").fill("1000000000")
    press(page, "Simulate")
    expect(page.get_by_role("list", name="Win rates")).to_be_visible()
    assert 0 < page.get_by_role("progressbar").evaluate("bar => bar.value") < 1
    unfold(page, "Move by move")
    press(page, "Cancel")
    expect(page.get_by_text("These are the estimates so far")).to_be_visible()
    expect(button(page, "Watch an upset")).to_be_visible()
    expect(page.get_by_role("row", name="Longsword Knight")).to_be_visible()
    watch(page, "an upset")


def test_a_dropped_roster_becomes_a_heat_map_whose_cells_open_their_fights(page, server, client):
    drop_file(arrive(page, server), "roster.csv", (EXAMPLES / "roster.csv").read_text())
    expect(button(page, "Run the round robin")).to_be_visible()
    batch = run(page, client, "Run the round robin", "batches")
    matchups = client.get(f"/v1/batches/{batch['id']}/matchups").json()["items"]
    assert len(matchups) == 6
    for matchup in matchups:
        for one, other in (matchup["sides"], matchup["sides"][::-1]):
            cell = page.get_by_role("button", name=f"{one['name']} against {other['name']}:")
            assert abs(float(re.search(r"\d+", cell.inner_text())[0]) - 100 * one["win_rate"]) <= 1
    page.get_by_role("button", name="Orc against Knight:").click()
    watch(page, "an upset")
    assert f"/matchups/0/trials/{matchups[0]['notable']['upset']}" in page.url


def test_a_side_built_from_a_roster_meets_each_row_in_numbers(page, server, client):
    press(arrive_at_duel(page, server), "A roster")
    press(page, "Add Ogre to Knight")
    choose(page, "How many can they take?")
    field(page, "In groups of").fill("1, 3")
    batch = run(page, client, "Run the gauntlet", "batches")
    expect(page.locator(".heat-table button")).to_have_count(8)
    party = client.get(f"/v1/batches/{batch['id']}/matchups/0").json()["contest"]["sides"][0]
    assert [each["name"] for each in party["contestants"]] == ["Knight", "Ogre"]


def test_a_balance_is_drawn_and_its_answer_goes_back_into_the_form(page, server, client):
    start_from(arrive(page, server), "Skirmish", "Four knights against eight kobolds")
    choose(page, "What makes it fair?")
    field(page, "Should win, %").fill("20")
    result = run(page, client, "Find the balance", "balances")["result"]
    expect(page.locator(".plot .dot")).to_have_count(len(result["curve"]))
    assert result["value"] != 8
    press(page, "Use this value")
    expect(field(page, "How many").nth(1)).to_have_value(str(result["value"]))


def test_a_result_groups_copies_and_tells_falling_from_fleeing_and_the_time(page, server, client):
    start_from(arrive_at_duel(page, server), "The dragon's lair")
    exchanges = run(page, client, "Simulate", "simulations")["result"]["table_time"]["exchanges"]
    field(page, "Minutes each").fill("0,25")
    expect(page.get_by_text(f"About {round(exchanges / 4)} minutes")).to_be_visible()
    page.get_by_role("link", name="Back to the set-up").click()
    result = run(page, client, "Simulate", "simulations")["result"]
    expect(page.locator(".verdict h2")).to_contain_text(result["verdict"]["headline"])
    expect(page.locator("main")).not_to_contain_text("Danger:")
    assert result["table_time"]["minutes_per_exchange"] == 0.25
    expect(page.get_by_text(f"About {round(result['table_time']['minutes'])} minutes")).to_be_visible()
    falling = page.get_by_role("list", name="Chance of going down")
    rows = [*result["contestants"][:5], *result["groups"]]
    expect(falling.locator("strong")).to_have_text([shown_percent(row["fell_rate"]) for row in rows])
    field(page, "Show each copy").check()
    expect(falling.locator(".bar-label")).to_have_text([each["label"] for each in result["contestants"]])
    unfold(page, "Move by move")
    expect(page.get_by_role("row", name="Breath Dragon")).to_be_visible()


def test_a_cook_off_is_not_graded_as_a_fight(page, server, client):
    result = run(start_from(arrive(page, server), "Combat Cooking"), client, "Simulate", "simulations")[
        "result"
    ]
    assert result["verdict"]["difficulty"] == "hard"
    expect(page.get_by_role("columnheader", name="Advantage won")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text(re.compile("hard|danger", re.IGNORECASE))


def test_a_ranking_marks_gaps_that_are_luck(page, server, client):
    drop_file(arrive(page, server), "twins.csv", "name,BE,damage\nAnn,9,4\nBo,9,4\nOgre,30,8\n")
    expect(button(page, "Run the round robin")).to_be_visible()
    run(page, client, "Run the round robin", "batches")
    labels = page.get_by_role("list", name="Mean win rates").locator(".bar-label")
    expect(labels).to_have_text(
        ["1. Ogre", re.compile("may be level with the next$"), re.compile(r"^3\. \w+$")]
    )


def test_a_job_says_when_it_waits_for_the_kernel_to_compile(page, server, client):
    job = finished(client, "simulations", {"contest": example("duel"), "trials": 10})
    waiting = job | {"status": "queued", "trials_done": 0, "result": None}
    health = {"status": "ok", "compiling": True}
    page.route("**/readyz", lambda route: route.fulfill(json=health))
    page.route(f"**/v1/simulations/{job['id']}*", lambda route: route.fulfill(json=waiting))
    page.goto(f"{server.url}/#/simulations/{job['id']}?key={server.key}")
    expect(page.locator(".running")).to_contain_text("Compiling the kernel")
    del health["compiling"]
    expect(page.locator(".running")).to_contain_text("Waiting for a worker")
    page.unroute_all(behavior="ignoreErrors")
    expect(page.get_by_role("list", name="Win rates")).to_be_visible()


def with_stored_knight(page, server, client):
    """The duel in a stored world, with a stored knight."""
    setup = example(
        "duel",
        name="Stored",
        die_choice="free",
        world=client.post("/v1/worlds", json={"name": "Kept"}).json()["id"],
    )
    knight = store_character(client, setup["sides"][0]["contestants"][0], world=setup["world"])
    setup["sides"][0]["contestants"] = [{"character": knight}]
    drop_file(arrive(page, server), "stored.json", setup)
    expect(field(page, "Encounter")).to_have_value("Stored")
    return knight, setup["world"]


def test_a_balance_aims_at_rounds_offers_a_wider_range_and_keeps_what_is_stored(page, server, client):
    knight, world = with_stored_knight(page, server, client)
    choose(page, "What makes it fair?")
    field(page, "Number to turn").fill("Orc: BE")
    field(page, "Aim at").select_option("The number of rounds")
    field(page, "Should last, rounds").fill("3")
    balance = run(page, client, "Find the balance", "balances")
    assert (balance["knob"], balance["measure"], balance["target"]) == ("Orc.BE", "rounds", 3)
    expect(page.locator(".goal")).to_have_text("Wanted: 3")
    press(page, "Use this value")
    setup = saved(page)
    assert (setup["sides"][0]["contestants"][0]["character"], setup["world"]) == (knight, world)
    assert setup["sides"][1]["contestants"][0]["attributes"]["BE"] == balance["result"]["value"]

    choose(page, "What makes it fair?")
    field(page, "Aim at").select_option("The chance to win")
    field(page, "Number to turn").fill("Knight: BE")
    field(page, "Should win, %").fill("100")
    field(card(page, 1), "How many").fill("4")
    first = run(page, client, "Find the balance", "balances")
    page.get_by_role("button", name=re.compile("^Search")).click()
    expect(page).not_to_have_url(re.compile(first["id"]))
    wider = client.get(f"/v1/balances/{id_in(page, 'balances')}").json()
    assert wider["result"]["value"] > first["result"]["value"]
    press(page, "Use this value")
    expect(page.locator(".toast")).to_contain_text("cannot be carried back")


def test_the_coach_s_tactics_are_adopted_in_one_click_and_balanced_against(page, server, client):
    knight, world = with_stored_knight(page, server, client)
    choose(page, "How much do tactics matter?")
    result = run(page, client, "Coach both sides", "coachings")["result"]
    rates = page.get_by_role("list", name="Win rate by tactics").locator("strong")
    expect(rates).to_have_text([shown_percent(point["win_rate"]) for point in result["range"]])
    both = page.locator(".panel", has_text="once both are sharp").get_by_role("listitem")
    expect(both).to_have_text(
        [each["text"] for key in ("changes", "foe_changes") for each in result["range"][3][key]]
    )
    press(page, "Adopt the foes' tactics")
    expect(button(page, "Simulate")).to_be_visible()
    page.go_back()
    press(page, "Adopt these tactics")
    setup = saved(page)
    tactics = result["contest"]["sides"][0]["contestants"][0]["tactics"]
    assert (setup["sides"][0]["contestants"], setup["world"]) == (
        [{"character": knight, "tactics": tactics}],
        world,
    )

    choose(page, "What makes it fair?")
    field(page, "Against sharp players").check()
    assert run(page, client, "Find the balance", "balances", trials="200")["sharp"]
    expect(page.get_by_text("These are with sharp tactics for Knight.")).to_be_visible()


def test_a_running_batch_keeps_the_chosen_cell(page, server):
    press(arrive_at_duel(page, server), "A roster")
    expect(button(page, "Run the round robin")).to_be_visible()
    unfold(page, "Trials and seed")
    field(page, "Trials").fill("100M")
    press(page, "Run the round robin")
    cell = page.get_by_role("button", name="Orc against Knight:")
    cell.click()
    pressed = cell.element_handle()
    page.wait_for_function("cell => !cell.isConnected", arg=pressed)
    expect(cell).to_be_focused()
    expect(cell).to_have_attribute("aria-current", "true")
    press(page, "Cancel")
    expect(page.get_by_text("These are the estimates so far")).to_be_visible()
    expect(page.get_by_role("heading", name="Knight against Orc")).to_be_visible()


def test_a_weighing_shows_what_is_more_than_noise_and_opens_a_fight(page, server, client):
    choose(arrive_at_duel(page, server), "What does a point buy?")
    weights = run(page, client, "Weigh the points", "weighings")["result"]["weights"]
    real = [each["label"] for each in weights if each["kind"] == "point" and not each["noise"]]
    assert "Longsword.damage 5 to 6" in real
    labels = page.get_by_role("list", name="What a point buys").locator(".bar-label")
    expect(labels).to_have_text([label.replace(".", " ") for label in real], ignore_case=True)
    watch(page, "a typical contest")


def test_a_heat_map_of_100_by_100_is_one_canvas_that_keys_and_pointer_explore(page, server, client):
    choose(arrive_at_duel(page, server), "What if numbers change?")
    field(page, "Down the rows").fill("Knight.BE")
    field(page, "Across the columns").fill("Orc.BE")
    for axis in (0, 1):
        field(page, "To").nth(axis).fill("100")
    page.get_by_text("Trials and seed").click()
    field(page, "Trials").fill("20")
    press(page, "Run the sweep")
    expect(page.get_by_role("progressbar")).to_be_visible()
    batch = page.url.rpartition("/")[2]
    wait_until(lambda: client.get(f"/v1/batches/{batch}?wait=5").json()["status"] == "done", 200, "the sweep")
    settle(page)
    assert page.locator("*").count() < 300

    heat_map = page.get_by_role("application", name="100 by 100")
    for key in ("PageDown", "ArrowRight", "ArrowRight"):
        heat_map.press(key)
    rate = client.get(f"/v1/batches/{batch}/matchups/1002").json()["result"]["sides"][0]["win_rate"]
    expect(page.locator(".readout")).to_have_text(f"Knight's BE at 11, Orc's BE at 3: {shown_percent(rate)}")
    box = heat_map.bounding_box()
    heat_map.click(position={"x": box["width"] * 0.995, "y": box["height"] * 0.005})
    expect(page.get_by_role("heading", name="Knight's BE at 1, Orc's BE at 100")).to_be_visible()


def test_a_typed_sheet_is_stored_from_its_card_and_stays_in_the_fight(page, server, client):
    typed = saved(arrive_at_duel(page, server))["sides"][0]["contestants"][0]
    press(card(page, 0), "Store as a character")
    expect(card(page, 0)).to_contain_text("A stored character")
    entered = saved(page)["sides"][0]["contestants"][0]
    assert "skills" not in entered
    assert client.get(f"/v1/characters/{entered['character']}").json()["sheet"]["skills"] == typed["skills"]
    assert run(page, client, "Simulate", "simulations")["status"] == "done"


def test_a_stored_character_s_card_follows_their_name_and_shows_their_wounds(page, server, client):
    wren = store_character(client, {"name": "Ranger", "attributes": {"BE": 15}})
    setup = example("duel")
    setup["sides"][0]["contestants"] = [{"character": wren, "name": "Ranger"}]
    drop_file(arrive(page, server), "stored.json", setup)
    expect(card(page, 0)).to_contain_text("BE 15")
    for command in ({"type": "amend", "name": "Wren"}, {"type": "hurt", "damage": {"BE": 3}}):
        client.post(f"/v1/characters/{wren}/commands", json=command).raise_for_status()
    page.reload()
    expect(card(page, 0)).to_contain_text("Starts hurt, with 3 to heal")
    expect(page.get_by_role("status", name="Warnings")).to_contain_text("starts with BE 12 of 15")
    assert saved(page)["sides"][0]["contestants"][0]["name"] == "Wren"
