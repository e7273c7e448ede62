"""Building and simulating d20 fights on the page."""

import json

from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, card, run, saved, unfold, watch
from tests.clients.web.visitor import drop_file, field, press, shown_percent

DRAKE = {
    "name": "Fen Drake",
    "size": "large",
    "type": "dragon",
    "hp": 52,
    "ac": 16,
    "scores": {"STR": 18},
    "resistances": ["acid"],
    "multiattack": [["Bite", "Bite"], ["Spray"]],
    "unplayed": ["Swallow"],
    "attacks": [
        {"name": "Bite", "to_hit": 5, "damage": "1d10+3 piercing + 1d4 acid"},
        {"name": "Spray", "recharge": 5, "area": "30-foot cone", "save": "DEX", "dc": 13,
         "damage": "6d6 acid", "half": True},
    ],
}  # fmt: skip


def test_a_party_is_picked_by_class_and_fights_a_monster_typed_in_printed_numbers(page, server, client):
    arrive_at_duel(page, server)
    press(page, "A d20 party")
    dialog = page.get_by_role("dialog")
    for name in ("Fighter", "Cleric", "Wizard"):
        press(dialog, name)
    press(dialog, "Remove the cleric")
    field(dialog, "Level").fill("2")
    press(dialog, "Add these heroes")
    expect(card(page, 1).locator(".stat-block")).to_contain_text("Level 2 wizard")

    foe = card(page, 2)
    field(foe, "Armor class").fill("13")
    field(foe, "Hit points").fill("60")
    field(foe, "STR").fill("18")
    press(foe, "Add attack")
    field(foe, "Attack").fill("Claw")
    field(foe, "To hit").fill("+6")
    foe.get_by_label("Damage such as").fill("2d6+4 slashing")
    foe.get_by_label("Multiattack").fill("2")
    block = foe.locator(".stat-block")
    expect(block).to_contain_text("Multiattack. 2 \N{MULTIPLICATION SIGN} Claw.")
    expect(block).to_contain_text("Claw. Melee, +6 to hit. 2d6+4 slashing damage.")
    expect(block.locator(".scores")).to_contain_text("STR18 +4")
    unfold(page, "Rules of the contest")
    expect(field(page, "Monsters' hit points")).to_be_visible()
    expect(
        field(page, "Stakes").or_(field(page, "Extra effort")).or_(field(page, "Head start"))
    ).to_have_count(0)

    result = run(page, client, "Simulate", "simulations")["result"]
    assert result["contestants"][0]["died_rate"] > 0
    deaths = page.locator(".panel", has_text="Who dies")
    expect(deaths).to_contain_text(f"a hero dies in {shown_percent(result['sides'][0]['any_died_rate'])}")
    expect(page.locator(".panel", has_text="What they spend")).to_contain_text("WizardSlot 1: ")
    watch(page, "a typical fight")
    expect(page.locator(".fighter").last).to_contain_text("60 of 60")


def test_a_file_that_names_no_ruleset_opens_as_stat_blocks_and_is_saved_as_it_came(page, server):
    setup = {"sides": [{"contestants": [{"class": "rogue", "level": 3}]}, {"contestants": [DRAKE]}]}
    drop_file(arrive_at_duel(page, server), "marsh.json", json.dumps(setup))
    block = card(page, 1).locator(".stat-block")
    expect(block).to_contain_text("Spray (recharge 5 or more). DC 13 DEX save, 30-foot cone.")
    expect(block).to_contain_text("Not played: Swallow")
    assert saved(page) == setup

    unfold(card(page, 1), "Edit the stat block")
    field(card(page, 1), "Armor class").fill("")
    expect(card(page, 1).locator(".remark")).to_contain_text("needs ac")
