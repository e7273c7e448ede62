"""Proposals on the kernel, in this process."""

from functools import cache
from random import Random

import pytest

import upperhand
from tests.support.contests import EXAMPLES
from upperhand.analysis.kinds import PROPOSAL
from upperhand.analysis.proposing.groups import Muster
from upperhand.analysis.proposing.haunts import companies, is_unexpected
from upperhand.formats.reading.decoding import convert
from upperhand.jobs.local import run_locally
from upperhand.schemas.jobs.proposals import ProposalRequest
from upperhand.schemas.setup.setups import Contestant

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")

PARTY = [{"class": name, "level": 3} for name in ("fighter", "cleric", "rogue", "wizard")]


def monster(name, hp=20, **fields):
    attacks = [{"name": "Claw", "to_hit": 4, "damage": "1d8+2 slashing"}]
    return {"name": name, "hp": hp, "ac": 12, "attacks": attacks, **fields}


def propose(roster=None, **fields):
    return upperhand.propose(roster, **{"party": PARTY, "seed": 1, "count": 2, "trials": 1_000} | fields)


@cache
def five():
    return upperhand.propose(party=PARTY, target=0.8, seed=1)


def foes(encounter):
    return encounter.contest.sides[1].contestants


def test_five_encounters_meet_the_target_and_differ():
    found = five()
    assert (found.reached, len(found.encounters)) == (True, 5)
    assert all(abs(each.win_rate - 0.8) <= 0.03 for each in found.encounters)
    assert len({each.shape for each in found.encounters}) >= 3
    assert len({frozenset(foe.name for foe in foes(each)) for each in found.encounters}) == 5
    assert all("comes from" in each.text and "minutes" in each.text for each in found.encounters)


def test_each_contest_simulates_to_its_confirmed_figures_on_a_seed_of_its_own():
    found = five()
    assert found.confirmation_seed != found.seed
    for each in found.encounters:
        again = upperhand.simulate(each.contest, seed=found.confirmation_seed, trials=5_000)
        assert (again.sides[0].win_rate, again.verdict) == (each.win_rate, each.verdict)


@pytest.mark.parametrize(
    ("roster", "party"), [("roster.csv", "party.csv"), ("cards-roster.csv", "witch-hunt.json")]
)
def test_dice_and_cards_have_proposals_too(roster, party):
    found = propose(EXAMPLES / roster, party=EXAMPLES / party, target="deadly", count=1)
    (only,) = found.encounters
    assert (found.reached, only.verdict.grade) == (True, "deadly")
    assert (
        upperhand.simulate(only.contest, seed=found.confirmation_seed, trials=1_000).verdict == only.verdict
    )


@pytest.mark.parametrize(
    ("lineups", "rest"),
    [
        ({"types": ["undead"]}, "short"),
        ({"roster": EXAMPLES / "roster.csv", "party": EXAMPLES / "party.csv"}, None),
    ],
)
def test_a_day_has_its_fights_and_rests_and_meets_the_days_target(lineups, rest):
    found = propose(**lineups, target="hard", fights=3, rests=1, count=1)
    (day,) = found.encounters
    scenes = day.adventure.scenes
    assert [bool(scene.foes) for scene in scenes] == [True, True, False, True]
    assert scenes[2].rest == rest or (rest is None and scenes[2].rest.percent == 50)
    again = upperhand.simulate(day.adventure, seed=found.confirmation_seed, trials=1_000)
    assert (found.reached, again.verdict.grade, again.win_rate) == (True, "hard", day.win_rate)


def test_the_filters_and_caps_hold():
    found = propose(types=["undead"], challenge="..2", require="lantern wraith", max_foes=5, max_minutes=60)
    assert found.reached
    for each in found.encounters:
        others = [foe for foe in foes(each) if foe.name != "Lantern Wraith"]
        assert len(others) == len(foes(each)) - 1
        assert {foe.name for foe in others} <= {"Rattlebone Archer", "Bog Shambler", "Crypt Gnawer"}
        assert sum(foe.count for foe in foes(each)) <= 5
        assert each.minutes <= 60


def test_the_target_may_be_that_a_hero_dies():
    (only,) = propose(types=["giant"], target=0.2, measure="any_died_rate", count=1).encounters
    assert only.measured == only.verdict.any_died_rate
    assert only.reached == (abs(only.measured - 0.2) <= 0.03)


def test_a_target_out_of_reach_gives_the_nearest_and_says_so():
    found = propose([monster("Imp", 3), monster("Lemure", 6)], target=0.5, max_foes=2, count=1)
    (nearest,) = found.encounters
    assert (found.reached, nearest.reached, nearest.name) == (False, False, "Lemure \u00d72")
    assert found.text.startswith("No encounter was found with a win rate of 50.0 %. The nearest, Lemure")


def test_what_has_unplayed_abilities_is_left_out_unless_asked_for():
    roster = [monster("Ghost", 60, unplayed=["Possession"]), monster("Zombie", 2)]
    assert all("Ghost" not in each.name for each in propose(roster).encounters)
    assert "Ghost" in propose(roster, unplayed=True).encounters[0].verdict.unplayed
    with pytest.raises(upperhand.Invalid, match="unplayed"):
        propose(roster[:1])


def test_the_result_is_the_same_on_any_number_of_threads():
    request = convert({"party": PARTY, "types": ["humanoid"], "seed": 3, "count": 2}, ProposalRequest)
    one, three = (run_locally(PROPOSAL.plan(request), threads=threads).result for threads in (1, 3))
    assert one == three


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"types": ["kumquat"]}, "types"),
        ({"require": "Nobody"}, "require"),
        ({"target": 80}, "target"),
        ({"fights": 2, "rests": 2}, "rests"),
        ({"party": EXAMPLES / "party.csv"}, "roster"),
        ({"roster": [{"name": "Cook"}], "party": EXAMPLES / "combat-cooking.json"}, "contest.stakes"),
    ],
)
def test_a_request_that_cannot_be_met_names_its_field(fields, field):
    with pytest.raises(upperhand.Invalid) as refusal:
        propose(**fields)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("one", "other", "together"),
    [
        (("Reef Shark", "beast"), ("Mummy", "undead"), False),
        (("Giant Wolf Spider", "beast"), ("Wolf", "beast"), False),
        (("Ogre Zombie", "undead"), ("Orc", "humanoid"), False),
        (("Drowned Guard", "undead"), ("Knight", "humanoid"), False),
        (("Vrock", "fiend"), ("Bone Devil", "fiend"), False),
        (("Gribbly", None), ("Shark", None), False),
        (("Goblin Boss", "humanoid"), ("Worg", "monstrosity"), True),
        (("Gribbly", "undead"), ("Zombie", "undead"), True),
        (("Gribbly", None), ("Orc", None), True),
    ],
)
def test_only_those_of_one_haunt_go_together(one, other, together):
    found = companies([Contestant(name=name, type=kind) for name, kind in (one, other)])
    assert ([0, 1] in found) == together
    assert {row for each in found for row in each} == {0, 1}


def test_nobody_expects_livestock_or_a_shark():
    names = ("Riding Horse", "Adult Gold Dragon", "Hunter Shark", "Warhorse Skeleton", "Blood Hawk")
    assert [is_unexpected(Contestant(name=name)) for name in names] == [True, True, True, False, False]


def test_what_has_legendary_actions_comes_singly():
    muster = Muster([Contestant(name="Lich", legendary_actions=3)], [0.3], 12, Random(1))
    assert not list(muster.ladders("pack", 1.0))
    assert [list(each.rungs) for each in muster.ladders("boss", 1.0)] == [[((0, 1),)]]
