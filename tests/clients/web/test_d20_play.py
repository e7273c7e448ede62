"""A live d20 fight on the page, for the game master and for a player."""

from playwright.sync_api import expect

from tests.clients.web.seats import last, move, sheet_of
from tests.clients.web.visitor import PHONE, arrive, button, choose, field
from tests.support.contests import Table
from tests.support.d20 import creature

SPRAY = {
    "name": "Spray",
    "recharge": 5,
    "area": "30-foot cone",
    "save": "DEX",
    "dc": 13,
    "damage": "6d6 acid",
}
TAIL = {"name": "Tail", "to_hit": 4, "damage": "1d4", "takes": "none", "legendary": 2}


def table_of(client, *heroes, first="c1", **drake):
    foe = creature("Drake", 14, 90, 5, "1d10+3 piercing", **{"attacks": [SPRAY]} | drake)
    table = Table(
        client, {"sides": [{"name": "Party", "contestants": heroes}, {"name": "Marsh", "contestants": [foe]}]}
    )
    rolls = {who["id"]: 20 if who["id"] == first else 1 for who in table.state()["contestants"]}
    table.play("initiative", rolls=rolls)
    return table


def title(page):
    return page.locator(".turn h2")


def test_a_player_plays_a_whole_turn_with_their_own_dice(new_page, server, client):
    table = table_of(
        client, {"name": "Ada", "class": "fighter", "level": 5, "hp": 20, "max_hp": 44}, hidden=True
    )
    page = arrive(new_page(**PHONE), server, key=table.token("player", "c1", table_rolls=True))
    expect(title(page)).to_have_text("Your turn, Ada")
    expect(sheet_of(page, "Ada")).to_contain_text("20 of 44")

    field(page, "The table's roll").fill("20")
    move(table, page, "Roll to hit")
    expect(page.locator(".versus")).to_contain_text("Critical hit")
    expect(page.locator(".felt")).not_to_contain_text("armor class")
    field(page, "The table's damage").fill("=12")
    move(table, page, "Deal the damage")
    assert last(table, "effect")["landed"][0]["lost"] == {"hp": 12}

    expect(page.get_by_role("group", name="The rest of the action")).to_be_visible()
    choose(page.get_by_role("group", name="Bonus action"), "Second Wind")
    field(page, "The table's healing").fill("4")
    move(table, page, "Use Second Wind")
    expect(sheet_of(page, "Ada")).to_contain_text("29 of 44")
    expect(page.get_by_role("group", name="Bonus action")).to_have_count(0)
    move(table, page, "End the turn")
    expect(title(page)).to_have_text("Waiting for Drake to act")


def test_a_spell_takes_the_chosen_slot_and_its_area_may_catch_a_friend(page, server, client):
    table = table_of(
        client, {"class": "wizard", "level": 3, "name": "Bo"}, creature("Squire", 12, 40, 2, "1d6")
    )
    arrive(page, server, f"/play/{table.id}")
    choose(page, "Burning Hands")
    field(page, "Slot").select_option("2")
    expect(page.get_by_role("checkbox", name="Squire")).not_to_be_checked()
    page.get_by_role("checkbox", name="Squire").check()
    move(table, page, "Use Burning Hands")
    assert (last(table, "action")["level"], last(table, "action")["targets"]) == (2, ["c3", "c2"])

    expect(title(page)).to_have_text("Drake to make a DEX save")
    field(page, "The table's roll").fill("19")
    move(table, page, "Roll the save")
    expect(page.locator(".area")).to_contain_text("Drake: saved")
    expect(title(page)).to_have_text("Squire to make a DEX save")
    move(table, page, "Roll the save")
    expect(sheet_of(page, "Bo")).to_contain_text("Slot 2: 1")


def test_a_reaction_is_offered_and_a_legendary_action_can_be_declined(page, server, client):
    table = table_of(client, {"class": "wizard", "level": 3, "name": "Bo"}, first="c2", attacks=[TAIL])
    armor_class = table.state()["contestants"][0]["ac"]
    table.play("act", attack="Strike", roll=armor_class - 5)
    arrive(page, server, f"/play/{table.id}")
    expect(title(page)).to_have_text("Bo to decide on Shield")
    move(table, page, "Use Shield")
    expect(page.locator(".versus")).to_contain_text("Miss")

    move(table, page, "End the turn")
    expect(title(page)).to_contain_text("Drake to take a legendary action")
    expect(page.get_by_role("group", name="Legendary action")).to_contain_text("costs 2")
    move(table, page, "Take none")
    expect(button(page, "End the turn")).to_be_visible()


def test_a_fallen_hero_rolls_their_death_save(page, server, client):
    table = table_of(
        client,
        creature("Ada", 12, 10, 2, "1d6", hero=True),
        creature("Squire", 12, 40, 2, "1d6", initiative=-5),
        first="c3",
        initiative=5,
    )
    table.play("adjust", actor="Ada", hurt={"hp": 10})
    table.play("adjust", actor="Squire", conditions=[{"name": "poisoned", "save": "CON", "dc": 12}])
    table.play("pass")
    arrive(page, server, f"/play/{table.id}")
    expect(sheet_of(page, "Squire")).to_contain_text("poisoned a DC 12 CON save ends it")
    expect(title(page)).to_have_text("Ada to make a death save")
    field(page, "The table's roll").fill("1")
    move(table, page, "Roll the save")
    expect(sheet_of(page, "Ada")).to_contain_text("Death saves: 0 saved, 2 failed")
