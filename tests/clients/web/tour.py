"""A visit to every screen and dialog of the page, with something to show on each."""

from playwright.sync_api import expect

from tests.clients.web.visitor import arrive, button, choose, drop_file, finished, go, press, settle
from tests.support.contests import Table, example
from tests.support.d20 import creature

UNFOLD_ALL = "document.querySelectorAll('details').forEach((fold) => { fold.open = true })"
JOBS = ("simulations", "batches", "balances", "weighings", "coachings", "adventures", "proposals")
ROSTER = (
    "name,BE,attack,damage\n{name},14,{name},1d8+1\nOrc,15,Axe,1d12\nKobold,7,Dagger,1d4\nOgre,22,Club,6\n"
)


def stock(client, name):
    """One of everything. `name` is a world, a character, a contest, a side, a skill, an attack and a note."""
    hero = {
        "name": name,
        "attributes": {"BP": 12, "BE": 14},
        "skills": {name: 4},
        "attacks": [{"name": name, "skill": name, "dice": "1d8+1"}],
    }
    world = client.post("/v1/worlds", json={"name": name, "skills": {name: {"attribute": "BS"}}}).json()
    character = client.post("/v1/characters", json={"character": hero, "world": world["id"]}).json()
    for command in (
        {"type": "hurt", "damage": {"BE": 4}, "fatigue": {"ME": 2}, "reason": name},
        {"type": "petition", "trait": name, "argument": name},
    ):
        client.post(f"/v1/characters/{character['id']}/commands", json=command).raise_for_status()

    setup = example("bridge-ambush", name=name, seed=3)
    setup["sides"][0]["name"], setup["sides"][0]["contestants"][0] = name, hero
    setup["sides"][1]["contestants"][0]["count"] = 3
    table = Table(client, setup)
    state = table.play("auto", until="round")["state"]
    while (state["awaiting"][0]["contestant"], state["awaiting"][0]["command"]) != ("c1", "act"):
        state = table.play("auto", until="exchange")["state"]
    table.play("note", text=name)
    table.play("petition", actor="c1", skill=name, argument=name)
    table.play("adjust", actor="c5", hidden=True)
    cards = Table(client, example("witch-hunt", name=name, seed=2))
    cards.play("auto", until="round")

    study = {"contest": setup, "seed": 1, "trials": 2000}
    roster = {"roster": {"csv": ROSTER.format(name=name)}, "name": name, "seed": 1, "trials": 500}
    balance = study | {"knob": "Kobold.count", "target": 0.7, "values": [*range(1, 10)]}
    jobs = {"simulations": study, "batches": roster, "balances": balance, "weighings": study}
    duel = example("duel", name=name)
    duel["sides"][0] = {"name": name, "contestants": [hero]}
    scenes = [{"name": name, "foes": duel["sides"][1]["contestants"]}, {"name": "Camp", "rest": {"days": 1}}]
    day = {"name": name, "party": duel["sides"][0], "scenes": scenes}
    jobs["coachings"] = {"contest": duel, "seed": 1, "trials": 500}
    jobs["adventures"] = {"adventure": day, "seed": 1, "trials": 500}
    jobs["proposals"] = {"name": name, "party": [hero], "roster": roster["roster"], "seed": 1, "count": 2}
    ids = {kind: finished(client, kind, request)["id"] for kind, request in jobs.items()}
    drake = creature(name, 14, 90, 5, "1d10+3", unplayed=[name], abilities=["Pack Tactics"], pools={name: 2})
    heroes = [{"class": "cleric", "level": 5, "name": name}, {"class": "rogue", "level": 5}]
    marsh = {"name": name, "sides": [{"contestants": heroes}, {"contestants": [drake]}]}
    d20 = Table(client, marsh)
    d20.play("initiative", rolls={"c1": 20, "c2": 1, "c3": 1})
    return ids | {
        "marsh": marsh,
        "d20": d20.id,
        "name": name,
        "setup": setup,
        "day": day,
        "world": world["id"],
        "character": character["id"],
        "contest": table.id,
        "cards": cards.id,
        "player": table.token("player", "c1"),
    }


