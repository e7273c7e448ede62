"""Small files that were once misread, and five fights whose odds are known."""

import json

import pytest
from click.testing import CliRunner

import upperhand
from tests.support.bestiaries import FIXTURES, blows_of, routine_of, sheets_in
from upperhand.cli.main import main

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")

FILES, FIGHTS = FIXTURES / "bestiaries", FIXTURES / "d20_fights"
EXPECTED = json.loads((FIGHTS / "expected.json").read_text())


def steps(sheet):
    return len(routine_of(sheet))


@pytest.mark.parametrize(
    ("name", "measure", "right"),
    [
        ("any-combination.txt", steps, [2, 2]),
        ("short-name-in-routine.txt", routine_of, [["Maw", "Tail Barb"]]),
        ("no-hit-word.txt", blows_of, [{"Kick": (5, "2d6+3 bludgeoning")}]),
        ("picture-as-name.md", lambda it: (it.name, it.hit_dice), [("Ash Heron", "4d10+4")]),
        ("scores-above-ac.txt", lambda it: (it.name, it.scores["DEX"]), [("Hill Reaver", 14)]),
        ("fantasy-statblock.md", lambda it: (it.name, it.scores["DEX"], steps(it)), [("Soot Moth", 16, 2)]),
        ("pathfinder.txt", lambda it: (it.name, blows_of(it)["Longbow"]), [("ORRIN VALE", (7, "1d8"))]),
        ("compendium.xml", lambda it: it.name, ["Moss Hound", "Slate Crab"]),
        ("one-line-osr.txt", lambda it: (it.ac, it.hp, blows_of(it)), [(12, 11, {"Cudgel": (2, "1d6+1")})]),
        ("negative-ac.csv", lambda it: (it.ac, steps(it)), [(12, 0), (21, 2), (14, 0)]),
        ("fraction-hit-dice.csv", lambda it: (it.ac, it.hp), [(12, 1), (11, 2)]),
        ("na-row.csv", lambda it: it.name, ["Moss Hound"]),
        (
            "foundry-breath.json",
            lambda it: [(each.save, each.dc, each.damage, each.half, each.area) for each in it.attacks[1:]],
            [[("DEX", 12, "6d6 fire", True, "15-foot cone")]],
        ),
        ("foundry-scale.json", lambda it: blows_of(it)["Fist"], [(4, "1d6+2 bludgeoning")]),
        ("foundry-hurt-pc.json", lambda it: (it.hp, it.max_hp), [(4, 17)]),
    ],
)
def test_a_file_gives_its_right_value(name, measure, right):
    assert [measure(each) for each in sheets_in((FILES / name).read_bytes())] == right


def test_an_empty_row_is_named():
    assert (
        upperhand.read_roster(FILES / "na-row.csv")
        .warnings[0]
        .startswith("Row 3 ('Unfinished Idea') is left")
    )


def test_a_giant_beats_a_wisp_with_no_flag():
    ranking = upperhand.batch(FILES / "unconverted.csv", trials=200, seed=1).ranking
    assert [each.name for each in ranking] == ["Giant", "Wisp", "Mouse"]


def shell(*words):
    result = CliRunner().invoke(main, [str(each) for each in words])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("fight", EXPECTED)
def test_printed_blocks_fight_at_their_known_odds(fight, tmp_path):
    (_, heroes), (foe, foes) = EXPECTED[fight]["sides"]
    file, party, written = FIGHTS / f"{fight}.txt", tmp_path / "party.txt", tmp_path / "fight.json"
    party.write_text(file.read_text().split("\n\n")[0])
    setup = shell("encounter", file, f"{foe}={foes}", "--party", party)
    setup["sides"][0]["contestants"][0]["count"] = heroes
    for side in setup["sides"]:
        side["contestants"][0]["tactics"] = {"target": "weakest"}
    written.write_text(json.dumps(setup))
    done = shell("simulate", written, "--trials", 100_000, "--seed", 1, "--json")
    assert done["result"]["sides"][0]["wins"] / 100_000 == pytest.approx(
        EXPECTED[fight]["first_side_wins"], abs=0.01
    )
