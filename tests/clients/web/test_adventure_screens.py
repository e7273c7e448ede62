"""Building a day from scenes, reading how it goes, and taking a scene to the table."""

import re

from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, run, saved, start_from, store_character, unfold
from tests.clients.web.visitor import arrive, choose, drop_file, field, id_in, press, shown_percent
from tests.support.contests import example


def scene(page, name):
    return page.get_by_role("group", name=f"Scene: {name}")


def test_a_contest_grows_into_a_day_with_a_rest_and_a_branch(page, server, client):
    choose(arrive_at_duel(page, server), "A day of scenes")
    press(page, "Add a contest")
    page.keyboard.type("Gate")
    press(page, "Add a rest")
    page.keyboard.type("Camp")
    press(scene(page, "Camp"), "Move this scene up")
    unfold(scene(page, "Orc"), "How it opens and ends")
    field(scene(page, "Orc"), "If won").select_option("Gate")
    field(scene(page, "Gate"), "Scene's name").fill("Keep")
    scenes = saved(page)["scenes"]
    assert [(each["name"], each.get("if_won")) for each in scenes] == [
        ("Orc", "Keep"),
        ("Camp", None),
        ("Keep", None),
    ]

    field(page, "Or days of rest uses too").fill("1")
    page.keyboard.press("Enter")
    expect(scene(page, "Camp").locator(".error")).to_be_visible()
    field(page, "Or days of rest uses too").clear()
    run(page, client, "Simulate", "adventures")
    expect(page.get_by_role("listitem", name="Orc")).to_contain_text("Keep, past Camp")
    expect(page.get_by_role("listitem", name="Camp")).to_contain_text("Never reached")


def test_the_day_is_drawn_and_a_lost_one_opens_down_to_its_replay(page, server, client):
    start_from(arrive(page, server), "The barrow", label="Adventure")
    result = run(page, client, "Simulate", "adventures")["result"]
    endings = page.get_by_role("list", name="Endings").locator("strong")
    expect(endings.first).to_have_text(shown_percent(result["win_rate"]))
    lair, fighter = page.get_by_role("listitem", name="Lair"), result["scenes"][-1]["heroes"][0]
    expect(lair).to_contain_text("Kills most")
    shown = re.search(r"([\d.]+) of 24", lair.locator(".heroes li").first.inner_text())[1]
    assert abs(float(shown) - fighter["left"]["mean"]) <= 0.051
    press(page, "Watch a defeat at Lair")
    expect(page.get_by_text("Defeat at Lair", exact=True).and_(page.locator("p"))).to_be_visible()
    page.get_by_role("link", name="Replay Lair").click()
    expect(page.get_by_role("slider", name="Timeline")).to_be_visible()


def test_a_day_is_balanced_and_swept_by_a_scene_s_numbers(page, server, client):
    start_from(arrive(page, server), "The barrow", label="Adventure")
    choose(page, "What makes it fair?")
    field(page, "Should win, %").fill("25")
    result = run(page, client, "Find the balance", "balances", trials="200")["result"]
    assert result["value"] > 3
    press(page, "Use this value")
    expect(field(scene(page, "Lair"), "How many").last).to_have_value(str(result["value"]))
    choose(page, "What if numbers change?")
    field(page, "Down the rows").fill("Breather.percent")
    run(page, client, "Run the sweep", "batches", trials="50")
    press(page, "Watch a typical day")
    expect(page.get_by_role("link", name="Replay Ambush")).to_be_visible()


def test_a_day_is_weighed_and_coached_and_takes_up_the_tactics(page, server, client):
    choose(arrive_at_duel(page, server), "A day of scenes")
    expect(scene(page, "Orc")).to_be_visible()
    choose(page, "What does a point buy?")
    run(page, client, "Weigh the points", "weighings", trials="200")
    expect(page.get_by_role("list", name="What a point buys")).to_be_visible()
    page.get_by_role("link", name="Back to the set-up").click()
    # The coach needs something to teach.
    day = saved(page)
    knight = day["party"]["contestants"][0]
    knight["attacks"].insert(0, {"name": "Twig", "damage": 1})
    knight["tactics"] = {"attacks": "listed"}
    drop_file(page, "day.json", day)
    expect(page.get_by_text("Opened day.json")).to_be_visible()
    choose(page, "How much do tactics matter?")
    coached = run(page, client, "Coach both sides", "coachings")["result"]["adventure"]["party"]
    press(page, "Adopt these tactics")
    assert saved(page)["party"]["contestants"][0]["tactics"] == coached["contestants"][0]["tactics"]


def test_a_scene_starts_at_the_table_with_the_stored_party_as_it_stands(page, server, client):
    hero = store_character(client, {"name": "Scarred", "attributes": {"BE": 20}})
    client.post(f"/v1/characters/{hero}/commands", json={"type": "hurt", "damage": {"BE": 7}})
    barrow = example("barrow")
    barrow["party"]["contestants"][0] = {"character": hero}
    drop_file(arrive(page, server), "barrow.json", barrow)
    press(scene(page, "Guards"), "Start this scene at the table")
    contestants = client.get(f"/v1/contests/{id_in(page, 'play')}").json()["contestants"]
    assert (contestants[0]["attributes"]["BE"], contestants[-1]["name"]) == (13, "Troll")
