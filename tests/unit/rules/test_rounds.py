"""Turn order, endings, automatic play and the game master's tools."""

import random

import pytest

from tests.support.generate import any_game, any_setup, states_after
from tests.support.rules import Game, refused, two_sides
from upperhand.rules.decide import decide, fork
from upperhand.rules.luck.chance import Chance
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Auto
from upperhand.schemas.errors import WrongMoment

KILLER = {"attacks": [{"damage": 10}]}
AUTO = {"control": "auto"}


def test_initiative_is_a_score_on_bs_with_no_modifier():
    game = Game(two_sides({"attributes": {"BS": 13}, "modifier": -9}))
    (event,) = game.send("initiative", rolls={"ann": 8, "c2": 10})
    assert ([roll["score"] for roll in event["rolls"]], event["order"]) == ([11, 10], ["c1", "c2"])
    with refused("actor", "not the turn of Bob", WrongMoment):
        game.send("act", "Bob")


def test_a_tie_for_turn_order_is_broken_by_lot():
    firsts = {
        Game(two_sides(), seed).send("initiative", rolls={"Ann": 5, "Bob": 5})[0]["order"][0]
        for seed in range(20)
    }
    assert firsts == {"c1", "c2"}


def test_in_winner_order_only_one_acts():
    assert Game(two_sides(order="winner")).exchange(9, 5)["contest_ended"]["outcome"]["margin"] == 4


def test_simultaneous_effects_land_together_so_both_may_fall():
    game = Game(two_sides(KILLER, KILLER, order="simultaneous"))
    game.exchange(9, 5)
    assert game["Bob"]["attributes"]["BE"] == 10
    events = game.exchange(9, 5, "Bob", "Ann")
    assert events["round_ended"]["out"] == ["c2", "c1"]
    assert events["contest_ended"]["outcome"] == {"winner": None, "reason": "last_standing", "margin": None}


def test_someone_who_is_out_before_their_turn_loses_it():
    game = Game(two_sides(KILLER, {"count": 2}))
    game.send("initiative", rolls={"c1": 20, "c2": 10, "c3": 5})
    game.exchange(9, 5, target="c2")
    assert game.state["turns"] == ["c3"]


def test_a_lead_ends_the_contest_only_at_a_rounds_end():
    game = Game(two_sides(order="simultaneous", lead=5))
    game.exchange(20, 5)
    game.exchange(17, 5, "Bob", "Ann")
    game.exchange(7, 5)
    assert game.state["status"] == "active"
    game.next_round()
    assert game.state["outcome"] == {"winner": "Ann", "reason": "lead", "margin": 5}


def test_a_side_with_nobody_standing_is_left_out_when_advantage_is_compared():
    setup = two_sides(order="initiative")
    setup["sides"].append({"name": "Cy", "contestants": [{"name": "Cy"}]})
    game = Game(setup)
    game.send("initiative", rolls={"Ann": 20, "Bob": 10, "Cy": 1})
    game.exchange(20, 1)
    game.send("yield", "Ann")
    game.exchange(3, 5, "Bob", "Cy")
    game.next_round()
    assert game.state["outcome"] == {"winner": "Cy", "reason": "rounds", "margin": 2}


def test_running_out_of_rounds_under_damage_is_a_draw():
    game = Game(two_sides(stakes="damage", order="opposed", max_rounds=1))
    assert game.exchange(9, 5)["contest_ended"]["outcome"]["reason"] == "round_limit"


@pytest.mark.parametrize(("aim", "target"), [(None, "c3"), ("weakest", "c3"), ("strongest", "c4")])
def test_tactics_aim_by_what_is_left_of_the_vital(aim, target):
    setup = two_sides(AUTO | KILLER | {"tactics": {"target": aim}, "attributes": {"BS": 40}})
    setup["sides"][1]["contestants"] += [{"attributes": {"BE": 4}}, {"attributes": {"BE": 15}}]
    assert Game(setup).send("initiative")[1]["target"] == target


def test_tactics_roll_a_hindrance_without_uses_once():
    sheet = AUTO | {
        "attacks": [{"name": "Sand", "damage": 1, "harms": "next_roll"}, {"name": "Twig", "damage": 0}]
    }
    game = Game(two_sides(sheet, sheet, max_rounds=3))
    assert [each["attack"]["name"] for each in game.events("action") if each["actor"] == "c1"] == [
        "Sand",
        "Twig",
        "Twig",
    ]


def test_effort_before_is_spent_on_every_roll_down_to_the_reserve():
    game = Game(two_sides(AUTO | {"tactics": {"effort": 3, "reserve": 5}}, AUTO, max_rounds=3))
    assert [each["points"] for each in game.events("fatigue_spend")] == [3, 2]


