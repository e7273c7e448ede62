"""An adventure's run and its studies on the kernel, in this process."""

from statistics import fmean

import pytest

from tests.support.contests import example
from upperhand.analysis.adventures.run import plan_adventure
from upperhand.analysis.adventures.trials import adventure_trial
from upperhand.analysis.study.balancing import plan_balance
from upperhand.analysis.study.knobs import find_knob, spelt_out
from upperhand.analysis.study.subjects import resolved_of
from upperhand.analysis.study.weighing import plan_weighing
from upperhand.formats.reading.decoding import convert
from upperhand.formats.reading.subjects import read_subject
from upperhand.jobs.local import run_locally
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.adventure_runs import AdventureRequest
from upperhand.schemas.jobs.balances import BalanceRequest
from upperhand.schemas.jobs.weighings import WeighingRequest
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

BARROW = example("barrow")
FIGHTER = {"attacks": [{"name": "Axe", "dice": "1d8"}]}


def day(*scenes):
    return {
        "party": {"contestants": [FIGHTER | {"name": "Hero", "attributes": {"BE": 20}}]},
        "scenes": list(scenes),
    }


def scene(name, **fields):
    return {"name": name, "foes": [FIGHTER | {"name": "Orc", "attributes": {"BE": 7}}], **fields}


def prepared(adventure, **fields):
    return plan_adventure(convert({"adventure": adventure, **fields}, AdventureRequest), 7)


def run(adventure, threads=1, **fields):
    return run_locally(prepared(adventure, **fields), threads=threads).result


def test_the_barrow_has_its_known_odds_and_names_the_scenes_that_kill_and_drain():
    result = run(BARROW, trials=20_000)
    assert result.win_rate == pytest.approx(0.4424, abs=0.015)
    assert [each.reached_rate for each in result.scenes] == pytest.approx([1, 1, 1, 0.3215, 1], abs=0.015)
    assert sum(each.end_rate for each in result.scenes) == pytest.approx(1)
    assert (result.verdict.deadliest_scene, result.verdict.draining_scene) == ("Lair", "Ambush")
    assert "The scene that kills is Lair" in result.verdict.text


def test_the_result_is_that_of_its_trials_played_with_events():
    plan = prepared(BARROW, trials=12)
    result = run_locally(plan, threads=1).result
    trials = [adventure_trial(plan.resolved, 7, number) for number in range(12)]
    assert result.wins == sum(trial.ending == "victory" for trial in trials)
    assert result.rounds.mean == pytest.approx(
        fmean(sum(each.rounds for each in trial.scenes) for trial in trials)
    )
    for counted in result.scenes:
        played = [each for trial in trials for each in trial.scenes if each.index == counted.index]
        assert counted.reached == len(played) > 0
        assert counted.win_rate == fmean(each.won for each in played)
        for seat, hero in enumerate(counted.heroes):
            assert hero.left.mean == pytest.approx(fmean(each.before[seat].left for each in played))
            assert hero.uses == {
                name: fmean(each.before[seat].uses[name] for each in played)
                for name in played[0].before[seat].uses
            }
            assert counted.kind == "rest" or hero.down_rate == fmean(each.after[seat].down for each in played)


def test_with_a_precision_it_stops_at_the_same_trial_on_any_number_of_threads():
    adventure = day(scene("One"), scene("Two"))
    result = run(adventure, precision=0.01)
    assert result == run(adventure, threads=3, precision=0.01)
    assert 0.005 < max(abs(end - result.win_rate) for end in result.interval) <= 0.01


def test_a_scene_that_nothing_leads_to_is_warned_of_and_has_no_figures():
    adventure = day(scene("One", if_won="victory"), scene("Two"))
    assert any("No way leads to Two" in each for each in prepared(adventure).warnings)
    result = run(adventure, trials=100)
    assert (result.scenes[1].reached, result.scenes[1].win_rate, result.scenes[1].heroes) == (0, None, [])
    assert result.verdict.draining_scene is None


def test_a_party_that_arrives_with_nobody_standing_is_defeated_there():
    giant = FIGHTER | {"armor": 50}
    result = run(day({"name": "Rout", "foes": [giant], "if_lost": "Cell"}, scene("Cell")), trials=50)
    cell = result.scenes[1]
    assert (cell.defeat_rate, cell.fight, cell.heroes[0].down_rate, cell.heroes[0].standing_rate) == (
        1,
        None,
        1,
        0,
    )
    assert result.verdict.deadliest_scene == "Rout"


