"""Single rules against odds that are worked out by hand."""

from fractions import Fraction
from itertools import product

import pytest

from tests.support.d20 import creature, fight, tally

TRIALS = 200_000
ADVANTAGE = {"on": "roll", "do": {"best_of": 2}}
BURST = {"name": "Burst", "save": "DEX", "dc": 11, "damage": "9 fire", "half": True}


def first_round(attacker, *targets):
    return tally(fight(attacker | {"initiative": 100}, list(targets), max_rounds=1), TRIALS)


def mean_damage(attacker, **target):
    return first_round(attacker, creature("Post", 15, 500) | target).taken[1] / TRIALS


def striker(to_hit=4, damage=1, **more):
    return creature("Striker", 10, 10, to_hit, damage, **more)


@pytest.mark.parametrize(
    ("attacker", "target", "expected"),
    [
        (striker(), {}, 10 / 20),
        (striker(to_hit=30), {}, 19 / 20),
        (striker(to_hit=-30), {}, 1 / 20),
        (striker(abilities=[ADVANTAGE]), {}, 3 / 4),
        (striker(conditions=[{"name": "poisoned"}]), {}, 1 / 4),
        (striker(abilities=[ADVANTAGE] * 2, conditions=[{"name": "poisoned"}]), {}, 1 / 2),
        (striker(), {"conditions": [{"name": "restrained"}]}, 3 / 4),
        (striker(damage="1d6+2"), {}, (9 * 5.5 + 9) / 20),
        (striker(damage="1d6+2"), {"conditions": [{"name": "paralyzed"}]}, 3 / 4 * 9),
        (striker(multiattack=3), {}, 3 / 2),
        (striker(damage="7 fire"), {"resistances": ["fire"]}, 3 / 2),
        (striker(damage="7 fire"), {"vulnerabilities": ["fire"]}, 7),
        (striker(damage="7 fire + 2 cold"), {"immunities": ["fire"]}, 1),
        (striker(damage="7 slashing"), {"resistances": ["slashing from nonmagical attacks"]}, 3 / 2),
        (striker(damage="7 slashing"), {"pools": {"Temporary": 5}}, 1),
    ],
)
def test_an_attack_deals_its_exact_mean(attacker, target, expected):
    assert mean_damage(attacker, **target) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(
    ("more", "expected"),
    [({"magical": True}, 4), ({"silvered": True}, 4), ({"tags": "adamantine"}, 2), ({"ranged": True}, 1)],
)
def test_a_resistance_asks_what_the_weapon_is_and_a_shot_at_close_quarters_is_hard(more, expected):
    weapon = {"name": "Weapon", "to_hit": 4, "damage": "8 slashing", **more}
    werewolf = ["bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered"]
    found = mean_damage(creature("Hunter", 10, 10, attacks=[weapon]), resistances=werewolf)
    assert found == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ({}, (9 + 4) / 2),
        ({"saves": {"DEX": 10}}, 4),
        ({"saves": {"DEX": -10}}, 9),
        ({"resistances": ["fire"]}, (4 + 2) / 2),
        ({"abilities": [{"on": "save", "do": {"scale": 50}}]}, 4 / 2),
        ({"abilities": [{"on": "save", "do": {"best_of": 2}}]}, (9 + 3 * 4) / 4),
        ({"conditions": [{"name": "stunned"}]}, 9),
    ],
)
def test_a_save_halves_before_a_resistance_and_has_no_special_faces(target, expected):
    assert mean_damage(creature("Drake", 10, 10, attacks=[BURST]), **target) == pytest.approx(
        expected, rel=0.01
    )


def test_a_critical_hit_does_not_double_dice_that_hang_on_a_save():
    venom = {"on": "hit", "if": {"fails": "CON", "dc": 30}, "do": {"damage": "1d8 poison"}}
    found = mean_damage(striker(to_hit=-30, damage="1d4", abilities=[venom]))
    assert found == pytest.approx((5 + 4.5) / 20, rel=0.03)


def test_an_area_rolls_its_damage_once_for_those_it_catches():
    blast = BURST | {"damage": "1d20", "dc": 30, "area": "20-foot cone"}
    counted = first_round(creature("Drake", 10, 10, attacks=[blast]), creature("Guard", 10, 11, count=3))
    assert sum(counted.out[1:]) == 2 * counted.any_out[1]
    assert counted.any_out[1] / TRIALS == pytest.approx(1 / 2, abs=0.005)


def test_a_parry_is_spent_only_where_it_turns_a_hit():
    parry = {"on": "defend", "reaction": True, "do": {"add": 3}}
    # Of two attacks, each hits on 7 faces, and the second on 3 more if the first was parried.
    expected = 2 * 7 / 20 + (3 / 20) ** 2
    assert mean_damage(striker(multiattack=2), abilities=[parry]) == pytest.approx(expected, rel=0.01)


def test_a_breath_returns_on_its_faces_of_a_d6():
    drake = creature("Drake", 10, 10, attacks=[BURST | {"recharge": 5}])
    breaths = (
        tally(fight(drake, creature("Post", 10, 500), max_rounds=4), TRIALS).details.contestants[0].moves[0]
    )
    assert breaths.uses / TRIALS == pytest.approx(1 + 3 / 3, rel=0.01)


def test_initiative_ties_go_by_lot():
    sure = {"attacks": [{"name": "Blow", "damage": 10, "tags": "unerring"}]}
    counted = tally(fight(creature("A", 10, 5, initiative=2, **sure), creature("B", 10, 5, **sure)), TRIALS)
    first = sum(Fraction(1 + (a + 2 > b) - (a + 2 < b), 2) for a, b in product(range(20), repeat=2)) / 400
    assert counted.out[1] / TRIALS == pytest.approx(float(first), abs=0.004)


def test_a_hero_who_is_left_alone_dies_as_often_as_death_saves_give():
    def dies(successes, failures):
        if failures >= 3 or successes == 3:
            return Fraction(failures >= 3)
        further = dies(successes, failures + 2) + 8 * dies(successes, failures + 1)
        return (further + 10 * dies(successes + 1, failures)) / 20

    party = [creature("Hero", 10, 0, max_hp=9, hero=True), creature("Friend", 10, 9)]
    counted = tally(fight(party, creature("Post", 10, 9), max_rounds=6), TRIALS)
    assert counted.any_died[0] / TRIALS == pytest.approx(float(dies(0, 0)), abs=0.004)


def test_undead_fortitude_saves_against_five_and_the_damage():
    stays = {"on": "fall", "if": {"passes": "CON", "dc": "5 + damage"}, "do": {"heal": 1}}
    club = creature("Club", 10, 10, attacks=[{"name": "Blow", "damage": 6, "tags": "unerring"}])
    assert first_round(club, creature("Husk", 8, 3, abilities=[stays])).out[1] / TRIALS == pytest.approx(
        0.5, abs=0.005
    )


def test_damage_breaks_concentration_at_ten_or_half_of_it():
    ward = {"name": "Ward", "to": "self", "concentration": True, "grants": {"name": "Warded", "heals": 9}}
    mage = creature("Mage", 10, 50, aids=[ward], tactics={"plan": [{"use": "Ward"}]})
    for damage, kept in ((9, 11 / 20), (30, 6 / 20)):
        foe = creature("Foe", 10, 10, attacks=[{"name": "Blow", "damage": damage, "tags": "unerring"}])
        left = first_round(mage, foe).details.contestants[0].left
        assert left[50 - damage + 9] / TRIALS == pytest.approx(kept, abs=0.005)
