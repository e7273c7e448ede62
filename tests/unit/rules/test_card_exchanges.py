"""Levels, wounds and powers in the `cards` ruleset."""

import pytest

from tests.support.rules import Game, refused, two_sides

BOLT = {"name": "Bolt", "skill": "Bolt", "damage": 0}
TOUGH = {"qualities": {"Endurance": 50}}


def fight(ann=None, bob=None, **terms):
    return Game(two_sides(ann, bob, **{"ruleset": "cards", "stakes": "damage"} | terms))


def witch(world=None, **drawbacks):
    sheet = {"powers": {"Bolt": {"level": "Excellent", **drawbacks}}, "attacks": [BOLT]}
    return fight(sheet, TOUGH, world=world or {})


def skills_by_round(game, rounds):
    return [game.exchange(7, 4)["action"]["skill"] for _ in range(rounds)]


@pytest.mark.parametrize(
    ("ann", "cards", "margin"),
    [
        (100, ("face", 7), -1),
        (4, ("face", 1), -7),
        (1, (7, "face"), 1),
        (100, ("face", "face"), 0),
        (6, (4, 2), 0),
    ],
)
def test_the_margin_is_level_less_card_and_the_face_card_loses(ann, cards, margin):
    assert fight({"qualities": {"Fighting": ann}}).exchange(*cards)["effect"]["margin"] == margin


@pytest.mark.parametrize(
    ("sheet", "modifier", "score"),
    [
        ({"wounds": {"body": 3}}, 0, 0),
        ({"wounds": {"body": 4}}, 0, -1),
        ({"wounds": {"body": 4, "mind": 4}}, 0, -1),
        ({"wounds": {"mind": 4}}, -2, -2),
        ({"modifier": 2}, 2, 2),
    ],
)
def test_the_wound_penalty_counts_once_and_the_adjustment_is_held_to_two(sheet, modifier, score):
    action = fight(sheet).exchange(4, 4, modifier=modifier)["action"]
    assert action["score"] == sum(action["parts"].values()) == score


@pytest.mark.parametrize(
    ("harms", "wounds"), [("body", {"body": 3, "mind": 0}), ("mind", {"body": 0, "mind": 5})]
)
def test_wounds_are_margin_plus_damage_and_armor_guards_only_the_body(harms, wounds):
    game = fight({"attacks": [{"damage": 2, "harms": harms}]}, {"armor": 2})
    game.exchange(1, 4)
    assert game["Bob"]["wounds"] == wounds


def test_in_a_clash_the_winners_attack_lands_and_both_turns_are_used():
    game = fight(bob={"attacks": [{"skill": "Spear", "damage": 1}], "defense": "Dodge"})
    reaction = game.exchange(6, 4)["reaction"]
    assert (reaction["clash"], reaction["skill"], game["Ann"]["wounds"]["body"]) == (True, "Spear", 3)
    assert game.state["round"] == 2


@pytest.mark.parametrize("who", ["ann", "bob"])
def test_an_against_on_either_attack_is_no_clash(who):
    game = fight(**{who: {"attacks": [{"damage": 1, "against": "Will"}]}})
    assert "clash" not in game.exchange(6, 1)["reaction"]
    assert (game.state["turns"], game["Ann"]["damage"]) == (["c2"], {})


def test_a_power_runs_out_of_uses():
    assert skills_by_round(witch(uses=3, spent=1), 3) == ["Bolt", "Bolt", "Fighting"]


def test_a_tax_is_fatigue_and_may_not_fill_the_track():
    game = witch(tax=4)
    assert skills_by_round(game, 2) == ["Bolt", "Fighting"]
    assert [(each["trait"], each["points"], each["reason"]) for each in game.events("fatigue_spend")] == [
        ("mind", 4, "tax")
    ]


def test_a_windup_delays_the_first_use_and_each_after():
    game = fight({"powers": {"Bolt": {"level": 4, "windup": 2}}, "attacks": [BOLT]} | TOUGH, TOUGH)
    assert [number for number, skill in enumerate(skills_by_round(game, 9), 1) if skill == "Bolt"] == [
        3,
        6,
        9,
    ]


@pytest.mark.parametrize("stakes", ["damage", "advantage"])
def test_a_backfire_lands_past_armor_under_either_stakes(stakes):
    ann = {"powers": {"Bolt": {"level": 4, "backfire": 3}}, "armor": 9}
    game = fight(ann, stakes=stakes, skill="Bolt")
    game.exchange("face", 7)
    assert game["Ann"]["damage"] == {"body": 3}


def test_the_worlds_drawbacks_hold_over_the_sheets():
    game = witch({"powers": {"Bolt": {"tax": 1}}, "drawbacks": {"uses": 2}}, tax=3, taxes="body", uses=9)
    assert skills_by_round(game, 3) == ["Bolt", "Bolt", "Fighting"]
    assert game["Ann"]["fatigue"] == {"mind": 2}


def test_a_defence_pays_a_powers_drawbacks_and_then_falls_to_level_zero():
    game = fight(bob={"defense": "Ward", "powers": {"Ward": {"level": 7, "uses": 1}}} | TOUGH, order="winner")
    assert [game.exchange(7, 1)["reaction"]["parts"]["level"] for _ in range(2)] == [7, 0]


def test_a_power_that_is_not_possessed_cannot_be_used():
    game = fight({"attacks": [BOLT]}, {"powers": {"Bolt": "Poor"}})
    for field in ("attack", "skill"):
        with refused(field, "does not have the power Bolt"):
            game.send("act", "Ann", **{field: "bolt"})
    game.send("petition", "Ann", skill="bolt")
    with refused("granted", "does not have the power Bolt"):
        game.send("ruling", granted=True)


@pytest.mark.parametrize(
    ("act", "field"),
    [
        ({"modifier": 3}, "modifier"),
        ({"roll": 8}, "roll"),
        ({"die": "1d20"}, "die"),
        ({"effort": 1}, "effort"),
    ],
)
def test_what_cards_do_not_have_is_refused(act, field):
    with refused(field):
        fight().send("act", "Ann", **act)
