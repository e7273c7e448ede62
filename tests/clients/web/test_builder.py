"""The form: it builds whole fights, drops nothing that is typed, and hides nothing that decides a result."""

import re

from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, card, run, saved, start_from, store_character, unfold
from tests.clients.web.visitor import arrive, button, choose, drop_file, field, press
from tests.support.contests import example
from upperhand.schemas.setup.prices import Caps, Prices

PATH_OR_ROUTE = re.compile(r"/v1|\[\d+\]|`|\w_\w|\w\.[a-z]|knob")


def type_in(within, typed):
    for label, text in typed.items():
        within.get_by_label(re.compile(f"^{re.escape(label)}")).last.fill(text)


def add_test(line, label, value):
    field(line, "Add a test").select_option(label=label)
    line.page.keyboard.type(value)


def test_a_whole_fight_is_built_without_json_and_played(page, server, client):
    start_from(arrive(page, server), "Blank", "")
    hero, foe = card(page, 0), card(page, 1)
    unfold(hero, "Aids and extra actions")
    press(hero, "Add aid")
    unfold(hero, "More about this aid")
    type_in(hero, {"Cures": "Burning", "Grants": "Warded", "To their armor": "+1"})
    field(hero, "Uses last").select_option("A day")
    field(hero, "Revives the fallen").check()
    unfold(hero, "Rank and entrance")
    field(hero, "Rank").select_option("Back rank")
    press(hero, "Add condition")
    type_in(hero, {"Condition": "Weary", "To their rolls": "\N{MINUS SIGN}1"})
    press(hero, "Add trait")
    page.keyboard.type("BE")
    field(hero, "Unhurt").fill("14")

    press(foe, "Add attack")
    page.keyboard.type("Breath")
    unfold(foe, "More about this attack")
    type_in(foe, {"Targets": "All", "Recharge": "2", "Inflicts": "Burning", "Hurts a round": "1"})
    field(foe, "Ranged").select_option("Yes")
    unfold(foe, "Aids and extra actions")
    field(foe, "Actions a round").fill("2")
    field(page, "All surprised").last.check()

    ours, theirs = saved(page)["sides"]
    aid = {"heals": 4, "uses": 1, "per": "day", "cures": "Burning", "revives": True}
    assert ours["contestants"][0] == {
        "name": "Hero",
        "aids": [aid | {"grants": {"name": "Warded", "armor": 1}}],
        "rank": "back",
        "conditions": [{"name": "Weary", "modifier": -1}],
        "unhurt": {"BE": 14},
    }
    breath = {"name": "Breath", "damage": 2, "targets": "all", "recharge": 2, "ranged": True}
    attacks = [breath | {"inflicts": {"name": "Burning", "damage": 1}}]
    foes = [{"name": "Foe", "attacks": attacks, "actions": 2}]
    assert theirs == {"name": "Foes", "contestants": foes, "surprised": True}
    assert run(page, client, "Simulate", "simulations")["status"] == "done"


def test_a_plan_reads_as_sentences_and_can_be_reordered(page, server):
    dragon = card(start_from(arrive_at_duel(page, server), "The dragon's lair"), 4)
    expect(card(page, 5).locator(".folds")).to_contain_text("Flee, when Dragon is out")
    unfold(dragon, "Tactics and control")
    lines = dragon.locator(".plan .row.boxed")
    press(dragon, "Add plan line")
    field(lines.first, "Move").select_option("Bite")
    field(lines.first, "On").select_option("The weakest")
    add_test(lines.first, "Target is", "Priest")
    press(dragon, "Add plan line")
    add_test(lines.last, "Foes standing, at least", "3")
    press(lines.last, "Move this plan line up")
    expect(lines.locator("summary")).to_have_text(
        ["Breath, when at least 3 foes stand", "Bite on the weakest, when the target is Priest"]
    )
    assert saved(page)["sides"][1]["contestants"][0]["tactics"]["plan"] == [
        {"use": "Breath", "when": {"foes_at_least": 3}},
        {"use": "Bite", "target": "weakest", "when": {"target_is": "Priest"}},
    ]

    unfold(dragon, "Sheet")
    field(dragon, "Attack").last.fill("Fangs")
    press(page, "Simulate")
    expect(field(lines.last, "Move")).to_have_accessible_description(re.compile("Bite"))
    field(lines.last, "Move").select_option("Fangs")
    expect(page.locator(".error")).to_have_count(0)


