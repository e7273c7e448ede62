"""Batches, balances and weighings on the kernel, in this process, against exact odds."""

from functools import cache

import icepool
import pytest
from msgspec.structs import replace

from tests.support.contests import example
from tests.support.rosters import ROSTER
from tests.support.simulations import stalemate
from upperhand.analysis.study.balancing import plan_balance
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.batches import Totals
from upperhand.analysis.study.weighing import plan_weighing
from upperhand.formats.reading.decoding import convert
from upperhand.jobs.local import run_locally
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.balances import BalanceRequest
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.jobs.weighings import WeighingRequest

SEEDS = range(200)
COOKING = example("combat-cooking")


@cache
def cooking_odds(bonus, die=icepool.d20):
    """Albert's exact chance against Betty's +3: each acts and reacts once, and the margins add up."""
    return float((2 @ die - 2 @ icepool.d20 + 2 * (bonus - 3)).probability(">", 0))


def batch(threads=1, **fields):
    plan = plan_batch(convert(fields, BatchRequest), 7)
    totals = Totals(plan)
    result = run_locally(plan, threads=threads, on_stage=totals.add).result
    return result, plan.matchups(totals.tallies)


def balance(contest=COOKING, knob="Albert.Cooking", **fields):
    request = convert({"contest": contest, "knob": knob, **fields}, BalanceRequest)
    return run_locally(plan_balance(request, 7), threads=1).result


def weigh(contest=COOKING, **fields):
    request = convert({"contest": contest, **fields}, WeighingRequest)
    result = run_locally(plan_weighing(request, 7), threads=1).result
    return result, {weight.label: weight for weight in result.weights}


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def about_95_percent(hits):
    """Within three standard errors of 95 %."""
    return abs(sum(hits) / len(hits) - 0.95) <= 3 * (0.95 * 0.05 / len(hits)) ** 0.5


def test_the_oracle_gives_the_published_odds():
    assert cooking_odds(5) == pytest.approx(0.61515625)


def test_a_round_robin_ranks_by_mean_win_rate():
    result, matchups = batch(roster={"csv": ROSTER})
    assert [(row.name, row.ahead) for row in result.ranking] == [
        ("Ogre", 3),
        ("Knight", 2),
        ("Orc", 1),
        ("Kobold", 0),
    ]
    ogre = [side.win_rate for each in matchups for side in each.sides if side.name == "Ogre"]
    assert result.ranking[0].win_rate == pytest.approx(sum(ogre) / 3)
    assert all(sum(side.wins for side in each.sides) + each.draws == each.trials for each in matchups)


def test_a_party_is_told_how_many_of_each_row_it_beats():
    fighter = {"name": "Twin", "attacks": [{"name": "Axe", "dice": "1d8"}]}
    giant = fighter | {"name": "Giant", "armor": 50}
    result, _ = batch(party=[fighter | {"count": 3}], roster=[fighter, giant], counts=[1, 2, 4], trials=2_000)
    assert {row.name: row.party_beats for row in result.ranking} == {"Twin": 2, "Giant": 0}
    assert "Twin x2 (the next tried was x4)" in result.text


def test_a_sweep_of_two_numbers_gives_the_exact_odds_in_each_cell():
    sweep = [{"knob": "Albert.Cooking", "values": [9, 1, 5]}, {"knob": "Betty.Cooking", "values": [3, 7]}]
    _, matchups = batch(contest=COOKING, sweep=sweep, trials=100_000)
    exact = [cooking_odds(albert - betty + 3) for albert in (1, 5, 9) for betty in (3, 7)]
    assert [each.sides[0].win_rate for each in matchups] == pytest.approx(exact, abs=0.006)


def test_with_a_precision_each_matchup_stops_when_it_is_known_on_any_number_of_threads():
    result, matchups = batch(roster={"csv": ROSTER}, precision=0.005)
    assert (result, matchups) == batch(threads=3, roster={"csv": ROSTER}, precision=0.005)
    assert min(each.trials for each in matchups) == 1_000 < 30_000 < max(each.trials for each in matchups)
    assert all(
        abs(end - side.win_rate) <= 0.005 for each in matchups for side in each.sides for end in side.interval
    )


def test_a_batch_says_when_its_trials_ran_out_before_its_precision():
    result, _ = batch(roster=[{}, {}], precision=0.001, trials=3_000)
    assert "did not reach the precision" in result.warning


def test_a_batch_warns_of_matchups_that_nobody_can_win():
    result, _ = batch(contest=stalemate(), sweep=[{"knob": "max_rounds", "values": [1, 2]}], trials=10)
    assert "In 2 of 2 match-ups" in result.warning


@pytest.mark.parametrize("stopping", [{"trials": 2_000}, {"precision": 0.015}])
def test_a_matchups_interval_covers_the_truth_95_times_in_100(stopping):
    cooks = [side["contestants"][0] for side in COOKING["sides"]]
    terms = COOKING | {"sides": []}
    _, matchups = batch(roster=[cooks[0]] * 20 + [cooks[1]] * 20, contest=terms, **stopping)
    mixed = [each for each in matchups if each.row < 20 <= each.column]
    assert about_95_percent([covers(each.sides[0].interval, cooking_odds(5)) for each in mixed])


