"""What a simulation and its studies tell a game master of a whole fight."""

import csv
import io
from collections import deque

import pytest
from msgspec import json as msgspec_json

from tests.support.contests import example
from tests.support.simulations import resolved
from upperhand.analysis.simulations.simulation import plan_simulation
from upperhand.analysis.simulations.verdicts import danger_of
from upperhand.analysis.study.balancing import plan_balance
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.knobs import can_be_played, find_knob, list_knobs, spelt_out, turn
from upperhand.analysis.study.subjects import resolved_of
from upperhand.analysis.study.weighing import plan_weighing
from upperhand.cli.simulation_report import print_contest
from upperhand.formats.reading.decoding import convert
from upperhand.formats.study_tables import balance_csv, simulation_csv
from upperhand.jobs.local import run_locally
from upperhand.rules.trial import trial_steps
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.balances import BalanceRequest
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.jobs.simulations import SimulationRequest
from upperhand.schemas.jobs.weighings import WeighingRequest
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

DRAGON, DUEL = example("dragon"), example("duel")
AXE = [{"name": "Axe", "dice": "1d8"}]


def to_builtins(value):
    return msgspec_json.decode(msgspec_json.encode(value))


def simulate(contest, trials=4_000, **fields):
    plan = plan_simulation(convert({"contest": contest, "trials": trials, **fields}, SimulationRequest), 7)
    return run_locally(plan, threads=1).result


def balance(contest, knob, target, **fields):
    request = {"contest": contest, "knob": knob, "target": target, "trials": 3_000, **fields}
    return run_locally(plan_balance(convert(request, BalanceRequest), 7), threads=1).result


def batch(seed=7, **fields):
    return run_locally(plan_batch(convert(fields, BatchRequest), seed), threads=1).result


def fight(party, foes):
    return {"sides": [{"name": "Party", "contestants": party}, {"name": "Foes", "contestants": foes}]}


def spelt(name, kind=Setup):
    subject = convert(example(name), kind)
    return spelt_out(subject, resolved_of(subject))


def test_the_figures_of_each_contestant_are_those_of_the_trials_played_with_events():
    setup, trials = resolved(example("rooftop")), 20
    result = simulate(example("rooftop"), trials)
    ends = [deque(trial_steps(setup, 7, trial), maxlen=1)[0][1] for trial in range(trials)]
    for seat, each in enumerate(result.contestants):
        outs = [end.fighters[seat].out for end in ends]
        left = sorted(end.fighters[seat].traits[setup.harms] for end in ends)
        assert each.down_rate == outs.count("down") / trials
        assert each.down_rate + each.fled_rate == pytest.approx(each.out_rate)
        assert (each.left.mean, each.left.p10, each.left.p50, each.left.p90) == (
            sum(left) / trials,
            left[1],
            left[9],
            left[17],
        )
        assert sum(move.damage for move in each.moves) == pytest.approx(each.damage_dealt)


def test_a_party_that_flees_at_the_first_scratch_is_not_said_to_go_down():
    coward = {
        "name": "Coward",
        "count": 2,
        "attributes": {"BE": 40},
        "attacks": AXE,
        "tactics": {"yield_at": 39},
    }
    result = simulate(fight([coward], [{"attributes": {"BE": 60}, "attacks": AXE}]))
    party = result.sides[0]
    assert party.any_out_rate > 0.95
    assert (party.any_down_rate, party.all_down_rate, result.verdict.danger) == (0, 0, "safe")
    assert "Nobody on that side went down" in result.verdict.text
    assert "Counting those who flee" in result.verdict.text


def test_a_sure_win_that_costs_someone_is_hard_and_nothing_else():
    party = [
        {"name": "Page", "attributes": {"BE": 1}, "attacks": AXE},
        {"name": "Golem", "armor": 50, "attacks": AXE},
    ]
    verdict = simulate(fight(party, [{"attributes": {"BE": 40}, "attacks": AXE}])).verdict
    assert (verdict.grade, verdict.headline) == ("hard", "Hard")
    assert (verdict.difficulty, verdict.danger) == ("trivial", "deadly"), "deprecated, and unchanged"
    assert verdict.text.startswith("Hard for Party: they win")
    assert not {"deadly", "trivial"} & set(verdict.text.lower().split())
    assert "with the tactics as written" in verdict.text


