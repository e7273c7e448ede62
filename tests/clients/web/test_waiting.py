"""What the table says and does when the server is slow, busy, or answers a little at a time."""

import re

from playwright.sync_api import expect

from tests.clients.web.visitor import arrive, finished, press, submit_dialog
from tests.support.contests import Table, example
from upperhand.store.access.holders import TOKEN
from upperhand.store.access.pools import Pool
from upperhand.store.access.shares import MEMORY


def refuse_past_share(route):
    refusal = Pool(MEMORY).refusal(((TOKEN, "any"),), MEMORY.whole)
    route.fulfill(
        status=refusal.status,
        content_type="application/problem+json",
        headers={"Retry-After": "0"},
        json={"status": refusal.status, "code": refusal.code, "detail": refusal.detail},
    )


def test_old_odds_are_marked_and_a_wait_for_the_kernel_is_named(page, server, client):
    table = Table(client, example("duel"))
    arrive(page, server, f"/play/{table.id}")
    odds = page.locator(".panel", has=page.locator(".odds"))
    expect(odds).to_contain_text("%")
    held = []
    page.route(re.compile(r"/(odds|curve)\b"), lambda route: held.append(route))
    page.route("**/readyz", lambda route: route.fulfill(json={"status": "ok", "compiling": True}))
    table.play("adjust", actor="Orc", hurt={"BE": 9})
    expect(odds).to_contain_text("These are from before the last move. Compiling the kernel")
    held.pop().continue_()
    expect(odds.get_by_role("status")).to_have_count(0)
    expect(odds.locator(".stale")).to_have_count(0)

    page.get_by_role("main").get_by_role("link", name="Replay").click()
    expect(page.locator(".timeline")).to_contain_text("Compiling the kernel")
    held.pop().continue_()
    expect(page.locator(".chances")).to_contain_text("%")
    expect(page.locator(".timeline")).not_to_contain_text("Compiling")


def test_a_request_past_its_share_is_made_again_and_then_told_in_plain_words(page, server, client):
    table = Table(client, example("duel"))
    page.route("**/odds", refuse_past_share, times=3)
    arrive(page, server, key=table.token("gm"))
    page.route("**/commands", refuse_past_share, times=5)
    press(page, "Note")
    page.get_by_role("textbox", name="Note").fill("Rain")
    press(page, "Add the note")
    expect(page.locator("dialog .notice")).to_have_text(
        "The server is too busy for this just now. Try again in a moment."
    )
    submit_dialog(page, "Add the note")
    assert [event["note"] for event in table.events() if event["type"] == "note"] == ["Rain"]
    expect(page.locator(".odds")).to_contain_text("%")


def test_pages_that_come_short_leave_no_gap(page, server, client):
    table = Table(client, example("duel"))
    version = table.play("auto", until="contest")["version"]
    page.route(
        re.compile(r"/events\?.*limit=\d\d"),
        lambda route: route.continue_(url=re.sub(r"limit=\d+", "limit=7", route.request.url)),
    )
    arrive(page, server, f"/play/{table.id}")
    expect(page.get_by_role("log").locator(".seq")).to_have_text([str(seq) for seq in range(version, 0, -1)])
    arrive(page, server, f"/replay/contests/{table.id}?at={version}")
    expect(page.locator("[aria-current=step] .seq")).to_have_text(str(version))


def test_a_long_trial_can_be_watched_before_its_end_is_known(page, server, client):
    sides = [{"name": name, "contestants": [{"name": name}]} for name in ("Fox", "Crow")]
    setup = {"sides": sides, "stakes": "advantage", "max_rounds": 50}
    simulation = finished(client, "simulations", {"contest": setup, "trials": 1, "seed": 1})
    trial = f"/simulations/{simulation['id']}/trials/0"
    held, asked = [], []
    page.route("**/state", lambda route: held.append(route), times=1)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/#/replay{trial}?key={server.key}")
    press(page, "Step on")
    expect(page.locator("[aria-current=step] .seq")).to_have_text("2")
    expect(page.get_by_text("Playing it out to find the end")).to_be_visible()
    assert {"state=false" in url for url in asked if f"/v1{trial}?" in url} == {True}

    held.pop().continue_()
    expect(page.locator(".counter")).to_have_text(
        f"Event 2 of {client.get(f'/v1{trial}/state').json()['version']}"
    )
    expect(page.locator(".recap p")).to_be_visible()
