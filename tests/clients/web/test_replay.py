"""Watching a contest again: scrubbing, forking, linking, exporting."""

import json

import pytest
from playwright.sync_api import expect

from tests.clients.web.visitor import (
    arrive,
    button,
    drop_file,
    field,
    finished,
    go,
    id_in,
    press,
    submit_dialog,
)
from tests.support.contests import Table, example, lasting_duel

FITS = (
    "box => box.scrollWidth <= box.clientWidth && box.querySelector('.role').offsetHeight < box.clientHeight"
)


@pytest.fixture(scope="module")
def played(client):
    table = Table(client, example("duel", seed=11))
    table.play("auto", until="contest")
    return table


def timeline(page):
    return page.get_by_role("slider", name="Timeline")


def expect_moment(page, table, seq):
    event = table.read("/events", after=seq - 1, limit=1)["items"][0]
    expect(page.locator("[aria-current=step] .seq")).to_have_text(str(seq))
    expect(page.locator(".sentence")).to_contain_text(event["text"])
    state = table.state(at=seq)
    if state["stakes"] == "damage":
        left = [str(each["attributes"]["BE"]) for each in state["contestants"]]
        expect(page.locator(".vital b")).to_have_text(left)
    else:
        held = [f"Advantage {side['advantage']}" for side in state["sides"]]
        expect(page.locator(".camp-head .muted")).to_have_text(held)


def test_a_replay_is_scrubbed_and_forked(page, server, client, played):
    events = played.events()
    hit = next(event["seq"] for event in events if event.get("landed"))
    arrive(page, server, f"/replay/contests/{played.id}")
    box = timeline(page).bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=10)
    page.mouse.up()
    expect_moment(page, played, len(events))
    timeline(page).fill(str(hit))
    expect_moment(page, played, hit)

    press(page, "Fork from here")
    fork = client.get(f"/v1/contests/{id_in(page, 'play')}/events").json()["items"]
    assert fork[:hit] == events[:hit]
    assert fork[hit]["type"] == "forked"
    press(page, "Play to the end by tactics")
    submit_dialog(page, "Play to the end")
    expect(page.get_by_role("heading", name="Won by")).to_be_visible()
    assert played.events() == events


def test_keys_step_play_and_pause(page, server, played):
    last = played.state()["version"]
    arrive(page, server, f"/replay/contests/{played.id}")
    steps = (("ArrowRight", 2), ("Shift+ArrowRight", 12), ("ArrowLeft", 11), ("End", last), ("Home", 1))
    for key, seq in steps:
        page.keyboard.press(key)
        expect_moment(page, played, seq)
    page.keyboard.press("Space")
    press(page, "Pause")
    assert 1 < int(timeline(page).input_value()) < last
    field(page, "Speed").select_option("10")
    press(page, "Play")
    expect_moment(page, played, last)
    expect(button(page, "Play")).to_be_visible()


def test_turning_points_are_marked_and_lead_to_their_moments(page, server, played):
    turns = played.read("/curve")["turning_points"]
    arrive(page, server, f"/replay/contests/{played.id}")
    expect(page.locator(".plot .pin")).to_have_count(len(turns))
    page.locator(".turns button").last.click()
    expect_moment(page, played, turns[-1]["seq"])


def test_a_link_opens_its_moment_for_a_stranger_without_the_owners_key(new_page, server, played):
    owner = arrive(new_page(), server, f"/replay/contests/{played.id}?at=5")
    press(owner, "Link to this moment")
    press(owner, "Make a link that anyone can open")
    link = field(owner, "For anyone, as a spectator").input_value()
    assert server.key not in link
    stranger = new_page()
    stranger.goto(link)
    expect_moment(stranger, played, 5)
    assert stranger.url == field(owner, "For someone who is signed in").input_value()
    expect(button(stranger, "Fork from here")).to_have_count(0)


def test_an_exported_trial_opens_again_unless_it_was_tampered_with(page, server, client):
    simulation = finished(client, "simulations", {"contest": example("duel"), "trials": 10, "seed": 1})
    arrive(page, server, f"/replay/simulations/{simulation['id']}/trials/3")
    with page.expect_download() as saving:
        press(page, "Export")
    exported = saving.value.path().read_text()
    tampered = json.loads(exported)
    tampered["events"][2]["score"] += 1

    go(page, "/replay")
    drop_file(page, "tampered.json", tampered)
    expect(page.get_by_role("alert")).to_contain_text("tampered.json was not opened")
    drop_file(page, "fight.json", exported)
    id_in(page, "replay/contests")
    expect(timeline(page)).to_have_attribute("max", str(len(tampered["events"])))


