"""Automatic play does as a competent table would."""

import random

import pytest

from tests.support.d20 import creature, fight, tally
from tests.support.generate_d20 import resolved_d20_fight
from upperhand.rules.d20.sheets import spells
from upperhand.rules.d20.sheets.classes import CLASSES
from upperhand.rules.d20.steps import tactics
from upperhand.rules.trial import trial_steps
from upperhand.schemas.play.events import Aided

TRIALS = 200
FIRST = {"initiative": 50}
RAT = creature("Rat", 10, 1, 0, 1)
BRUTE = creature("Brute", 11, 60, 6, "2d8+4 bludgeoning", type="humanoid")
# It threatens much, and never hits.
SCARECROW = creature("Scarecrow", 10, 300, 0, "8d6", initiative=-50, abilities=[
    {"on": "roll", "do": {"result": "failure"}}])  # fmt: skip
FIGHTER = {"class": "fighter", "level": 5}


def uses(heroes, foes, seat=0, **terms):
    """How often in a trial each move of that seat is made, and what it spends."""
    own = tally(fight(heroes, foes, **terms), TRIALS).details.contestants[seat]
    counts = {each.name: each.uses for each in own.moves if each.name} | own.spent
    return {name: count / TRIALS for name, count in counts.items() if count}


def hero(name, level=5, **more):
    return {"class": name, "level": level, **FIRST, **more}


@pytest.mark.parametrize("name", CLASSES)
def test_nobody_spends_anything_on_one_rat(name):
    assert not {"Slot 1", "Slot 2", "Slot 3", "Ki", "Sorcery", "Rage", "Action Surge"} & set(
        uses(hero(name), RAT)
    )


def test_a_fireball_is_for_a_crowd_and_not_for_the_last_foe():
    party = [hero("wizard"), FIGHTER, FIGHTER]
    assert uses(party, BRUTE | {"count": 4}, max_rounds=1) == {"Fireball": 1, "Slot 3": 1}
    assert "Slot 3" not in uses(party, BRUTE | {"hp": 15}, max_rounds=1)


def test_no_fire_is_thrown_at_those_whom_it_cannot_harm():
    made = uses([hero("wizard"), FIGHTER], BRUTE | {"count": 4, "immunities": ["fire"]})
    assert made["Lightning Bolt"] > 1
    assert not {"Fireball", "Fire Bolt", "Scorching Ray"} & set(made)


def test_a_slot_is_spent_rather_than_a_turn_lost():
    assert uses(hero("wizard", spells=["Magic Missile"]), RAT) == {"Magic Missile": 1, "Slot 1": 1}


def test_with_nothing_worth_its_slot_the_cheapest_is_spent():
    wizard = hero("wizard", spells=["Fireball", "Magic Missile"])
    assert uses(wizard, RAT) == {"Magic Missile": 1, "Slot 1": 1}
    harmless = BRUTE | {"hp": 2, "attacks": []}
    assert uses(hero("wizard", spells=["Hold Person"]), harmless, max_rounds=1)["Hold Person"] == 1


def test_the_fallen_are_healed_first_and_the_unhurt_never():
    down = FIGHTER | {"hp": 0, "initiative": -40}
    cleric = hero("cleric", spells=["Sacred Flame", "Healing Word"], pools={"Channel Divinity": 0})
    made = uses([cleric, down], SCARECROW, max_rounds=1)
    assert made["Healing Word"] == 1
    assert not {"Healing Word", "Cure Wounds", "Preserve Life"} & set(
        uses([hero("cleric"), FIGHTER], SCARECROW)
    )


def test_concentration_is_kept():
    cleric = hero("cleric", spells=["Sacred Flame", "Bless", "Spirit Guardians", "Shield of Faith"])
    made = uses([cleric, FIGHTER], SCARECROW | {"count": 3}, max_rounds=5)
    assert sum(made.get(name, 0) for name in cleric["spells"][1:]) == 1


