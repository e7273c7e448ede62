"""The kernel and the event engine play the same trial, from any event."""

import random
from collections import Counter

import msgspec
import pytest

from tests.support.agreement import SEED, assert_agreement, forced, played_on, summary_of_kernel
from tests.support.generate import any_game, any_setup, awaited_command, resolved, states_after
from tests.support.rules import Game, two_sides
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack, pack_setup
from upperhand.rules.trial import trial_steps
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Act, Command, Push, React
from upperhand.schemas.play import events as e


def rules_reached(setup, events):
    yield from (setup.ruleset, setup.order, setup.stakes)
    for event in events:
        match event:
            case e.Rolled():
                yield from (
                    name
                    for name in ("botch", "power", "ready_in_round", "clash")
                    if getattr(event, name, None)
                )
                if event.attack:
                    yield event.attack.kind
                if event.parts.get("level") == 0:
                    yield "unusable power"
            case e.FatigueSpent():
                yield event.reason
            case e.Pushed():
                yield "push"
            case e.Landed():
                yield from (landing.kind for landing in event.landed)
                yield from ("overflow" for landing in event.landed if len(landing.lost or ()) == 3)
                yield from ("yield" for _ in event.yielded)
            case e.ContestEnded():
                yield f"{event.outcome.reason}, {'won' if event.outcome.winner else 'drawn'}"


def test_fresh_trials_agree_on_set_ups_that_reach_every_rule():
    reached = set()
    for number in range(500):
        setup = resolved(any_setup(random.Random(number)))
        packed = pack_setup(setup)
        for trial in (0, number, 10**9 + number):
            events = [event for step, _ in trial_steps(setup, SEED, trial) for event in step]
            states = states_after(events)
            assert_agreement(packed, trial, states[0], events[1:], states[-1], number)
            reached.update(rules_reached(setup, events))
    assert reached == {
        *("dice", "cards", "initiative", "winner", "simultaneous", "opposed", "advantage", "damage"),
        *("botch", "power", "ready_in_round", "clash", "unusable power", "push", "overflow", "yield"),
        *("attack", "unpaid", "reputation", "hindrance", "backfire", "effort", "unpaid_damage", "tax"),
        *("last_standing, won", "last_standing, drawn", "round_limit, drawn"),
        *("rounds, won", "rounds, drawn", "lead, won"),
    }


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_they_agree_from_every_event_of_a_game_played_by_hand(first):
    for number in range(first, first + 30):
        rng = random.Random(number)
        _, events = any_game(rng, any_setup(rng) | {"seed": number}, most_commands=15)
        for trial, contest in enumerate(states_after(events)[:60]):
            assert_agreement(pack(contest), trial, contest, *played_on(contest, trial), number)


def test_they_agree_after_a_forced_move():
    kinds = Counter()
    for number in range(100):
        rng = random.Random(number)
        _, events = any_game(rng, any_setup(rng) | {"seed": number}, most_commands=12)
        for trial, contest in enumerate(states_after(events)[:-1][:40]):
            state = msgspec.json.decode(msgspec.json.encode(state_of(contest, "any")))
            move = msgspec.convert(awaited_command(rng, state), Command)
            if isinstance(move, Act | React | Push):
                first, after = forced(contest, move, trial)
                rest, end = played_on(after, trial)
                assert_agreement(pack(contest, move), trial, contest, first + rest, end, number)
                kinds[type(move)] += 1
    assert min(kinds[Act], kinds[React], kinds[Push]) > 20


def test_a_trial_does_not_depend_on_those_played_before_it():
    for number in range(150):
        rng = random.Random(number)
        _, events = any_game(rng, any_setup(rng) | {"seed": number}, most_commands=6)
        packed = pack(rng.choice(states_after(events)))
        together, listed = engine.run(packed, SEED, 5, 12), engine.run_each(packed, SEED, 5, 12)
        alone = [summary_of_kernel(packed, trial) for trial in range(5, 17)]
        assert listed.winner.tolist() == [each["winner"] for each in alone]
        assert listed.rounds.tolist() == [each["rounds"] for each in alone]
        assert listed.out.tolist() == [each["out"] for each in alone]
        for name in ("out", "any_out", "all_out", "dealt", "taken", "fatigue"):
            assert getattr(together, name) == [
                sum(seat) for seat in zip(*(each[name] for each in alone), strict=True)
            ]
        for ending in together.endings:
            same = [
                n
                for n, each in enumerate(alone, 5)
                if (each["winner"], each["rounds"]) == (ending.winner, ending.rounds)
            ]
            assert (ending.count, ending.first_trial) == (len(same), same[0])


@pytest.mark.parametrize("order", ["initiative", "simultaneous", "opposed"])
def test_they_agree_on_the_largest_contest(order):
    sheet = {"attributes": {"BE": 6}, "attacks": [{"dice": "1d8"}], "count": 128}
    setup = resolved({"order": order, "sides": [{"contestants": [sheet]}, {"contestants": [sheet]}]})
    start = pack_setup(setup).contest
    assert_agreement(pack(start), 0, start, *played_on(start, 0))


def test_a_blow_that_waits_for_someone_who_has_yielded_does_not_make_them_a_target():
    sheet = {"attacks": [{"damage": 3}], "count": 2}
    game = Game(two_sides(sheet, sheet, order="simultaneous"))
    game.exchange(20, 1, "c1", "c3")
    game.send("yield", "c3")
    game.send("pass", "c2")
    for trial in range(20):
        assert_agreement(pack(game.contest), trial, game.contest, *played_on(game.contest, trial))
