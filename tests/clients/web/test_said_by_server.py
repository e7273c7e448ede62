"""The page shows what the server makes of a world, and works none of it out."""

from playwright.sync_api import expect

from tests.clients.web.seats import move, sheet_of
from tests.clients.web.visitor import arrive, field
from tests.support.contests import Table, example


def test_a_sheet_has_the_attributes_of_a_world_that_redefines_a_usual_group(page, server, client):
    body = {"attributes": ["BP", "BS", "BE", "Grace"], "endurance": "BE"}
    world = client.post("/v1/worlds", json={"name": "No looks", "groups": {"Body": body}}).json()
    arrive(page, server, "/characters/new")
    field(page, "World").select_option(world["id"])
    expect(field(page, "Grace")).to_be_visible()
    expect(page.locator(".attributes input")).to_have_count(8)
    expect(page.locator(".attributes")).not_to_contain_text("Beauty")


def test_dice_that_only_the_server_can_read_take_the_tables_roll(page, server, client):
    table = Table(client, example("duel"))
    table.play("initiative", rolls={"Knight": 20, "Orc": 1})
    arrive(page, server, f"/play/{table.id}")
    field(page, "The table's roll").fill("20")
    page.get_by_text("More choices").click()
    field(page, "Damage dice").fill("W6+W4")
    field(page, "The table's damage").fill("3 2")
    move(table, page, "Roll to act")
    table.play("react", actor="Orc", roll=1)
    expect(sheet_of(page, "Orc").locator(".loss")).to_have_text("\N{MINUS SIGN}5 damage")
