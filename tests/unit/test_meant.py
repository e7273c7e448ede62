"""What a GM plainly types plays as what they meant, and what is ambiguous is refused."""

import json
import random
from pathlib import Path

import msgspec
import pytest

import upperhand
from tests.support.agreement import SEED, assert_agreement
from tests.support.generate import states_after
from tests.support.generate_fights import any_whole_fight
from upperhand.kernel.packing.contest import pack_setup
from upperhand.rules.meaning import words
from upperhand.rules.meaning.setups import as_meant
from upperhand.rules.setup.everyday import natural_attribute
from upperhand.rules.setup.mends import mended
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.trial import trial_steps
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Setup

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")

PAIRS = json.loads((Path(__file__).parents[1] / "fixtures/typed_and_meant.json").read_text())
FOE = {"name": "Foe", "attributes": {"BE": 15}, "attacks": [{"name": "Cudgel", "damage": 5}]}


def meeting(*sides, **terms):
    return {"sides": [{"contestants": each if isinstance(each, list) else [each]} for each in sides], **terms}


def hero(*attacks, **sheet):
    made = [{"name": each, "damage": 5} if isinstance(each, str) else each for each in attacks]
    return {"name": "Hero", "attacks": made, **sheet}


def read(setup):
    return resolve(as_meant(msgspec.convert(setup, Setup))[0])


def first(sheet, **terms):
    return read(meeting(sheet, FOE, **terms)).sides[0].contestants[0]


def wins(setup):
    return [side.wins for side in upperhand.simulate(setup, trials=2000, seed=1).sides]


@pytest.mark.parametrize("name", PAIRS)
def test_typed_and_meant_give_the_same_odds(name):
    assert wins(PAIRS[name]["typed"]) == wins(PAIRS[name]["meant"])


@pytest.mark.parametrize("name", [name for name in PAIRS if "count" not in name])
def test_overruling_every_choice_gives_the_set_up_as_it_stands(name):
    typed = msgspec.convert(PAIRS[name]["typed"], Setup)
    edits = [edit for choice in as_meant(typed)[1] for edit in choice.overrule.edits]
    overruled = msgspec.to_builtins(mended(typed, edits))
    assert wins(overruled) != wins(PAIRS[name]["typed"])


@pytest.mark.parametrize(
    ("attack", "skills", "rolled"),
    [
        ("Longsword", ["Sword", "Bow"], "Sword"),
        ("long sword +1", ["Swords"], "Swords"),
        ("Sword", ["Swordsmanship"], "Swordsmanship"),
        ("Longsword", ["Sword", "Long sword"], "Long sword"),
        ("Crossbow", ["Bow", "Crossbows"], "Crossbows"),
        ("Shortbow", ["Archery", "Melee"], "Archery"),
        ("Rapier", ["Fencing", "Cooking"], "Fencing"),
        ("Battleaxe", ["Axes"], "Axes"),
        ("Quarterstaff", ["Staves"], "Staves"),
        ("Knife", ["Knives"], "Knives"),
        ("Claws (2)", ["Claw"], "Claw"),
        ("Fireball", ["Fire magic"], "Fire magic"),
        ("Attack", ["Spear", "Cooking"], "Spear"),
        ("Elbow", ["Bow"], None),
        ("Bite", ["Sword"], None),
        ("Sting", ["Sling"], None),
    ],
)
def test_an_attack_rolls_the_skill_that_it_is_named_after(attack, skills, rolled):
    assert first(hero(attack, skills=dict.fromkeys(skills, 3))).attacks[0].skill == rolled


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *((name, 2) for name in ("Claw x2", "2x Claw", "Claws (2)", "2 claws", "Claw \u00d72", "Two claws")),
        *((name, 2) for name in ("Claw (x2)", "Claw 2x", "Clawx2", "Claw, twice", "2 x Claw", "Claws [2]")),
        *((name, 1) for name in ("Sword +2", "2-handed sword", "Two handed axe", "Box 2", "12 gauge", "2x4")),
    ],
)
def test_a_number_in_a_name_counts_attacks(name, count):
    assert first(hero(name)).actions == count


def test_claws_and_a_bite_are_one_routine():
    beast = hero({"name": "Claw x2", "damage": 1}, {"name": "Bite", "damage": 2})
    wall = {"attributes": {"BE": 900}, "tactics": {"improvise": 0}}
    result = upperhand.simulate(meeting(beast, wall, max_rounds=3), trials=50, seed=1)
    assert {move.name: move.uses for move in result.contestants[0].moves if move.uses} == {
        "Claw x2": 6,
        "Bite": 3,
    }


@pytest.mark.parametrize(
    ("reach", "listed"),
    {
        "shot": "Longbow, Heavy crossbow, Ray of frost, Fire bolt, Firebolt, Shotgun, Pistols, Magic missile",
        "thrown": "Javelin, Throwing knife, Sling",
        "melee": "Elbow, Pistol whip, Rifle butt, Stingray, Lightning sword, Bowl, Spray",
    }.items(),
)
def test_a_name_says_how_far_an_attack_reaches(reach, listed):
    assert {words.reach_of(name) for name in listed.split(", ")} == {reach}


