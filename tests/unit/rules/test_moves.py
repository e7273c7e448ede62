"""Area attacks, aids, and what moves cost."""

import pytest

from tests.support.fights import SWORD, awaited, fight, held, hit, in_order, left, open_round
from tests.support.generate import resolved
from tests.support.rules import Game, refused
from upperhand.schemas.errors import WrongMoment

BREATH = {"name": "Breath", "dice": "2d6", "targets": "all"}
MEND = {"name": "Mend", "heals": 5}
TWO = {"Bob": {}, "Cy": {}}
HURT = {"attributes": {"BE": 3}, "unhurt": {"BE": 10}}


def test_an_area_attack_is_rolled_once_and_each_target_answers_in_the_order_picked():
    game = in_order({"Ann": {"attacks": [BREATH]}}, TWO)
    game.send("act", "Ann", targets=["Cy", "Bob"], roll=12, damage_rolls={"Cy": [1, 1], "Bob": {"total": 5}})
    with refused("actor", "open exchange", WrongMoment):
        game.send("yield", "Bob")
    game.send("react", "Cy", roll=11)
    game.send("react", "Bob", roll=2)
    assert [(each["target"], each["margin"]) for each in game.events("effect")] == [("c3", 1), ("c2", 10)]
    assert (len(game.events("action")), left(game, "Cy"), left(game, "Bob")) == (1, 8, 5)


def test_an_area_attack_pays_once_and_keeps_the_strength_it_was_rolled_with():
    sweep = {"name": "Sweep", "damage": 1, "targets": 2, "tax": 2}
    game = in_order({"Ann": {"attributes": {"BP": 14}, "attacks": [sweep]}}, TWO)
    game.send("act", "Ann", roll=20, effort=3, effort_from="BP")
    for name in TWO:
        game.send("react", name, roll=1)
    assert (game["Ann"]["fatigue"], left(game, "Bob"), left(game, "Cy")) == ({"BP": 3, "BE": 2}, 5, 5)


def test_an_area_attack_is_no_clash_and_only_its_targets_push():
    game = Game(fight({"Ann": {"attacks": [BREATH]}}, TWO, "opposed", effort="after"))
    game.send("act", "Ann", roll=10)
    assert awaited(game)["clash"] is False
    game.send("react", "Bob", roll=12)
    game.send("react", "Cy", roll=8)
    assert (awaited(game)["contestant"], awaited(game)["command"]) == ("c3", "push")


def test_an_area_power_backfires_once_with_its_last_exchange():
    mage = {"powers": {"Arc": {"level": 5, "backfire": 2}}, "attacks": [{"skill": "Arc", "targets": 2}]}
    game = in_order({"Ann": mage}, TWO, ruleset="cards")
    game.send("act", "Ann", roll="face")
    for name in TWO:
        game.send("react", name, roll=4)
    assert [[each["kind"] for each in effect["landed"]] for effect in game.events("effect")] == [
        [],
        ["backfire"],
    ]


@pytest.mark.parametrize(("recharge", "ready"), [(0, 2), (2, 4)])
def test_a_move_recharges(recharge, ready):
    game = in_order({"Ann": {"attacks": [SWORD | {"recharge": recharge}], "actions": 2}}, {"Bob": {}})
    hit(game, "Ann", "Bob")
    assert game["Ann"]["recharging"] == {"Sword": ready}
    with refused("attack", f"until round {ready}"):
        game.send("act", "Ann", attack="Sword")


def test_a_tax_must_leave_1_and_effort_is_reckoned_on_what_it_leaves():
    taxed = {"attributes": {"BE": 6}, "attacks": [SWORD | {"tax": 3}], "actions": 2}
    game = in_order({"Ann": taxed}, {"Bob": {}})
    assert awaited(game)["max_effort"] == 2
    with refused("effort", "at most 2"):
        game.send("act", "Ann", effort=3)
    hit(game, "Ann", "Bob")
    with refused("attack", "below 1"):
        game.send("act", "Ann", attack="Sword")


def test_spent_uses_are_gone():
    game = in_order({"Ann": {"attacks": [SWORD | {"uses": 3, "per": "day", "spent": 2}]}}, {"Bob": {}})
    hit(game, "Ann", "Bob")
    assert game["Ann"]["move_uses"] == {"Sword": 0}


def test_healing_stops_at_unhurt_and_so_does_the_game_masters():
    game = in_order({"Ann": {"aids": [MEND], "actions": 2}, "Cy": HURT}, {"Bob": HURT})
    assert [game.send("act", "Ann", aid="mend", target="Cy")[0]["landed"][0]["healed"] for _ in "12"] == [
        5,
        2,
    ]
    assert game.send("adjust", "Bob", heal={"BE": 50})[0]["healed"] == {"BE": 7}


def test_an_aid_may_heal_the_tax_that_it_has_just_cost():
    game = in_order({"Ann": {"aids": [MEND | {"tax": 2}]}}, {"Bob": {}})
    game.send("act", "Ann", aid="Mend")
    assert (left(game, "Ann"), game["Ann"]["fatigue"], game["Ann"]["damage"]) == (10, {}, {})