@pytest.mark.parametrize("bonus", [-2, 3, 8, 12])
def test_the_solver_finds_the_value_whose_exact_odds_are_the_target(bonus):
    result = balance(target=cooking_odds(bonus), trials=30_000)
    assert (result.value, result.outcome, result.also) == (bonus, "reached", [])
    assert [point.value for point in result.neighbours] == [bonus - 2, bonus - 1, bonus + 1, bonus + 2]
    assert result.contest.sides[0].contestants[0].skills["Cooking"] == bonus


def test_the_solver_spends_its_trials_on_close_values_only():
    between = (cooking_odds(5) + cooking_odds(6)) / 2
    trials = {point.value: point.trials for point in balance(target=between).curve}
    assert (trials[5], trials[6], trials[-10]) == (100_000, 100_000, 2_000)


def test_the_solver_balances_any_side():
    result = balance(side="betty", knob="Betty.Cooking", target=cooking_odds(7), trials=30_000)
    assert (result.value, result.verdict.side) == (9, "Betty")


def test_the_confirmed_interval_covers_the_truth_95_times_in_100():
    # The target lies midway between two values, where a search's own estimate is most biased.
    target = (cooking_odds(5) + cooking_odds(6)) / 2
    results = [balance(target=target, values=[5, 6], trials=500, seed=seed) for seed in SEEDS]
    assert about_95_percent([covers(each.confirmed.interval, cooking_odds(each.value)) for each in results])
    assert {each.value for each in results} == {5, 6}


def test_the_solver_says_when_the_rate_jumps_past_the_target():
    result = balance(target=0.55, values=[0, 10], trials=5_000)
    assert (result.reached, result.outcome) == (False, "between")
    assert "between 0 and 10" in result.text


def test_the_solver_says_when_no_value_comes_near_and_keeps_the_current_one():
    result = balance(knob="Albert.armor", target=0.95, trials=5_000)
    assert (result.reached, result.outcome, result.value) == (False, "out_of_reach", 0)


def test_the_solver_finds_a_peak_and_both_slopes_of_a_rate_that_rises_and_falls():
    # A little effort wins exchanges, and much of it spends the endurance that keeps the knight standing.
    duel = example("duel") | {"effort": "after"}
    efforts = [0, 5, 7, 12]
    peak = balance(duel, "Knight.effort", target=0.64, tolerance=0.01, values=efforts)
    assert (peak.value, peak.reached, peak.also) == (7, True, [])
    slope = balance(duel, "Knight.effort", target=0.613, tolerance=0.012, values=efforts)
    assert {slope.value, *slope.also} == {5, 12}


def test_the_usual_range_leaves_out_values_that_cannot_be_played():
    sides = [{"contestants": [{"name": "A", "count": 245}]}, {"contestants": [{"name": "B"}]}]
    request = convert({"contest": {"sides": sides}, "knob": "B.count", "target": 0.5}, BalanceRequest)
    assert plan_balance(request, 7).values == tuple(range(1, 12))
    with pytest.raises(Invalid, match="12 cannot be played: a contest holds at most 256"):
        plan_balance(replace(request, values=(12,)), 7)


def test_a_point_and_a_choice_of_dice_buy_what_the_exact_odds_say():
    result, weights = weigh(trials=100_000)
    exact = {
        "Cooking 5 to 6": cooking_odds(6),
        "die 1d20 to 5d4": cooking_odds(5, 5 @ icepool.d4),
        "die 1d20 to 10": cooking_odds(5, icepool.Die([10])),
    }
    for label, odds in exact.items():
        assert weights[label].change == pytest.approx(odds - cooking_odds(5), abs=0.006)
        assert weights[label].win_rate - weights[label].change == pytest.approx(result.win_rate)
        assert not weights[label].noise


def test_a_trait_that_plays_no_part_changes_no_trial_and_is_noise():
    beauty = weigh(trials=2_000)[1]["BI 10 to 11"]
    assert (beauty.change, beauty.trials_changed, beauty.noise) == (0, 0, True)


def test_a_weights_interval_covers_the_truth_95_times_in_100():
    plan = plan_weighing(convert({"contest": COOKING, "trials": 3_000}, WeighingRequest), 7)
    plan = replace(plan, changes=[change for change in plan.changes if change.trait == "Cooking"])
    weights = [run_locally(replace(plan, seed=seed), threads=1).result.weights[0] for seed in SEEDS]
    assert about_95_percent([covers(each.interval, cooking_odds(6) - cooking_odds(5)) for each in weights])


def test_a_foes_point_may_be_weighed_for_ones_own_side():
    _, weights = weigh(contestants=["Betty"], side="Albert", trials=5_000)
    assert weights["Cooking 3 to 4"].change < -0.04


def test_only_the_dice_on_hand_are_weighed_and_none_when_the_contest_binds_the_die():
    def dice_tried(**terms):
        return {label for label, each in weigh(COOKING | terms, trials=10)[1].items() if each.kind == "die"}

    assert dice_tried(world={"dice": [6]}) == {"die 1d20 to 10", "die 1d20 to 3d6+1"}
    assert dice_tried(die="3d6+1") == set()


def test_in_cards_every_quality_and_power_that_may_be_drawn_with_is_weighed():
    _, weights = weigh(example("witch-hunt"), trials=10)
    assert {"Firebolt 7 to 8", "Will 6 to 7", "Fighting 4 to 5", "Staff.damage 1 to 2"} <= weights.keys()
    assert {weight.kind for weight in weights.values()} == {"point"}
