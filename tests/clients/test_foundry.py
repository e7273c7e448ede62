"""The Foundry module in Chromium, against the real server and a stand-in for Foundry's globals."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.clients.tools import NODE_MODULES, ROOT, chromium_path, npm_tool, run, serving_files
from tests.support.d20 import DRAKE, MAGE
from tests.support.faults import items_of
from tests.support.servers import Server, free_port

FVTT_TYPES = "fvtt-types@13.346.0-beta.20251209192131"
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
    "system": {"groups": {}, "attributes": attributes(BE=9)},
    "items": [weapon("Dagger", damage=2)],
}
LURKER = {
    "id": "lurker0123456789",
    "name": "Vampire",
    "disposition": -1,
    "hidden": True,
    "sheet": {
        "attributes": {"BE": 777},
        "skills": {"Mesmer": 3},
        "attacks": [{"name": "Fangs", "damage": 1}],
    },
}
DRAGON = json.loads((ROOT / "examples/dragon.json").read_text())
OGRE = {
    "id": "ogre",
    "name": "Ogre",
    "disposition": -1,
    "system": {
        "abilities": {"str": {"value": 19}, "dex": {"value": 8}, "con": {"value": 16}},
        "attributes": {"hp": {"value": 59, "max": 59}, "ac": {"value": 11}},
    },
}


@pytest.fixture
def world(new_page):
    """`world(server)` logs the GM in, with `tokens` selected. `join(gm, "ann")` adds a player."""
    with serving_files(ROOT) as origin:

        def log_in(server, tokens=(KNIGHT, KOBOLD), system="worldbuilding", **settings):
            settings = {"address": f"{server.url}/", "key": server.key} | settings
            return open_world(new_page(), origin, tokens, system, settings)

        yield log_in


def open_world(gm, origin, tokens, system, settings):
    gm.context.add_init_script(f"window.TOKENS = {json.dumps(tokens)}; window.SYSTEM = '{system}'")
    gm.goto(f"{origin}/tests/clients/foundry/?user=gm")
    gm.wait_for_selector("body.ready", state="attached")
    for name, value in settings.items():
        gm.evaluate("([name, value]) => game.settings.set('upperhand', name, value)", [name, value])
    return gm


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


def all_that_reached(page):
    """Every chat message, shown or not, the world's settings, and what came over the socket."""
    return page.evaluate("JSON.stringify([localStorage.messages, localStorage['world.contest'], RECEIVED])")


def edit_sheet(gm, token_id, source, text=""):
    gm.evaluate("id => { canvas.tokens.controlled = [{ document: canvas.scene.tokens.get(id) }] }", token_id)
    button(gm, "Upperhand: sheet").click()
    gm.get_by_label("Sheet from").select_option(label=source)
    gm.locator("textarea").fill(text)


def save_and_start(gm, client):
    button(gm, "Save").click()
    expect(gm.locator(".info")).to_be_visible()
    gm.reload()
    return client.get(f"{start(gm)}/events").json()["items"][0]["setup"]


def test_selected_tokens_become_sheets(world, server, client):
    gm = world(server, [KNIGHT, KOBOLD | {"hidden": True}])
    setup = client.get(f"{start(gm)}/events").json()["items"][0]["setup"]
    assert [side["name"] for side in setup["sides"]] == ["Friendly", "Hostile"]
    [knight], [kobold] = (side["contestants"] for side in setup["sides"])
    assert (knight["attributes"]["BP"], knight["attributes"]["BE"], knight["armor"]) == (12, 14, 1)
    assert knight["skills"] == {"Long sword": 4}
    assert [(attack["dice"], attack["skill"]) for attack in knight["attacks"]] == [("1d8+1", "Long sword")]
    assert (kobold["control"], kobold["hidden"], kobold["attacks"][0]["damage"]) == ("auto", True, 2)
    expect(gm.locator(".warn").first).to_have_text(f"Upperhand: {NAME}: not used: gold.")


