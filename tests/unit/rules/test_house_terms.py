"""The terms that close the free ways to win, and what a world adds."""

import msgspec
import pytest

from tests.support.fights import SWORD, awaited, fight, first_move, hit, in_order, left
from tests.support.generate import resolved
from tests.support.rules import Game, refused

ANN = {"Ann": {"skills": {"Knitting": 3}, "attacks": [{"name": "Axe", "dice": "1d8"}]}}
BOB = {"Bob": {}}


@pytest.mark.parametrize(("stops", "damage"), [("all", 0), ("half", 3)])
def test_armor_may_be_held_to_half_a_blow_rounded_down(stops, damage):
    strong = {"attributes": {"BP": 12}, "attacks": [SWORD]}
    game = in_order({"Ann": strong}, {"Bob": {"armor": 6}}, armor_stops=stops)
    assert sum(hit(game, "Ann", "Bob")["parts"].values()) == 10 - left(game, "Bob") == damage


def test_with_reputation_off_nobody_has_one():
    game = in_order(ANN, BOB, reputation="off")
    assert "reputation" not in awaited(game)
    with refused("reputation", "no reputation"):
        game.send("act", "Ann", reputation=True, skill="Knitting")
    famous = {"skills": {"Knitting": 3}, "attacks": [{"skill": "Knitting", "reputation": True}]}
    with refused("sides[0].contestants[0].attacks[0].reputation", "no reputation"):
        resolved(fight({"Ann": famous}, BOB, reputation="off"))


def test_by_ruling_a_reputation_is_offered_only_while_it_is_granted():
    game = in_order(ANN, BOB, reputation="ruling")
    assert "reputation" not in awaited(game)
    game.send("petition", "Ann", skill="knitting", reputation=True)
    game.send("ruling", granted=True)
    assert (awaited(game)["reputation"], awaited(game)["skill"]) == (["Knitting"], "BS")
    game.send("adjust", "Ann", withdraw=True)
    assert "reputation" not in awaited(game)


def test_effort_is_held_to_the_usual_attribute_and_the_most_allowed_for_tactics_too():
    terms = {"effort_from": "endurance", "max_effort": 2}
    game = in_order(ANN, BOB, **terms)
    assert awaited(game)["effort_from"] == {"BE": 2}
    with refused("effort_from", "only BE"):
        game.send("act", "Ann", effort=1, effort_from="BI")
    with refused("effort", "allow 2"):
        game.send("act", "Ann", effort=3)
    acted = first_move(fight({"Ann": {"tactics": {"effort": 5, "effort_from": ["BI"]}}}, BOB, **terms))
    assert (acted["parts"]["effort"], acted["effort_from"]) == (2, "BE")


def test_damage_may_be_bound_to_the_sheets_dice():
    with refused("damage_dice", "1d8"):
        in_order(ANN, BOB, damage_dice="sheet").send("act", "Ann", damage_dice="2d4")


@pytest.mark.parametrize(("order", "die"), [("simultaneous", "10"), ("opposed", "1d20")])
def test_the_reaction_die_binds_every_reaction_but_a_clashs(order, die):
    game = Game(fight(ANN, BOB, order, reaction_die=10))
    game.send("act", "Ann")
    assert game.send("react", "Bob")[0]["dice"] == die


def test_a_worlds_terms_are_defaults_and_resolving_again_changes_nothing():
    world = {"dice": [6], "terms": {"die": "3d6+1", "reputation": "off", "max_effort": 1, "lead": 5}}
    setup = resolved(fight(ANN | {"Ann": {}}, BOB, world=world, reputation="free"))
    assert (setup.die, setup.reputation, setup.max_effort, setup.lead) == ("3d6+1", "free", 1, None)
    assert resolved(msgspec.to_builtins(setup)) == setup
    with refused("world.terms.die", "worth"):
        resolved(fight(ANN, BOB, world={"terms": {"die": "1d6"}}))


def test_a_schools_spells_are_rolled_at_its_level_and_share_its_uses():
    world = {"ruleset": "cards", "powers": {"Fire": {"covers": ["Fireball", "Spark"], "uses": 1}}}
    mage = {
        "powers": {"Fire": 6},
        "actions": 2,
        "attacks": [{"name": each, "skill": each} for each in ("Fireball", "Spark")],
    }
    game = Game(fight({"Ann": mage}, BOB, world=world))
    assert game.send("act", "Ann", roll=4)[0]["score"] == 2
    game.send("react", "Bob", roll=1)
    with refused("attack", "Fire has no uses left"):
        game.send("act", "Ann", attack="Spark")


def test_a_world_may_have_another_deck():
    game = Game(fight({"Ann": {}}, BOB, world={"ruleset": "cards", "deck": [2, 6]}, max_rounds=9))
    with refused("roll", "use one of 2, 6"):
        game.send("act", "Ann", roll="face")
    game.send("auto", until="contest")
    assert {event["card"] for event in game.log if "card" in event} == {2, 6}