def test_a_replay_of_10_000_events_reads_and_draws_only_what_is_in_sight(page, server, client):
    sides = [{"name": name, "contestants": [{"name": name, "count": 2}]} for name in ("Fox", "Crow")]
    terms = {"stakes": "advantage", "teamwork": "apart", "max_rounds": 1000, "seed": 1}
    table = Table(client, {"sides": sides, **terms})
    while table.play("auto", until="contest")["version"] < 10_000:
        pass
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    arrive(page, server, f"/replay/contests/{table.id}?at=9000")
    expect_moment(page, table, 9000)

    # A drag across the whole timeline, faster than any server could answer.
    timeline(page).evaluate("""slider => {
        for (let seq = 1; seq <= 10000; seq += 9) {
            slider.value = seq;
            slider.dispatchEvent(new Event("input"));
        }
    }""")
    expect_moment(page, table, 10_000)
    assert page.locator("*").count() < 600
    assert len([url for url in requested if "/v1/" in url]) < 20


def test_a_replay_follows_a_live_contest_but_leaves_a_watcher_where_they_are(page, server, client):
    table = Table(client, example("duel"))
    arrive(page, server, f"/replay/contests/{table.id}")
    expect_moment(page, table, table.play("auto", until="exchange")["version"])
    page.keyboard.press("Home")
    version = table.play("auto", until="contest")["version"]
    expect(timeline(page)).to_have_attribute("max", str(version))
    expect_moment(page, table, 1)
    expect(page.locator(".recap p")).to_have_text(table.read("/recap")["text"])


def test_a_trial_is_linked_to_someone_signed_out_until_its_key_is_revoked(new_page, server, client):
    setup = example("duel")
    setup["sides"][1]["contestants"][0]["hidden"] = True
    simulation = finished(client, "simulations", {"contest": setup, "trials": 10, "seed": 1})
    owner = arrive(new_page(), server, f"/replay/simulations/{simulation['id']}/trials/3?at=4")
    press(owner, "Link to this moment")
    expect(owner.locator("dialog .notice")).to_contain_text(["127.0.0.1", "Hidden sheets: Orc"])
    owner.get_by_label("Whose link").fill("The forum")
    press(owner, "Make a link that anyone can open")
    link = field(owner, "For anyone, as a spectator").input_value()
    owner.keyboard.press("Escape")

    stranger, own_tab = new_page(), owner.context.new_page()
    for page in (stranger, own_tab):
        page.goto(link)
        expect(page.locator("[aria-current=step] .seq")).to_have_text("4")
        expect(page.get_by_text("keeps this sheet hidden")).to_be_visible()
    expect(button(stranger, "Switch back to your own key")).to_have_count(0)
    own_tab.set_viewport_size({"width": 320, "height": 640})
    assert own_tab.locator(".top-bar").evaluate(FITS)
    press(own_tab, "Switch back to your own key")
    expect(button(own_tab, "Fork from here")).to_be_visible()

    press(owner, "Link to this moment")
    press(owner, "Revoke The forum")
    expect(stranger.get_by_text("revoked")).to_be_visible()


def test_an_unfinished_import_says_that_its_rolls_are_unproved(page, new_page, server, client):
    table = Table(client, lasting_duel())
    table.play("auto", until="exchange")
    drop_file(arrive(page, server, "/replay"), "half.json", table.read("/export"))
    id_in(page, "replay/contests")
    page.reload()
    expect(page.get_by_role("note")).to_contain_text("unproved")
    expect(page.get_by_role("link", name="Import: see the original")).to_be_visible()

    page.keyboard.press("End")
    press(page, "Fork from here")
    token = client.post(f"/v1/contests/{id_in(page, 'play')}/tokens", json={"role": "spectator"}).json()
    spectator = arrive(new_page(), server, key=token["token"])
    expect(spectator.get_by_role("note")).to_contain_text("unproved")


def test_an_adventures_trial_is_replayed_scene_by_scene(page, server, client):
    adventure = finished(client, "adventures", {"adventure": example("barrow"), "trials": 10, "seed": 1})
    trial = f"/adventures/{adventure['id']}/trials/1"
    scenes = client.get(f"/v1{trial}").json()["scenes"]
    fights = [scene for scene in scenes if scene["events"]]
    arrive(page, server, f"/replay{trial}/scenes/{fights[0]['index']}")
    tabs = page.get_by_role("navigation", name="Scenes")
    expect(tabs.locator("> *")).to_have_text([scene["name"] for scene in scenes])
    tabs.get_by_role("link").last.click()
    expect(tabs.locator("[aria-current]")).to_have_text(fights[-1]["name"])
    expect(timeline(page)).to_have_attribute("max", str(fights[-1]["events"]))
    press(page, "Fork from here")
    id_in(page, "play")
