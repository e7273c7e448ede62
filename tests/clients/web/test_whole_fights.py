"""Aids, area attacks, conditions, ranks and latecomers, at the table and in the replay."""

import re

from playwright.sync_api import expect

from tests.clients.web.seats import catch_up, last, move, sheet_of, tick
from tests.clients.web.visitor import PHONE, arrive, button, choose, field, press, submit_dialog
from tests.support.contests import Table, example

HEROES = ("Fighter", "Archer", "Priest", "Wizard")
# Each is brought to the foot of the screen, where a bar of buttons would lie over it.
IS_ON_TOP = """inputs => inputs.map((input) => {
    input.scrollIntoView({ block: "end" });
    const { x, y, width, height } = input.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === input;
})"""


def lair(client, *first, goblins_arrive=None):
    """The dragon's lair, where these heroes act first, in order."""
    setup = example("dragon")
    setup["sides"][1]["contestants"][1]["arrives"] = goblins_arrive
    table = Table(client, setup)
    rolls = {each["id"]: 1 for each in table.state()["contestants"] if not each.get("arrives")}
    ids = {each["name"]: each["id"] for each in table.state()["contestants"]}
    table.play("initiative", rolls=rolls | {ids[name]: 20 - 6 * place for place, name in enumerate(first)})
    return table


def test_the_board_and_the_replay_show_ranks_conditions_recharges_and_latecomers(page, server, client):
    table = lair(client, "Dragon", goblins_arrive=3)
    table.play("react", actor="Wizard", roll=1)
    arrive(page, server, f"/play/{table.id}")
    for screen in ("table", "replay"):
        expect(page.locator(".place")).to_have_text(["Front rank", "Back rank, covered", "Yet to come"])
        expect(sheet_of(page, "Wizard")).to_contain_text("Burning 1 damage a round, through round 2")
        expect(sheet_of(page, "Dragon")).to_contain_text("Armor 22 actionsBreath ready in round 4")
        expect(sheet_of(page, "Goblin 2")).to_contain_text("Round 3")
        expect(page.locator(".camp-head").last).to_contain_text("1 of 1 standing")
        expect(page.locator(".area")).to_contain_text("Wizard: hitArcher: to come")
        if screen == "table":
            arrive(page, server, f"/replay/contests/{table.id}?at={table.state()['version']}")


def test_an_area_attack_picks_in_order_and_asks_for_each_damage_after_the_hit(new_page, server, client):
    table = lair(client, "Wizard", "Priest")
    page = arrive(new_page(**PHONE), server, key=table.token("player", "Wizard", table_rolls=True))
    choose(page, "Fireball")
    assert page.locator(".targets input").evaluate_all(IS_ON_TOP) == [True] * 4
    for foe in ("Dragon", "Goblin 1", "Goblin 2"):
        tick(page, foe, False)
    tick(page, "Dragon")
    page.get_by_label("Effort up to").fill("8")
    field(page, "The table's roll").fill("20")
    press(page, "Roll to act")
    expect(page.get_by_text("Fireball hits Goblin 3. Roll 3d6.")).to_be_visible()
    expect(page.locator(".felt")).to_be_in_viewport(ratio=1)
    assert last(table, "action")["targets"] == ["c8", "c5"]

    field(page, "The table's damage").fill("11")
    page.reload()
    expect(page.locator(".reading")).to_have_text("3d6 came to 11")
    move(table, page, "Deal the damage")
    expect(page.get_by_text("Fireball hits Dragon.")).to_be_visible()
    expect(field(page, "The table's damage")).to_have_value("")
    field(page, "The table's damage").fill("6, 5, 1")
    move(table, page, "Deal the damage")
    rolls = [event["damage_roll"] for event in table.events() if event["type"] == "effect"]
    assert [(roll.get("total"), roll.get("faces")) for roll in rolls] == [(11, None), (None, [6, 5, 1])]
    expect(sheet_of(page, "Goblin 3")).to_contain_text("Down")
    expect(sheet_of(page, "Wizard")).to_contain_text("Fireball 1 left")


def test_a_priest_revives_whoever_is_worst_off_with_the_tables_dice(page, server, client):
    table = lair(client, "Priest", "Wizard")
    table.play("adjust", actor="Archer", hurt={"BE": 16})
    arrive(page, server, key=table.token("player", "Priest", table_rolls=True))
    choose(page, "Mend")
    expect(page.get_by_role("radio", name="Archer Down")).to_be_checked()
    field(page, "The table's roll").fill("2")
    field(page, "Healing for Archer").fill("3 4")
    page.get_by_text("More choices").click()
    page.get_by_label("In your words").fill("Not today")
    move(table, page, "Use Mend")
    expect(sheet_of(page, "Archer")).to_contain_text("7 of 16")
    expect(page.locator(".felt").get_by_role("img", name="2d8 showing 3, 4")).to_be_visible()
    assert last(table, "aid")["flavor"] == "Not today"


