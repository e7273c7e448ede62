import random

import msgspec
import pytest

from tests.support.d20 import creature, fight, tally
from upperhand.formats.telling.abilities import vocabulary_of
from upperhand.rules.d20.sheets.classes import CLASSES
from upperhand.rules.d20.sheets.spells import grimoire
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.trial import trial_steps
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Setup

RAT = creature("Rat", 10, 1, 0, 1)


def hero(name, level, **more):
    return fight({"class": name, "level": level, **more}, RAT).sides[0].contestants[0]


def moves(sheet):
    return {each.name: each for each in (*sheet.attacks, *sheet.aids)}


def again(setup):
    return resolve(msgspec.json.decode(msgspec.json.encode(setup), type=Setup))


@pytest.mark.parametrize("level", range(1, 21))
def test_all_twelve_fit_in_one_contest_and_resolve_to_themselves(level):
    setup = fight([{"class": name, "level": level} for name in CLASSES], RAT)
    assert again(setup) == setup
    assert {(each.class_, each.level, each.spells, each.hero) for each in setup.sides[0].contestants} == {
        (None, None, (), True)
    }


def test_a_wizard_of_level_5_is_as_a_player_would_have_it():
    wizard = hero("Wizard", 5)
    assert (wizard.name, wizard.build, wizard.rank) == ("Wizard", "level 5 wizard", "back")
    assert (wizard.hp, wizard.max_hp, wizard.hit_dice, wizard.ac) == (32, 32, "5d6+10", 15)
    assert {name: (pool.size, pool.per) for name, pool in wizard.pools.items()} == {
        "Slot 1": (4, "day"), "Slot 2": (3, "day"), "Slot 3": (2, "day"),
    }  # fmt: skip
    assert (moves(wizard)["Fireball"].dc, wizard.saves) == (15, {"INT": 7, "WIS": 4})
    assert "Ice Storm" not in moves(wizard)


def test_the_classes_have_their_own_slots_and_attacks():
    assert [(name, pool.size, pool.per) for name, pool in hero("warlock", 5).pools.items()] == [
        ("Slot 3", 2, "rest")
    ]
    assert [pool.size for pool in hero("paladin", 9).pools.values()] == [4, 3, 2]
    assert [len(hero("fighter", level).multiattack[0]) for level in (5, 11, 20)] == [2, 3, 4]
    assert moves(hero("cleric", 1))["Healing Word"].heals == "1d4+6"


def test_a_changed_score_changes_what_hangs_on_it():
    wizard = hero("wizard", 5, scores={"intelligence": 20, "CON": 10})
    assert (moves(wizard)["Fireball"].dc, wizard.hp, wizard.hit_dice, wizard.scores["DEX"]) == (
        16,
        22,
        "5d6",
        14,
    )


@pytest.mark.parametrize("score", [1, 30])
def test_any_scores_make_a_hero(score):
    scores = dict.fromkeys(("STR", "DEX", "CON", "INT", "WIS", "CHA"), score)
    for level in (1, 20):
        setup = fight([{"class": name, "level": level, "scores": scores} for name in CLASSES], RAT)
        assert min(each.hp for each in setup.sides[0].contestants) >= level


@pytest.mark.parametrize(
    ("given", "meant"),
    [({"hp": 20}, (20, 20)), ({"hp": 60}, (60, 60)), ({"hp": 20, "max_hp": 40}, (20, 40)),
     ({"max_hp": 40}, (40, 40)), ({"hp": 0}, (0, 44))],
)  # fmt: skip
def test_hit_points_that_are_given_are_the_maximum(given, meant):
    fighter = fight([{"class": "fighter", "level": 5, **given}, RAT], RAT).sides[0].contestants[0]
    assert (fighter.hp, fighter.max_hp) == meant


def test_weapons_and_spells_are_replaced_and_the_features_stay():
    maul = {"name": "Maul", "to_hit": 9, "damage": "2d6+5 bludgeoning"}
    barbarian = hero("barbarian", 5, attacks=[maul], abilities=["Pack Tactics"])
    assert (list(moves(barbarian)), barbarian.multiattack) == (
        ["Maul", "Frenzy", "Rage"],
        (("Maul", "Maul"),),
    )
    assert moves(barbarian)["Frenzy"].damage == maul["damage"]
    assert {"Pack Tactics", "Danger Sense"} <= {each.name for each in barbarian.abilities}
    assert list(moves(hero("wizard", 5, spells=["ray of frost", "light"]))) == ["Ray of Frost"]
    assert "Fireball" not in moves(hero("wizard", 5, slots=[4, 3]))
    assert hero("ranger", 11, attacks=[maul]).rank == "front"


def test_a_rank_that_is_given_is_kept():
    setup = fight({"class": "wizard", "level": 1, "rank": "front"}, RAT)
    assert again(setup).sides[0].contestants[0].rank == "front"


@pytest.mark.parametrize("written", ["Wizard 5", "level 5 wizard", "5th-level Wizard"])
def test_the_level_may_be_written_with_the_class(written):
    assert hero(written, None) == hero("wizard", 5)


@pytest.mark.parametrize(
    ("name", "level", "said"),
    [("wizzard", 5, "did you mean 'wizard'"), ("wizard", None, "needs one level"), (None, 5, "needs a class"),
     ("wizard 4", 5, "needs one level"), ("fighter 3 / wizard 2", None, "is not a class")],
)  # fmt: skip
def test_a_hero_who_cannot_be_built_is_refused(name, level, said):
    with pytest.raises(Invalid, match=said):
        hero(name, level)


def test_the_vocabulary_lists_classes_and_spells():
    words = vocabulary_of(fight(RAT, RAT).world)
    assert [each.name for each in words.classes] == list(CLASSES)
    assert {each.name: each.level for each in words.spells}["Fireball"] == 3


@pytest.mark.parametrize("seed", range(20))
def test_a_trial_of_heroes_and_any_spells_replays_as_it_was_counted(seed):
    lot = random.Random(seed)
    party = [{"class": name, "level": seed + 1} for name in lot.sample(list(CLASSES), 4)]
    known = list(grimoire().played)[seed::20]
    coven = [
        creature("Witch", 13, 20 + 10 * seed, spells=[{"name": name, "uses": 1} for name in known[first::3]],
                 spell_dc=16, type="humanoid")
        for first in range(3)
    ]  # fmt: skip
    setup = fight(party, coven)
    *_, (_, end) = trial_steps(setup, 1, 0)
    counted = tally(setup, 1).details.contestants
    assert [each.left for each in counted] == [{each.traits["hp"]: 1} for each in end.fighters]