def test_a_fall_counts_towards_the_danger_though_a_healer_undoes_it():
    raise_up = {"name": "Raise", "heals": 5, "revives": True}
    party = [
        {"name": "Page", "attributes": {"BE": 1}, "attacks": AXE},
        {"name": "Saint", "armor": 50, "actions": 2, "attacks": AXE, "aids": [raise_up]},
    ]
    result = simulate(fight(party, [{"attributes": {"BE": 40}, "attacks": AXE}]))
    assert result.verdict.any_down_rate < 0.05 < 0.6 < result.verdict.any_fell_rate
    assert (result.verdict.danger, result.contestants[1].healing_given > 1) == ("deadly", True)


@pytest.mark.parametrize(
    ("fell", "grade"), [(1, "safe"), (10, "slight"), (30, "risky"), (60, "dangerous"), (61, "deadly")]
)
def test_danger_goes_by_the_trials_in_which_someone_falls(fell, grade):
    assert danger_of(fell, 100) == grade


def test_a_cook_off_is_worded_as_a_contest_and_its_rows_are_not_zeros():
    result = simulate(example("combat-cooking"))
    assert (result.verdict.difficulty, result.verdict.headline) == ("hard", "An edge")
    assert "Hard" not in result.verdict.text
    albert, betty = result.contestants
    assert albert.advantage_won > betty.advantage_won > 0
    assert albert.hit_rate > betty.hit_rate > 0


def test_four_equal_cooks_have_an_even_contest():
    sides = [{"contestants": [{}]}] * 4
    assert simulate({"stakes": "advantage", "sides": sides}, 20_000).verdict.headline == "An even contest"


def test_time_at_the_table_is_the_exchanges_at_the_pace_asked():
    time = simulate(example("combat-cooking"), 100, minutes_per_exchange=2.5).table_time
    assert (time.exchanges, time.minutes) == (2, 5)


def test_copies_are_grouped_and_can_be_unfolded(capsys):
    result = simulate(DRAGON, 500)
    (group,) = result.groups
    goblins = [each for each in result.contestants if each.id in group.copies]
    assert [each.label for each in goblins] == ["Goblin 1", "Goblin 2", "Goblin 3"]
    assert group.damage_dealt == pytest.approx(sum(each.damage_dealt for each in goblins) / 3)
    for unfold, rows in ((False, 1), (True, 3)):
        print_contest(result, unfold)
        assert capsys.readouterr().out.count("Goblin") == rows
    table = list(csv.DictReader(io.StringIO(simulation_csv(result))))
    assert (table[5]["contestant"], float(table[5]["down_rate"])) == ("Goblin 1", goblins[0].down_rate)


def test_namesakes_with_other_sheets_are_not_copies():
    orcs = [{"name": "Orc", "attacks": AXE}, {"name": "Orc", "armor": 1, "attacks": AXE}]
    assert simulate(fight([{"attacks": AXE}], orcs), 10).groups == []


def test_equal_sheets_have_no_strongest_on_any_seed():
    for seed in range(0, 60, 3):
        result = batch(seed, roster=[{"name": "Twin", "attacks": AXE}] * 3)
        assert "strongest" not in result.text
        assert [row.noise for row in result.ranking] == [True, True, False]


def test_a_ranking_tells_a_real_gap_from_noise():
    twin = {"name": "Twin", "attacks": AXE}
    result = batch(roster=[twin, twin, twin | {"name": "Champion", "armor": 2}])
    assert [row.noise for row in result.ranking] == [False, True, False]
    assert result.text.startswith("Champion is the strongest")
    assert "Level at the bottom" in result.text


