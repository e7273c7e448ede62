"""Set-ups: defaults, names, dice as people type them, refusals and warnings."""

import json
import random

import msgspec
import pytest

from tests.support.generate import any_setup, resolved
from tests.support.rules import as_json, refused, two_sides
from upperhand.rules.luck import dice
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import round_limit_warnings, warnings_for
from upperhand.schemas.setup.setups import Setup

ANN = "sides[0].contestants[0]"
CARDS = {"ruleset": "cards"}
ARMED = {"attacks": [{"damage": 1}]}


@pytest.mark.parametrize(
    ("setup", "defaults"),
    [
        (two_sides(), ("advantage", "initiative", "before", "BS", "BE", 1)),
        (two_sides(lead=3), ("advantage", "initiative", "before", "BS", "BE", 100)),
        (two_sides(ARMED, **CARDS), ("damage", "opposed", "off", "Fighting", "body", 100)),
    ],
)
def test_defaults_follow_the_ruleset_and_the_attacks(setup, defaults):
    terms = resolved(setup)
    assert (terms.stakes, terms.order, terms.effort, terms.skill, terms.harms, terms.max_rounds) == defaults


def test_each_copy_gets_an_id_in_request_order():
    setup = resolved(two_sides({"id": "hero"}, {"count": 2}))
    assert [each.id for side in setup.sides for each in side.contestants] == ["hero", "c2", "c3"]


def test_one_name_in_any_case_is_one_skill():
    setup = resolved(two_sides({"skills": {" Sword ": 1}}, {"skills": {"SWORD": 2}}, skill="sword"))
    assert (setup.skill, setup.sides[1].contestants[0].skills) == ("Sword", {"Sword": 2})


def test_a_new_group_joins_the_usual_two():
    world = {"groups": {"Magic": {"attributes": ["AP", "AE"], "endurance": "ae"}}}
    assert list(resolved(two_sides(world=world)).world.groups) == ["Body", "Mind", "Magic"]


def test_resolving_twice_changes_nothing():
    for number in range(200):
        once = resolved(any_setup(random.Random(number)))
        assert resolved(as_json(once)) == once, number


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("d20", "1d20"),
        ("1D20", "1d20"),
        (" 3d6 + 1", "3d6+1"),
        ("1+3d6", "3d6+1"),
        ("2W6", "2d6"),
        ("3d6\u00a0+\u00a02\u00a0\u2212\u00a01", "3d6+1"),
        ("d6+d6+d8", "2d6+1d8"),
        (10, "10"),
        ("10.0", "10"),
    ],
)
def test_dice_are_read_as_people_type_them(typed, text):
    assert dice.parse(typed).text == text


@pytest.mark.parametrize(
    "typed",
    ["3d6 1", "100d4-190", "1d6\u22121", "2d20-1d20", "1d7", "0d6", "101d4", "2d20kh1", "1d6+", "d%", "1.5"],
)
def test_other_dice_are_refused_not_misread(typed):
    with refused("die"):
        dice.parse(typed, "die")


def test_every_die_on_offer_is_worth_ten_and_is_one_handful():
    offered = [dice.parse(text) for text in dice.dice_for_rolls(None)]
    assert {(die.worth, len(dice.handfuls(die.sizes)) <= 1) for die in offered} == {(10, True)}
    assert set(dice.dice_for_rolls((6,))) == {"1d20", "10", "1d6+7", "2d6+4", "3d6+1"}


