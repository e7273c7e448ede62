"""The one grade, and a balance that aims at one."""

import pytest

import upperhand
from tests.support.contests import example
from upperhand.analysis.simulations.grades import grade_of, peril_of
from upperhand.schemas.jobs.tally import Details, Ending, Tally


def hundred(lost=0, died=0, down=0, fell=0, drawn=0):
    endings = [Ending(0, 3, 100 - lost - drawn, 0), Ending(1, 3, lost, 1), Ending(-1, 3, drawn, 2)]
    details = Details(contestants=[], any_down=[down, 0], all_down=[lost, 0], any_fell=[fell, 0])
    nobody = {"out": [], "dealt": [], "taken": [], "fatigue": [], "exchanges": 0, "round_limit": 0}
    sides = {"any_out": [down, 0], "all_out": [lost, 0], "any_died": [died, 0]}
    return Tally(trials=100, endings=endings, details=details, **nobody, **sides)


@pytest.mark.parametrize(
    ("befalls", "grade"),
    [
        ({"fell": 5}, "trivial"),
        ({"fell": 30}, "easy"),
        ({"fell": 70}, "medium"),
        ({"fell": 70, "down": 70}, "hard"),
        ({"lost": 1, "fell": 100, "down": 100}, "hard"),
        ({"died": 40, "fell": 70, "down": 70}, "deadly"),
        ({"lost": 40, "fell": 40, "down": 40}, "deadly"),
        ({"lost": 96, "fell": 100, "down": 100}, "hopeless"),
        ({"drawn": 51}, "stalemate"),
    ],
)
def test_the_grade_weighs_defeat_death_and_falls(befalls, grade):
    assert grade_of(hundred(**befalls), 0) == grade


def test_a_trial_counts_once_by_the_worst_that_befalls_the_side():
    peril, (low, high) = peril_of(hundred(lost=10, died=20, down=40, fell=80), 0)
    assert peril == pytest.approx(0.1 + 0.75 * 0.1 + 0.25 * 0.2 + 0.125 * 0.4)
    assert low < peril < high


@pytest.mark.parametrize("name", ["combat-cooking", "poker-night"])
def test_what_fells_nobody_is_never_deadly(name):
    assert upperhand.simulate(example(name), trials=2_000, seed=1).verdict.grade == "hard"


@pytest.mark.parametrize("grade", ["hard", "deadly"])
def test_a_balance_finds_a_grade(grade):
    found = upperhand.balance(example("duel"), "Orc.BE", grade, trials=4_000, seed=1)
    assert found.reached
    assert found.verdict.grade == grade
    assert f"which is {grade}." in found.text


def test_a_grade_takes_no_measure():
    with pytest.raises(upperhand.Invalid, match="measure"):
        upperhand.balance(example("duel"), "Orc.BE", "hard", measure="rounds")
