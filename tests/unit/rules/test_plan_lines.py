"""Which move automatic play takes, and on whom."""

import pytest

from tests.support.fights import BOW, SWORD, fight, first_move
from tests.support.rules import Game

MARKED = {"name": "Marked", "modifier": -1}
FOES = {
    "Bob": {"attributes": {"BE": 4}, "unhurt": {"BE": 5}},
    "Cy": {"attributes": {"BE": 6}, "unhurt": {"BE": 12}, "conditions": [MARKED]},
    "Di": {"attributes": {"BE": 0}},
    "Ed": {"arrives": 5},
}
MEND = {"name": "Mend", "heals": 5}
BLESS = {"name": "Bless", "grants": {"name": "Blessed", "modifier": 1, "rounds": 0}}


def planning(*lines, **sheet):
    return {"attacks": [SWORD, BOW], "tactics": {"plan": list(lines)}, **sheet}


@pytest.mark.parametrize(
    ("when", "target"),
    [
        ({}, "c2"),
        ({"from_round": 2}, None),
        ({"to_round": 1}, "c2"),
        ({"self_at_most": 99}, None),
        ({"self_at_most": 100}, "c2"),
        ({"foes_at_least": 2}, "c2"),
        ({"foes_at_least": 3}, None),
        ({"allies_at_most": 1}, "c2"),
        ({"out": "di"}, "c2"),
        ({"out": "Ed"}, None),
        ({"out": "Nobody"}, None),
        ({"target_is": "c3"}, "c3"),
        ({"target_is": "Di"}, None),
        ({"target_has": "marked"}, "c3"),
        ({"target_lacks": "Marked", "target_at_most": 79}, None),
        ({"target_at_most": 50}, "c3"),
        ({"target_at_least": 80}, "c2"),
        ({"target_at_least": 81}, None),
    ],
)
def test_a_line_applies_when_its_tests_hold_and_else_its_move_is_not_used(when, target):
    acted = first_move(fight({"Ann": planning({"use": "Sword", "when": when})}, FOES))
    assert (acted["attack"]["name"], acted["target"]) == (("Sword", target) if target else ("Bow", "c2"))


def test_a_move_with_room_for_more_goes_on_among_those_who_failed_its_tests():
    line = {"use": "Bow", "target": "strongest", "when": {"target_is": "Bob"}}
    sheet = planning(line, attacks=[BOW | {"targets": 2}])
    assert first_move(fight({"Ann": sheet}, FOES | {"Flo": {}}))["targets"] == ["c2", "c6"]


def test_an_aid_goes_to_the_least_share_left_and_only_at_half_or_less():
    ours = {"Ann": {"aids": [MEND]}, "Bob": FOES["Bob"]}
    foe = {"Foe": {"surprised": True}}
    assert first_move(fight(ours, foe, max_improvise=0))["type"] == "action"
    assert first_move(fight(ours | {"Cy": FOES["Cy"]}, foe, max_improvise=0))["targets"] == ["c3"]


@pytest.mark.parametrize(("part", "round_"), [({}, 1), ({"surprised": True}, 2), ({"arrives": 3}, 3)])
def test_a_blessing_is_given_only_in_the_first_round_that_they_can(part, round_):
    game = Game(
        fight({"Ann": {"aids": [BLESS], **part}, "Cy": {}}, {"Bob": {}}, max_rounds=4, max_improvise=0)
    )
    game.send("auto", until="contest")
    assert [each["round"] for each in game.events("aid")] == [round_]


def test_under_advantage_stakes_only_the_covered_have_the_usual_aids():
    def kind(rank):
        ours = {"Ann": planning({"use": "Sword"}, aids=[BLESS], rank=rank), "Cy": {}}
        moved = first_move(fight(ours, {"Bob": {}}, stakes="advantage"))
        return moved["type"], "attack" in moved

    assert (kind("front"), kind("back")) == (("action", False), ("aid", False))


def test_fleeing_is_at_once_and_needs_no_target():
    game = Game(fight({"Ann": planning({"flee": True, "when": {"target_is": "Nobody"}})}, {"Bob": {}}))
    game.send("auto", until="contest")
    assert (game["Ann"]["yielded"], game.state["outcome"]["winner"]) == (True, "Them")


@pytest.mark.parametrize(
    ("sheet", "clashes"),
    [
        (planning(), True),
        (planning({"flee": True}), False),
        (planning(aids=[BLESS]), False),
        (planning(attacks=[BOW | {"targets": 2}]), False),
        (planning({"use": "Bow", "when": {"target_is": "Cy"}}, attacks=[BOW | {"targets": 2}]), True),
        (planning(conditions=[{"name": "Dazed", "stuns": True}]), False),
    ],
)
def test_a_target_clashes_only_if_their_first_line_against_the_actor_is_a_plain_attack(sheet, clashes):
    game = Game(fight({"Ann": planning(), "Cy": {}}, {"Bob": sheet, "Di": {}}, "opposed"))
    game.send("act", "Ann", target="Bob", roll=10)
    assert game.send("react", "Bob", roll=10)[0].get("clash", False) is clashes
    assert ("c3" in game.state["turns"]) is not clashes


def test_effort_is_paid_by_the_listed_attribute_with_most_left_after_the_tax():
    tactics = {"effort": 2, "effort_from": ["BE", "Beauty", "MI"]}
    sheet = {"attributes": {"BE": 12}, "attacks": [SWORD | {"tax": 3}], "tactics": tactics}
    assert first_move(fight({"Ann": sheet}, {"Bob": {}}))["effort_from"] == "BI"
