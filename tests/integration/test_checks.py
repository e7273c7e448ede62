"""Checks, dice on hand, exchange odds and cost over HTTP, with the rulebook's worked examples."""

import pytest

from tests.support.characters import answer, example_world, store_world
from tests.support.contests import problem

TAMER = {"attributes": {"BS": 12}, "skills": {"Whip": 3}}
CHECKS, COST, ODDS = "/v1/checks", "/v1/sheets/cost", "/v1/exchanges/odds"


def check(client, character, skill, **fields):
    return answer(client.post(CHECKS, json={"character": character, "skill": skill, **fields}))


def draw(client, level, **fields):
    return check(client, {"qualities": {"Aim": level}}, "Aim", ruleset="cards", **fields)


def cost(client, character, **fields):
    return answer(client.post(COST, json={"character": character, **fields}))


def test_levels_1_to_7_succeed_on_1_3_7_11_15_19_and_21_cards_in_22(client):
    assert [draw(client, level)["chance"] for level in range(1, 8)] == [
        cards / 22 for cards in (1, 3, 7, 11, 15, 19, 21)
    ]


def test_the_elephant_loses_a_tug_of_war_21_times_in_484(client):
    elephant = {"character": {"qualities": {"Strength": 100}}}
    request = {"ruleset": "cards", "skill": "Strength", "actor": {}, "target": elephant}
    odds = answer(client.post(ODDS, json=request))
    assert (odds["win"], odds["exact"]) == (
        21 / 484,
        {"win": "21/484", "stand_off": "1/484", "lose": "21/22"},
    )


def test_a_check_on_mi_13_has_the_target_10(client):
    assert check(client, {"attributes": {"MI": 13}}, "Charisma")["target"] == 10


def test_whip_3_on_bs_12_has_the_target_11_and_15_with_difficulty_4(client):
    assert check(client, TAMER, "Whip")["target"] == 11
    assert check(client, TAMER, " whip ", difficulty=4)["target"] == 15
    assert check(client, TAMER, "Whip", modifier="+4")["target"] == 15


@pytest.mark.parametrize(("value", "bonus"), [(12, 2), (9, -1)])
def test_bs_12_and_bs_9_as_skills_are_plus_2_and_minus_1(client, value, bonus):
    sheet = {"attributes": {"BS": value}}
    parts = check(client, sheet, "BS")["parts"]
    assert (parts["attribute"], parts["skill"]) == (bonus, 0)
    request = {"actor": {"character": sheet, "die": 10}, "target": {"die": 10}}
    assert answer(client.post(ODDS, json=request))["margins"] == {str(bonus): 1}


def test_flight_costs_1_at_terrible_and_4_at_average_unless_the_world_has_a_table(client):
    def flight(level, **world):
        return cost(client, {"powers": {"Flight": level}}, ruleset="cards", world=world)["total"]

    assert (flight("Terrible"), flight("Average")) == (1, 4)
    assert [flight(level, power_costs=[1, 1, 2, 3]) for level in ("Average", "Superior")] == [3, 5]


def test_the_die_must_come_below_the_target(client):
    passed, failed = (check(client, TAMER, "Whip", roll=roll) for roll in (10, [11]))
    assert (passed["success"], passed["margin"], passed["roll"], passed["source"]) == (True, 1, 10, "table")
    assert (failed["success"], failed["margin"], failed["chance"]) == (False, 0, 0.5)


def test_any_die_worth_10_gives_its_own_chance(client):
    result = check(client, TAMER, "Whip", die="1 + 3W6", roll=[3, 5, 2])
    assert (result["roll"], result["exact_chance"]) == (11, "3/8")
    assert [check(client, TAMER, "Whip", die=10, difficulty=n)["chance"] for n in (-1, 0)] == [0, 1]


def test_declared_effort_is_paid_whatever_is_rolled(client):
    for roll in (1, 20):
        result = check(client, TAMER, "Whip", effort=3, roll=roll)
        assert (result["target"], result["chance"], result["fatigue"]) == (14, 0.65, {"BE": 3})


@pytest.mark.parametrize(
    ("roll", "spent", "success"), [(10, 0, True), (11, 1, True), (13, 3, True), (14, 0, False)]
)
def test_a_push_spends_just_enough_and_nothing_in_vain(client, roll, spent, success):
    result = check(client, TAMER, "Whip", push=3, roll=roll)
    assert (result["effort"], result["success"], result["target"]) == (spent, success, 11 + spent)
    assert result["chance"] == 0.65