def test_a_player_plays_a_whole_contest_from_chat_cards(world, server, client):
    gm = world(server, terms='{"die_choice": "free"}')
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


def test_a_player_fights_the_dragon_from_chat_cards(world, server, client):
    tokens = [
        {"id": f"{sheet['name']}{copy}", "name": sheet["name"], "sheet": sheet} | side
        for side, listed in zip(
            ({"disposition": 1, "owner": "ann"}, {"disposition": -1}), DRAGON["sides"], strict=True
        )
        for sheet in listed["contestants"]
        for copy in range(sheet.get("count", 1))
    ]
    for token in tokens[:4]:
        token["sheet"] = token["sheet"] | {"reacts": "auto"}
    gm = world(server, tokens, "any", terms=json.dumps({"world": DRAGON["world"], "seed": 1}))
    ann, url = join(gm, "ann"), start(gm)
    expect(ann.locator("tr", has_text="Goblin 2")).to_contain_text("arrives in round 3")
    expect(ann.locator("tr", has_text="Archer")).to_contain_text("back rank, covered")
    boards = ""
    while awaiting := client.get(url).json()["awaiting"]:
        boards += ann.locator(".upperhand-board").text_content()
        if awaiting[0]["command"] == "initiative":
            press(ann, "Roll initiative")
            continue
        offered = ann.get_by_label("Move").locator("option").all_text_contents()
        limited = [text for text in offered if "left" in text]
        if limited:
            ann.get_by_label("Move").select_option(label=limited[0])
        press(ann, "Act")
    events = items_of(client, f"{url}/events")
    by_hand = [
        event["command"] for event in events if event["by"].startswith("player") and "command" in event
    ]
    assert {"Bless", "Potion", "Fireball"} <= {each.get("aid", each.get("attack")) for each in by_hand}
    assert max(len(each.get("targets", ())) for each in by_hand) == 4
    assert any(event.get("arrived") for event in events)
    assert "Blessed through round" in boards
    assert "Breath ready in round" in boards
    assert story(ann) == [event["text"] for event in events]
    expect(ann.locator(".error")).to_have_count(0)


def reveal(gm, token):
    gm.evaluate("id => canvas.scene.tokens.get(id).update({ hidden: false })", token["id"])


def test_a_hidden_token_does_not_exist_for_players_until_it_is_revealed(world, server, client):
    gm = world(server, [KNIGHT, KOBOLD, LURKER], autoNpcs=False, terms='{"order": "simultaneous"}')
    ann, url = join(gm, "ann"), start(gm)
    expect(ann.get_by_label("Target")).to_have_text("Kobold")
    expect(gm.locator(".upperhand-move", has_text="It is Unseen A (Vampire)")).to_contain_text("Fangs")
    told = ann.evaluate("JSON.stringify([localStorage.messages, RECEIVED])")
    assert not re.search(f"Unseen|Vampire|{LURKER['id']}", told)
    reveal(gm, LURKER)
    expect(ann.locator("tr", has_text="Unseen A")).to_have_count(1)
    assert not any(each.get("unseen") for each in client.get(url).json()["contestants"])


@pytest.mark.parametrize("disposition", [-1, 1])
def test_a_hidden_token_that_strikes_keeps_its_name_and_sheet_from_players(
    world, server, client, disposition
):
    lurker = LURKER | {"name": f"Vampire {NAME}", "disposition": disposition}
    gm = world(server, [KNIGHT, lurker], autoNpcs=False, terms='{"order": "simultaneous"}')
    ann, bob, url = join(gm, "ann"), join(gm, "bob"), start(gm)
    card = gm.locator(".upperhand-move", has_text="It is Unseen A (Vampire")
    expect(card).to_contain_text("Fangs")
    button(card, "Act").click()
    press(ann, "React")
    expect(button(ann, "Act")).to_be_visible()
    for player in (ann, bob):
        assert not re.search(r"Vampire|Fangs|Mesmer|\b777\b", all_that_reached(player))
    assert "Longsword" in json.dumps(ann.evaluate("RECEIVED"))
    assert not bob.evaluate("RECEIVED")

    reveal(gm, lurker)
    client.post(f"{url}/commands", json={"type": "yield", "actor": lurker["id"]}).raise_for_status()
    expect(ann.get_by_text("won by")).to_be_visible()
    assert any(line.startswith(lurker["name"]) for line in story(ann))
    expect(ann.locator("img, .enriched")).to_have_count(0)


