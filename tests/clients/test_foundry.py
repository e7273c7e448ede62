"""The Foundry module in Chromium, against the real server and a stand-in for Foundry's globals."""

import json

import pytest
from playwright.sync_api import expect

from tests.clients.tools import ROOT, npm_tool, serving_files
from tests.support.faults import items_of
from tests.support.servers import Server

NAME = "<img src=x onerror=alert(1)> [[1d6]] @UUID[Actor.a]"


def attributes(**values):
    return {key: {"value": value, "label": "", "dtype": "String"} for key, value in values.items()}


def weapon(name, **values):
    return {"name": name, "system": {"attributes": attributes(**values), "groups": {}}}


KNIGHT = {
    "id": "knight0123456789",
    "name": NAME,
    "disposition": 1,
    "owner": "ann",
    "system": {
        "groups": {"body": {}, "Skills": {}},
        "attributes": attributes(armor=1, gold=30, defense="")
        | {"body": attributes(Body_Power=12) | {"con": {"value": 14, "label": "Constitution"}}}
        | {"Skills": {"sword": {"value": "+4", "label": "Long sword"}}},
    },
    "items": [weapon("Rope", weight=2), weapon("Longsword", damage="1d8 + 1", skill="Long sword")],
}
KOBOLD = {
    "id": "kobold0123456789",
    "name": "Kobold",
    "disposition": -1,
    "hidden": True,
    "system": {"groups": {}, "attributes": attributes(BE=9)},
    "items": [weapon("Dagger", damage=2)],
}


@pytest.fixture
def world(new_page):
    """`world(server)` logs the GM in, with `tokens` selected. `join(gm, "ann")` adds a player."""
    with serving_files(ROOT) as origin:

        def log_in(server, tokens=(KNIGHT, KOBOLD), key=None):
            gm = new_page()
            gm.context.add_init_script(f"window.TOKENS = {json.dumps(tokens)}")
            gm.goto(f"{origin}/tests/clients/foundry/?user=gm")
            gm.wait_for_selector("body.ready", state="attached")
            for name, value in {"address": f"{server.url}/", "key": key or server.key}.items():
                gm.evaluate("([name, value]) => game.settings.set('upperhand', name, value)", [name, value])
            return gm

        yield log_in


def join(gm, user):
    page = gm.context.new_page()
    page.goto(gm.url.replace("user=gm", f"user={user}"))
    page.wait_for_selector("body.ready", state="attached")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start(gm):
    button(gm, "Upperhand: start a contest").click()
    expect(gm.locator(".upperhand-move").first).to_be_visible()
    return "/v1/contests/" + gm.evaluate("game.settings.get('upperhand', 'contest').id")


def story(page):
    return [text.replace("\u200b", "") for text in page.locator(".message-content > p").all_text_contents()]


def press(page, name):
    """Press a card's button, and wait for that card to be taken off the table."""
    card = page.locator("#chat > li", has=button(page, name)).first.get_attribute("id")
    button(page, name).first.click()
    expect(page.locator(f"[id='{card}']")).to_have_count(0)


def test_selected_tokens_become_sheets(world, server, client):
    gm = world(server)
    setup = client.get(f"{start(gm)}/events").json()["items"][0]["setup"]
    assert [side["name"] for side in setup["sides"]] == ["Friendly", "Hostile"]
    [knight], [kobold] = (side["contestants"] for side in setup["sides"])
    assert (knight["attributes"]["BP"], knight["attributes"]["BE"], knight["armor"]) == (12, 14, 1)
    assert knight["skills"] == {"Long sword": 4}
    assert [(attack["dice"], attack["skill"]) for attack in knight["attacks"]] == [("1d8+1", "Long sword")]
    assert (kobold["control"], kobold["hidden"], kobold["attacks"][0]["damage"]) == ("auto", True, 2)
    expect(gm.locator(".warn").first).to_have_text(f"Upperhand: {NAME}: not used: gold.")


