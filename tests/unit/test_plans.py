"""Plans, played on the real kernel in this process."""

import json
from pathlib import Path

import msgspec
import pytest

from tests.support.contests import example
from tests.support.simulations import resolved, stalemate
from upperhand.analysis.counting.precision import enough_trials
from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.analysis.planning.plans import Cell, JobPlan, Pair, Stage, StartingPoint
from upperhand.analysis.simulations.simulation import SimulationPlan
from upperhand.history.trial_log import TrialReplay
from upperhand.jobs.local import run_locally
from upperhand.jobs.play import play
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack_setup
from upperhand.rules.trial import trial_steps

DUEL = resolved(example("duel"))
EXACT = json.loads((Path(__file__).parents[1] / "fixtures" / "expected.json").read_text())["duel.json"]


class OneStage(JobPlan):
    stage: Stage

    def stages(self):
        return (yield self.stage)


def simulate(setup=DUEL, threads=None, **fields):
    return run_locally(SimulationPlan(setup=setup, **fields), threads=threads)


@pytest.mark.parametrize("precision", [None, 0.004])
def test_the_result_is_the_same_on_any_number_of_threads(precision):
    runs = [simulate(seed=3, trials=200_000, precision=precision, threads=threads) for threads in (1, 2, 7)]
    assert len({msgspec.json.encode(run.result) for run in runs}) == 1


def test_cells_that_share_chunks_each_get_their_own_trials():
    stage = Stage(cells=40, trials=3_001, cell=lambda index: Cell(StartingPoint(DUEL), index), first=17)
    tallies = run_locally(OneStage(stage), threads=3).result
    for index, tally in enumerate(tallies):
        whole = engine.run(pack_setup(DUEL), index, 17, 3_001)
        assert (set(tally.endings), tally.dealt) == (set(whole.endings), whole.dealt)


def test_a_chunk_stops_when_its_time_is_up_but_always_plays_something():
    stage = Stage(
        cells=1, trials=10**6, cell=lambda _: Cell(StartingPoint(resolved(stalemate(128, 1_000))), 1)
    )
    played = play(stage, 5, stage.size, seconds=0)
    assert 1 <= played.counts[0].trials == played.reached - 5 <= 8


def test_a_pair_counts_the_trials_that_a_change_turned():
    stronger = example("duel")
    stronger["sides"][0]["contestants"][0]["armor"] = 1
    starts = StartingPoint(resolved(stronger)), StartingPoint(DUEL)
    (paired,) = run_locally(OneStage(Stage(1, 30_000, lambda _: Pair(*starts, seed=4)))).result
    changed, usual = (wins_by_side(engine.run(pack_setup(start.source), 4, 0, 30_000)) for start in starts)
    assert paired.wins == changed
    assert paired.gained[0] - paired.lost[0] == changed[0] - usual[0] > 0
    assert paired.gained[0] == paired.lost[1]


def test_stopping_early_gives_the_result_of_that_many_trials():
    early = simulate(seed=5, trials=10**9, precision=0.005)
    trials = early.progress.trials_done
    assert 30_000 < trials < 1.4 * enough_trials(0.005)
    assert all(abs(end - side.win_rate) <= 0.005 for side in early.result.sides for end in side.interval)
    assert simulate(seed=5, trials=trials).result == early.result


@pytest.mark.parametrize("fields", [{"trials": 2_000}, {"trials": 10**6, "precision": 0.0183}])
def test_intervals_cover_the_exact_odds_about_95_times_in_100(fields):
    """At this precision the duel's rate decides at which look a run stops, which is what could bias it."""
    runs = [simulate(seed=seed, threads=1, **fields) for seed in range(1_000)]
    intervals = [run.result.sides[0].interval for run in runs]
    assert 930 <= sum(low <= EXACT["win_rates"][0] <= high for low, high in intervals) <= 970
    assert (len({run.progress.trials_done for run in runs}) > 1) == ("precision" in fields)


def test_a_replay_gives_the_state_before_any_of_its_steps():
    setup = resolved(stalemate(4, 200))
    replay = TrialReplay(setup, 1, 0)
    while not replay.finished:
        replay.advance()
    earlier = None
    for events, contest in trial_steps(setup, 1, 0):
        assert replay.before(events[0].seq) == replay.before(events[-1].seq) == earlier
        earlier = contest
    assert replay.steps > 3
