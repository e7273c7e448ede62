"""Unusual rows, as a game master would expect them to play and to read."""

import pytest

from tests.support.d20 import creature, fight, tally
from upperhand.formats.telling.sentences import as_logged
from upperhand.rules.trial import trial_steps

SURE = [{"on": "roll", "do": {"result": "success"}}]
POST = creature("Post", 10, 500, initiative=-50)


def told(*sides, **terms):
    steps = list(trial_steps(fight(*sides, **terms), 1, 0))
    events = [event for each, _ in steps for event in each]
    return " ".join(event.text for event in as_logged(events, steps[-1][1]))


def uses(*sides, **terms):
    own = tally(fight(*sides, **terms), 200).details.contestants[0]
    return {each.name: each.uses / 200 for each in own.moves if each.uses}


@pytest.mark.parametrize(
    ("half", "bonus", "taken"),
    [(True, 30, "is unharmed"), (True, -30, "takes 10 "), (False, -30, "takes 20 ")],
)
def test_evasion_is_for_a_save_for_half(half, bonus, taken):
    blast = {"name": "Blast", "save": "DEX", "dc": 15, "damage": 20, "half": half}
    nimble = POST | {"abilities": ["Evasion"], "saves": {"DEX": bonus}}
    assert f"Post {taken}" in told(creature("Imp", 10, 9, attacks=[blast]), nimble, max_rounds=1)


def test_a_mark_for_the_next_attack_outlasts_the_attack_that_gives_it():
    priest = creature("Priest", 10, 9, spells=[{"name": "Guiding Bolt", "at_will": True}], spell_attack=5)
    friend = creature("Friend", 10, 9, 5, 1, initiative=-25)
    text = told([priest | {"abilities": SURE}, friend], POST, max_rounds=1)
    assert text.index("is glowing") < text.index("with advantage") < text.index("is rid of glowing")


def test_a_last_stand_is_not_told_as_the_cause_of_the_wound():
    text = told(
        creature("Ogre", 10, 9, 5, 9, abilities=SURE), POST | {"hp": 5, "abilities": ["Undead Fortitude"]}
    )
    assert "save against Undead Fortitude" in text
    assert "from Undead Fortitude" not in text


def test_a_condition_that_is_a_phrase_reads_as_one():
    lash = {"name": "Lash", "to_hit": 5, "inflicts": {"name": "under Lash", "ends": "own_turn_end"}}
    text = told(
        creature("Imp", 10, 9, attacks=[lash], abilities=SURE, tactics={"plan": [{"use": "Lash"}]}),
        POST,
        max_rounds=1,
    )
    assert text.index("Post is under Lash") < text.index("Post is no longer under Lash")


def test_a_hold_is_worth_the_moves_that_it_allows():
    grab = {"name": "Grab", "to_hit": 9, "inflicts": {"name": "grappled", "escape": 18}}
    drink = {"name": "Drink", "to_hit": 9, "damage": "6d8", "only_if": {"other_has": "grappled"}}
    leech = creature("Leech", 10, 9, 9, "1d8", abilities=SURE, attacks=[grab, drink])
    assert uses(leech, POST | {"count": 2}, max_rounds=3) == {"Grab": 1, "Drink": 2}
    assert uses(leech, POST | {"condition_immunities": ["grappled"]}, max_rounds=3) == {"Strike": 3}


def test_a_statue_is_left_for_last():
    statue = POST | {"name": "Statue", "conditions": [{"name": "petrified"}]}
    text = told(creature("Ogre", 10, 9, 5, 1), [statue, POST], max_rounds=12)
    assert (text.count("attacks Post"), text.count("attacks Statue")) == (12, 0)
