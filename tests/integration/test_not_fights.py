"""Every question works on a chase, a trial and a poker night, and is answered in their own words."""

import re

import pytest

import upperhand
from tests.support.contests import Table, example
from tests.support.simulations import simulate

KNOBS = {"chase": "Thief.head_start", "trial": "Defense.head_start", "poker-night": "Cardsharp.chips"}
WORDS = {"chase": "ground|escape", "trial": "sympathy|acquittal", "poker-night": "chips|broke"}
OF_FIGHTS = re.compile("fell|goes down|damage|fled|advantage")

each_example = pytest.mark.parametrize("name", KNOBS)


@each_example
def test_the_verdict_the_log_and_the_recap_use_its_words(client, name):
    simulation, table = (
        simulate(client, example(name), trials=2000, seed=1),
        Table(client, example(name, seed=1)),
    )
    assert simulation["warnings"] == []
    table.play("auto", until="contest")
    told = " ".join(event["text"] for event in table.events())
    for text in (simulation["result"]["verdict"]["text"], table.read("/recap")["text"], told):
        assert re.search(WORDS[name], text), text
        assert not OF_FIGHTS.search(text), text
    assert upperhand.verify(table.read("/export")).rolls_checked


@each_example
def test_odds_advice_and_an_adventure_agree_with_a_simulation(client, name):
    setup = example(name)
    setup["sides"] = first, second = setup["sides"][:2]
    rate = simulate(client, setup, trials=20_000, seed=1)["result"]["sides"][0]["win_rate"]
    table = Table(client, setup | {"seed": 1})
    assert table.read("/odds")["sides"][0]["win_rate"] == pytest.approx(rate, abs=0.02)
    if table.state()["phase"] == "initiative":
        table.play("initiative")
    due = table.state()["awaiting"][0]
    best = table.read("/advice", contestant=due["contestant"])["choices"][0]["command"]
    table.play(**best)

    def race(side):
        return {field: side.pop(field) for field in ("head_start", "lead", "goal") if field in side}

    scene = {"name": "It", "foes": second["contestants"], "for_party": race(first), "for_foes": race(second)}
    adventure = {field: value for field, value in setup.items() if field != "sides"}
    day = upperhand.simulate(adventure | {"party": first, "scenes": [scene]}, trials=20_000, seed=1)
    assert day.win_rate == rate


@each_example
def test_it_can_be_balanced_swept_and_weighed(name):
    setup, knob = example(name), KNOBS[name]
    (chosen,) = (row for row in upperhand.balance(setup, knob, 0.6, seed=1).rows() if row["chosen"])
    assert chosen["win_rate"] == pytest.approx(0.6, abs=0.04)
    less, more = upperhand.batch(contest=setup, sweep={knob: [1, 15]}, trials=2000, seed=1).rows()
    assert less["win_rate"] + 0.05 < more["win_rate"]
    assert upperhand.weigh(setup, trials=2000, seed=1).rows()[0]["change"] > 0.05


def test_the_coach_keeps_a_ploy_for_the_round_in_which_it_gains_most():
    setup = example("trial", skill=["Oratory", "Singing"])
    setup["sides"][0]["contestants"] = [
        {
            "name": "Advocate",
            "qualities": {"Oratory": "Superior", "Singing": "Terrible"},
            "attacks": [{"name": "Plea", "skill": "Oratory", "ploy": 1, "uses": 1}],
        }
    ]
    del setup["sides"][1]["contestants"][1]
    assert "round 2" in str(upperhand.coach(setup, side="Defense", seed=1).rows())


def test_a_hidden_sheet_shows_its_chips_and_nothing_else(client):
    setup = example("poker-night", seed=1)
    setup["sides"][2]["contestants"][0]["hidden"] = True
    table = Table(client, setup)
    spectator = table.token("spectator")
    table.play("auto", until="contest")
    assert table.state(spectator)["contestants"][2]["chips"] == table.state()["contestants"][2]["chips"]
    assert not re.search("big bluff|ploy", str([table.events(spectator), table.read("/recap", spectator)]))


def test_a_roster_with_chips_and_a_ploy_is_played_for_chips(tmp_path):
    roster = tmp_path / "players.csv"
    roster.write_text(
        "name,skills,chips,attacks\n"
        'Rich,Gambling 1,90,"Big bluff (skill Gambling, ploy 1, uses 1)"\nPoor,Gambling 1,10,\n'
    )
    (row,) = upperhand.batch(roster, trials=2000, seed=1).rows()
    assert row["win_rate"] > 0.8
    assert row["mean_rounds"] > 1


def test_an_assistant_helps_by_default_and_the_partys_chips_make_no_other_scene_a_game():
    cook, rival = {"skills": {"Cooking": 5}, "chips": 9}, {"skills": {"Cooking": 3}}

    def rate(*party, **terms):
        day = {"party": {"contestants": party}, "scenes": [{"name": "Cook-off", "foes": [rival]}], **terms}
        return upperhand.simulate(day, trials=5000, seed=1).win_rate

    assert rate(cook, {}, teamwork="apart") + 0.1 < rate(cook) < rate(cook, {}) - 0.1
