"""Scores, effort and damage in the `dice` ruleset."""

import pytest

from tests.support.rules import Game, refused, two_sides

SWORD = {"name": "Sword", "skill": "Sword", "damage": 5}


def fight(ann=None, bob=None, **terms):
    return Game(two_sides({"attacks": [SWORD]} | (ann or {}), bob, **terms))


def test_a_score_is_die_skill_attribute_effort_and_both_modifiers():
    game = fight({"attributes": {"Dexterity": 12}, "skills": {"sword": 3}, "modifier": 1})
    action = game.exchange([3, 5, 2], 1, die="3d6 + 1", effort=2, modifier=-4)["action"]
    assert action["parts"] == {
        "die": 11,
        "skill": 3,
        "attribute": 2,
        "effort": 2,
        "modifier": -3,
        "hindrance": 0,
    }
    assert (action["score"], action["source"], action["faces"]) == (15, "table", [3, 5, 2])


@pytest.mark.parametrize(
    ("placed", "bonus"), [({"untrained": -4}, -4), ({"untrained": -4, "common": True}, 0)]
)
def test_a_skill_off_the_sheet_has_the_worlds_untrained_bonus(placed, bonus):
    game = fight({"attributes": {"MI": 13}}, world={"skills": {"Sword": {"attribute": "Charisma", **placed}}})
    assert game.exchange(10, 1)["action"]["score"] == 13 + bonus


@pytest.mark.parametrize(
    ("attack", "bob", "terms", "skill"),
    [
        ({"against": "ME"}, {"defense": "Dodge"}, {}, "ME"),
        ({}, {"defense": "Dodge", "substitute": "Knife"}, {}, "Dodge"),
        ({}, {"substitute": "Knife"}, {"skill": "Brawl"}, "Knife"),
        ({}, {}, {"skill": "Brawl"}, "Brawl"),
        ({}, {}, {}, "BS"),
        ({"against": "ME"}, {"defense": "Dodge"}, {"stakes": "advantage"}, "BS"),
    ],
)
def test_the_target_rolls_against_then_defense_then_the_default_skill(attack, bob, terms, skill):
    assert fight({"attacks": [SWORD | attack]}, bob, **terms).exchange(5, 5)["reaction"]["skill"] == skill


@pytest.mark.parametrize(
    ("ann", "bob", "rolls", "margin"),
    [(0, 10, (20, 1), -1), (0, 10, (1, 20), -29), (10, 0, (1, 20), 1), (0, 0, (20, 1), 0)],
)
def test_a_useless_attribute_botches_and_allows_no_push(ann, bob, rolls, margin):
    world = {"skills": {"Song": {"attribute": "MI"}}}
    sheets = ({"attributes": {"MI": value}} for value in (ann, bob))
    game = Game(two_sides(*sheets, skill="Song", world=world, effort="after"))
    assert game.exchange(*rolls)["effect"]["margin"] == margin


@pytest.mark.parametrize(
    ("attack", "terms", "lost"),
    [
        ({}, {}, {"BE": 6}),
        ({"manual": False}, {}, {"BE": 3}),
        ({"harms": "ME"}, {}, {"ME": 5}),
        ({}, {"harms": "Temper"}, {"ME": 5}),
        ({}, {"damage_cap": "margin"}, {"BE": 4}),
        ({"damage": 0, "manual": False}, {}, {}),
        ({"harms": "Dodge", "damage": 13}, {}, {"Dodge": 2, "BS": 10, "BE": 2}),
        ({"harms": "Limp"}, {}, {"BS": 6}),
        ({"damage": 50}, {}, {"BE": 10}),
    ],
)
def test_damage_takes_strength_armor_and_cap_then_runs_from_skill_to_endurance(attack, terms, lost):
    ann = {"attributes": {"BP": 13}, "attacks": [SWORD | attack]}
    game = fight(ann, {"armor": 2, "skills": {"Dodge": 2, "Limp": -1}}, **terms)
    assert game.exchange(9, 5)["effect"]["landed"][0]["lost"] == lost
    assert game["Bob"]["damage"] == lost


