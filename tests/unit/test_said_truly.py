"""Results and logs say what is so, and no more than is known."""

import msgspec
import pytest
from click.testing import CliRunner

import upperhand
from tests.support.contests import example
from tests.support.rosters import ROSTER
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.batches import Totals
from upperhand.analysis.study.rankings import batch_result
from upperhand.cli.main import main
from upperhand.formats.reading.decoding import convert
from upperhand.jobs.local import run_locally
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.meaning.setups import as_meant
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.setup.adventures import Adventure


def fencing(**attack):
    def side(name, move):
        return {"name": name, "contestants": [{"name": name, "attacks": [{"name": "Sword", **move}]}]}

    return {"sides": [side("Ann", attack), side("Bob", {"damage": 3})]}


@pytest.fixture
def shell(tmp_path):
    def run(command, subject, *options):
        path = tmp_path / "subject.json"
        path.write_bytes(subject if isinstance(subject, bytes) else msgspec.json.encode(subject))
        done = CliRunner().invoke(main, [command, str(path), *options])
        assert done.exit_code == 0, done.output
        return done.output

    return run


def test_a_batch_with_match_ups_left_to_play_names_no_strongest():
    plan = plan_batch(convert({"roster": {"csv": ROSTER}, "trials": 500}, BatchRequest), 7)
    totals = Totals(plan)
    run_locally(plan, threads=1, on_stage=totals.add)
    size = plan.grid.size
    partial = batch_result(plan.grid, [totals.tallies[0], *[None] * (size - 1)])
    assert partial.text == f"With 1 of {size} match-ups played, there is no verdict on the whole."
    assert "no verdict" not in batch_result(plan.grid, totals.tallies).text


@pytest.mark.parametrize(("value", "is_said"), [(3, True), (6, False)])
def test_a_balance_says_so_when_it_takes_the_dice_away(shell, value, is_said):
    options = ("--knob=Ann.damage", "--target=0.5", f"--values={value},{value}", "--trials=500")
    said = shell("balance", fencing(dice="1d8"), *options)
    assert ("is a flat 3 in place of 1d8." in said, "in place of" in said) == (is_said, is_said)


def test_a_sweep_says_so_too():
    sweep = [{"knob": "Ann.damage", "values": [3, 4, 5]}]
    plan = plan_batch(
        convert({"contest": fencing(dice="1d8"), "sweep": sweep, "trials": 200}, BatchRequest), 7
    )
    assert run_locally(plan, threads=1).result.text.count("is a flat 3 in place of 1d8.") == 1


def test_a_balance_for_chips_speaks_of_going_broke(shell):
    game = example("poker-night")
    knob = f"--knob={game['sides'][0]['contestants'][0]['name']}.chips"
    options = ("--measure=ends-down", "--target=0.3", "--values=10,20", "--trials=500")
    said = shell("balance", game, knob, *options)
    assert ("go broke" in said, "down" in said) == (True, False)


def test_foes_who_are_coached_are_not_called_players(shell):
    said = shell("coach", fencing(dice="1d8"), "--side=Bob", "--range", "--trials=500")
    assert "against sharp players" in said
    assert said.index("Sharp foes") < said.index("Sharp players")


def test_a_log_that_is_cut_short_is_verified_only_as_far_as_it_goes(shell):
    contest = upperhand.start(example("duel", seed=1))
    start = contest.export()
    contest.send({"type": "auto", "until": "contest"})
    assert "stops at event 1, before the contest ends" in shell("verify", start)
    assert shell("verify", contest.export()).startswith("Verified: ")
    assert "stops at" not in shell("verify", contest.export())


def test_a_new_scenes_foes_are_not_named_after_it_and_a_stored_scenes_stay_so():
    stored = convert(example("barrow"), Adventure)

    def foes(adventure):
        return [
            (each.name, each.setup.sides[1].name)
            for each in resolve_adventure(adventure).scenes
            if each.setup
        ]

    assert {side for _, side in foes(as_meant(stored)[0])} == {"Foes"}
    assert all(scene == side for scene, side in foes(stored))