def test_a_round_robin_plays_the_new_fields_and_refuses_a_row_that_comes_late():
    plain = {"name": "Plain", "attacks": AXE}
    rows = [plain, plain | {"name": "Quick", "actions": 2}, plain | {"name": "Dazed", "surprised": True}]
    assert [row.name for row in batch(roster=rows).ranking] == ["Quick", "Plain", "Dazed"]
    with pytest.raises(Invalid) as refusal:
        batch(roster=[plain, plain | {"arrives": 2}])
    assert refusal.value.field == "roster[1].arrives"


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("Dragon.actions", "sides[1].contestants[0].actions", 2),
        ("Goblin.arrives", "sides[1].contestants[1].arrives", 3),
        ("Dragon.Breath.recharge", "sides[1].contestants[0].attacks[0].recharge", 2),
        ("Dragon.Breath.damage", "sides[1].contestants[0].attacks[0].damage", 6),
        ("Dragon.Burning.damage", "sides[1].contestants[0].attacks[0].inflicts.damage", 1),
        ("Priest.Bless.Blessed.rounds", "sides[0].contestants[2].aids[1].grants.rounds", 3),
        ("Priest.Mend.heals", "sides[0].contestants[2].aids[0].heals", 8),
        ("Priest.Mend.tax", "sides[0].contestants[2].aids[0].tax", 2),
        ("Priest.Prayer", "sides[0].contestants[2].skills.Prayer", 4),
        ("Wizard.Fireball.targets", "sides[0].contestants[3].attacks[0].targets", 4),
        ("Wizard.foes_at_least", "sides[0].contestants[3].tactics.plan[0].when.foes_at_least", 3),
    ],
)
def test_a_knob_turns_the_numbers_of_a_whole_fight(text, field, value):
    setup = spelt("dragon")
    knob = find_knob(setup, text, "knob")
    assert (knob.field, knob.value) == (field, value)
    assert find_knob(turn(setup, knob.path, 5), text, "knob").value == 5


@pytest.mark.parametrize(("name", "kind"), [("dragon", Setup), ("rooftop", Setup), ("barrow", Adventure)])
def test_every_listed_knob_is_found_by_its_name_and_plays_at_its_value(name, kind):
    subject = spelt(name, kind)
    listed = list_knobs(subject).items
    assert len({each.name for each in listed}) == len(listed) > 80
    for each in listed[:: 1 if kind is Setup else 5]:
        knob = find_knob(subject, each.name, "knob")
        assert (knob.name, knob.value) == (each.name, each.value)
        assert each.value is None or can_be_played(subject, knob, each.value)


def test_a_condition_can_be_swept_through_a_mere_marker():
    subject = spelt("dragon", Setup)
    assert can_be_played(subject, find_knob(subject, "Priest.Blessed.modifier", "knob"), 0)


@pytest.mark.parametrize(
    ("measure", "target"), [("any_fell_rate", 0.5), ("any_down_rate", 0.5), ("rounds", 5)]
)
def test_a_balance_aims_at_casualties_or_at_length(measure, target):
    result = balance(
        DRAGON, "Dragon.BE", target, measure=measure, values=list(range(10, 70, 4)), tolerance=0.08
    )
    alone = simulate(to_builtins(result.contest), 3_000, seed=result.confirmation_seed)
    measured = alone.rounds.mean if measure == "rounds" else getattr(alone.sides[0], measure)
    assert result.reached
    assert result.confirmed.measured == measured == pytest.approx(target, rel=0.16)
    assert measure in balance_csv("Dragon.BE", result, measure).splitlines()[0]


def test_a_balance_that_runs_out_of_range_offers_one_that_holds_the_target():
    short = balance(DUEL, "Orc.BE", 0.2, values=[4, 5, 6])
    assert (short.outcome, short.try_values[0]) == ("out_of_reach", 6)
    assert f"Try the values from 6 to {short.try_values[-1]}" in short.text
    assert "Orc.BE" not in short.text
    assert balance(DUEL, "Orc.BE", 0.2, values=short.try_values).reached


