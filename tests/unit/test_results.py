"""From tallies to intervals, notable trials and a verdict."""

import random
from functools import reduce

import pytest

from tests.support.contests import example
from tests.support.simulations import resolved
from upperhand.analysis.counting.intervals import paired_interval, wilson
from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.simulations.results import notable_trials, result_of
from upperhand.analysis.simulations.verdicts import difficulty_of, verdict_of
from upperhand.cli.simulation_report import HISTOGRAM_ROWS, histogram_rows
from upperhand.cli.terminal import plain
from upperhand.schemas.jobs.simulations import Notable
from upperhand.schemas.jobs.tally import Ending, Tally

DUEL = resolved(example("duel"))


def one_duel(trial, winner, rounds):
    out = [int(winner == 1), int(winner == 0)]
    return Tally(
        trials=1,
        exchanges=2 * rounds,
        round_limit=int(winner == -1),
        endings=[Ending(winner, rounds, 1, trial)],
        any_out=out,
        all_out=out,
        out=out,
        dealt=[3, 5],
        taken=[5, 3],
        fatigue=[1, 0],
    )


def duels(*endings):
    return reduce(merge, [one_duel(trial, *ending) for trial, ending in enumerate(endings)])


def test_tallies_merge_to_the_same_in_any_order():
    rng = random.Random(1)
    parts = [one_duel(trial, rng.randint(-1, 1), rng.randint(1, 4)) for trial in range(60)]
    whole = reduce(merge, parts)
    rng.shuffle(parts)
    assert merge(reduce(merge, parts[:25]), reduce(merge, parts[25:])) == whole
    assert sum(ending.count for ending in whole.endings) == whole.trials == 60


def test_the_interval_is_wilsons():
    assert wilson(70_000, 100_000) == pytest.approx([0.6972, 0.7028], abs=5e-5)
    assert wilson(0, 10) == pytest.approx([0, 0.2775], abs=5e-5)
    assert wilson(10, 10) == pytest.approx([0.7225, 1], abs=5e-5)


def test_a_paired_interval_covers_the_true_change_about_95_times_in_100():
    rng, covered = random.Random(2), 0
    for _ in range(1_000):
        pairs = rng.choices("+-=", [6, 2, 92], k=500)
        low, high = paired_interval(pairs.count("+"), pairs.count("-"), 500)
        covered += low <= 0.04 <= high
    assert 930 <= covered <= 970


def test_notable_trials_are_the_first_of_their_kind():
    tally = duels((1, 9), (1, 2), (0, 4), (1, 4), (1, 4), (0, 2), (1, 9))
    assert notable_trials(tally) == Notable(typical=3, shortest=1, longest=0, upset=2)


def test_there_is_no_upset_when_only_one_side_ever_wins():
    assert notable_trials(duels((1, 3), (-1, 100), (-1, 100))) == Notable(
        typical=1, shortest=0, longest=1, upset=None
    )


def test_a_result_gives_means_per_trial():
    result = result_of(DUEL, duels((0, 2), (1, 4), (1, 4), (-1, 100)))
    assert [side.wins for side in result.sides] == [1, 2]
    assert (result.draws, result.round_limit, result.rounds.mean) == (1, 1, 27.5)
    assert result.rounds.histogram == {"2": 1, "4": 2, "100": 1}
    knight = result.contestants[0]
    assert (knight.out_rate, knight.damage_dealt, knight.damage_taken, knight.fatigue) == (0.5, 3, 5, 1)


def test_the_verdict_says_how_hard_who_goes_down_and_how_long():
    tally = duels((0, 2), (0, 3), (0, 3), (1, 5))
    verdict = verdict_of(DUEL, tally)
    assert verdict.text == (
        "Medium for Knight: they win 75 % of trials. Knight goes down in 25 %. "
        "Expect about 3 rounds; most take 2 to 5."
    )
    assert verdict.warning is None
    assert verdict_of(DUEL, tally, side=1).text.startswith("Deadly for Orc: they win 25 %")


def test_the_verdict_warns_when_many_trials_reach_the_round_limit():
    assert "round limit" in verdict_of(DUEL, duels(*[(0, 2)] * 49, (-1, 100))).warning


def test_the_verdict_never_rounds_a_risk_away():
    text = verdict_of(DUEL, duels(*[(0, 2)] * 999, (1, 2))).text
    assert "win over 99 %" in text
    assert "goes down in under 1 %" in text


@pytest.mark.parametrize(
    ("wins", "decided", "grade"),
    [
        (100, 100, "trivial"),
        (90, 100, "easy"),
        (70, 100, "medium"),
        (35, 70, "hard"),
        (5, 100, "deadly"),
        (4, 100, "hopeless"),
        (40, 49, "stalemate"),
        (0, 0, "stalemate"),
    ],
)
def test_difficulty_goes_by_the_trials_that_somebody_won(wins, decided, grade):
    assert difficulty_of(wins, decided, 100) == grade


@pytest.mark.parametrize("histogram", [{1: 5}, {2: 9_000, 3: 999, 800: 1}, dict.fromkeys(range(1, 1_001), 3)])
def test_a_printed_histogram_is_short_and_holds_every_trial(histogram):
    rows = histogram_rows(histogram, sum(histogram.values()))
    assert len(rows) <= HISTOGRAM_ROWS + 1
    assert sum(count for _, count in rows) == sum(histogram.values())


def test_control_characters_are_spelled_out_for_a_terminal():
    assert plain("Zoë\x1b[2J\n\x9b") == "Zoë\\x1b[2J\\n\\x9b"