@pytest.mark.parametrize(
    ("setup", "field", "naming"),
    [
        ({"sides": two_sides()["sides"][:1]}, "sides", "at least two sides"),
        (two_sides({"attributes": {"ME": 0}}), "sides", "fewer than two"),
        ({"sides": two_sides()["sides"][:1] * 2}, "sides[1].name", "another side"),
        (two_sides({"attributes": {"Strenght": 1}}), f"{ANN}.attributes.Strenght", "did you mean 'Strength'"),
        (two_sides({"attributes": {"BP": 1, "strength": 2}}), f"{ANN}.attributes.strength", "second time"),
        (two_sides({"skills": {"Dexterity": 1}}), f"{ANN}.skills", "is an attribute"),
        (two_sides({"qualities": {"Sword": 1}}), f"{ANN}.qualities", "cards ruleset"),
        (two_sides({"tactics": {"effort": 0}}, **CARDS), f"{ANN}.tactics.effort", "dice ruleset"),
        (two_sides(die="1d20", **CARDS), "die", "dice ruleset"),
        (two_sides({"qualities": {"Sword": "Great"}}, **CARDS), f"{ANN}.qualities.Sword", "Terrible"),
        (two_sides({"powers": {"will": 3}}, **CARDS), f"{ANN}.powers.Will", "always a quality"),
        (
            two_sides({"qualities": {"Fly": 3}}, {"powers": {"fly": 3}}, **CARDS),
            f"{ANN}.qualities.Fly",
            "both",
        ),
        (two_sides({"modifier": 3}, **CARDS), f"{ANN}.modifier", "-2 to +2"),
        (
            two_sides({"attacks": [{"damage": 5, "dice": "1d8"}]}),
            f"{ANN}.attacks[0].dice",
            "worth 4 points, not 5",
        ),
        (two_sides({"attacks": [{"name": "Fist"}]}), f"{ANN}.attacks[0].damage", "damage or dice"),
        (two_sides({"attacks": [{"damage": 1, "harms": "body"}]}), f"{ANN}.attacks[0].harms", "wound track"),
        (
            two_sides({"attacks": [{"reputation": True, "skill": "Song"}]}),
            f"{ANN}.attacks[0].skill",
            "on the sheet",
        ),
        (two_sides({"attacks": [{"reputation": True, "harms": "BE"}]}), f"{ANN}.attacks[0].harms", "always"),
        (two_sides({"id": "x", "count": 2}), f"{ANN}.id", "share"),
        (two_sides({"id": "x"}, {"id": "X"}), "sides[1].contestants[0].id", "another"),
        (two_sides({"count": 200}, {"count": 57}), "sides[1].contestants[0].count", "at most 256"),
        (two_sides(ARMED, lead=3), "lead", "advantage"),
        (two_sides(harms="BP"), "harms", "endurance"),
        (two_sides(ruleset="dice", world=CARDS), "world.ruleset", "agree"),
        (
            two_sides(world={"groups": {"Body": {"attributes": ["X"], "endurance": "X"}}}),
            "world.roles.BP",
            "plays",
        ),
    ],
)
def test_a_bad_set_up_is_refused_naming_the_field_and_the_mend(setup, field, naming):
    with refused(field, naming):
        resolved(setup)


def warnings(setup):
    written = msgspec.json.decode(json.dumps(setup), type=Setup)
    return warnings_for(written, resolve(written))


COOK = {"skills": {"Cooking": 1}, "attributes": {"BS": 12}}


@pytest.mark.parametrize(
    ("setup", "naming"),
    [
        (two_sides(ARMED | {"defense": "Sheild"}), "Sheild, named as defense"),
        (two_sides({"attacks": [{"damage": 1, "against": "Wits"}]}), "Wits, named as against"),
        (two_sides(skill="Sord", stakes="advantage", **CARDS), "Sord, named as skill"),
        (two_sides(ARMED | {"tactics": {"die": "5d4"}}), "different dice (5d4, 1d20)"),
    ],
)
def test_a_likely_mistake_is_played_with_one_warning(setup, naming):
    (warning,) = warnings(setup)
    assert naming in warning


def test_a_mended_set_up_has_no_warning():
    world = {"skills": {"Cooking": {"attribute": "MS"}}}
    setup = two_sides(
        COOK | {"tactics": {"die": "5d4"}}, skill="Cooking", stakes="advantage", world=world, die="10"
    )
    assert warnings(setup) == []


def test_over_one_trial_in_a_hundred_at_the_round_limit_is_a_warning():
    assert [len(round_limit_warnings(limited, 1000)) for limited in (10, 11)] == [0, 1]


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_a_renamed_stored_character_is_not_played_as_a_blank_sheet(ruleset):
    with refused("sides[0].contestants[0].character", "lives on a server"):
        resolved(two_sides({"character": "abc"}, ruleset=ruleset))
