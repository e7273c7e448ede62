"""Conditions, and how a round ends."""

from tests.support.fights import SWORD, fight, held, hit, in_order, left
from tests.support.rules import Game, refused

BURNING = {"name": "Burning", "damage": 3, "rounds": 1}
TORCH = SWORD | {"inflicts": BURNING}


def test_a_condition_holds_through_the_round_it_lands_in_and_so_many_more_past_armor():
    game = Game(fight({"Ann": {"attacks": [TORCH]}}, {"Bob": {"armor": 9}}))
    hit(game, "Ann", "Bob")
    seen = []
    for _ in range(3):
        game.next_round()
        seen.append((left(game, "Bob"), held(game, "Bob")))
    assert seen == [(7, ["Burning"]), (4, []), (4, [])]


def test_one_that_is_entered_with_counts_from_the_round_before_arriving():
    game = Game(
        fight({"Ann": {"conditions": [BURNING]}}, {"Bob": {}, "Cy": {"arrives": 2, "conditions": [BURNING]}})
    )
    for _ in range(3):
        game.next_round()
    assert (left(game, "Ann"), left(game, "Cy")) == (7, 7)


def test_different_names_add_up_and_the_same_name_replaces():
    game = in_order({"Ann": {"attacks": [SWORD]}}, {"Bob": {"armor": 1}})
    game.send(
        "adjust", "Ann", conditions=[{"name": "Blessed", "modifier": 5}, {"name": "Bold", "modifier": 1}]
    )
    game.send("adjust", "Ann", conditions=[{"name": "blessed", "modifier": 2}])
    game.send("adjust", "Bob", conditions=[{"name": "Rust", "armor": -4}])
    hit(game, "Ann", "Bob")
    assert (game.events("action")[0]["score"], left(game, "Bob")) == (23, 7)
    game.send("adjust", "Ann", cure=["BLESSED"])
    assert held(game, "Ann") == ["Bold"]
    with refused("cure[0]", "use one of Bold"):
        game.send("adjust", "Ann", cure=["Blessed"])


def test_in_cards_modifiers_are_summed_and_then_held():
    blessed = {"modifier": -1, "conditions": [{"name": name, "modifier": 2} for name in "AB"]}
    game = in_order({"Ann": blessed}, {"Bob": {}}, ruleset="cards")
    (acted,) = game.send("act", "Ann", roll=4)
    assert acted["score"] == sum(acted["parts"].values()) == 2


def test_damage_and_healing_are_netted_so_regrowth_saves_the_burning():
    troll = {"attributes": {"BE": 2}, "conditions": [BURNING, {"name": "Regrowth", "heals": 2}]}
    game = Game(fight({"Ann": {}}, {"Troll": troll}))
    game.next_round()
    assert left(game, "Troll") == 1
    for _ in range(2):
        game.next_round()
    assert left(game, "Troll") == 2


def test_a_blow_that_puts_someone_out_inflicts_nothing_and_ends_their_conditions():
    frail = {"attributes": {"BE": 3}, "conditions": [{"name": "Bold", "modifier": 1}]}
    game = in_order({"Ann": {"attacks": [TORCH]}}, {"Bob": frail, "Cy": {}})
    assert [each["kind"] for each in hit(game, "Ann", "Bob")["landed"]] == ["damage"]
    assert held(game, "Bob") == []


def test_conditions_land_together_and_can_draw_the_last_round():
    doomed = {"attributes": {"BE": 3}, "conditions": [BURNING]}
    game = in_order({"Ann": doomed}, {"Bob": doomed}, max_rounds=1)
    game.next_round()
    assert game.state["outcome"] == {"winner": None, "reason": "last_standing", "margin": None}


def test_conditions_do_nothing_once_one_side_is_left():
    doomed = {"attributes": {"BE": 3}, "attacks": [SWORD]}
    game = Game(fight({"Ann": doomed | {"conditions": [BURNING]}}, {"Bob": doomed}))
    hit(game, "Ann", "Bob")
    game.next_round()
    assert (game.state["outcome"]["winner"], left(game, "Ann")) == ("Us", 3)


def test_a_step_of_nothing_but_lost_turns_still_stops_when_it_is_full():
    frozen = {"control": "auto", "count": 5, "conditions": [{"name": "Frozen", "stuns": True}]}
    game = Game(fight({"Ann": frozen}, {"Bob": frozen}, max_rounds=1000))
    assert (len(game.log), game.state["awaiting"][0]["command"]) == (2001, "auto")
