import itertools

import pytest

from tests.support.contests import EXAMPLES
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.grids import side_names
from upperhand.analysis.study.knobs import find_knob, spelt_out, turn
from upperhand.formats.reading.decoding import convert
from upperhand.formats.reading.files import read_setup
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.setup.setups import Setup
from upperhand.schemas.setup.sheets import Sheet


def example(name):
    setup = read_setup((EXAMPLES / f"{name}.json").read_bytes(), "a.json")
    return spelt_out(setup, resolve(setup))


def plan(**fields):
    return plan_batch(convert(fields, BatchRequest), 7)


@pytest.mark.parametrize(
    ("name", "text", "field", "value"),
    [
        ("bridge-ambush", " kobold.COUNT", "sides[1].contestants[0].count", 5),
        ("bridge-ambush", "Kobolds.count", "sides[1].contestants[0].count", 5),
        ("bridge-ambush", "Knight.Constitution", "sides[0].contestants[0].attributes.BE", 14),
        ("bridge-ambush", "Knight.MS", "sides[0].contestants[0].attributes.MS", 10),
        ("bridge-ambush", "Knight.skills.sword", "sides[0].contestants[0].skills.Sword", 4),
        ("bridge-ambush", "Knight.damage", "sides[0].contestants[0].attacks[0].damage", 5),
        ("bridge-ambush", "Kobold.Dagger.damage", "sides[1].contestants[0].attacks[1].damage", 3),
        ("bridge-ambush", "Knight.effort", "sides[0].contestants[0].tactics.effort", 2),
        (
            "bridge-ambush",
            "sides[0].contestants[1].attacks[0].uses",
            "sides[0].contestants[1].attacks[0].uses",
            3,
        ),
        ("bridge-ambush", "max_rounds", "max_rounds", 100),
        ("bridge-ambush", "world.Taunt.untrained", "world.skills.Taunt.untrained", 0),
        ("witch-hunt", "Witch.Firebolt", "sides[0].contestants[0].powers.Firebolt.level", 7),
        ("witch-hunt", "Hunter.Endurance", "sides[1].contestants[0].qualities.Endurance", 4),
    ],
)
def test_a_knob_is_found_by_the_names_that_people_use(name, text, field, value):
    setup = example(name)
    knob = find_knob(setup, text, "knob")
    assert (knob.field, knob.value) == (field, value)
    assert find_knob(turn(setup, knob.path, 2), text, "knob").value == 2


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        ("Kobolt.count", "did you mean 'Kobold'"),
        ("Knight.Swrod", "did you mean 'Sword'"),
        ("Kobold.damage", "Sand.damage, Dagger.damage"),
        ("Party.BE", "Knight, Bard"),
        ("count", "'Kobold.count'"),
    ],
)
def test_an_unknown_or_ambiguous_knob_is_refused_with_the_choices(text, mend):
    with pytest.raises(Invalid) as refusal:
        find_knob(example("bridge-ambush"), text, "knob")
    assert mend in refusal.value.detail


def test_a_contestants_name_may_hold_dots():
    setup = convert({"sides": [{"contestants": [{"name": "Dr. No"}]}, {"contestants": [{}]}]}, Setup)
    assert find_knob(spelt_out(setup, resolve(setup)), "Dr. No.BE", "knob").name == "Dr. No.BE"


@pytest.mark.parametrize(("points", "dice"), [(7, "1d8+3"), (4, "1d8"), (3, "3")])
def test_turning_damage_keeps_the_dice_that_still_fit(points, dice):
    setup = example("duel")
    turned = resolve(turn(setup, find_knob(setup, "Knight.damage", "knob").path, points))
    attack = turned.sides[0].contestants[0].attacks[0]
    assert (attack.damage, attack.dice) == (points, dice)


@pytest.mark.parametrize("rows", [2, 3, 7, 200])
def test_a_round_robin_holds_each_pair_once(rows):
    grid = plan(roster=[{}] * rows).grid
    assert [grid.place(index) for index in range(grid.size)] == list(itertools.combinations(range(rows), 2))


def test_rows_that_share_a_name_get_sides_that_do_not():
    sheets = [Sheet(name=name) for name in ("Orc", "orc", "Orc (2)", "Party")]
    assert side_names(sheets, ["Party"]) == ["Orc", "orc (2)", "Orc (2) (2)", "Party (2)"]


def test_rows_with_no_attack_fight_under_the_stakes_of_the_rest():
    batch = plan(roster=[{}, {}, {"attacks": [{"name": "Axe", "damage": 3}]}])
    assert [batch.setup(index).stakes for index in range(3)] == ["damage"] * 3


TWO_SIDES = {"sides": [{"contestants": [{"name": "A"}]}, {"contestants": [{"name": "B"}]}]}


def sweep(**knobs):
    return [{"knob": knob.replace("_", "."), "values": list(values)} for knob, values in knobs.items()]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "roster"),
        ({"roster": [{}]}, "roster"),
        ({"roster": [{}, {"attributes": {"BE": 0}}]}, "roster[1]"),
        ({"roster": [{}, {"attributes": {"XY": 1}}]}, "roster[1].attributes.XY"),
        ({"roster": [{"qualities": {"Fly": 3}}, {"powers": {"fly": 3}}]}, "roster[0].qualities.Fly"),
        ({"roster": [{"count": 2}, {"count": 255}]}, "roster[1].count"),
        ({"roster": [{}, {}], "counts": [1]}, "counts"),
        ({"roster": [{}, {}], "contest": TWO_SIDES}, "contest.sides"),
        ({"roster": [{}, {}], "contest": {"die": "1d6"}}, "contest.die"),
        ({"roster": [{}], "party": [{}, {"skills": {"BS": 1}}]}, "party[1].skills"),
        ({"roster": [{}], "party": [{"count": 2}], "counts": [255]}, "counts"),
        ({"roster": [{}] * 2000, "party": [{}] * 100, "counts": [*range(1, 41)]}, "counts"),
        (
            {"roster": [{"powers": {"Fly": 3}}], "party": [{"qualities": {"Fly": 3}}]},
            "party[0].qualities.Fly",
        ),
        ({"roster": [{}], "party": [{"attributes": {"BE": 0}}]}, "party"),
        ({"roster": [{}] * 200, "trials": 10**9}, "trials"),
        ({"contest": TWO_SIDES, "sweep": sweep(A_BE=[0, 1])}, "sweep[0].values"),
        ({"contest": TWO_SIDES, "sweep": sweep(A_armor=[-1])}, "sweep[0].values"),
        ({"contest": TWO_SIDES, "sweep": sweep(A_count=[1, 200], B_count=[1, 100])}, "sweep[1].values"),
        ({"contest": TWO_SIDES, "sweep": sweep(A_BP=[1], A_Strength=[1])}, "sweep[1].knob"),
        ({"contest": TWO_SIDES, "sweep": sweep(A_BP=range(200), B_BP=range(200), A_BE=range(1, 3))}, "sweep"),
    ],
)
def test_a_batch_that_could_not_be_played_is_refused_at_once_by_its_field(fields, field):
    with pytest.raises(Invalid) as refusal:
        plan(**fields)
    assert refusal.value.field == field


def test_one_large_band_may_meet_small_ones():
    assert plan(roster=[{"count": 200}, {}]).grid.size == 1
