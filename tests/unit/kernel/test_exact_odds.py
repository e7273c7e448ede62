"""Two engines can agree and both be wrong, so the odds are checked against exact ones too."""

import json
import math
from fractions import Fraction
from functools import cache
from pathlib import Path

import icepool
import pytest
from icepool import d

from tests.support.generate import ORDERS, resolved
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack_setup

ROOT = Path(__file__).parents[3]
EXPECTED = json.loads((ROOT / "tests/fixtures/expected.json").read_text())
TRIALS = 1_000_000
# The seeds are fixed, so no run can fail by chance; this says how wrong a rule must be to be seen.
STANDARD_ERRORS = 4
CARD = icepool.Die([1, 2, 2, *[3, 4, 5, 6] * 4, 7, 7, 8])


def simulate(setup, trials=TRIALS):
    return engine.run(pack_setup(resolved(setup)), 5, 0, trials)


def rate(tally, winner):
    return sum(ending.count for ending in tally.endings if ending.winner == winner) / tally.trials


def close_to(chance, trials=TRIALS):
    return pytest.approx(float(chance), abs=STANDARD_ERRORS * math.sqrt(chance * (1 - chance) / trials))


def pair(first, second, **terms):
    return {"sides": [{"contestants": [first]}, {"contestants": [second]}], **terms}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_example_has_its_known_odds(name):
    expected, tally = EXPECTED[name], simulate(json.loads((ROOT / "examples" / name).read_text()))
    trials = 1 / (1 / TRIALS + 1 / expected.get("trials", math.inf))
    assert [rate(tally, side) for side in (0, 1, -1)] == [
        close_to(chance, trials) for chance in (*expected["win_rates"], expected["draws"])
    ]
    mean, square = (
        sum(each.count * each.rounds**power for each in tally.endings) / TRIALS for power in (1, 2)
    )
    error = STANDARD_ERRORS * math.sqrt((square - mean**2) / trials)
    assert mean == pytest.approx(expected["mean_rounds"], abs=error + 0.0005)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("1d20", d(20)),
        ("3d6+1", 3 @ d(6) + 1),
        ("5d4", 5 @ d(4)),
        ("1d12+1d8", d(12) + d(8)),
        ("10", icepool.Die([10])),
    ],
)
def test_a_pass_with_any_die_matches_icepool(text, die):
    first = {"skills": {"Dance": 2}, "tactics": {"die": text}}
    tally = simulate(pair(first, {"attributes": {"BS": 11}}, order="opposed", skill="Dance"))
    margin = die + 2 - (d(20) + 1)
    assert rate(tally, 0) == close_to(margin.probability(">", 0))
    assert rate(tally, -1) == close_to(margin.probability(0))


def test_three_rounds_of_cards_match_icepool():
    def margin(mine, theirs):
        if mine == theirs == 8:
            return 0
        plain = (5 - mine) - (4 - theirs)
        return min(plain, -1) if mine == 8 else max(plain, 1) if theirs == 8 else plain

    lead = 3 @ icepool.map(margin, CARD, CARD)
    tally = simulate(pair({"qualities": {"Fighting": "Good"}}, {}, ruleset="cards", max_rounds=3))
    assert [rate(tally, side) for side in (0, 1)] == [close_to(lead.probability(sign, 0)) for sign in "><"]


def test_a_push_wins_whenever_it_can_be_paid():
    tally = simulate(pair({"tactics": {"effort": 3}}, {}, order="opposed", effort="after"))
    # The pusher wins from up to 2 behind, but on a tie only the actor may push, and a lot picks the actor.
    margin = d(20) - d(20)
    assert rate(tally, 0) == close_to(margin.probability(">=", -2) - margin.probability(0) / 2)


def test_damage_from_many_handfuls_with_armor_and_a_cap_matches_icepool():
    attacker = {"attributes": {"BP": 8}, "attacks": [{"dice": "6d4+2d6+1d8"}], "modifier": 20}
    wall = {"attributes": {"BE": 1000}, "armor": 9, "tactics": {"improvise": 0}, "modifier": -5}
    tally = simulate(pair(attacker, wall, order="simultaneous", max_rounds=1, damage_cap="margin"))
    damage = icepool.lowest((6 @ d(4) + 2 @ d(6) + d(8) - 2 - 9).clip(0), d(20) - d(20) + 25)
    error = STANDARD_ERRORS * damage.sd() / math.sqrt(TRIALS)
    assert tally.dealt[0] / TRIALS == pytest.approx(float(damage.mean()), abs=error)


def test_a_fight_to_the_end_in_winner_order_matches_its_exact_solution():
    gap = d(20) - d(20)
    goes_first = (gap + 2).probability(">", 0) + (gap + 2).probability(0) / 2
    hits, is_hit = (
        goes_first * (gap + 2).probability(">", 0),
        (1 - goes_first) * (gap - 2).probability(">", 0),
    )

    @cache
    def wins(mine, theirs):
        if min(mine, theirs) <= 0:
            return Fraction(theirs <= 0)
        after_hit = sum(wins(mine, theirs - points) for points in range(1, 5)) / 4
        after_being_hit = sum(wins(mine - points, theirs) for points in range(1, 9)) / 8
        return (hits * after_hit + is_hit * after_being_hit) / (hits + is_hit)

    quick = {"attributes": {"BS": 12, "BE": 8}, "attacks": [{"dice": "1d4"}]}
    tally = simulate(pair(quick, {"attacks": [{"dice": "1d8"}]}, order="winner"))
    assert rate(tally, 0) == close_to(wins(8, 10))


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("side_count", [2, 3])
@pytest.mark.parametrize(
    "sheet",
    [
        {"attacks": [{"dice": "1d8"}], "tactics": {"target": "weakest"}, "count": 2},
        {"attacks": [{"damage": 4}], "tactics": {"die": "10", "effort": 2}},
        {"qualities": {"Endurance": 2}, "attacks": [{"damage": 1}], "count": 2},
        {"skills": {"Song": 1}},
    ],
    ids=["teams", "no dice", "cards", "advantage"],
)
def test_identical_sides_win_equally_often(order, side_count, sheet):
    terms = {"ruleset": "cards"} if "qualities" in sheet else {"effort": "after"}
    tally = simulate({"order": order, "sides": [{"contestants": [sheet]}] * side_count, **terms}, 100_000)
    share = (1 - rate(tally, -1)) / side_count
    assert [rate(tally, side) for side in range(side_count)] == [close_to(share, 100_000)] * side_count


def test_a_fight_that_nobody_can_win_runs_out_of_rounds():
    tank = {"armor": 9, "attacks": [{"dice": "1d6"}]}
    tally = simulate(pair(tank, tank, max_rounds=1000), 50)
    assert (tally.round_limit, tally.endings[0].rounds, rate(tally, -1)) == (50, 1000, 1)