def tour(page, server, stocked):
    """Yields the name of each screen while it is shown."""
    page.goto(server.url)
    settle(page)
    yield "sign-in"
    arrive(page, server)
    yield from _builder(page, stocked)
    for path in (
        *(f"/{kind}/{stocked[kind]}" for kind in JOBS),
        f"/adventures/{stocked['adventures']}/trials/0",
        f"/replay/simulations/{stocked['simulations']}/trials/1?at=12",
        f"/characters/{stocked['character']}",
        f"/worlds/{stocked['world']}",
    ):
        go(page, path)
        yield path.split("/")[1]
    for path in (
        "/characters/new",
        "/library/characters",
        "/library/contests",
        "/play",
        "/worlds/new",
        "/replay",
        "/simulations/gone",
    ):
        go(page, path)
        yield path.replace("/", "-")[1:] + "-page"
    yield from _table(page, stocked)
    arrive(page, server, key=stocked["player"])
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    yield "player"


def _builder(page, stocked):
    drop_file(page, "ambush.json", stocked["setup"])
    expect(page.locator(".cost", has_text="point")).to_have_count(3)
    yield "builder"
    drop_file(page, "roster.csv", ROSTER.format(name=stocked["name"]))
    expect(button(page, "Run the round robin")).to_be_visible()
    yield "builder-roster"
    press(page, "Columns")
    expect(page.get_by_role("dialog")).to_be_visible()
    yield "roster-preview"
    page.keyboard.press("Escape")
    drop_file(page, "day.json", stocked["day"])
    expect(button(page, "Add a rest")).to_be_visible()
    for adder in ("Add aid", "Add plan line", "Add condition"):
        page.evaluate(UNFOLD_ALL)
        button(page, adder).first.click()
    yield "builder-adventure"
    drop_file(page, "marsh.json", stocked["marsh"])
    expect(page.locator(".stat-block")).to_have_count(3)
    page.evaluate(UNFOLD_ALL)
    button(page, "Add ability").last.click()
    yield "builder-d20"
    button(page, "Add heroes by class").first.click()
    press(page.get_by_role("dialog"), "Bard")
    yield "party"
    page.keyboard.press("Escape")
    choose(page, "What should they meet?")
    page.evaluate(UNFOLD_ALL)
    expect(button(page, "Propose encounters")).to_be_visible()
    yield "builder-proposal"
    press(page, "Witch hunt")
    expect(page.get_by_label("Encounter", exact=True)).to_have_value("Witch hunt")
    choose(page, "What makes it fair?")
    page.get_by_label("Level").first.fill("Splendid")
    press(page, "Find the balance")
    expect(page.locator("p.error")).to_be_visible()
    yield "builder-cards"


def _table(page, stocked):
    go(page, f"/play/{stocked['cards']}")
    yield "table-cards"
    go(page, f"/play/{stocked['d20']}")
    expect(button(page, "End the turn")).to_be_visible()
    yield "table-d20"
    go(page, f"/play/{stocked['contest']}")
    expect(page.get_by_role("list", name="Chance of winning")).to_be_visible()
    yield "table"
    for opener in ("Invite", f"Adjust {stocked['name']}", "Reinforce", "Advice"):
        press(page, opener)
        expect(page.get_by_role("dialog")).to_be_visible()
        yield opener.split()[0].lower()
        page.keyboard.press("Escape")
    for path, openers in (
        (f"/play/{stocked['contest']}", ("Name and tags", "Note", "Play to the end by tactics")),
        (f"/replay/contests/{stocked['contest']}", ("Link to this moment",)),
        (f"/characters/{stocked['character']}", ("Rest", "Grow", "Amend", "Travel", "Undo")),
    ):
        go(page, path)
        for opener in openers:
            press(page, opener)
            expect(page.get_by_role("dialog")).to_be_visible()
            yield opener.split()[0].lower()
            page.keyboard.press("Escape")
