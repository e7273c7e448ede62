"""What the items of a sheet cost, by default and at a world's own prices."""

import pytest

from tests.support.rules import refused
from upperhand.formats.reading.decoding import convert
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.campaign.setting import checked_world, world_for
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

STUN = {"name": "Dazed", "stuns": True, "rounds": 0}


def cost(sheet, ruleset="dice", **world):
    priced = cost_of(world_for(ruleset, convert(world, World)), convert(sheet, Sheet))
    assert priced.total == sum(item.cost for item in priced.items)
    return priced


def attack(ruleset="dice", **fields):
    return cost({"attacks": [{"damage": 6} | fields]}, ruleset).total


def aid(ruleset, **fields):
    return cost({"aids": [fields]}, ruleset).total


def test_what_the_first_release_priced_keeps_its_price():
    assert attack(uses=1, harms="ME", against="ME", dice="3d4") == attack(reputation=True) == 6
    assert cost({"armor": 50, "attacks": [{"damage": 50, "uses": 1}]}, "cards").items == ()


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_nothing_new_is_free_and_more_of_it_costs_more(ruleset):
    def rising(*costs):
        return list(costs) == sorted(set(costs))

    assert rising(*(cost({"actions": count}, ruleset).total for count in (1, 2, 3)))
    assert rising(*(attack(ruleset, targets=count) for count in (1, 2, 4, "all")))
    assert rising(attack(ruleset), attack(ruleset, ranged=True))
    assert rising(attack(ruleset), *(attack(ruleset, inflicts=STUN | {"rounds": n}) for n in (0, 3, None)))
    assert rising(0, aid(ruleset, heals=1), aid(ruleset, heals=8), aid(ruleset, heals=8, revives=True))
    assert rising(0, aid(ruleset, cures="Dazed"), aid(ruleset, cures="Dazed", targets="all"))
    for effect in ({"modifier": 1}, {"armor": 1}, {"heals": 1}):
        assert aid(ruleset, grants={"name": "Blessed", "rounds": 0} | effect) > 0


@pytest.mark.parametrize("drawback", [{"uses": 2}, {"uses": 2, "per": "day"}, {"recharge": 1}, {"tax": 1}])
def test_a_drawback_gives_back_part_of_a_moves_price_and_is_no_weakness(drawback):
    assert 0 < attack(targets=3, **drawback) < attack(targets=3)
    assert cost({"aids": [{"heals": 1} | drawback]}).total == 1
    assert cost({"aids": [{"heals": 20} | drawback]}, max_refund=0).violations == ()


def test_a_harmful_part_of_a_blessing_gives_nothing_back():
    rage = {"name": "Rage", "modifier": 2}
    assert aid("dice", grants=rage | {"armor": -100}) == aid("dice", grants=rage)


def test_a_worlds_prices_replace_the_usual_ones():
    prices = {"attribute": 0.5, "traits": {"dexterity": 3, "sword": 2}, "armor": 2.5, "damage": 2, "harms": 1}
    prices |= {"die": 1, "reputation": 9, "rolled_trait": 2, "against": 4}
    sheet = {
        "attributes": {"BS": 12, "MI": 13, "BI": 7},
        "skills": {"Sword": 2, "Lore": 2},
        "armor": 1,
        "attacks": [
            {"name": "Jeer", "dice": "2d4", "harms": "ME", "against": "ME"},
            {"name": "Fame", "skill": "Sword", "reputation": True},
        ],
    }
    assert [(item.kind, item.name, item.cost) for item in cost(sheet, prices=prices).items] == [
        ("attribute", "BS", 6), ("attribute", "BI", -1), ("attribute", "MI", 2), ("skill", "Sword", 4),
        ("skill", "Lore", 2), ("rolled_trait", "MI", 6), ("attack", "Jeer", 8), ("dice", "Jeer", 2),
        ("harms", "Jeer", 4), ("against", "Jeer", 4), ("attack", "Fame", 0), ("reputation", "Fame", 9),
        ("armor", "Armor", 3),
    ]  # fmt: skip
    gear = {"armor": 2, "attacks": [{"damage": 3}]}
    assert cost(gear, "cards", prices={"armor": 2, "damage": 1}).total == 7


def test_every_cap_that_is_passed_is_named():
    caps = {"attribute": 14, "traits": {"Constitution": 20}, "armor": 2, "targets": 4, "stun_rounds": 1}
    sheet = {"attributes": {"BS": 15, "BP": 14, "BE": 20}, "armor": 3}
    sheet["attacks"] = [{"targets": "all", "inflicts": STUN | {"rounds": None}}]
    violations = cost(sheet, prices={"caps": caps}).violations
    assert [each.field.removeprefix("character.") for each in violations] == [
        "attributes.BS", "armor", "attacks[0].targets", "attacks[0].inflicts.rounds",
    ]  # fmt: skip


def test_prices_belong_to_a_ruleset_and_name_a_trait_once():
    assert checked_world(convert({"prices": {"quality": 2}}, World)).ruleset == "cards"
    assert checked_world(convert({"deck": [1, "face"]}, World)).ruleset == "cards"
    assert checked_world(convert({"terms": {"die": "3d6+1"}}, World)).ruleset == "dice"
    with refused("world.prices.skill", "dice ruleset"):
        cost({}, "cards", prices={"skill": 2})
    with refused("world.prices.traits.Strength", "second time"):
        cost({}, prices={"traits": {"BP": 1, "Strength": 2}})