def test_a_number_is_read_as_it_was_meant_or_not_at_all(page, server):
    whole = {
        "+3": 3,
        "\N{MINUS SIGN}2": -2,
        "10k": 10_000,
        "1.5M": 1_500_000,
        "10,000": 10_000,
        "10 000": 10_000,
    }
    whole |= dict.fromkeys(("1d8", "1,5", "2.5", "10.000", "1e", "1 5", "k", "-", "0x10", "70%"))
    fractions = {"1,5": 1.5, ".5": 0.5, "70 %": 70, "1.2.3": None}
    read = """async ([texts, kind]) => {
        const { readNumber } = await import("./page/ui/numbers.js");
        return Object.fromEntries(texts.map((text) => [text, readNumber(text, kind) ?? null]));
    }"""
    page.goto(server.url)
    assert page.evaluate(read, [list(whole), {}]) == whole
    assert page.evaluate(read, [list(fractions), {"fraction": True, "percent": True}]) == fractions


def test_nothing_typed_is_dropped_even_by_a_reload(page, server):
    knight = card(arrive_at_duel(page, server), 0)
    field(knight, "Damage").fill("2d6")
    field(knight, "Armor").fill("1,5")
    expect(field(knight, "As dice")).to_have_value("2d6")
    for name, bonus in (("Sword", "9"), ("", "7")):
        press(knight, "Add skill")
        page.keyboard.type(name)
        field(knight, "Bonus").last.fill(bonus)
    page.reload()
    press(page, "Simulate")
    expect(knight.locator(".error")).to_have_text(
        [re.compile("Sword is here twice"), re.compile("Name this skill"), "Write a whole number."]
    )
    assert [bonus.input_value() for bonus in field(knight, "Bonus").all()] == ["3", "9", "7"]
    expect(field(knight, "Armor")).to_have_value("1,5")


def test_a_removed_row_and_a_number_that_dice_replaced_come_back(page, server):
    knight = card(arrive_at_duel(page, server), 0)
    before = saved(page)
    for remover in ("Remove this attack", "Remove this skill", "Remove this contestant"):
        button(knight, remover).dblclick()
        assert saved(page) != before
        press(page, "Undo")
        assert saved(page) == before
    field(knight, "As dice").fill("2d6")
    expect(field(knight, "Damage")).to_have_value("")
    field(knight, "As dice").clear()
    expect(field(knight, "Damage")).to_have_value("5")


def test_a_written_world_is_kept_while_another_is_tried(page, server):
    start_from(arrive_at_duel(page, server), "The dragon's lair")
    for other, back in (("Plain rules", "Its own"), ("A copy of Fair play", "The one written here before")):
        for choice in (other, back):
            shown = field(page, "World").element_handle()
            shown.select_option(choice)
            page.wait_for_function("menu => !menu.isConnected", arg=shown)
        assert saved(page)["world"] == example("dragon")["world"]


def test_a_set_up_that_was_put_aside_is_never_lost(page, server):
    field(arrive(page, server), "Encounter").fill("Mine")
    start_from(page, "Witch hunt")
    start_from(page, "Swordplay", "One pass of blades")
    choose(page, "Dice")
    expect(field(page, "Encounter")).to_have_value("Mine")
    start_from(page, "Skirmish", "Four knights against eight kobolds")
    start_from(page, "Back to Mine", "Mine")