def test_a_plan_still_finds_a_hidden_token(world, server, client):
    plan = [{"flee": True, "when": {"out": "vampire"}}]
    gm = world(server, [KNIGHT, LURKER, KOBOLD | {"sheet": {"tactics": {"plan": plan}}}])
    setup = client.get(f"{start(gm)}/events").json()["items"][0]["setup"]
    lurker, kobold = setup["sides"][1]["contestants"]
    assert kobold["tactics"]["plan"][0]["when"]["out"] == lurker["name"] == "Unseen A"


def test_a_written_sheet_is_kept_and_a_bad_one_comes_back(world, server, client):
    gm = world(server, [KNIGHT, OGRE], "any")
    edit_sheet(gm, "ogre", "The text below, in YAML or JSON", "armour_class: 2")
    button(gm, "Save").click()
    expect(gm.locator(".error")).to_contain_text("armour_class")
    expect(gm.locator("textarea")).to_have_value("armour_class: 2")
    gm.locator("textarea").fill("actions: 2\nattacks:\n- name: Club\n  dice: 2d8")
    gm.get_by_label("Rank").select_option("back")
    gm.get_by_label("Surprised").check()
    [ogre] = save_and_start(gm, client)["sides"][1]["contestants"]
    assert ogre.items() >= {"actions": 2, "rank": "back", "surprised": True}.items()
    assert ogre["attacks"][0]["dice"] == "2d8"


def test_a_sheet_is_filled_from_a_stored_character(world, server, client):
    sheet = {"name": "Grumbleguts", "attributes": {"BE": 31}}
    stored = client.post("/v1/characters", json={"character": sheet}).raise_for_status().json()["id"]
    gm = world(server, [KNIGHT, OGRE], "any")
    edit_sheet(gm, "ogre", "Stored: Grumbleguts")
    [ogre] = save_and_start(gm, client)["sides"][1]["contestants"]
    assert (ogre["name"], ogre["character"], ogre["attributes"]["BE"]) == ("Ogre", stored, 31)


@pytest.mark.parametrize(
    ("source", "text", "hit_points"),
    [
        ("The actor, converted from dnd5e", "", 59),
        ("The text below, a d20 stat block", "Ogre\nArmor Class 11\nHit Points 45 (6d10 + 12)", 45),
        ("As it is", "", 59),
    ],
)
def test_a_sheet_is_filled_by_conversion(world, server, client, source, text, hit_points):
    gm = world(server, [OGRE | {"id": "friend", "disposition": 1}, OGRE], "dnd5e")
    edit_sheet(gm, "ogre", source, text)
    setup = save_and_start(gm, client)
    assert setup["sides"][1]["contestants"][0]["hp"] == hit_points
    assert setup["ruleset"] == "d20"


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
    ann.wait_for_function("""RECEIVED.some(({ refusal }) => refusal?.includes("end is the GM's"))""")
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
        gm.wait_for_function("game.messages.at(-1).getFlag('upperhand', 'move')?.version === 3")
        expect(button(gm, "Roll initiative")).to_have_count(1)
        events = items_of(client, f"{url}/events")
        assert story(gm) == [event["text"] for event in events]


