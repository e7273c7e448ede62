"""What saves a job work must change no result."""

import msgspec
import pytest
from msgspec import convert

from tests.support.contests import example
from tests.support.rosters import npcs
from tests.support.simulations import resolved
from upperhand.analysis import kinds
from upperhand.analysis.counting.precision import is_precise
from upperhand.analysis.counting.tallies import gist, merge
from upperhand.analysis.planning.plans import Pair, Stage, StartingPoint
from upperhand.analysis.study import batch_requests
from upperhand.analysis.study.rankings import batch_result
from upperhand.jobs import counters
from upperhand.jobs.local import run_locally
from upperhand.jobs.play import play
from upperhand.jobs.processes import PlayingProcess
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack_setup


def batch(rows, **fields):
    return kinds.BATCH.plan(
        convert({"roster": {"csv": npcs(rows)}, "seed": 1, **fields}, kinds.BATCH.request_type)
    )


def test_by_default_a_matchup_ends_at_the_first_thousand_trials_that_know_it_to_a_point():
    plan = batch(5)
    done = run_locally(plan, threads=3)
    assert done.progress.trials_done == sum(count.trials for count in done.counts)
    assert len({count.trials for count in done.counts}) > 2
    for index, count in enumerate(done.counts):
        packed, seed = pack_setup(plan.setup(index)), plan.grid.seed(1, index)
        looks = (engine.run(packed, seed, 0, size, details=True) for size in range(1_000, 10_001, 1_000))
        assert count == next(each for each in looks if is_precise(each, 0.01))
    assert batch_result(plan.grid, list(map(gist, done.counts))) == done.result


def test_given_trials_are_played_in_full():
    assert {count.trials for count in run_locally(batch(5, trials=3_000), threads=1).counts} == {3_000}


def test_a_matchup_that_is_interrupted_ends_where_it_would_have():
    stage = next(batch(5).stages())
    counts, reached, chunks = {}, 0, 0
    while reached < stage.size:
        played = play(stage, reached, stage.size, 0, earlier=counts.get(stage.resumes(reached)))
        for cell, count in played.counts.items():
            counts[cell] = merge(counts[cell], count) if cell in counts else count
        reached, chunks = played.reached, chunks + 1
    assert chunks > 2 * stage.cells
    assert counts == play(stage, 0, stage.size, 600).counts


def test_another_process_plays_a_later_stage_as_this_one_does():
    plan = batch(4, precision=0.005)
    stages = plan.stages()
    first = next(stages)
    past = [list(play(first, 0, first.size, 600).counts.values())]
    second, process = stages.send(past[0]), PlayingProcess()
    try:
        process.take_on(plan)
        assert (
            process.play(past, 0, second.size, 600, None).counts == play(second, 0, second.size, 600).counts
        )
    finally:
        process.end()


def test_a_weighing_plays_its_baseline_once_and_no_change_that_the_kernel_cannot_see(monkeypatch):
    changes = [example("duel") for _ in range(3)]
    for change, field in zip(changes, ({"armor": 1}, {"armor": 2}, {"skills": {"Knitting": 3}}), strict=True):
        knight = change["sides"][0]["contestants"][0]
        knight |= {
            name: knight.get(name, {}) | new if name == "skills" else new for name, new in field.items()
        }
    usual, played, run_each = StartingPoint(resolved(example("duel"))), [], counters._run_each
    monkeypatch.setattr(counters, "_run_each", lambda *args: played.append(args[-1]) or run_each(*args))
    stage = Stage(3, 500, lambda index: Pair(StartingPoint(resolved(changes[index])), usual, seed=811))
    pairs = play(stage, 0, stage.size, 600).counts.values()
    assert sum(played) == 3 * 500
    assert [sum(pair.gained) > 0 for pair in pairs] == [True, True, False]


def test_skipping_idle_changes_leaves_an_adventures_weights_as_they_were(monkeypatch):
    request = {"adventure": example("barrow"), "contestants": ["Priest"], "trials": 200, "seed": 1}
    plan = kinds.WEIGHING.plan(convert(request, kinds.WEIGHING.request_type))
    skipping = run_locally(plan, threads=1).result
    monkeypatch.setattr(counters, "_plays_alike", lambda *_: False)
    assert run_locally(plan, threads=1).result == skipping


@pytest.mark.parametrize("first", ["Fencing", "FENCING", "fencing"])
def test_a_sheet_that_was_met_before_still_takes_the_spelling_of_those_ahead_of_it(first):
    sides = [{"contestants": [{"skills": {name: 1}}]} for name in (first, "Fencing")]
    assert [list(side.contestants[0].skills) for side in resolved({"sides": sides}).sides] == [[first]] * 2


def test_a_roster_too_long_for_all_to_meet_is_ranked_as_if_they_had(monkeypatch):
    whole = {each.row: each.win_rate for each in run_locally(batch(40, trials=200), threads=1).result.ranking}
    monkeypatch.setattr(batch_requests, "BATCH_MATCHUPS", 400)
    plan = batch(40, trials=200)
    assert msgspec.json.decode(msgspec.json.encode(plan), type=type(plan)) == plan
    assert len({plan.grid.place(index) for index in range(plan.grid.size)}) == 400
    result = run_locally(plan, threads=1).result
    assert {each.matchups for each in result.ranking} == {20}
    assert sum(each.interval[0] <= whole[each.row] <= each.interval[1] for each in result.ranking) >= 35
    assert max(abs(each.win_rate - whole[each.row]) for each in result.ranking) < 0.05
    assert "Each row met 20 of the other 39" in result.text