def test_each_question_keeps_its_own_trials_and_shows_them_folded(page, server):
    choose(arrive_at_duel(page, server), "What makes it fair?")
    field(page, "Number to turn").fill("Orc: armor")
    field(page, "Should win, %").fill("60")
    unfold(page, "Trials and seed")
    field(page, "Trials").fill("2k")
    choose(page, "Who wins?")
    expect(field(page, "Trials")).to_have_value("")
    choose(page, "What makes it fair?")
    expect(page.locator(".question .folded")).to_have_text("Trials: 2000")

    field(page, "World").select_option("Its own")
    expect(page.get_by_text("This set-up's world")).to_be_visible()
    expect(field(page, "Number to turn")).to_have_value("Orc: armor")
    expect(field(page, "Should win, %")).to_have_value("60")
    start_from(page, "Combat Cooking")
    expect(button(page, "Simulate")).to_be_visible()
    expect(page.locator(".terms .folded").first).to_contain_text("Default skill: Cooking")


def test_a_refusal_stands_at_its_own_field_in_plain_words(page, server, client):
    unfold(arrive_at_duel(page, server), "Trials and seed")
    field(page, "Seed").fill("-1")
    press(page, "Simulate")
    expect(page.locator("[aria-invalid]")).to_have_count(1)
    expect(field(page, "Seed")).to_be_focused()
    field(page, "Seed").clear()

    choose(page, "What if numbers change?")
    field(page, "Down the rows").fill("Orc: luck")
    press(page, "Run the sweep")
    expect(field(page, "Down the rows")).to_have_accessible_description(
        re.compile("no number of this set-up")
    )
    field(page, "Down the rows").fill("Orc.BE")
    field(page, "From").first.fill("0")
    press(page, "Run the sweep")
    expect(page.locator(".question .error")).to_contain_text("Orc's BE")
    expect(page.locator(".error")).not_to_contain_text(PATH_OR_ROUTE)

    setup, gone = example("duel", name="Haunted"), store_character(client, {"name": "Gone"})
    client.delete(f"/v1/characters/{gone}").raise_for_status()
    setup["sides"][0]["contestants"] = [{"character": gone}]
    drop_file(page, "haunted.json", setup)
    expect(field(page, "Encounter")).to_have_value("Haunted")
    press(page, "Simulate")
    expect(card(page, 0).locator(".error")).to_contain_text("That stored character is not there any more")
    expect(page.locator(".error")).not_to_contain_text(PATH_OR_ROUTE)


def test_word_of_a_silent_server_goes_when_it_answers(page, server):
    arrive(page, server).context.set_offline(True)
    press(page, "Simulate")
    press(page, "Skirmish")
    expect(page.get_by_text("The server does not answer")).to_have_count(2)
    page.context.set_offline(False)
    expect(page.get_by_text("The server does not answer")).to_have_count(0)


def test_a_warning_offers_its_mend(page, server):
    field(card(arrive_at_duel(page, server), 0), "Attack").fill("Boathook")
    field(card(page, 0), "Skill").last.clear()
    warning = page.locator(".review .notice")
    expect(warning).to_have_count(1)
    expect(warning).not_to_contain_text(PATH_OR_ROUTE)
    warning.get_by_role("button").first.click()
    expect(field(card(page, 0), "Skill").last).to_have_value("Sword")
    expect(warning).to_have_count(0)


def test_warnings_name_no_field_of_the_api(page, server):
    plan = [{"use": "Dagger", "when": {"out": "Nobody", "target_has": "Wet"}}]
    attacks = [{"name": "Dagger", "damage": 1, "manual": False}, {"name": "Maul", "damage": 9}]
    sides = [
        [{"name": "Hero", "attacks": attacks, "tactics": {"plan": plan}}],
        [{"name": "Tank", "armor": 6}],
    ]
    drop_file(arrive(page, server), "odd.json", {"sides": [{"contestants": side} for side in sides]})
    expect(page.locator(".review")).to_contain_text("never get through")
    expect(page.locator(".review")).to_contain_text("Wet")
    assert not PATH_OR_ROUTE.search(" ".join(page.locator(".review p").all_text_contents()))