def test_a_simulation_of_the_selected_tokens_is_shown_to_the_gm_alone(world, server, client):
    gm = world(server)
    button(gm, "Upperhand: simulate").click()
    card = gm.locator(".upperhand-odds")
    expect(card).to_be_visible()
    newest = client.get("/v1/simulations").json()["items"][0]["id"]
    result = client.get(f"/v1/simulations/{newest}").json()["result"]
    shown = card.locator("tr", has_text="Friendly").locator("td").nth(1).text_content()
    assert float(shown.removesuffix(" %")) == pytest.approx(100 * result["sides"][0]["win_rate"], abs=0.051)
    expect(card).to_contain_text(result["verdict"]["text"])
    assert gm.evaluate("game.messages") == []


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"key": "wrong"}, "this key is unknown"),
        ({"address": f"http://127.0.0.1:{free_port()}"}, "No Upperhand server answers"),
        ({"address": "localhost:8000"}, "is no address"),
        ({"terms": "effort: after"}, "are not JSON"),
        ({"tokens": [KNIGHT, OGRE]}, "Ogre has no sheet"),
        ({"tokens": [KNIGHT]}, "Select two or more tokens"),
        ({"tokens": [KNIGHT, KOBOLD | {"items": [weapon("Sling", damage="1d7")]}]}, "a d7 has no worth"),
    ],
)
def test_a_refusal_is_shown_to_the_gm(world, server, options, refusal):
    gm = world(server, **options)
    button(gm, "Upperhand: start a contest").click()
    expect(gm.locator(".error")).to_contain_text(refusal)


@pytest.mark.parametrize(("is_secure", "mend"), [(True, "Allow local network access"), (False, "over https")])
def test_a_blocked_local_address_is_told_from_a_server_that_is_down(browser, server, is_secure, mend):
    with serving_files(ROOT) as files:
        origin = files.replace("127.0.0.1", "vtt.test")
        flags = [
            "--no-proxy-server",
            "--host-resolver-rules=MAP vtt.test 127.0.0.1",
            f"--ip-address-space-overrides={files.removeprefix('http://')}=public",
            *[f"--unsafely-treat-insecure-origin-as-secure={origin}"] * is_secure,
        ]
        with browser.browser_type.launch(executable_path=chromium_path(), args=flags) as public:
            page = public.new_page()
            page.context.grant_permissions([])
            gm = open_world(page, origin, [KNIGHT, KOBOLD], "any", {"address": server.url, "key": server.key})
            button(gm, "Upperhand: start a contest").click()
            expect(gm.locator(".error")).to_contain_text(re.compile(f"This browser blocks .*{mend}"))


def test_the_scripts_agree_with_foundrys_types():
    """The package cannot be installed, since it depends on git repositories. Its own types are enough."""
    folder = NODE_MODULES / ".fvtt-types"
    if not (folder / FVTT_TYPES).exists():
        folder.mkdir(exist_ok=True)
        packed = run("npm", "pack", "--silent", FVTT_TYPES, cwd=folder).strip()
        run("tar", "xzf", packed, cwd=folder)
        (folder / packed).rename(folder / FVTT_TYPES)
    assert not npm_tool("tsc", "--project", "tests/clients/foundry")


def test_the_scripts_are_linted_and_formatted():
    folders = ["integrations/foundry", "tests/clients/foundry"]
    assert not npm_tool("eslint", "--config", "tests/clients/foundry/eslint.config.js", *folders)
    npm_tool("prettier", "--check", "--print-width", 110, *folders, "integrations/typescript")


