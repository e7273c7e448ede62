"""Batches, balances, weighings and the coach, on stat blocks."""

import pytest

import upperhand
from tests.support.d20 import creature
from upperhand.analysis.study.stat_blocks import mean_points, with_mean
from upperhand.schemas.errors import Invalid

BREATH = {
    "name": "Breath",
    "recharge": 5,
    "save": "DEX",
    "dc": 12,
    "damage": "4d6 fire",
    "area": "20-foot cone",
}
BOW = {"name": "Bow", "to_hit": 6, "damage": "2d8+4", "ranged": True}
GUARD = creature("Guard", 18, 40, 5, "1d8+3 slashing", hero=True)
ARCHER = creature("Archer", 11, 12, hero=True, attacks=[BOW])
DRAKE = creature("Drake", 14, 60, 5, "1d10+3 piercing + 1d4 acid", multiattack=2, attacks=[BREATH])
FIGHT = {
    "sides": [{"name": "Party", "contestants": [GUARD, ARCHER]}, {"name": "Foes", "contestants": [DRAKE]}]
}
RUN = {"trials": 2000, "seed": 1}


@pytest.mark.parametrize(
    ("written", "points", "turned"),
    [
        ("1d8+3 slashing", 9, "1d8+5 slashing"),
        ("12d6 fire", 21, "6d6 fire"),
        ("1d4 + 2d6 fire", 10, "1d4+1+2d6 fire"),
    ],
)
def test_dice_are_turned_by_their_mean(written, points, turned):
    assert with_mean(written, points) == turned
    assert [mean_points(with_mean(written, each)) for each in range(1, 60)] == list(range(1, 60))


@pytest.mark.parametrize(
    ("knob", "values"),
    [
        ("Drake.count", [1, 2]),
        ("Drake.hp", [20, 90]),
        ("Drake.ac", [8, 20]),
        ("Drake.to_hit", [0, 12]),
        ("Drake.dc", [2, 25]),
        ("Drake.Strike.damage", [4, 20]),
        ("Drake.Breath.damage", [7, 40]),
        ("Drake.initiative", [-20, 20]),
    ],
)
def test_a_printed_number_is_a_knob(knob, values):
    easy, hard = (
        each.sides[0] for each in upperhand.batch(contest=FIGHT, sweep={knob: values}, **RUN).matchups
    )
    assert easy.interval[0] > hard.interval[1]
    assert easy.any_died_rate < hard.any_died_rate


@pytest.mark.parametrize("knob", ["Drake.armor", "Drake.actions", "Drake.level", "lead"])
def test_a_knob_of_other_rulesets_is_refused(knob):
    with pytest.raises(Invalid, match="knob"):
        upperhand.balance(FIGHT, knob, 0.5, **RUN)


def test_a_balance_can_aim_at_a_heros_death():
    found = upperhand.balance(FIGHT, "Drake.hp", 0.3, measure="any_died_rate", **RUN)
    again = upperhand.simulate(found.contest, trials=2000, seed=found.confirmation_seed)
    assert found.reached
    assert again.sides[0].any_died_rate == found.confirmed.measured
    with pytest.raises(Invalid, match="only the heroes of d20 die"):
        upperhand.balance(FIGHT, "Drake.hp", 0.3, measure="any_died_rate", side="Foes", **RUN)


def test_a_roster_of_stat_blocks_is_played_by_d20():
    assert upperhand.batch([ARCHER, DRAKE, GUARD], **RUN).ranking[0].name == "Drake"


def test_a_weighing_tells_the_save_that_matters_from_those_that_do_not():
    weights = {each.trait: each for each in upperhand.weigh(FIGHT, contestants=["Guard"], **RUN).weights}
    assert weights["ac"].change > 0 < weights["saves.DEX"].change
    assert weights["saves.WIS"].trials_changed == 0


def test_the_coach_puts_the_archer_behind_and_its_answer_plays_as_it_says():
    found = upperhand.coach(FIGHT, **RUN)
    assert found.changes[0].text.startswith("Stand in the back rank (Archer)")
    again = upperhand.simulate(found.contest, trials=2000, seed=found.confirming_seed)
    assert again.sides[0].win_rate == found.after.win_rate > found.before.interval[1]


HEROES = [{"class": "fighter", "level": 2}, {"class": "Cleric 2"}]
CLASSED = {"sides": [{"name": "Party", "contestants": HEROES}, FIGHT["sides"][1]]}


@pytest.mark.parametrize(
    ("knob", "values"),
    [
        ("Party.level", [1, 4]),
        ("Fighter.level", [1, 5]),
        ("Fighter.hp", [5, 80]),
        ("Fighter.saves.DEX", [-20, 20]),
    ],
)
def test_a_hero_by_class_has_knobs(knob, values):
    weak, strong = upperhand.batch(contest=CLASSED, sweep={knob: values}, **RUN).matchups
    assert weak.sides[0].interval[1] < strong.sides[0].interval[0]


def test_a_level_that_is_found_is_written_as_a_level():
    found = upperhand.balance(CLASSED, "Party.level", 0.9, **RUN)
    heroes = found.written.contest.sides[0].contestants
    assert [(each.class_, each.level) for each in heroes] == [
        ("fighter", found.value),
        ("cleric", found.value),
    ]


def test_a_level_is_not_swept_beside_a_number_that_it_sets():
    with pytest.raises(Invalid, match="sweep one of them"):
        upperhand.batch(contest=CLASSED, sweep={"Fighter.saves.DEX": [1, 2], "Party.level": [1, 2]})


def day(**mage):
    blast = {"name": "Blast", "level": 1, "slot": True, "damage": 30, "tags": "unerring"}
    hero = creature("Mage", 10, 40, 9, 4, hero=True, initiative=30, slots=[2], attacks=[blast], **mage)
    rats = {"name": "Cellar", "foes": [creature("Rat", 5, 30, -20, 1, count=2)]}
    lair = {"name": "Lair", "foes": [creature("Ogre", 15, 30, 9, 20)]}
    return {"party": {"contestants": [hero]}, "scenes": [rats, {"name": "Nap", "rest": "short"}, lair]}


def test_the_coach_keeps_a_slot_for_the_last_fight():
    found = upperhand.coach(day(tactics={"thrift": 0}), **RUN)
    assert found.before.win_rate < 0.2 < 0.95 < found.after.win_rate


def test_thrift_and_a_foes_hit_points_are_knobs_of_a_day():
    spent, kept = upperhand.batch(contest=day(), sweep={"Mage.thrift": [0, 50]}, **RUN).matchups
    assert spent.sides[0].any_died_rate > 0.8 > 0.05 > kept.sides[0].any_died_rate
    assert upperhand.balance(day(tactics={"thrift": 0}), "Lair.Ogre.hp", 0.99, **RUN).value <= 8