def test_a_push_never_takes_the_paying_attribute_below_1(client):
    tired = {"attributes": {"BS": 12, "BE": 2}, "skills": {"Whip": 3}}
    assert check(client, tired, "Whip", push=9)["chance"] == 0.55
    assert check(client, tired, "Whip", push=9, effort_from="Temper", roll=15)["fatigue"] == {"ME": 5}


def test_a_useless_attribute_fails(client):
    result = check(client, {"attributes": {"BS": 0}}, "BS", difficulty=100, push=5, roll=1)
    assert (result["success"], result["botch"], result["chance"], result["effort"]) == (False, True, 0, 0)


def test_a_check_on_bp_says_what_needs_no_check(client):
    capacity = check(client, {"attributes": {"BP": 12}}, "Strength")["capacity"]
    assert capacity == {"lift_kg": 96, "carry_kg": 36, "throw_m": 36}


def test_a_skill_that_nothing_names_is_tried_with_a_warning(client):
    assert "Zorbing is neither" in check(client, {}, "Zorbing")["warnings"][0]
    for unclear in ("Wihp", "Zorbing"):
        assert client.post(CHECKS, json={"character": TAMER, "skill": unclear}).json()["field"] == "skill"
    assert check(client, TAMER, "Zorbing", attribute="wisdom")["attribute"] == "MP"
    assert check(client, TAMER, "Persuasion")["attribute"] == "MI"
    assert "warnings" not in check(client, TAMER, "Whip")


def test_a_stored_world_places_skills_and_sets_budgets(client):
    world = store_world(client, example_world("high-fantasy"))
    result = check(client, {"attributes": {"AS": 14}}, "sorcery", world=world, effort=1)
    assert (result["target"], result["fatigue"]) == (7 + 4 - 6 + 1, {"AE": 1})
    assert cost(client, {"attributes": {"AS": 14}}, world=world)["budget"] == 30


def test_the_servers_rolls_repeat_with_a_seed_and_not_without(client):
    assert len({check(client, TAMER, "Whip", seed=7)["roll"] for _ in range(5)}) == 1
    assert len({check(client, TAMER, "Whip")["roll"] for _ in range(15)}) > 1


def test_the_face_card_always_fails_and_is_flagged(client):
    face, seven = (draw(client, 100, roll=roll) for roll in ("face", 7))
    assert (face["target"], face["roll"], face["success"], face["catastrophe"]) == (7, "face", False, True)
    assert (seven["success"], seven["margin"], seven["catastrophe"]) == (True, 93, False)


def test_wounds_and_the_modifier_adjust_a_draw_by_2_at_most(client):
    wounded = {"wounds": {"body": 4, "mind": 4}}
    targets = [check(client, wounded, "Aim", ruleset="cards", modifier=n)["target"] for n in (-2, 0, 2)]
    assert targets == [2, 3, 5]
    assert draw(client, "Terrible", modifier=-2, roll=1)["success"] is False


def test_substitutes_come_simplest_first_with_their_true_means(client):
    page = answer(client.get("/v1/dice/substitutions?points=10&dice=6,20"))
    rows = [(item["dice"], item["min"], item["max"], item["mean"]) for item in page["items"]]
    assert rows == [
        ("10", 10, 10, 10),
        ("1d20", 1, 20, 10.5),
        ("1d6+7", 8, 13, 10.5),
        ("2d6+4", 6, 16, 11),
        ("3d6+1", 4, 19, 11.5),
    ]
    assert (page["items"][1]["distribution"]["20"], page["next"]) == (0.05, None)
    world = store_world(client, {"dice": [20, 6]})
    assert answer(client.get("/v1/dice/substitutions", params={"points": 10, "world": world})) == page


def test_many_substitutes_are_paged(client):
    first = answer(client.get("/v1/dice/substitutions?points=1000&limit=3"))
    second = answer(client.get(f"/v1/dice/substitutions?points=1000&limit=1&after={first['next']}"))
    assert [item["dice"] for item in first["items"] + second["items"]] == [
        "1000",
        "100d20",
        "1d20+990",
        "1d12+994",
    ]


def test_a_dice_sheet_is_priced_item_by_item(client):
    sheet = {
        "attributes": {"BP": 13, "BI": 8},
        "skills": {"Sword": 4, "Riding": -2, "Bow": -1},
        "armor": 2,
        "attacks": [{"name": "Axe", "dice": "1d8+1"}],
    }
    priced = cost(client, sheet, world=example_world("high-fantasy"))
    items = {item["name"]: item["cost"] for item in priced["items"]}
    assert items == {"BP": 3, "BI": -2, "Sword": 4, "Riding": -2, "Bow": 0, "Axe": 5, "Armor": 2}
    assert (priced["total"], priced["violations"]) == (10, [])


