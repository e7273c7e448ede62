"""The page says what is so, forgives a slip, and lets nobody miss their moment."""

import ast
import re

from playwright.sync_api import expect

from tests.clients.tools import ROOT
from tests.clients.web.seats import catch_up
from tests.clients.web.visitor import PHONE, arrive, button, drop_file, field, finished, go, press
from tests.support.characters import DUMMY, Hero, answer, store_world
from tests.support.contests import Table, example

FIELD_NAME = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")


def test_a_replay_marks_what_is_undone_later_and_keeps_its_keys_after_a_click(page, server, client):
    table = Table(client, example("duel"))
    table.play("adjust", actor="Orc", hurt={"BE": 4})
    table.play("undo")
    table.play("auto", until="contest")
    arrive(page, server, f"/replay/contests/{table.id}")
    press(page, "Step on")
    expect(page.locator(".sentence")).to_contain_text("Taken back")
    expect(page.locator(".taken-back .seq")).to_have_text(["2"])
    page.keyboard.press("Space")
    expect(button(page, "Pause")).to_be_visible()

    press(page, "To the start")
    field(page, "Speed").click()
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect(page.locator("[aria-current=step] .seq")).to_have_text("2")
    expect(field(page, "Speed")).to_have_value("1")

    export = table.read("/export")
    go(page, "/replay")
    drop_file(page, "cut.json", export | {"events": export["events"][:1]})
    expect(page.locator(".toast")).to_contain_text("stops at event 1")
    expect(page.locator(".toast")).not_to_contain_text("checks out")


def test_nobody_misses_their_moment_or_spends_anothers(new_page, server, client):
    heroes = [{"name": name, "attacks": [{"name": "Sword", "damage": 2}]} for name in ("Ann", "Bob", "Cy")]
    table = Table(
        client, {"sides": [{"contestants": heroes}, {"contestants": [DUMMY | {"control": "auto"}]}]}
    )
    table.play("initiative", rolls={"Ann": 20, "Bob": 15, "Cy": 10, "Dummy": 1})
    gm = arrive(new_page(viewport={"width": 1280, "height": 420}), server, f"/play/{table.id}")
    player = arrive(new_page(**PHONE), server, key=table.token("player", "Bob"))
    player.evaluate("scrollTo(0, document.body.scrollHeight)")

    # The page's clock stands still, so the second press follows hard on the first on any machine.
    gm.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 0 })")
    button(gm, "Roll to act").press("Enter")
    expect(gm.get_by_role("heading", name="Bob to act")).to_be_visible()
    button(gm, "Roll to act").press("Enter")
    expect(gm.locator("[aria-busy]")).to_have_count(0)
    assert [event["actor"] for event in table.events() if event["type"] == "action"] == ["c1"]

    press(player, "Your turn, Bob")
    expect(player.get_by_role("heading", name="Your turn, Bob")).to_be_in_viewport()
    expect(button(player, "Your turn, Bob")).to_have_count(0)

    gm.evaluate("scrollTo(0, 0)")
    table.play("petition", actor="Bob", skill="Dance")
    catch_up(table, gm)
    press(gm, "A petition waits for your ruling")
    expect(button(gm, "Grant")).to_be_in_viewport()


def test_the_library_says_what_is_carried_counted_undone_and_lost(page, server, client):
    world = store_world(client, {"name": "Fenwick marsh"})
    ann, bob = Hero(client, world, name="Ann"), Hero(client, world, name="Bob")
    sides = [{"contestants": [ann.entry, bob.entry]}, {"contestants": [DUMMY]}]
    table = Table(client, {"name": "Fenwick fight", "sides": sides})
    answer(client.post(f"{table.url}/forks", json={}), 201)
    table.play("end")
    answer(client.post(f"{table.url}/carry-back", json={"contestants": ["c1"]}))
    ann.do("hurt", damage={"BE": 1})
    ann.do("undo")
    arrive(page, server, f"/play/{table.id}")
    expect(page.get_by_text("Carried back, but not for Bob")).to_be_visible()

    go(page, f"/characters/{ann.id}")
    expect(page.locator(".history .taken-back")).to_have_count(1)
    expect(page.locator(".shelved", has_text="Not in their record")).to_contain_text("Fork")

    go(page, "/library/worlds")
    press(page, "Delete Fenwick marsh")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("(Bob and Ann|Ann and Bob) will go on"))
    page.keyboard.press("Escape")

    run = finished(client, "simulations", {"contest": example("duel", name="Fenwick duel"), "trials": 10})
    shared = answer(client.post(f"/v1/simulations/{run['id']}/trials/0/share"))
    answer(client.post(f"/v1/contests/{shared['id']}/tokens", json={"role": "spectator"}), 201)
    go(page, "/library/contests")
    press(page, "Delete Fenwick duel")
    expect(page.get_by_role("dialog")).to_contain_text("The 1 link to it that you gave out will stop working")


def test_a_value_keeps_its_sharp_tactics_and_coached_foes_are_foes(page, server, client):
    fight = example("skirmish")
    knight = fight["sides"][0]["contestants"][0]
    knight["attacks"].insert(0, {"name": "Twig", "damage": 1})
    knight["tactics"] = {"attacks": "listed"}
    request = {
        "contest": fight,
        "knob": "Kobold.count",
        "target": 0.5,
        "values": [7, 8],
        "sharp": True,
        "trials": 1000,
    }
    balance = finished(client, "balances", request)
    edits = balance["result"]["sharp"]["edits"]
    assert edits
    arrive(page, server, f"/balances/{balance['id']}")
    press(page, "Use this value")
    with page.expect_request("**/v1/simulations") as sent:
        press(page, "Simulate")
    for edit in edits:
        _, side, _, seat, name = edit["path"]
        assert sent.value.post_data_json["contest"]["sides"][side]["contestants"][seat][name] == edit["value"]

    request = {"contest": example("duel"), "side": "Orc", "trials": 500}
    go(page, f"/coachings/{finished(client, 'coachings', request)['id']}")
    expect(page.get_by_role("heading", name="What sharp foes do")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("players")


def messages():
    for folder in ("rules", "analysis", "usecases"):
        for path in (ROOT / "service" / "upperhand" / folder).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_text())))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = (
                node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
            )
            yield from (each for each in texts if isinstance(each, str) and each.count(" ") > 1)


def test_no_message_keeps_a_fields_name_on_the_page(page, server):
    named = [each for each in messages() if FIELD_NAME.search(each) and "contest_started" not in each]
    assert named
    arrive(page, server)
    worded = page.evaluate(
        "async texts => texts.map((await import('/page/core/wording.js')).plainWords)", named
    )
    assert [each for each in worded if FIELD_NAME.search(each)] == []
