"""`upperhand roll` and `upperhand check`, which need no server."""

import json
import shlex

import pytest
from click.testing import CliRunner

from tests.support.servers import upperhand
from upperhand.cli.main import main


def shell(line):
    return CliRunner().invoke(main, shlex.split(line))


def printed(line):
    result = shell(f"{line} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_installed_command_checks_in_words():
    result = upperhand("check", "Whip", "--sheet", "BS=12, Whip=+3", "--difficulty", "4", "--roll", "9")
    assert result.stdout.splitlines() == [
        "The character passes a check on Whip by 6, rolling 9 against a target of 15.",
        "Target: 15 (half attribute +6, attribute +2, skill +3, difficulty +4)",
        "Chance: 70.0 % (7/10)",
    ]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("", "1d20"),
        ("d20", "1d20"),
        ("1D20", "1d20"),
        ("3d6 + 1", "3d6+1"),
        ("1+3d6", "3d6+1"),
        ("2W6", "2d6"),
        ("3d6\u00a0+\u00a02\u00a0\u2212\u00a01", "3d6+1"),
    ],
)
def test_dice_are_read_as_people_type_them(typed, read):
    rolled = printed(f"roll {typed}")
    assert (rolled["dice"], rolled["total"]) == (read, sum(rolled["faces"]) + read.endswith("+1"))


@pytest.mark.parametrize(
    "typed", ["1 0", "d6 d6", "101d4", "1.5d6", "d0", "1d6/0", "1d6 fire + 3", "sneak", "d1!"]
)
def test_anything_else_is_refused_by_name(typed):
    result = shell(f"roll {typed}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert typed in result.stderr


@pytest.mark.parametrize(
    ("typed", "shown", "count", "added"),
    [
        ("1d20-1", range(1, 21), 1, -1),
        ("1d20 -1", range(1, 21), 1, -1),
        ("d100", range(1, 101), 1, 0),
        ("d%", range(1, 101), 1, 0),
        ("4dF+2", range(-1, 2), 4, 2),
        ("2d20kh1+5 to sneak past", range(1, 21), 1, 5),
        ("4d6k3", range(1, 7), 3, 0),
        ("4d6dl1", range(1, 7), 3, 0),
    ],
)
def test_a_plain_roll_takes_what_dice_bots_take(typed, shown, count, added):
    rolls = [printed(f"roll {typed} --seed {seed}") for seed in range(8)]
    for roll in rolls:
        assert (len(roll["faces"]), roll["total"]) == (count, sum(roll["faces"]) + added)
        assert set(roll["faces"]) <= set(shown)
        assert max(roll["dropped"], default=-1) <= min(roll["faces"])
    assert len({roll["total"] for roll in rolls}) > 1
    assert printed(f"roll {typed} --seed 0") == rolls[0]


def test_words_after_the_dice_change_nothing():
    assert printed("roll 3d6+1 for the door --seed 2") == printed("roll 3d6+1 --seed 2") | {
        "remark": "for the door"
    }


def test_advantage_is_no_remark_and_a_comparison_is_refused():
    assert printed("roll 1d20+5 adv to hit --seed 2") == printed("roll 2d20kh1+5 to hit --seed 2")
    assert printed("roll d20 disadvantage --odds")["distribution"]["1"] == 39 / 400
    assert "compares" in shell("roll 8d6>4").stderr


def test_worth_matters_only_where_dice_are_substituted():
    assert printed("roll 2d20kh1-1 --odds")["distribution"]["19"] == 39 / 400
    assert printed("roll 4dF --odds")["distribution"]["0"] == 19 / 81
    assert "has no worth" in shell("roll d100 --substitutes").stderr


def test_a_seed_repeats_a_roll_and_a_card():
    assert printed("roll 9d20 --seed 3") == printed("roll 9d20 --seed 3") != printed("roll 9d20 --seed 4")
    assert {printed(f"roll card --seed {seed}")["card"] for seed in range(150)} == {*range(1, 8), "face"}


def test_roll_lists_substitutes_and_shows_odds():
    rows = [line.split() for line in shell("roll d20 --substitutes --dice 6 --limit 2").stdout.splitlines()]
    assert rows[1:3] == [["10", "10", "10", "10.0"], ["1d6+7", "8", "13", "10.5"]]
    assert printed(f"roll 10 --substitutes --dice 6 --after {rows[3][-1]}")["items"][0]["dice"] == "2d6+4"
    assert "7  16.67 %   58.33 %" in shell("roll 2d6 --odds").stdout


def test_check_reads_a_sheet_and_a_world_and_shows_names_as_text(tmp_path):
    sheet = tmp_path / "mage.yaml"
    sheet.write_text('name: "Mage\\e[2J"\nattributes: {AS: 14}\n')
    line = f"check Sorcery --sheet {sheet} --world high-fantasy --die 3d6+1 --roll 1,2,2 --push 3"
    assert (printed(line)["target"], printed(line)["fatigue"]) == (7, {"AE": 2})
    assert shell(line).stdout.startswith("Mage\\x1b[2J passes")


def test_levels_by_word_mean_the_cards_ruleset():
    assert printed("check Aim --sheet 'Aim=Good, body=4' --roll face")["exact_chance"] == "1/2"


def test_check_against_another_gives_the_exact_odds():
    assert printed("check Strength --ruleset cards --against Strength=100")["exact"]["win"] == "21/484"
    line = "check Sword -s Sword=4 --effort 2 --against Dodge=2 --against-skill Dodge --against-die 10"
    assert printed(line)["win"] == 0.7
    assert ["3", "75.00", "%", "5.00", "%"] in map(str.split, shell(line).stdout.splitlines())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--sheet missing.json", "cannot read 'missing.json'"),
        ("--sheet BS=12,Whip", "'Whip' is not a trait"),
        ("--sheet BS=+2", "BS is an attribute"),
        ("--sheet BS=12,bs=3", "given twice"),
        ("--world atlantis", "realistic, high-fantasy, superheroes"),
        ("--effort 5.5", "effort: expected a whole number"),
        ("--against BS=9 --push 2", "--push belongs to a check"),
        ("--against-die 10", "needs --against"),
    ],
)
def test_a_bad_option_gets_a_message(options, words):
    result = shell(f"check Whip {options}")
    assert result.exit_code in (1, 2)
    assert words in result.stderr