def test_a_player_plays_a_whole_contest_from_chat_cards(world, server, client):
    gm = world(server)
    ann, url = join(gm, "ann"), start(gm)
    while awaiting := client.get(url).json()["awaiting"]:
        move = {"initiative": "Roll initiative", "act": "Act", "react": "React"}[awaiting[0]["command"]]
        if move != "Roll initiative":
            ann.get_by_label("Die").select_option("3d6+1")
        press(ann, move)

    token = client.post(f"{url}/tokens", json={"role": "spectator"}).json()["token"]
    with server.client(token) as spectator:
        events = items_of(spectator, f"{url}/events")
    assert story(ann) == story(gm) == [event["text"] for event in events]
    own = [event for event in events if event.get("actor") == KNIGHT["id"] and "faces" in event]
    assert {(event["dice"], event["by"].partition(":")[0]) for event in own} == {("3d6+1", "player")}
    totals = ann.locator(".dice-roll", has_text="3d6").all_text_contents()
    assert [int(text.partition(" = ")[2]) for text in totals] == [event["score"] for event in own]
    expect(ann.locator("img, .enriched, .error, .upperhand-move")).to_have_count(0)
    assert server.key not in gm.evaluate(
        "JSON.stringify([localStorage.messages, localStorage['world.contest']])"
    )


def test_a_player_gets_neither_anothers_card_nor_the_gms_tools(world, server, client):
    gm = world(server)
    ann, bob, url = join(gm, "ann"), join(gm, "bob"), start(gm)
    button(bob, "Roll initiative").click()
    expect(bob.locator(".error")).to_contain_text("You own none of the tokens")
    press(ann, "Roll initiative")
    expect(ann.get_by_label("Effort")).to_be_visible()
    expect(bob.locator(".upperhand-move")).to_have_count(0)
    expect(button(ann, "End")).to_have_count(0)

    ending = {"contest": url.rpartition("/")[2], "command": {"type": "end"}}
    ann.evaluate("message => game.socket.emit('module.upperhand', message)", ending)
    expect(ann.locator(".error")).to_contain_text("end is the GM's")
    press(gm, "End")
    assert client.get(url).json()["outcome"]["reason"] == "ended_by_gm"


def test_the_gm_plays_both_sides_of_a_cards_contest_between_npcs(world, server, client):
    sheet = {"groups": {"qualities": {}}, "attributes": {"qualities": attributes(Fighting="Good")}}
    gm = world(server, [{"id": id_, "name": "Duellist", "disposition": 0, "system": sheet} for id_ in "ab"])
    url = start(gm)
    expect(button(gm, "Act")).to_have_count(2)
    press(gm, "Act")
    press(gm, "React")
    events = items_of(client, f"{url}/events")
    assert [event["type"] for event in events if "card" in event] == ["action", "reaction"]
    assert story(gm) == [event["text"] for event in events]


def test_the_chat_log_goes_on_after_a_reload_and_a_server_restart(world, tmp_path):
    with Server(tmp_path, workers=0) as server, server.client() as client:
        gm = world(server)
        url = start(gm)
        for disturb in (gm.reload, server.restart):
            disturb()
            note = {"type": "note", "text": f"After the {disturb.__name__}."}
            client.post(f"{url}/commands", json=note).raise_for_status()
            expect(gm.get_by_text(note["text"])).to_be_visible()
        expect(button(gm, "Roll initiative")).to_have_count(1)
        assert story(gm) == [event["text"] for event in items_of(client, f"{url}/events")]


def test_a_simulation_of_the_selected_tokens_is_whispered_to_the_gm(world, server, client):
    gm = world(server)
    button(gm, "Upperhand: simulate").click()
    card = gm.locator(".upperhand-odds")
    expect(card).to_be_visible()
    newest = client.get("/v1/simulations").json()["items"][0]["id"]
    result = client.get(f"/v1/simulations/{newest}").json()["result"]
    shown = card.locator("tr", has_text="Friendly").locator("td").nth(1).text_content()
    assert float(shown.removesuffix(" %")) == pytest.approx(100 * result["sides"][0]["win_rate"], abs=0.051)
    expect(card).to_contain_text(result["verdict"]["text"])
    expect(join(gm, "ann").locator("#chat > li")).to_have_count(0)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"key": "wrong"}, "this key is unknown"),
        ({"tokens": [KNIGHT]}, "Select two or more tokens"),
        ({"tokens": [KNIGHT, KOBOLD | {"items": [weapon("Sling", damage="1d7")]}]}, "a d7 has no worth"),
    ],
)
def test_a_refusal_is_shown_to_the_gm(world, server, options, refusal):
    gm = world(server, **options)
    button(gm, "Upperhand: start a contest").click()
    expect(gm.locator(".error")).to_contain_text(refusal)


def test_the_scripts_are_linted_and_formatted():
    folders = ["integrations/foundry", "tests/clients/foundry"]
    assert not npm_tool("eslint", "--config", "tests/clients/foundry/eslint.config.js", *folders)
    npm_tool("prettier", "--check", "--print-width", 110, *folders, "integrations/typescript")