@pytest.mark.parametrize(
    ("terms", "roll", "pushed"),
    [
        ({"stakes": "damage"}, 13, [3]),
        ({}, 12, [3]),
        ({}, 13, []),
        ({"stakes": "damage", "order": "opposed"}, 12, [3]),
    ],
)
def test_effort_after_is_just_enough_or_nothing(terms, roll, pushed):
    game = Game(
        two_sides(bob=AUTO | {"tactics": {"die": "10", "effort": 3}}, effort="after", **terms), seed=3
    )
    if game.state["phase"] == "initiative":
        game.send("initiative", rolls={"Ann": 20})
    events = game.send("act", "Ann", roll=roll)
    assert [each["points"] for each in events if each["type"] == "push"] == pushed


@pytest.mark.parametrize(("bob", "is_out"), [(AUTO, True), ({}, False)])
def test_only_someone_played_by_tactics_gives_up_at_yield_at(bob, is_out):
    ann = {"attacks": [{"damage": 1, "harms": "MI"}], "modifier": 30, "attributes": {"BS": 40}}
    game = Game(two_sides(ann, bob | {"tactics": {"yield_at": 10}}))
    game.send("initiative")
    game.send("act", "Ann")
    if not bob:
        game.send("react", "Bob")
    assert game["Bob"]["out"] == is_out


@pytest.mark.parametrize(("until", "effects"), [("exchange", 1), ("round", 2), ("contest", 6)])
def test_auto_plays_for_everyone_until_told(until, effects):
    game = Game(two_sides(max_rounds=3))
    game.send("auto", until=until)
    assert len(game.events("effect")) == effects


@pytest.mark.parametrize("control", ["auto", "manual"])
def test_a_full_step_stops_at_an_exchanges_end_and_awaits_auto(control):
    game = Game(two_sides({"control": control}, {"control": control}, max_rounds=1000))
    if control == "manual":
        game.send("auto", until="contest")
    step = [event for event in game.log if event["step"] == game.log[-1]["step"]]
    assert step[-1]["type"] == "effect"
    assert [
        number for number, event in enumerate(step, 1) if event["type"] == "effect" and number > 2000
    ] == [len(step)]
    (awaited,) = game.state["awaiting"]
    assert awaited["command"] == "auto"
    assert game.send("auto", until=awaited["until"][0])


def test_a_granted_petition_replaces_the_default_skill():
    game = Game(two_sides({"skills": {"Knife": 4}}, skill="Cooking"))
    game.send("petition", "Ann", skill="knife", argument="Garnish.")
    assert game.state["awaiting"][-1]["command"] == "ruling"
    game.send("ruling", granted=True)
    assert game.exchange(10, 10)["action"]["score"] == 14


def test_a_granted_skill_takes_the_spelling_that_the_contest_has_for_it():
    game = Game(two_sides(bob={"skills": {"Knife": 4}}, skill="Cooking"))
    game.send("petition", "Ann", skill="knife", argument="Garnish.")
    game.send("ruling", granted=True)
    assert game["Ann"]["substitute"] == "Knife"


def test_healing_stops_at_the_sheets_value_and_brings_back_the_fallen():
    game = Game(two_sides(bob={"count": 2}))
    game.send("adjust", "c2", hurt={"Constitution": 30})
    assert game["c2"]["out"]
    (event,) = game.send("adjust", "c2", heal={"BE": 30})
    assert (event["healed"], game["c2"]["out"], game["c2"]["damage"]) == ({"BE": 10}, False, {})


def test_the_two_in_an_open_exchange_cannot_be_hurt_or_yield_until_it_is_over():
    game = Game(two_sides(order="opposed"))
    game.send("act", "Ann")
    for kind, fields in (("adjust", {"hurt": {"BE": 1}}), ("yield", {})):
        with refused("actor", "open exchange", WrongMoment):
            game.send(kind, "Bob", **fields)
    assert game.send("adjust", "Bob", control="auto")[-1]["type"] == "contest_ended"


def test_undo_takes_back_step_after_step_and_the_same_command_gets_the_same_dice():
    game = Game(two_sides(KILLER, order="opposed"))
    before = game.state
    game.send("join", side="bob", contestants=[{"name": "Cy"}])
    (first,) = game.send("act", "Ann", target="Bob")
    game.send("undo")
    game.send("undo")
    assert game.state == before | {"version": 5}
    with refused("type", "no step", WrongMoment):
        game.send("undo")
    assert game.send("act", "Ann")[0]["faces"] == first["faces"]


def test_nothing_is_accepted_after_the_end():
    game = Game(two_sides())
    assert game.send("end", winner="bob")[0]["outcome"] == {
        "winner": "Bob",
        "reason": "ended_by_gm",
        "margin": None,
    }
    with refused(None, "has ended", WrongMoment):
        game.send("undo")


def test_a_fork_of_any_event_awaits_something_and_plays_to_an_end():
    for number in range(40):
        rng = random.Random(number)
        _, events = any_game(rng, any_setup(rng) | {"seed": number}, most_commands=10)
        assert [event.seq for event in events] == list(range(1, len(events) + 1))
        assert all((event.command is not None) == (event.seq == event.step) for event in events)
        for contest in states_after(events)[:-1][:40]:
            _, forked = fork(contest, "origin", Chance("new"))
            assert state_of(forked, "fork").awaiting
            assert decide(forked, Auto(until="contest"), Chance("new"))[1].outcome