def test_no_range_is_offered_where_there_is_none_or_it_would_not_help():
    assert "goes no further" in balance(DUEL, "Orc.armor", 0.99).text
    idle = balance(DUEL, "Orc.MI", 0.9)
    assert (idle.try_values, "makes no clear difference" in idle.text) == (None, True)


def test_a_weighing_tries_the_new_numbers_and_keeps_to_the_terms():
    contest = DRAGON | {"damage_dice": "sheet", "effort": "after", "max_effort": 1}
    request = {"contest": contest, "contestants": ["Priest", "Dragon"], "side": "Party", "trials": 1_000}
    result = run_locally(plan_weighing(convert(request, WeighingRequest), 7), threads=1).result
    weights = {(each.contestant, each.label): each for each in result.weights}
    assert weights["Dragon", "actions 2 to 3"].change < -0.15
    assert weights["Dragon", "Breath.recharge 2 to 1"].change < 0
    assert {("Priest", "Mend.heals 8 to 9"), ("Priest", "Bless.Blessed.modifier 2 to 3")} <= weights.keys()
    assert "damage_dice" not in {each.kind for each in result.weights}
    assert {each.label for each in result.weights if each.kind == "effort"} == {"effort 0 to 1"}


def test_a_few_values_that_make_no_difference_get_the_usual_range():
    assert balance(DRAGON, "Goblin.count", 0.2, values=[1, 2], trials=500).try_values == list(range(1, 21))


def test_a_balance_holds_its_target_against_sharp_players():
    # As written the hero stabs with the dagger, and a player would use the maul.
    hero = {"name": "Hero", "attacks": [{"name": "Dagger", "damage": 2}, {"name": "Maul", "damage": 7}]}
    contest = fight([hero], [{"name": "Orc", "attacks": AXE}]) | {
        "die": "1d20",
        "effort": "off",
        "max_improvise": 0,
    }
    plain, sharp = (balance(contest, "Orc.BE", 0.5, sharp=sharp, tolerance=0.1) for sharp in (False, True))
    assert (sharp.reached, sharp.value > 2 * plain.value) == (True, True)
    assert "with sharp tactics" in sharp.verdict.text
    for played, point in ((sharp.sharp.contest, sharp.confirmed), (sharp.contest, sharp.sharp.as_written)):
        assert simulate(to_builtins(played), 3_000, seed=sharp.confirmation_seed).sides[0].wins == point.wins
    assert sharp.sharp.as_written.win_rate < 0.2
    with pytest.raises(Invalid, match="choose Hero's effort themselves"):
        balance(contest, "Hero.effort", 0.5, sharp=True)


def test_the_verdict_names_the_foe_whom_the_usual_aim_leaves_for_last():
    hag = {"name": "Hag", "attributes": {"BE": 20}, "attacks": AXE}
    leech = {"name": "Leech", "count": 3, "attributes": {"BE": 5}, "attacks": AXE}

    def text(foes, **tactics):
        return simulate(fight([{"attacks": AXE, "tactics": tactics}], foes), 50).verdict.text

    assert "leave Hag for last" in text([hag, leech])
    assert "for last" not in text([leech])
    assert "for last" not in text([hag, leech | {"rank": "back"}])
    assert "for last" not in text([hag, leech], target="strongest")
    assert "for last" not in text([hag, leech], plan=[{"use": "Axe", "when": {"target_is": "Hag"}}])


def test_a_balance_says_where_its_knob_changes_who_is_attacked_first():
    foes = [
        {"name": name, "attributes": {"BE": health}, "attacks": AXE}
        for name, health in (("Hag", 20), ("Leech", 5))
    ]

    def text(values):
        request = {"contest": fight([{"attacks": AXE}], foes), "knob": "Hag.BE", "target": 0.5, "trials": 50}
        return run_locally(plan_balance(convert(request | {"values": values}, BalanceRequest), 1)).result.text

    assert "Between 4 and 6 it changes which foe is the weakest" in text([4, 6, 8])
    assert "weakest" not in text([6, 8, 10])