def test_a_player_plays_a_whole_d20_fight_from_chat_cards(world, server, client):
    tokens = [{"id": "mage", "name": "Mage", "sheet": MAGE, "disposition": 1, "owner": "ann"}]
    tokens += [{"id": f"drake{copy}", "name": "Drake", "sheet": DRAKE, "disposition": -1} for copy in (1, 2)]
    gm = world(server, tokens, "any", terms='{"seed": 1}')
    ann, url = join(gm, "ann"), start(gm)
    expect(ann.locator("tr", has_text="Mage")).to_contain_text("90 of 90")
    press(ann, "Roll initiative")
    ann.get_by_label("Move").select_option(label="Blast (3d6 fire)")
    ann.get_by_label("Slot").select_option(label="Level 2")
    ann.get_by_label("Drake 1").uncheck()
    press(ann, "Act")
    pressed = []
    while awaiting := client.get(url).json()["awaiting"]:
        due = awaiting[0]
        acts = "Act" if "Pass" in pressed else "Pass"
        pressed.append("React" if "save" in due else "Use" if "ability" in due else acts)
        press(ann, pressed[-1])
    assert set(pressed) == {"React", "Use", "Pass", "Act"}
    events = items_of(client, f"{url}/events")
    cast = next(event["command"] for event in events if event.get("command", {}).get("attack") == "Blast")
    assert (cast["level"], cast["targets"]) == (2, ["drake2"])
    expect(ann.locator(".dice-roll", has_text="4d6")).to_have_count(1)
    assert story(ann) == [event["text"] for event in events]
    expect(ann.locator(".error")).to_have_count(0)


def test_the_board_of_a_team_has_its_advantage_and_its_assistants(world, server):
    tokens = [
        {
            "id": name,
            "name": name,
            "sheet": {"skills": {"Cooking": bonus}},
            "disposition": side,
            "owner": "ann",
        }
        for name, bonus, side in (("Boy", 0, 1), ("Cook", 3, 1), ("Chef", 4, -1))
    ]
    gm = world(server, tokens, "any", terms=json.dumps({"order": "simultaneous", "lead": 30}))
    ann, _ = join(gm, "ann"), start(gm)
    expect(ann.locator(".upperhand-board").first).to_contain_text("0 advantage; must lead by 30 to win")
    expect(ann.locator("tr", has_text="Boy").first).to_contain_text("assists")


def dnd5e_token(name, sheet, disposition, **hp):
    system = {"attributes": {"hp": {"value": sheet["hp"], "max": sheet["hp"]} | hp}}
    return {"id": name, "name": name, "sheet": sheet, "disposition": disposition, "system": system}


def in_foundry(gm, client, url):
    """The GM's state, the actors and the tracker, once the module has caught up."""
    state = client.get(url).json()
    gm.wait_for_function(
        "v => (game.settings.get('upperhand', 'contest').written ?? v) === v", arg=state["version"]
    )
    actors = gm.evaluate("""Object.fromEntries(canvas.scene.tokens.map(({ id, actor }) =>
        [id, { ...actor.system.attributes, statuses: [...actor.statuses] }]))""")
    [combat] = gm.evaluate("JSON.parse(JSON.stringify(game.combats))")
    return state, actors, combat


