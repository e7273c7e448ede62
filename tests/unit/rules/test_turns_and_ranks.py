"""Several actions, surprise, latecomers and cover."""

from tests.support.fights import BOW, SWORD, awaited, fight, hit, in_order, left, open_round
from tests.support.generate import resolved
from tests.support.rules import Game, refused
from upperhand.schemas.errors import WrongMoment

ARMED = {"attacks": [SWORD]}
STUN = {"name": "Dazed", "stuns": True, "rounds": 0}


def test_actions_are_taken_in_a_row_each_with_its_own_target():
    game = Game(fight({"Boss": ARMED | {"actions": 2}}, {"Ann": {}, "Bob": {}}))
    hit(game, "Boss", "Ann")
    assert [(each["contestant"], each["actions_left"]) for each in game.state["awaiting"]] == [("c1", 1)]
    with refused("actor", "wait for Boss", WrongMoment):
        game.send("act", "Ann")
    hit(game, "Boss", "Bob")
    assert game.state["turns"] == ["c2", "c3"]


def test_passing_gives_up_the_rest_of_the_turn_and_the_next_round_has_them_all():
    game = in_order({"Boss": ARMED | {"actions": 3}}, {"Ann": {}})
    hit(game, "Boss", "Ann")
    game.send("pass", "Boss")
    game.send("pass", "Ann")
    open_round(game)
    assert awaited(game)["actions_left"] == 3


def test_a_clash_uses_one_action_of_each_and_needs_the_target_to_have_one():
    game = Game(fight({"Boss": ARMED | {"actions": 3}}, {"Ann": ARMED | {"actions": 2}}, "opposed"))
    for _ in range(3):
        game.send("act", "Boss", roll=10)
        game.send("react", "Ann", roll=10)
    assert [each.get("clash", False) for each in game.events("reaction")] == [True, True, False]


def test_the_surprised_roll_initiative_and_react_but_do_not_act_in_round_1():
    setup = fight({"Ann": ARMED}, {"Bob": ARMED}, "initiative")
    setup["sides"][0]["surprised"] = True
    game = Game(setup)
    (rolled,) = open_round(game)
    assert (rolled["order"], rolled["turns"]) == (["c1", "c2"], ["c2"])
    hit(game, "Bob", "Ann")
    assert open_round(game)[0]["turns"] == ["c1", "c2"]


def test_in_winner_order_the_turn_goes_to_the_best_who_can_act():
    stunned = {"conditions": [STUN | {"rounds": 1}]}
    game = Game(fight({"Ann": stunned, "Cy": {"surprised": True}}, {"Bob": {}}, "winner"))
    assert open_round(game)[0]["turns"] == ["c3"]


def test_a_stun_costs_the_turn_that_comes_while_it_holds():
    game = in_order({"Ann": {"attacks": [{"name": "Jolt", "inflicts": STUN}]}}, {"Bob": {}})
    hit(game, "Ann", "Bob")
    assert [(each["actor"], each["stunned"]) for each in game.events("pass")] == [("c2", True)]
    assert (game.state["round"], left(game, "Bob"), game["Bob"].get("conditions")) == (2, 10, None)


def test_where_the_order_is_free_a_player_may_cure_a_stun_before_the_turn_is_lost():
    healer = {"aids": [{"name": "Salts", "cures": "dazed"}]}
    for seed in range(6):
        stunned = {"conditions": [STUN | {"rounds": 1}]}
        game = Game(fight({"Ann": stunned, "Cy": healer}, {"Bob": {}}, "opposed"), seed)
        with refused("actor", "stunned", WrongMoment):
            game.send("act", "Ann")
        game.send("act", "Cy", aid="Salts", target="Ann")
        assert [each["contestant"] for each in game.state["awaiting"]] == ["c1", "c3"]


def test_a_latecomer_is_no_target_and_not_out_until_their_round_starts():
    game = Game(fight({"Ann": ARMED}, {"Bob": {}, "Cy": {"arrives": 2}}))
    assert (awaited(game)["targets"], game["Cy"]["out"], game["Cy"]["arrives"]) == (["c2"], False, 2)
    with refused("target", "has not arrived"):
        game.send("act", "Ann", target="Cy")
    game.next_round()
    assert game.events("round_ended")[0]["arrived"] == ["c3"]
    assert game.state["turns"] == ["c1", "c2", "c3"]


def test_the_latecomers_of_a_beaten_side_never_come():
    setup = fight({"Ann": ARMED}, {"Bob": {}, "Cy": {"arrives": 2}})
    setup["sides"].append({"contestants": [{"name": "Di"}]})
    game = Game(setup)
    game.send("yield", "Bob")
    game.next_round()
    assert game.state["turns"] == ["c1", "c4"]
    with refused("sides[1].contestants", "remove arrives"):
        resolved(fight({"Ann": {}}, {"Cy": {"arrives": 2}}))


def test_only_a_ranged_attack_picks_the_covered_until_the_front_rank_falls():
    game = in_order(
        {"Ann": {"attacks": [SWORD, BOW], "actions": 3}},
        {"Bob": {"attributes": {"BE": 3}}, "Cy": {"rank": "back"}},
    )
    due = awaited(game)
    assert (due["targets"], due["plain_targets"]) == (["c2", "c3"], ["c2"])
    assert [each.get("targets") for each in due["attacks"]] == [["c2"], None]
    with refused("target", "covered"):
        game.send("act", "Ann", target="Cy", attack="Sword")
    hit(game, "Ann", "Cy")
    hit(game, "Ann", "Bob")
    hit(game, "Ann", "Cy")
    assert [each["attack"]["name"] for each in game.events("action")] == ["Bow", "Sword", "Sword"]


def test_the_covered_make_no_attack_but_a_ranged_one_and_else_pass():
    game = in_order({"Cy": ARMED | {"rank": "back"}, "Ann": {}}, {"Bob": {}})
    assert (awaited(game)["targets"], awaited(game)["attacks"]) == ([], [])
    with refused("attack", "covered"):
        game.send("act", "Cy", target="Bob")
    assert game.send("auto")[0]["type"] == "pass"


def test_under_advantage_stakes_the_covered_take_no_part_even_at_range():
    archer = {"attacks": [BOW | {"harms": "next_roll"}]}
    game = Game(fight({"Ann": archer, "Cy": archer | {"rank": "back"}}, {"Bob": archer}, stakes="advantage"))
    assert [each["targets"] for each in game.state["awaiting"]] == [["c3"], [], ["c1"]]


def test_an_improvised_attack_is_offered_the_payer_of_its_own_skill():
    jeer = {"name": "Jeer", "skill": "MS", "damage": 1}
    game = in_order({"Ann": {"attacks": [jeer]}}, {"Bob": {}}, effort_from="endurance")
    due = awaited(game)
    assert (due["effort_from"], due["improvise_effort_from"]) == ({"ME": 9}, {"BE": 9})
    assert "improvise_effort_from" not in awaited(in_order({"Ann": ARMED}, {"Bob": {}}))