def test_every_violation_is_named_at_once(client):
    sheet = {
        "qualities": {"Speed": "Terrible", "Will": "Terrible", "Looks": "Poor"},
        "powers": {"Flight": "Excellent", "Telepathy": 6, "Hex": {"level": 6, "kind": "magic"}, "Luck": 1},
        "armor": 9,
    }
    priced = cost(client, sheet, world=example_world("superheroes"))
    assert priced["total"] == sum(item["cost"] for item in priced["items"]) == 20 - 6
    assert sorted((each["limit"], each["field"]) for each in priced["violations"]) == [
        ("budget", "character"),
        ("max_power_level", "character.powers.Flight"),
        ("max_powers", "character.powers"),
        ("max_refund", "character"),
        ("power_kinds", "character.powers.Hex"),
        ("power_kinds", "character.powers.Luck"),
    ]
    armed = cost(client, {"attacks": [{"dice": "1d8"}]}, world={"dice": [6], "budget": 3})
    assert [each["limit"] for each in armed["violations"]] == ["budget", "dice"]


CARDS = {"ruleset": "cards", "skill": "Flight"}


@pytest.mark.parametrize(
    ("path", "body", "field", "words"),
    [
        (CHECKS, {}, "skill", "missing"),
        (CHECKS, {"skill": " "}, "skill", "blank"),
        (CHECKS, {"skill": "BS", "dificulty": 1}, "dificulty", "difficulty"),
        (CHECKS, {"skill": "BS", "difficulty": 1, "modifier": 1}, "modifier", "give one"),
        (CHECKS, {"skill": "BS", "effort": 10}, "effort", "at most 9"),
        (CHECKS, {"skill": "BS", "effort": 1, "push": 1}, "push", "give one"),
        (CHECKS, {"skill": "BS", "die": "3d6"}, "die", "worth 9 points, not 10"),
        (CHECKS, {"skill": "BS", "die": "2d20kh1"}, "die", "not dice"),
        (CHECKS, {"skill": "BS", "die": "5d4", "world": {"dice": [6]}}, "die", "no d4"),
        (CHECKS, {"skill": "BS", "roll": 21}, "roll", "no face 21"),
        (CHECKS, {"skill": "BS", "roll": "face"}, "roll", "not a face"),
        (CHECKS, {"skill": "BS", "world": "nowhere"}, "world", "no stored world"),
        (
            CHECKS,
            {"skill": "BS", "character": {"attributes": {"Luck": 3}}},
            "character.attributes.Luck",
            "BP",
        ),
        (CHECKS, CARDS | {"modifier": 3}, "modifier", "-2 to +2"),
        (CHECKS, CARDS | {"push": 1}, "push", "dice ruleset"),
        (CHECKS, CARDS | {"roll": 8}, "roll", "not a card"),
        (CHECKS, CARDS | {"world": {"powers": {"Flight": {}}}}, "skill", "not on the sheet"),
        (COST, {"character": {"qualities": {"Aim": 5}}}, "character.qualities", "cards ruleset"),
        (COST, {"ruleset": "cards", "world": {"ruleset": "dice"}, "character": {}}, "world.ruleset", "agree"),
        (ODDS, {"actor": {}}, "target", "missing"),
        (ODDS, {"actor": {}, "target": {"effort": 10}}, "target.effort", "at most 9"),
        (ODDS, {"actor": {}, "target": {}, "reputation": True}, "actor.skill", "on the sheet"),
        (ODDS, CARDS | {"actor": {"die": "1d20"}, "target": {}}, "actor.die", "dice ruleset"),
    ],
)
def test_bad_input_is_refused_by_field(client, path, body, field, words):
    refusal = problem(client.post(path, json=body), 422)
    assert refusal["field"] == field
    assert words in refusal["detail"]


@pytest.mark.parametrize(
    ("query", "field"),
    [("", "points"), ("points=-1", "points"), ("points=1001", "points"), ("points=9&dice=7", "dice")],
)
def test_a_bad_query_for_substitutes_is_refused_by_field(client, query, field):
    assert problem(client.get(f"/v1/dice/substitutions?{query}"), 422)["field"] == field
