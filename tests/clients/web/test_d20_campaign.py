"""A d20 hero in the library, and a d20 day in the builder."""

from playwright.sync_api import expect

from tests.clients.web.building import run, saved, start_from
from tests.clients.web.visitor import arrive, choose, field, id_in, press, submit_dialog


def test_a_hero_is_made_hurt_rested_raised_and_amended(page, server, client):
    choose(arrive(page, server, "/characters/new"), "d20")
    field(page, "Name").fill("Ada")
    field(page, "Class").fill("wizard")
    field(page, "Level").fill("4")
    expect(page.locator(".stat-block")).to_contain_text("Fire Bolt")
    press(page, "Create the character")
    url, standing = f"/v1/characters/{id_in(page, 'characters')}", page.locator(".character")
    for tool, typed, shown in (
        ("Hurt", {"Points": "20"}, "6 of 26"),
        ("Spend", {}, "Slot 13 of 4"),
        ("Gain a level", {}, "12 of 32"),
        ("Check", {"Score, skill or save": "Arcana"}, "12 of 32"),
        ("Rest", {}, "32 of 32"),
        ("Amend", {"Hit points": "40"}, "40 of 40"),
        ("Hurt", {"Points": "80"}, "Dead"),
        ("Revive", {}, "1 of 40"),
        ("Heal", {"Points": "4"}, "5 of 40"),
    ):
        press(page, tool)
        submit_dialog(page, tool, **typed)
        expect(standing).to_contain_text(shown)
    press(page, "Rest")
    choose(page, "A short rest")
    submit_dialog(page, "Rest", **{"Hit dice to spend 5 left": "2", "Sum of their faces": "7"})
    expect(standing).to_contain_text("16 of 40")
    assert client.get(url).json()["uses_left"]["Hit dice"] == 3


def test_a_day_takes_its_rests_and_shows_what_it_costs(page, server, client):
    start_from(arrive(page, server), "The marsh road", label="Adventure")
    press(page, "Add a rest")
    page.keyboard.type("Camp")
    choose(page.get_by_role("group", name="Scene: Camp"), "A long rest")
    assert [each.get("rest") for each in saved(page)["scenes"]] == [None, None, "short", None, "long"]
    result = run(page, client, "Simulate", "adventures")["result"]
    rest = page.get_by_role("listitem", name="Dry ground")
    expect(rest).to_contain_text(f"{result['hit_dice_spent']:.1f} hit dice spent")
    expect(page.get_by_role("listitem", name="Weir")).to_contain_text("a hero dies in")
