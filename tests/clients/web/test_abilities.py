"""Abilities, written as sentences in the words that the server lists."""

from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, card, saved, unfold
from tests.clients.web.visitor import arrive, field, id_in, press, submit_dialog


def add_ability(within):
    press(within, "Add ability")
    return within.locator(".ability").last


def test_a_game_master_writes_each_kind_of_ability_and_takes_it_to_the_table(page, server):
    orc = card(arrive_at_duel(page, server), 1)
    axe = orc.get_by_role("group", name="Attacks")
    unfold(axe, "More about this attack")
    field(axe, "Kind of damage").fill("fire")
    field(axe, "Spends from").fill("Heat")
    field(axe, "Inflicts").fill("Dazed")
    field(axe, "Holds").select_option("own_turn_end")
    expect(add_ability(axe).locator("summary")).to_have_text("When they miss, the damage is 50 %.")

    unfold(orc, "Abilities and pools")
    sheet = orc.locator("details", has=page.get_by_text("Abilities and pools", exact=True)).last
    proof = add_ability(sheet)
    field(proof, "If…").select_option("kind")
    field(proof, "It is …").fill("fire")
    field(proof, "The damage is … %").fill("0")
    expect(proof.locator("summary")).to_have_text("When they take damage, if it is fire, the damage is 0 %.")
    lash = add_ability(sheet)
    field(lash, "When it fires").select_option("attacked")
    press(lash, "Remove: The damage is … %")
    field(lash, "Then…").select_option("use")
    name = field(axe, "Attack").input_value()
    field(lash, "Use …").fill(name)
    field(lash, "Takes their reaction").check()
    field(add_ability(sheet), "When it fires").select_option("Graze")
    press(sheet, "Add pool")
    field(sheet, "Pool").fill("Heat")

    written = saved(page)["sides"][1]["contestants"][0]
    assert written["pools"] == {"Heat": {"size": 3}}
    assert written["abilities"] == [
        {"on": "take", "if": {"kind": ["fire"]}, "do": {"scale": 0}},
        {"on": "attacked", "do": {"use": name}, "reaction": True},
        "Graze",
    ]
    assert (
        written["attacks"][0].items()
        >= {
            "kind": "fire",
            "spend": "Heat",
            "inflicts": {"name": "Dazed", "ends": "own_turn_end"},
            "abilities": [{"on": "miss", "do": {"scale": 50}}],
        }.items()
    )
    press(page, "Play it at the table")
    id_in(page, "play")
    expect(page.locator(".fighter").last).to_contain_text("Heat 3")


def test_a_stored_characters_pools_are_amended_in_the_page(page, server, client):
    created = client.post("/v1/characters", json={"character": {"name": "Monk", "abilities": ["Graze"]}})
    path = f"/characters/{created.json()['id']}"
    arrive(page, server, path)
    press(page, "Amend")
    dialog = page.get_by_role("dialog")
    unfold(dialog, "Abilities and pools")
    press(dialog, "Add pool")
    field(dialog, "Pool").fill("Ki")
    submit_dialog(page, "Amend")
    sheet = client.get(f"/v1{path}").json()["sheet"]
    assert (sheet["pools"], len(sheet["abilities"])) == ({"Ki": {"size": 3}}, 1)


def test_a_counter_blow_is_rolled_at_the_table(page, server, client):
    foil = {"attributes": {"BE": 40}, "attacks": [{"name": "Foil", "damage": 1}]}
    bob = foil | {"name": "Bob", "surprised": True, "abilities": [{"on": "attacked", "do": {"use": "Foil"}}]}
    sides = [{"contestants": [foil | {"name": "Ann", "control": "auto"}]}, {"contestants": [bob]}]
    id_ = client.post("/v1/contests", json={"sides": sides}).json()["id"]
    for command in ({"type": "initiative"}, {"type": "react", "actor": "Bob"}):
        client.post(f"/v1/contests/{id_}/commands", json=command).raise_for_status()
    arrive(page, server, f"/play/{id_}")
    expect(page.get_by_text("Bob to strike back at Ann").first).to_be_visible()
    press(page, "Roll to act")
    expect(page.get_by_text("Bob, in a counter-blow").first).to_be_visible()


def test_a_word_that_the_page_has_never_heard_of_gets_its_control(page, server, client):
    words = client.get("/v1/abilities").json()
    words["tests"].append(
        {"name": "moon", "says": "the moon is {} days old", "takes": "number", "on": ["take"]}
    )
    page.route("**/v1/abilities*", lambda route: route.fulfill(json=words))
    knight = card(arrive_at_duel(page, server), 0)
    unfold(knight, "Abilities and pools")
    row = add_ability(knight)
    field(row, "If…").select_option("moon")
    field(row, "The moon is … days old").fill("14")
    assert saved(page)["sides"][0]["contestants"][0]["abilities"][0]["if"] == {"moon": 14}