def test_a_new_set_up_starts_on_the_usual_terms_and_may_take_the_fair_ones(page, server, client):
    worlds = client.get("/v1/examples/worlds").json()["items"]
    fair = next(world["terms"] for world in worlds if world["name"] == "Fair play")
    start_from(arrive(page, server), "Blank", "")
    expect(page.get_by_text("On the usual terms.")).to_be_visible()
    assert not fair.keys() & saved(page).keys()
    press(page, "Use the fair terms")
    expect(button(page, "Drop the fair terms")).to_be_visible()
    assert fair.items() <= saved(page).items()


def test_the_form_shows_a_choice_and_overrules_it(page, server):
    hero = {"name": "Ann", "skills": {"Sword": 6}, "attacks": [{"name": "Longsword", "damage": 5}]}
    drop_file(arrive(page, server), "ann.json", {"sides": [{"contestants": [hero]}, {"contestants": [{}]}]})
    expect(page.locator(".review")).to_contain_text("Ann's Longsword rolls Sword.")
    press(page, "Roll BS")
    expect(page.locator(".review")).to_contain_text("Nothing rolls Ann's Sword")
    assert saved(page)["sides"][0]["contestants"][0]["attacks"][0]["skill"] == "BS"


def test_every_price_and_cap_has_a_field(page, server):
    written = {"prices": set(), "caps": set()}
    for chip, name in (("Combat Cooking", None), ("Swordplay", "One pass of blades")):
        field(start_from(arrive_at_duel(page, server), chip, name), "World").select_option("Its own")
        unfold(page, "This set-up's world")
        for summary in ("Prices", "Highest starting values"):
            unfold(page, summary)
            for box in (
                page.locator("details[open]", has_text=re.compile(f"^{summary}")).locator("input").all()
            ):
                box.fill("2")
        prices = saved(page)["world"]["prices"]
        written["prices"] |= prices.keys()
        written["caps"] |= prices["caps"].keys()
    assert written["prices"] | {"traits"} == set(Prices.__struct_fields__)
    assert written["caps"] | {"traits"} == set(Caps.__struct_fields__)


def test_point_costs_follow_a_price_as_it_is_typed(page, server):
    start_from(arrive_at_duel(page, server), "The dragon's lair")
    cost = field(card(page, 4), "Point cost")
    expect(cost).to_contain_text("points")
    before = int(cost.inner_text().split()[0])
    unfold(page, "This set-up's world")
    unfold(page, "Prices")
    field(page.locator(".terms"), "Armor").fill("11")
    expect(cost).to_have_text(f"{before + 20} points")


def test_a_world_takes_terms_prices_schools_and_a_deck(page, server):
    start_from(arrive(page, server), "Swordplay", "One pass of blades")
    field(page, "World").select_option("Its own")
    unfold(page, "This set-up's world")
    world = page.locator(".terms details", has_text="This set-up's world").first
    press(world, "Add power")
    page.keyboard.type("Fire")
    for summary in ("Terms of its contests", "Prices", "Highest starting values"):
        unfold(world, summary)
    type_in(world, {"A school of": "Spark, Blaze", "Deck": "1, 7, face", "Most armor": "2"})
    field(world, "Armor").fill("2,5")
    field(world, "Armor stops").select_option("Half at most")
    assert saved(page)["world"] == {
        "powers": {"Fire": {"covers": ["Spark", "Blaze"]}},
        "deck": ["1", "7", "face"],
        "prices": {"armor": 2.5, "caps": {"armor": 2}},
        "terms": {"armor_stops": "half"},
    }
    expect(field(page, "Armor stops").first).to_contain_text("Half at most (inherited)")
    press(page, "Play it at the table")
    page.wait_for_url(re.compile("#/play/"))