@pytest.mark.parametrize("name", [name for name, each in spells.grimoire().played.items() if "again" in each])
def test_a_spell_that_lasts_is_cast_once_and_then_used(name):
    caster = creature("Caster", 10, 100, spells=[name], caster_level=20, spell_dc=15, **FIRST)
    made = uses(caster, SCARECROW | {"count": 4}, max_rounds=4)
    assert made[name] == 1
    assert made[f"{name} again"] > 1


def test_a_barbarian_rages_once_and_goes_on_striking():
    made = uses(hero("barbarian"), SCARECROW, max_rounds=3)
    assert made == {"Rage": 1, "Greataxe": 6, "Frenzy": 2}


def test_a_smite_is_kept_for_a_foe_who_is_worth_it():
    paladin = hero("paladin", spells=["Cure Wounds"])
    assert "Slot 1" not in uses(paladin, SCARECROW | {"hp": 12, "count": 3})
    assert uses(paladin, SCARECROW)["Slot 1"] == 4


def test_a_sleeper_is_left_while_another_foe_is_awake():
    asleep = {"name": "asleep", **spells.grimoire().conditions["asleep"]}
    foes = [SCARECROW | {"name": "Sleeper", "hp": 5, "conditions": [asleep]}, SCARECROW]
    assert tally(fight(FIGHTER, foes, max_rounds=2), TRIALS).details.contestants[1].left == {5: TRIALS}


def test_the_last_foe_is_not_banished_and_one_who_is_left_is_let_back():
    wizard = hero("wizard", 7, spells=["Fire Bolt", "Banishment"], spell_dc=40)
    assert "Banishment" not in uses(wizard, SCARECROW | {"hp": 60})
    setup = fight([wizard, FIGHTER], SCARECROW | {"hp": 40, "count": 2})
    assert uses([wizard, FIGHTER], SCARECROW | {"hp": 40, "count": 2})["Stop Concentrating"] > 0.9
    assert sum(each.count for each in tally(setup, TRIALS).endings if each.rounds > 10) == 0


@pytest.mark.parametrize("level", [1, 5, 11, 17, 20])
@pytest.mark.parametrize("name", CLASSES)
def test_no_hero_stands_idle(name, level):
    setup = fight(hero(name, level), SCARECROW | {"hp": 1000, "count": 2}, max_rounds=6)
    assert sum(each.uses for each in tally(setup, TRIALS).details.contestants[0].moves) >= 6 * TRIALS


def test_a_blessing_goes_to_those_who_make_attack_rolls():
    cleric = hero("cleric", 1, spells=["Bless"])
    wizard = {"class": "wizard", "level": 5}
    setup = fight([cleric, wizard, FIGHTER | {"count": 3}], SCARECROW, max_rounds=1)
    aided = next(each for events, _ in trial_steps(setup, 1, 0) for each in events if isinstance(each, Aided))
    assert (aided.aid, sorted(aided.targets)) == ("Bless", ["c3", "c4", "c5"])


def test_an_aura_is_not_raised_in_the_back_rank():
    foes = SCARECROW | {"count": 4}
    assert uses([hero("cleric"), FIGHTER], foes, max_rounds=2)["Spirit Guardians"] == 1
    assert "Spirit Guardians" not in uses([hero("cleric", rank="back"), FIGHTER], foes, max_rounds=2)


def test_no_move_is_worth_more_than_the_bound_that_would_pass_it_over(monkeypatch):
    most, checked = tactics._most, []

    def compared(*weighed):
        checked.append(tactics._value(*weighed))
        assert checked[-1] <= max(0, most(*weighed)), weighed[2].name
        return most(*weighed)

    monkeypatch.setattr(tactics, "_most", compared)
    foes = BRUTE | {"count": 4, "hp": 120, "multiattack": 3}
    setups = [fight([hero(name, 11), FIGHTER], foes, max_rounds=5) for name in CLASSES]
    for setup in setups + [resolved_d20_fight(random.Random(seed)) for seed in range(60)]:
        list(trial_steps(setup, 1, 0))
    assert sum(value > 0 for value in checked) > 500