def test_the_gm_gives_and_ends_a_condition_and_plays_advice_for_an_aid(page, server, client):
    table = lair(client, "Priest", "Wizard")
    arrive(page, server, f"/play/{table.id}")
    press(page, "Adjust Goblin 2")
    press(page, "Add condition")
    tick(page, "Stuns")
    field(page, "Lasts, rounds").fill("1")
    expect(page.get_by_role("dialog")).to_contain_text("It holds in this round and 1 more, through round 2.")
    submit_dialog(page, "Adjust", Condition="Asleep")
    expect(sheet_of(page, "Goblin 2")).to_contain_text("Asleep cannot act, through round 2")
    press(page, "Adjust Goblin 2")
    tick(page, "End Asleep")
    submit_dialog(page, "Adjust")
    expect(sheet_of(page, "Goblin 2")).not_to_contain_text("Asleep")

    press(page, "Advice")
    page.get_by_role("button", name="Play: Bless").first.click()
    for hero in HEROES:
        expect(sheet_of(page, hero)).to_contain_text("Blessed +2 to rolls")


def test_a_move_offers_only_whom_it_reaches(page, server, client):
    setup = example("dragon")
    setup["sides"][1]["contestants"][0]["control"] = "manual"
    table = Table(client, setup)
    table.play("initiative", rolls=dict.fromkeys(HEROES, 1) | {"Dragon": 20})
    arrive(page, server, f"/play/{table.id}")
    targets = page.locator(".targets .option")
    expect(targets).to_have_count(4)
    choose(page, "Bite")
    expect(targets).to_have_text([re.compile("^Fighter"), re.compile("^Priest")])
    move(table, page, "Roll to act")
    move(table, page, "Roll to react")
    expect(page.locator(".turn")).to_contain_text("1 action left")


def test_someone_who_enters_hurt_shows_it_and_a_gms_link_carries_back_one_copy(page, server, client):
    potion = {"name": "Potion", "to": "self", "heals": 3, "uses": 2, "per": "day"}
    sheet = {"name": "Brann", "attributes": {"BE": 14}, "aids": [potion]}
    brann = client.post("/v1/characters", json={"character": sheet}).json()["id"]
    client.post(f"/v1/characters/{brann}/commands", json={"type": "hurt", "damage": {"BE": 7}})
    setup = example("duel")
    setup["sides"][0]["contestants"] = [{"character": brann, "count": 2}]
    table = Table(client, setup)
    table.play("initiative", rolls={"c1": 1, "c2": 20, "c3": 1})
    arrive(page, server, key=table.token("gm"))
    expect(sheet_of(page, "Brann 2")).to_contain_text("7 of 14")
    choose(page, "Potion")
    move(table, page, "Use Potion")
    table.play("end")
    catch_up(table, page)
    press(page, "Carry wounds back to the sheets")
    press(page, "Brann 2, 10 of 14")
    expect(button(page, "Brann 1, 7 of 14")).to_have_count(0)

    arrive(page, server, f"/characters/{brann}")
    expect(page.locator(".character")).to_contain_text("10 of 14")
    expect(page.locator(".character")).to_contain_text("Potion heals 3, 1 of 2 left today")


def test_a_move_or_a_defence_with_a_power_shows_its_tax_and_its_uses_left(page, server, client):
    witch = {
        "name": "Witch",
        "defense": "Ward",
        "powers": {"Fire": {"level": "Good", "uses": 3, "tax": 1}, "Ward": {"level": "Good", "uses": 2}},
        "attacks": [{"name": "Bolt", "skill": "Fire"}, {"name": "Blast", "skill": "Fire", "uses": 1}],
    }
    sides = [{"contestants": [witch]}, {"contestants": [{"name": "Troll"}]}]
    table = Table(client, {"ruleset": "cards", "stakes": "damage", "order": "initiative", "sides": sides})
    table.play("initiative", rolls={"Witch": 1, "Troll": 7})
    arrive(page, server, f"/play/{table.id}")
    ways = page.get_by_role("radiogroup", name="With").or_(page.get_by_role("group", name="With"))
    expect(ways).to_contain_text(re.compile("Bolt.*costs 1 mind wound · 3 uses left"))
    expect(ways).to_contain_text(re.compile("Blast.*1 use left · costs 1 mind wound$"))
    table.play("act", actor="Witch", attack="Bolt", roll=1)
    table.play("react", actor="Troll", roll=7)
    table.play("act", actor="Troll", roll=1)
    expect(page.get_by_text("With Ward · 2 uses left.")).to_be_visible()
    table.play("react", actor="Witch", roll=1)
    table.play("adjust", actor="Witch", hurt={"body": 5})
    expect(sheet_of(page, "Witch")).to_contain_text("Wounds \u22121")


def test_advice_lists_every_move_even_where_improvising_does_better(page, server, client):
    leech = {
        "name": "Leech",
        "attacks": [{"name": "Bite", "damage": 1}],
        "aids": [{"name": "Lick", "heals": 1, "uses": 1, "to": "self"}],
    }
    sides = [
        {"contestants": [leech]},
        {"contestants": [{"name": "Rat", "attributes": {"BE": 3}, "count": 3}]},
    ]
    table = Table(client, {"ruleset": "dice", "stakes": "damage", "sides": sides})
    table.play("initiative", rolls={"Leech": 20} | {f"Rat {n}": 1 for n in (1, 2, 3)})
    press(arrive(page, server, f"/play/{table.id}"), "Advice")
    rows = page.get_by_role("dialog").get_by_role("listitem")
    expect(rows.first).to_contain_text(re.compile(r"Improvise.*\d to \d"))
    for name in ("Bite", "Lick", "Pass"):
        expect(rows.filter(has_text=name).first).to_be_visible()