@pytest.mark.parametrize(
    ("text", "field", "label"),
    [
        ("Lair.Goblin.count", "scenes[4].foes[1].count", "the Goblin (Lair) count"),
        ("dragon.BE", "scenes[4].foes[0].attributes.BE", "the BE of Dragon (Lair)"),
        ("Ambush.count", "scenes[0].foes[0].count", "the Goblin (Ambush) count"),
        ("Breather.percent", "scenes[1].rest.percent", "Breather's percent of healing"),
        ("Breather.rest.percent", "scenes[1].rest.percent", "Breather's percent of healing"),
        ("scenes[1].rest.percent", "scenes[1].rest.percent", "Breather's percent of healing"),
        ("Parley.max_rounds", "scenes[2].max_rounds", "Parley's round limit"),
        ("Fighter.Persuade", "party.contestants[0].skills.Persuade", "Fighter's Persuade"),
        ("max_rounds", "max_rounds", "the round limit"),
    ],
)
def test_a_knob_is_found_in_an_adventure(text, field, label):
    adventure = convert(BARROW, Adventure)
    knob = find_knob(spelt_out(adventure, resolved_of(adventure)), text, "knob")
    assert (knob.field, knob.label) == (field, label)


@pytest.mark.parametrize(
    ("fields", "field", "said"),
    [
        ({"knob": "Goblin.count"}, "knob", "Ambush.Goblin, Lair.Goblin"),
        ({"knob": "Breather.days"}, "knob", "Breather.percent"),
        ({"side": "Lair"}, "side", "Party"),
        ({"contest": example("duel")}, "adventure", "not both"),
        ({"adventure": None}, "contest", "nothing to play"),
        ({"adventure": day(scene("One", if_won="Nowhere"))}, "adventure.scenes[0].if_won", "Nowhere"),
    ],
)
def test_a_bad_study_of_an_adventure_is_refused_at_its_field(fields, field, said):
    request = {"adventure": BARROW, "knob": "Dragon.BE", "target": 0.5} | fields
    with pytest.raises(Invalid) as refusal:
        plan_balance(convert(request, BalanceRequest), 7)
    assert (refusal.value.field, said in refusal.value.detail) == (field, True)


def test_a_balance_finds_the_rest_that_gives_the_wanted_odds():
    def with_rest(percent):
        return day(
            scene("One"),
            scene("Two"),
            {"name": "Nap", "rest": {"percent": percent}},
            scene("Three"),
            scene("Four"),
        )

    target = run(with_rest(30), trials=40_000).win_rate
    request = {
        "adventure": with_rest(5),
        "knob": "Nap.percent",
        "target": target,
        "values": [5, 30, 80],
        "trials": 10_000,
    }
    result = run_locally(plan_balance(convert(request, BalanceRequest), 7), threads=1).result
    assert (result.value, result.reached, result.contest) == (30, True, None)
    assert result.adventure.scenes[2].rest.percent == result.written.adventure.scenes[2].rest.percent == 30


def test_a_weighing_measures_a_point_over_the_whole_day():
    adventure = day(scene("One"), scene("Two"))
    request = {"adventure": adventure, "contestants": ["Hero", "Two.Orc"], "trials": 3_000}
    result = run_locally(plan_weighing(convert(request, WeighingRequest), 7), threads=1).result
    weights = {(each.contestant, each.label): each.change for each in result.weights}
    assert result.win_rate == run(adventure, trials=3_000).win_rate
    assert weights["Hero", "armor 0 to 1"] > 0.02 > -0.005 > weights["Two.Orc", "armor 0 to 1"]


def test_a_file_is_an_adventure_if_it_has_scenes():
    assert isinstance(
        read_subject(b"party: {contestants: [{}]}\nscenes: [{name: A, foes: [{}]}]", "a.yaml"), Adventure
    )
    assert isinstance(read_subject(b'{"sides": []}', "a.json"), Setup)
    with pytest.raises(Invalid, match="scenes"):
        read_subject(b"party: {contestants: [{}]}", "a.yaml")