def test_what_is_written_outright_holds():
    bow = {"name": "Bow x2", "damage": 4, "skill": "BS", "ranged": False, "manual": True}
    sheet = first(hero(bow, skills={"Bow": 3, "Dodge": 3}, defense="BS", actions=3))
    assert (sheet.attacks[0].skill, sheet.attacks[0].ranged, sheet.attacks[0].manual) == ("BS", False, True)
    assert (sheet.defense, sheet.actions) == ("BS", 3)


@pytest.mark.parametrize(
    ("skill", "attribute"),
    [("Persuade", "MI"), ("fast-talk", "MI"), ("Lore (dancing)", "MP"), ("Cook", "MS"), ("Climb", "BP")],
)
def test_everyday_skills_have_their_attribute(skill, attribute):
    assert natural_attribute(skill) == attribute


def test_a_sheet_may_name_a_skills_attribute():
    brute = {"attributes": {"BP": 16}, "skills": {"Intimidate": 1}}
    by_sheet = meeting(brute | {"skill_attributes": {"intimidate": "Strength"}}, {})
    by_world = meeting(brute, {}, world={"skills": {"Intimidate": {"attribute": "BP"}}})
    assert wins(by_sheet) == wins(by_world) != wins(meeting(brute, {}))


def test_a_contest_is_of_what_the_sides_share():
    ana, bo = {"skills": {"Knife": 5, "Cooking": 2}}, {"skills": {"cook": 1, "Dodge": 2}}
    setup = read(meeting(ana, bo))
    assert (setup.skill, setup.sides[1].contestants[0].substitute) == ("Cooking", "cook")
    assert read(meeting({"attributes": {"BP": 16}}, {})).skill == "BP"
    cooks = [each | {"skills": {"Cooking": 3}} for each in (hero("Mace"), FOE)]
    assert read(meeting(*cooks)).skill == "BS"


@pytest.mark.parametrize(
    ("setup", "field"),
    [
        (meeting(hero("Swrod", skills={"Sword": 6}), FOE), "attacks[0].name"),
        (meeting(hero({"damage": 1, "skill": "Swrod"}, skills={"Sword": 6}), FOE), "attacks[0].skill"),
        (meeting(hero("Mace", skills={"Dodge": 6}, defense="Doge"), FOE), "defense"),
        (meeting({"skills": {"Cookign": 6}}, {"skills": {"Cooking": 1}}, skill="Cooking"), "skills.Cookign"),
        (meeting({"skills": {"Cooking": 6}}, {"skills": {"Singing": 1}}), "skill"),
        (meeting({"skills": {"Zorbing": 6}, "attributes": {"MS": 16}}, {}), "skill"),
        (meeting(hero("Longswrod", skills={"Sword": 6}), FOE), "attacks[0].name"),
        (meeting(hero("Mace", skills={"Dogde": 6}), FOE), "defense"),
        (meeting(hero("Javelin x3"), FOE), "attacks[0].name"),
    ],
)
def test_what_is_ambiguous_is_refused(setup, field):
    with pytest.raises(Invalid) as refusal:
        read(setup)
    assert refusal.value.field.removeprefix("sides[0].contestants[0].") == field


def test_each_target_gets_the_attack_that_serves_best():
    fire, axe = {"name": "Torch", "damage": 6, "kind": "fire"}, {"name": "Axe", "damage": 4}
    immune = {"on": "take", "if": {"kind": "fire"}, "do": {"scale": 0}}
    foes = [{"name": "Imp", "abilities": [immune]}, {"name": "Rat", "count": 2}]
    contest = upperhand.start(meeting(hero(axe, fire, attributes={"BE": 500}), foes, seed=1))
    contest.send({"type": "auto", "until": "contest"})
    made = {
        (e.target, e.attack.name) for e in contest.events() if type(e).__name__ == "Acted" and e.actor == "c1"
    }
    assert made == {("c2", "Axe"), ("c3", "Torch"), ("c4", "Torch")}


def test_a_reinforcement_is_read_once_and_the_log_verifies():
    contest = upperhand.start(meeting(hero("Mace"), FOE, seed=1))
    joiner = hero("Longsword", skills={"Sword": 4}, name="Cy")
    step = contest.send({"type": "join", "side": "Side 1", "contestants": [joiner]})
    assert step.choices == ["Cy's Longsword rolls Sword."]
    contest.send({"type": "auto", "until": "contest"})
    assert upperhand.verify(contest.export()).rolls_checked


def test_reading_twice_changes_nothing_and_the_loops_agree():
    checked = 0
    for case in range(150):
        written = any_whole_fight(random.Random(case))
        try:
            setup = read(written)
        except Invalid:
            continue
        assert read(msgspec.json.decode(msgspec.json.encode(setup))) == setup, case
        events = [event for step, _ in trial_steps(setup, SEED, case) for event in step]
        states = states_after(events)
        assert_agreement(pack_setup(setup), case, states[0], events[1:], states[-1], case)
        checked += any(each.tactics.attacks for side in setup.sides for each in side.contestants)
    assert checked > 30
