"""The kernel and the event engine agree on whole fights, and on their published odds."""

import json
import os
import random
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from tests.support.agreement import SEED, assert_agreement, forced, played_on
from tests.support.checked_kernel import run_checked
from tests.support.generate import resolved, states_after
from tests.support.generate_fights import any_whole_fight, any_whole_game, whole_command
from upperhand.analysis.counting.tallies import merge, wins_by_side
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack, pack_setup
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Act, Command, Push, React
from upperhand.schemas.play import events as e

ROOT = Path(__file__).parents[3]
ODDS = json.loads((ROOT / "tests/fixtures/whole_fights.json").read_text())


def cases(count):
    """With AGREEMENT_ROUND=n, another so many."""
    first = count * int(os.environ.get("AGREEMENT_ROUND", 0))
    return ((number, random.Random(number)) for number in range(first, first + count))


def rules_reached(events):
    for event in events:
        match event:
            case e.Acted():
                yield from ["area"] * (len(event.targets) > 1) + ["second action"] * bool(event.actions_used)
            case e.Reacted(clash=True, actions_used=1):
                yield "second clash"
            case e.Aided():
                yield "aid" if event.success else "failed aid"
            case e.Passed():
                yield "stunned" if event.stunned else "pass"
            case e.Yielded():
                yield "flight"
            case e.RoundEnded():
                yield from ["arrival"] * bool(event.arrived) + ["expiry"] * bool(event.expired)
        if isinstance(event, e.Landed):
            yield from (landing.kind for landing in event.landed)
            yield from ["revival"] * bool(event.revived)


def test_fresh_trials_agree_on_set_ups_that_reach_every_rule():
    reached = set()
    for number, rng in cases(250):
        packed = pack_setup(resolved(any_whole_fight(rng)))
        for trial in (number, 10**9 + number):
            events, end = played_on(packed.contest, trial)
            assert_agreement(packed, trial, packed.contest, events, end, number)
            reached.update(rules_reached(events))
    assert reached == {
        *("area", "second action", "second clash", "aid", "failed aid", "stunned", "pass", "flight"),
        *("arrival", "expiry", "revival", "damage", "backfire", "hindrance", "advantage"),
        *("inflict", "heal", "cure", "grant", "ongoing_damage", "ongoing_healing"),
    }


def test_they_agree_from_any_event_of_a_game_played_by_hand():
    reached = set()
    for number, rng in cases(70):
        _, events = any_whole_game(rng, any_whole_fight(rng) | {"seed": number}, most_commands=15)
        states = states_after(events)
        for trial, contest in enumerate(rng.sample(states, min(len(states), 12))):
            assert_agreement(pack(contest), trial, contest, *played_on(contest, trial), number)
            facts = {
                "mid-turn": contest.acting is not None,
                "mid-area": contest.exchange and contest.exchange.answered,
                "entered": contest.entered,
                "next skill": any(fighter.next_skill for fighter in contest.fighters),
                "waiting aid": any(impact.kind == "heal" for impact in contest.deferred),
            }
            reached.update(name for name, holds in facts.items() if holds)
    assert len(reached) == 5


def test_they_agree_after_a_forced_move():
    kinds = Counter()
    for number, rng in cases(70):
        _, events = any_whole_game(rng, any_whole_fight(rng) | {"seed": number}, most_commands=10)
        states = states_after(events)[:-1]
        for trial, contest in enumerate(rng.sample(states, min(len(states), 15))):
            state = msgspec.json.decode(msgspec.json.encode(state_of(contest, "any")))
            move = msgspec.convert(whole_command(rng, state), Command)
            if isinstance(move, Act | React | Push):
                first, after = forced(contest, move, trial)
                rest, end = played_on(after, trial)
                assert_agreement(pack(contest, move), trial, contest, first + rest, end, (number, move))
                kinds["aid" if getattr(move, "aid", None) else move.__struct_config__.tag] += 1
    assert min(kinds[kind] for kind in ("aid", "act", "react", "push")) > 0


def test_the_checked_build_stays_in_bounds_and_a_trial_leaves_nothing_behind():
    for number, rng in cases(40):
        _, events = any_whole_game(rng, any_whole_fight(rng) | {"seed": number}, most_commands=5)
        packed = pack(rng.choice(states_after(events)))
        alone = merge(*(engine.run(packed, SEED, trial, 1, details=True) for trial in (0, 1)))
        assert run_checked(packed, SEED, 0, 2)[0] == engine.run(packed, SEED, 0, 2, details=True) == alone, (
            number
        )


def test_they_agree_on_a_fight_with_more_in_it_than_a_vector_has_lanes():
    setup = json.loads((ROOT / "examples/dragon.json").read_text())
    for each in (each for side in setup["sides"] for each in side["contestants"]):
        each["count"] = 6 * each.get("count", 1)
    setup["sides"][1]["contestants"][0]["attacks"][0]["targets"] = 3
    packed = pack_setup(resolved(setup))
    assert_agreement(packed, 0, packed.contest, *played_on(packed.contest, 0))


def test_whoever_is_healed_is_no_longer_taken_for_the_weakest():
    raider = {"attributes": {"BE": 50}, "skills": {"Axe": 30}, "attacks": [{"skill": "Axe", "damage": 1}]}
    patient = {"attributes": {"BE": 4}, "unhurt": {"BE": 20}, "aids": [{"name": "Potion", "heals": 16}]}
    sides = [{"contestants": [raider]}, {"contestants": [patient, {"attributes": {"BE": 10}}]}]
    packed = pack_setup(resolved({"max_rounds": 2, "sides": sides}))
    for trial in range(4):
        assert [each.target for each in run_checked(packed, SEED, trial)[1] if each.actor == 0][-1] == 2
        assert_agreement(packed, trial, packed.contest, *played_on(packed.contest, trial))


def test_the_room_for_a_round_holds_the_most_that_moves_can_do():
    held = {"name": "Held", "modifier": 1}
    sheet = {
        "count": 6,
        "actions": 8,
        "powers": {"Blast": {"level": 7, "backfire": 1}},
        "defense": "Blast",
        "attacks": [{"skill": "Blast", "damage": 0, "targets": "all", "inflicts": held}],
    }
    terms = {"ruleset": "cards", "order": "simultaneous", "world": {"deck": [1, "face"]}}
    packed = pack_setup(resolved(terms | {"sides": [{"contestants": [sheet]}] * 2}))
    assert_agreement(packed, 0, packed.contest, *played_on(packed.contest, 0))
    assert engine.run(packed, SEED, 0, 200).exchanges == 200 * 12 * 8 * 6


@pytest.mark.parametrize("name", ["dragon.json", "rooftop.json"])
def test_an_example_has_the_odds_of_independent_simulators(name):
    trials, expected = 200_000, ODDS[name]
    tally = engine.run(pack_setup(resolved(json.loads((ROOT / "examples" / name).read_text()))), 1, 0, trials)
    found = [count / trials for count in (*wins_by_side(tally), *tally.out)]
    for rate, known in zip(found, expected["win_rates"] + expected["out_rate"], strict=True):
        error = (known * (1 - known) * (1 / trials + 1 / expected["trials"])) ** 0.5
        assert abs(rate - known) < 4 * error