def test_any_endurance_at_zero_is_out():
    game = fight({"attacks": [SWORD | {"harms": "ME", "damage": 10}]})
    assert game.exchange(9, 5)["contest_ended"]["outcome"] == {
        "winner": "Ann",
        "reason": "last_standing",
        "margin": None,
    }


def test_the_table_may_substitute_and_roll_the_damage():
    effect = fight().exchange(9, 5, damage_dice="1d8+1", damage_roll=7)["effect"]
    assert (effect["landed"][0]["points"], effect["damage_roll"]["source"]) == (8, "table")


def test_effort_is_paid_by_the_skills_group_after_the_score_and_the_strength_are_read():
    game = fight({"attributes": {"BP": 14}}, world={"skills": {"Dodge": {"attribute": "MS"}}})
    game.exchange(9, 5, effort=3, effort_from="Strength", react={"skill": "Dodge", "effort": 2})
    assert (game["Ann"]["fatigue"], game["Bob"]["fatigue"]) == ({"BP": 3}, {"ME": 2})
    assert game["Bob"]["damage"] == {"BE": 9}


@pytest.mark.parametrize(
    ("rolls", "pusher", "margin"), [((5, 9), "c1", -1), ((5, 5), "c1", 3), ((9, 5), "c2", 1)]
)
def test_whoever_is_behind_may_push_once(rolls, pusher, margin):
    game = fight(effort="after")
    game.exchange(*rolls)
    assert [(each["contestant"], each["command"], each["max_effort"]) for each in game.state["awaiting"]] == [
        (pusher, "push", 9)
    ]
    assert [
        event["margin"] for event in game.send("push", pusher, points=3) if event["type"] == "effect"
    ] == [margin]
    assert game[pusher]["fatigue"] == {"BE": 3}


@pytest.mark.parametrize(
    ("vital", "act", "paid", "dealt"),
    [(10, {}, 2, 4), (10, {"improvise": 3}, 2, 3), (2, {}, 1, 2), (4, {"effort": 2}, 3, 2), (1, {}, 0, 1)],
)
def test_unpaid_damage_costs_half_is_cut_to_what_can_be_paid_and_deals_at_least_one(vital, act, paid, dealt):
    game = Game(two_sides({"attributes": {"BE": vital}}, stakes="damage"))
    game.exchange(15, 5, **act)
    assert (game["Ann"]["attributes"]["BE"], game["Bob"]["damage"]) == (vital - paid, {"BE": dealt})


def test_unpaid_damage_costs_nothing_on_a_miss():
    game = Game(two_sides(stakes="damage"))
    assert "fatigue_spend" not in game.exchange(5, 15)


def test_an_attack_is_used_up_hit_or_miss():
    game = fight({"attacks": [SWORD | {"uses": 1}]})
    game.exchange(1, 20)
    game.next_round()
    game.open_round()
    assert game.state["awaiting"][0]["attacks"] == []
    with refused("attack", "no uses left"):
        game.send("act", "Ann", attack="sword")


def test_the_larger_hindrance_holds_and_comes_off_one_roll():
    sand = [
        {"name": name, "damage": points, "harms": "next_roll"} for name, points in (("Sand", 4), ("Dust", 2))
    ]
    setup = two_sides(
        {"attacks": sand, "count": 2, "attributes": {"BP": 15}}, {"armor": 3}, order="simultaneous"
    )
    game = Game(setup)
    game.exchange(15, 5, "c1", attack="Sand")
    game.exchange(15, 5, "c2", attack="Dust")
    game.next_round()
    assert [game.exchange(1, 10, actor)["reaction"]["score"] for actor in ("c1", "c2")] == [6, 10]
    assert game["Bob"]["damage"] == {}


