"""The kernel and the event engine agree on fights with abilities, and every word plays a part in one."""

import msgspec
import pytest

from tests.support.agreement import SEED, assert_agreement, forced, played_on
from tests.support.checked_kernel import run_checked
from tests.support.generate import any_game, resolved, states_after
from tests.support.generate_abilities import EFFECTS, TESTS, TRIGGERS, able_other_command, any_able_fight
from tests.support.generate_fights import any_whole_fight, whole_command
from tests.support.rules import two_sides
from tests.unit.kernel.test_whole_fights import cases
from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.questions.odds import odds_of
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack, pack_setup
from upperhand.rules.abilities.checking import words_in
from upperhand.rules.decide import opening
from upperhand.rules.play.abilities import Firing
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Act, Command, Push, React


def able_game(number, rng, most_commands):
    """Every third has no abilities until the GM brings some in."""
    setup = (any_able_fight if number % 3 else any_whole_fight)(rng) | {"seed": number}
    return any_game(rng, setup, most_commands, whole_command, able_other_command)[1]


def test_fresh_trials_agree_and_an_ability_with_each_word_fires(monkeypatch):
    fired, reached, fires = set(), set(), Firing._fires

    def noting(firing, seat, label, ability, *rest):
        if has_fired := fires(firing, seat, label, ability, *rest):
            fired.add(("on", ability.on))
            fired.update(("if", name) for name, _, _ in words_in(ability.if_))
            fired.update(("do", name) for name, _, _ in words_in(ability.do))
        return has_fired

    monkeypatch.setattr(Firing, "_fires", noting)
    for number, rng in cases(150):
        packed = pack_setup(resolved(any_able_fight(rng)))
        events, end = played_on(packed.contest, number)
        assert_agreement(packed, number, packed.contest, events, end, number)
        for event in events:
            reached.update(
                name for name in ("counter", "grazed", "spent", "idle") if getattr(event, name, None)
            )
            reached.update("absorbed" for each in getattr(event, "landed", ()) if each.absorbed)
    tables = {"on": TRIGGERS, "if": TESTS, "do": EFFECTS}
    assert fired == {(part, name) for part, words in tables.items() for name in words}
    assert reached == {"counter", "grazed", "spent", "idle", "absorbed"}


def test_they_agree_from_any_event_and_after_a_forced_move():
    amid_counters = 0
    for number, rng in cases(45):
        states = states_after(able_game(number, rng, 15))
        countering = [each for each in states if each.counters or (each.exchange and each.exchange.counter)][
            :4
        ]
        amid_counters += len(countering)
        for trial, contest in enumerate(rng.sample(states, min(len(states), 6)) + countering):
            assert_agreement(pack(contest), trial, contest, *played_on(contest, trial), number)
            state = msgspec.json.decode(msgspec.json.encode(state_of(contest, "any")))
            move = state["awaiting"] and msgspec.convert(whole_command(rng, state), Command)
            if isinstance(move, Act | React | Push):
                first, after = forced(contest, move, trial)
                rest, end = played_on(after, trial)
                assert_agreement(pack(contest, move), trial, contest, first + rest, end, (number, move))
    assert amid_counters > 0


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_they_agree_from_every_event_of_an_area_attack_that_is_interrupted(ruleset):
    sweep = {"name": "Sweep", "damage": 2, "targets": 3}
    sweeper = {"attacks": [sweep], "actions": 2, "abilities": [{"on": "defend", "do": {"worst_of": 2}}]}
    if ruleset == "cards":
        sweeper |= {"powers": {"Storm": {"level": 4, "backfire": 1}}, "attacks": [sweep | {"skill": "Storm"}]}
    rows = [{"on": "attacked", "do": {"use": "Jab"}}, "Pack Tactics"]
    fencers = {"count": 3, "attacks": [{"name": "Jab", "damage": 2}], "abilities": rows}
    setup = resolved(two_sides(sweeper, fencers, ruleset=ruleset, max_rounds=2))
    suspended = 0
    for trial in range(4):
        fresh = pack_setup(setup)
        events, end = played_on(fresh.contest, trial)
        assert_agreement(fresh, trial, fresh.contest, events, end, trial)
        for contest in states_after([opening(setup, ""), *events]):
            if contest.suspended:
                suspended += 1
                assert_agreement(pack(contest), trial, contest, *played_on(contest, trial), trial)
    assert suspended > 10


def win_rate(setup, trials=1500):
    packed = pack_setup(resolved(setup))
    return odds_of(packed.contest, engine.run(packed, SEED, 0, trials), SEED).sides[0].win_rate


@pytest.mark.parametrize("do", [{"add": 8}, {"best_of": 2}])
def test_an_ally_does_not_displace_a_leader_whose_strength_is_in_abilities(do):
    gifted = {"name": "Gifted", "abilities": [{"on": on, "do": do} for on in ("roll", "defend")]}
    setup = two_sides(gifted, {"skills": {"Cooking": 6}}, stakes="advantage", skill="Cooking", max_rounds=3)
    setup["teamwork"] = "together"
    alone = win_rate(setup)
    setup["sides"][0]["contestants"].insert(0, {"name": "Ally", "skills": {"Cooking": 1}})
    packed = pack_setup(resolved(setup))
    events, end = played_on(packed.contest, 0)
    assert_agreement(packed, 0, packed.contest, events, end, do)
    assert {each.teams[0].leader for each in events if getattr(each, "teams", ())} == {"c2"}
    assert win_rate(setup) > alone


def test_the_checked_build_stays_in_bounds_and_a_trial_leaves_nothing_behind():
    for number, rng in cases(25):
        packed = pack(rng.choice(states_after(able_game(number, rng, 5))))
        alone = merge(*(engine.run(packed, SEED, trial, 1, details=True) for trial in (0, 1)))
        together = engine.run(packed, SEED, 0, 2, details=True)
        assert run_checked(packed, SEED, 0, 2)[0] == together == alone, number