def test_under_dnd5e_the_actors_and_the_tracker_follow_a_whole_fight(world, server, client):
    drake = DRAKE | {
        "attacks": [{"name": "Tail", "to_hit": 9, "damage": "2d6", "inflicts": {"name": "Prone"}}]
    }
    tokens = [dnd5e_token("Mage", MAGE, 1, value=25, temp=4), dnd5e_token("Monk", MAGE, 1, value=0)]
    tokens += [dnd5e_token("Drake", drake, -1, value=21), dnd5e_token("Wyrm", drake, -1) | {"hidden": True}]
    gm = world(server, tokens, "dnd5e", terms='{"seed": 1}')
    url, statuses = start(gm), set()
    entered = [(each["hp"], each["max_hp"]) for each in client.get(url).json()["contestants"]]
    assert entered == [(25, 90), (0, 90), (21, 30), (30, 30)]
    gm.evaluate("canvas.scene.tokens.get('Mage').actor.toggleStatusEffect('poisoned', { active: true })")
    command, is_over = {"type": "initiative"}, False
    while not is_over:
        client.post(f"{url}/commands", json=command).raise_for_status()
        state, actors, combat = in_foundry(gm, client, url)
        command, is_over = {"type": "auto", "until": "exchange"}, state["status"] == "ended"
        combatants = {each["tokenId"]: each for each in combat["turns"]}
        assert (list(combatants), combat["round"]) == (state["turn_order"], state["round"])
        for due in (each for each in state["awaiting"] if each["command"] == "act"):
            assert combat["turns"][combat["turn"]]["tokenId"] == due["contestant"]
        for each in state["contestants"]:
            actor, held = actors[each["id"]], {held["name"].lower() for held in each.get("conditions", ())}
            assert actor["hp"]["value"] == each["hp"]
            assert actor["hp"].get("temp", 0) == each.get("pools", {}).get("Temporary", 0)
            is_dead = each["hp"] == 0 and "death_saves" not in each
            assert ("dead" in actor["statuses"]) == is_dead
            assert combatants[each["id"]]["defeated"] == is_dead
            assert each["out"] or ("prone" in actor["statuses"]) == ("prone" in held)
            assert combatants[each["id"]]["hidden"] == (each["id"] == "Wyrm")
            statuses |= set(actor["statuses"])
    assert {"prone", "dead"} <= statuses
    assert ("poisoned" in actors["Mage"]["statuses"], combat["turnEvents"]) == (True, 0)
    expect(gm.locator(".error, .warn:has-text('written back')")).to_have_count(0)


def test_undo_and_a_new_order_reach_foundry_and_an_unlike_actor_is_left_alone(world, server, client):
    tokens = [dnd5e_token("Mage", MAGE, 1), dnd5e_token("Drake", DRAKE, -1, value=7, max=7)]
    tokens.append(dnd5e_token("Monk", MAGE | {"initiative": -10}, 1))
    gm = world(server, tokens, "dnd5e", terms='{"seed": 1}')
    url = start(gm)
    expect(gm.locator(".warn", has_text="Drake: nothing is written back")).to_have_count(1)

    def after(**command):
        client.post(f"{url}/commands", json=command).raise_for_status()
        _, actors, combat = in_foundry(gm, client, url)
        return [
            (each["tokenId"], actors[each["tokenId"]]["hp"]["value"]) for each in combat["turns"][:2]
        ], actors

    after(type="initiative")
    assert after(type="adjust", actor="Drake", hurt={"hp": 28})[0] == [("Mage", 90), ("Drake", 7)]
    assert "unconscious" in after(type="adjust", actor="Mage", hurt={"hp": 90})[1]["Mage"]["statuses"]
    order, actors = after(type="undo")
    assert (order, actors["Mage"]["statuses"]) == ([("Mage", 90), ("Drake", 7)], [])
    assert after(type="delay", actor="Mage", after="Drake")[0] == [("Drake", 7), ("Mage", 90)]


def test_a_token_revealed_in_the_middle_of_a_move_is_seen_at_once(world, server, client):
    wyrm = dnd5e_token("Wyrm", DRAKE | {"initiative": -20}, -1) | {"hidden": True}
    tokens = [dnd5e_token("Mage", MAGE, 1), dnd5e_token("Drake", DRAKE, -1), wyrm]
    gm = world(server, tokens, "dnd5e", terms='{"seed": 1}')
    url = start(gm)
    spray = {"type": "act", "actor": "Drake", "attack": "Spray"}
    for command in ({"type": "initiative"}, {"type": "pass", "actor": "Mage"}, spray):
        client.post(f"{url}/commands", json=command).raise_for_status()
    expect(button(gm, "React")).to_be_visible()
    reveal(gm, wyrm)
    gm.wait_for_function("game.combats[0].combatants.every(({ hidden }) => !hidden)")
    assert not in_foundry(gm, client, url)[0]["contestants"][2].get("unseen")
    with gm.expect_response(lambda answer: answer.url.endswith("/commands") and answer.status == 200):
        press(gm, "React")