def test_under_advantage_only_a_hindrance_may_be_used_and_it_scores_nothing():
    game = fight(
        {"attacks": [SWORD, {"name": "Sand", "damage": 3, "harms": "next_roll"}]}, stakes="advantage"
    )
    game.open_round()
    with refused("attack", "hindrance"):
        game.send("act", "Ann", attack="Sword")
    game.exchange(15, 5, attack="Sand")
    assert (game.state["sides"][0]["advantage"], game["Bob"]["hindrance"]) == (0, 3)


def test_a_reputation_rolls_on_mi_against_me_deals_the_margin_and_is_no_clash():
    cook = {"skills": {"Cooking": 5}, "attributes": {"MI": 12, "BS": 4, "BP": 15}}
    game = Game(two_sides(cook, {"attributes": {"ME": 11}, "armor": 3}, stakes="damage", order="opposed"))
    events = game.exchange(10, 10, skill="Cooking", reputation=True, effort=1)
    assert (events["action"]["score"], events["reaction"]["score"]) == (18, 11)
    assert (game["Ann"]["fatigue"], game["Bob"]["damage"], game.state["turns"]) == (
        {"ME": 1},
        {"ME": 7},
        ["c2"],
    )


def test_a_world_may_put_other_attributes_in_the_usual_roles():
    groups = {"Hull": {"attributes": ["Guns", "Helm", "Plating"], "endurance": "Plating"}}
    world = {"groups": groups, "roles": {"BP": "Guns", "BS": "Helm", "BE": "Plating"}}
    game = fight({"attributes": {"guns": 12, "helm": 11}}, {"armor": 1}, world=world)
    assert game.exchange(10, 10)["effect"]["landed"][0]["lost"] == {"Plating": 6}
    assert set(game["Ann"]["attributes"]) == {"Guns", "Helm", "Plating", "MP", "MS", "ME", "MI"}


@pytest.mark.parametrize(
    ("terms", "act", "field", "naming"),
    [
        ({}, {"roll": 21}, "roll", "no face 21"),
        ({}, {"roll": [3, 4]}, "roll", "one face"),
        ({}, {"roll": "face"}, "roll", "not a face"),
        ({}, {"die": "3d6"}, "die", "worth 9 points, not 10"),
        ({"die": "5d4", "order": "opposed"}, {"die": "1d20"}, "die", "binds everyone to 5d4"),
        ({"world": {"dice": [6]}}, {"die": "2d10"}, "die", "no d10"),
        ({}, {"damage_dice": "1d12"}, "damage_dice", "worth 6 points, not 5"),
        ({}, {"effort": 10}, "effort", "at most 9"),
        ({"effort": "after"}, {"effort": 1}, "effort", "push"),
        ({"effort": "off"}, {"effort": 1}, "effort", "off"),
        ({}, {"effort": 1, "effort_from": "Luck"}, "effort_from", "not an attribute"),
        ({}, {"improvise": 5}, "improvise", "is 4"),
        ({}, {"improvise": 2, "damage_roll": 1}, "damage_roll", "from the sheet"),
        ({}, {"attack": "Swrod"}, "attack", "did you mean 'Sword'"),
        ({}, {"reputation": True, "skill": "Cooking"}, "skill", "on the sheet"),
        ({}, {"target": "Ann"}, "target", "same side"),
    ],
)
def test_an_illegal_choice_is_refused_by_name(terms, act, field, naming):
    game = fight(**terms)
    game.open_round()
    with refused(field, naming):
        game.send("act", "Ann", **act)


@pytest.mark.parametrize(
    ("move", "field", "cause"),
    [
        ({"die": "10", "roll": 3}, "roll", "10 is taken flat"),
        ({"damage_roll": 3}, "damage_roll", "4 is taken flat"),
        ({"die": "3d6+1", "roll": 12}, "roll", "3 faces, not 1"),
        ({"roll": [3, 4]}, "roll", "one face, not 2"),
    ],
)
def test_faces_that_do_not_fit_the_dice_are_refused_with_the_cause(move, field, cause):
    game = Game(two_sides({"attacks": [{"damage": 4}]}, order="opposed"))
    with refused(field, cause):
        game.send("act", "Ann", **move)