@pytest.mark.parametrize(("roll", "works"), [(7, True), (8, False)])
def test_an_aids_check_ignores_modifiers_and_hindrance_and_spends_the_use_either_way(roll, works):
    prayer = MEND | {"skill": "Prayer", "difficulty": -1, "uses": 1}
    game = in_order({"Ann": HURT | {"skills": {"Prayer": 4}, "modifier": 5, "aids": [prayer]}}, {"Bob": {}})
    game.send("adjust", "Ann", hindrance=3)
    (aided,) = game.send("act", "Ann", aid="Mend", roll=roll)
    assert (aided["check"]["target"], aided["success"], left(game, "Ann")) == (8, works, 3 + 5 * works)
    assert (game["Ann"]["hindrance"], game["Ann"]["move_uses"]) == (3, {"Mend": 0})


def test_an_aid_in_cards_feels_wounds_and_its_powers_drawbacks():
    power = {"level": 5, "tax": 1, "backfire": 2}
    healer = {"powers": {"Mending": power}, "wounds": {"body": 4}, "aids": [MEND | {"skill": "Mending"}]}
    game = in_order({"Ann": healer | {"qualities": {"Speed": 7}}}, {"Bob": {}}, ruleset="cards")
    (aided,) = game.send("act", "Ann", aid="Mend", roll="face")
    assert (aided["check"]["target"], game["Ann"]["wounds"]) == (4, {"body": 6, "mind": 1})


def test_the_revived_are_a_target_at_once_and_act_from_the_next_round():
    fallen = {"attributes": {"BE": 0}, "unhurt": {"BE": 10}}
    ours = {"Ann": {"aids": [MEND | {"revives": True, "to": "others"}]}, "Cy": fallen}
    game = in_order(ours | {"Di": {"attributes": {"BE": 0, "ME": 0}}}, {"Bob": {}})
    assert awaited(game)["aids"][0]["targets"] == ["c2"]
    assert game.send("act", "Ann", aid="Mend")[0]["revived"] == ["c2"]
    assert (game.state["turns"], awaited(game)["targets"]) == (["c4"], ["c1", "c2"])
    game.send("pass", "Bob")
    assert "c2" in open_round(game)[0]["turns"]


def test_an_aid_heals_then_cures_then_grants():
    aid = MEND | {"cures": "Cursed", "grants": {"name": "Blessed", "modifier": 1}}
    game = in_order(
        {"Ann": HURT | {"aids": [aid], "conditions": [{"name": "cursed", "armor": -1}]}}, {"Bob": {}}
    )
    assert [each["kind"] for each in game.send("act", "Ann", aid="Mend")[0]["landed"]] == [
        "heal",
        "cure",
        "grant",
    ]
    assert held(game, "Ann") == ["Blessed"]


def test_in_simultaneous_order_aids_land_before_the_rounds_damage():
    game = Game(fight({"Ann": HURT | {"aids": [MEND]}}, {"Bob": {"attacks": [SWORD]}}))
    hit(game, "Bob", "Ann")
    game.send("act", "Ann", aid="Mend")
    assert (left(game, "Ann"), game["Ann"]["out"]) == (5, False)


@pytest.mark.parametrize(
    ("sheet", "field", "naming"),
    [
        ({"aids": [{"name": "Pat"}]}, "aids[0]", "does nothing"),
        ({"aids": [{"revives": True, "cures": "X"}]}, "aids[0].revives", "give heals"),
        ({"aids": [MEND | {"dice": "1d6"}]}, "aids[0].dice", "not 5"),
        ({"aids": [MEND | {"difficulty": 2}]}, "aids[0].difficulty", "give a skill"),
        ({"aids": [MEND | {"name": "sword"}], "attacks": [SWORD]}, "aids[0].name", "its own name"),
        ({"attacks": [SWORD | {"per": "day"}]}, "attacks[0].per", "give uses"),
        ({"attacks": [SWORD | {"uses": 1, "spent": 2}]}, "attacks[0].spent", "at most"),
        ({"conditions": [{"name": "X", "armor": 1, "rounds": 0}]}, "conditions[0].rounds", "1 or more"),
        ({"unhurt": {"BE": 9}}, "unhurt.BE", "at least"),
        ({"attacks": [SWORD], "tactics": {"plan": [{"use": "Swrod"}]}}, "tactics.plan[0].use", "'Sword'"),
        ({"tactics": {"plan": [{}]}}, "tactics.plan[0]", "use and flee"),
        ({"tactics": {"effort_from": ["Luck"]}}, "tactics.effort_from[0]", "not an attribute"),
    ],
)
def test_what_cannot_be_played_is_refused_at_its_field(sheet, field, naming):
    with refused(f"sides[0].contestants[0].{field}", naming):
        resolved(fight({"Ann": sheet}, {"Bob": {}}))


@pytest.mark.parametrize(
    ("sheet", "field"),
    [
        ({"attacks": [{"tax": 1}]}, "attacks[0].tax"),
        ({"aids": [{"dice": "1d6"}]}, "aids[0].dice"),
        ({"unhurt": {"body": 9}}, "unhurt"),
        ({"tactics": {"effort_from": ["BE"]}}, "tactics.effort_from"),
    ],
)
def test_cards_refuses_the_fields_of_dice(sheet, field):
    with refused(f"sides[0].contestants[0].{field}", "dice ruleset"):
        resolved(fight({"Ann": sheet}, {"Bob": {}}, ruleset="cards"))
