import csv
import io

import msgspec
import pytest

import upperhand
from tests.support.d20 import creature, fight, tally
from upperhand.analysis.simulations.results import result_of
from upperhand.analysis.study.sizes import most_exchanges
from upperhand.formats.reading.decoding import decode_json
from upperhand.formats.study_tables import simulation_csv
from upperhand.rules.d20.sheets.classes import CLASSES
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import notices_for
from upperhand.schemas.setup.setups import Setup

SURE = {"name": "Bolt", "damage": 5, "tags": "unerring"}


def result(*sides, **terms):
    setup = fight(*sides, **terms)
    return result_of(setup, tally(setup, 2000))


def test_a_result_has_deaths_and_what_was_spent():
    caster = creature(
        "Ilse", 10, 5, hero=True, slots=[3], initiative=50, attacks=[SURE | {"level": 1, "slot": True}]
    )
    beaten = result(caster, creature("Brute", 10, 50, attacks=[SURE]))
    assert [side.any_died_rate for side in beaten.sides] == [1, None]
    assert [(each.died_rate, each.spent) for each in beaten.contestants] == [(1, {"Slot 1": 1}), (None, None)]
    assert "A hero dies in 100 %." in beaten.verdict.text
    first = next(csv.DictReader(io.StringIO(simulation_csv(beaten).lstrip("\ufeff"))))
    assert (float(first["died_rate"]), float(first["spent Slot 1"])) == (1, 1)
    assert "No hero died." in result(caster, creature("Rat", 10, 5, attacks=[SURE])).verdict.text


def test_only_those_who_fought_have_their_unplayed_named():
    rat = creature("Rat", 10, 1, 0, 1, unplayed=["Squeak"], count=2)
    late = creature("Owl", 10, 1, 0, 1, unplayed=["Hoot"], arrives=50)
    verdict = result([creature("Cat", 30, 50, attacks=[SURE]), late], rat).verdict
    assert verdict.unplayed == {"Rat": ["Squeak"]}
    assert verdict.text.endswith("Not played: Rat (Squeak).")


def test_the_most_exchanges_count_routines_rays_and_legendary_actions():
    ray = {"name": "Ray", "to_hit": 0, "damage": 1, "times": 3, "legendary": 1}
    setup = fight(
        creature("A", 10, 99, attacks=[ray], multiattack=2), creature("B", 10, 99, 0, 1), max_rounds=4
    )
    most = most_exchanges([each for side in setup.sides for each in side.contestants], 4)
    assert 4 * 4 < tally(setup, 100).exchanges / 100 <= most


@pytest.mark.parametrize(
    ("sheet", "code"),
    [
        (creature("A", 10, 9, 3, "1d6 fire"), None),
        (creature("A", 10, 9), "no_damage"),
        (creature("A", 10, 9, 3, "1d6 slashing"), "no_damage"),
        (creature("A", 10, 9, attacks=[{"to_hit": 1, "damage": "1d6 slashing", "silvered": True}]), None),
        (creature("A", 10, 9, 3, 1, attacks=[SURE | {"takes": "none"}]), "never_usable"),
        (
            creature("A", 10, 9, 3, 1, attacks=[SURE | {"takes": "none"}], multiattack=["Strike", "Bolt"]),
            None,
        ),
        (creature("A", 10, 9, 3, 1, aids=[{"name": "Mend", "heals": "1d4"}]), "endless_healing"),
        (creature("A", 10, 9, 3, 1, rank="back"), "no_effect"),
        (
            creature(
                "A", 10, 9, 3, 1, tactics={"plan": [{"use": "Strike", "when": {"target_has": "prone"}}]}
            ),
            None,
        ),
        (
            creature("A", 10, 9, 3, 1, tactics={"plan": [{"use": "Strike", "when": {"out": "Zed"}}]}),
            "unknown_name",
        ),
    ],
)
def test_warnings(sheet, code):
    were = creature("Were", 12, 30, 4, "1d8", immunities=["nonsilvered slashing"])
    written = {"sides": [{"contestants": [sheet, creature("B", 10, 9, 3, 1)]}, {"contestants": [were]}]}
    setup = decode_json(msgspec.json.encode(written), Setup)
    assert [each.code for each in notices_for(setup, resolve(setup))] == [code] * bool(code)


@pytest.mark.parametrize("name", CLASSES)
def test_a_hero_by_class_gets_no_warning_and_has_a_usual_attack(name):
    sides = [{"class": name, "level": 9, "initiative": 50}, creature("Ogre", 11, 59, 6, "2d8+4")]
    contest = upperhand.start({"sides": [{"contestants": [each]} for each in sides]})
    assert contest.warnings == []
    assert contest.send({"type": "initiative"}).state.awaiting[0].attack
