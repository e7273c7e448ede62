"""Odds from any moment, the curve and advice, against simulations and the event engine."""

import math
import random

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.contests import Table, bearer, example, problem
from tests.support.generate import any_game, any_setup, as_read, awaited_command
from tests.support.generate_fights import any_whole_fight
from tests.support.rules import Game
from tests.support.simulations import simulate, stalemate
from upperhand.analysis.questions.choices import plain_moves, variations
from upperhand.rules.decide import decide
from upperhand.rules.evolve import replay
from upperhand.rules.luck.chance import Chance
from upperhand.rules.play.awaiting import awaiting
from upperhand.schemas.commands import Auto, Command
from upperhand.schemas.play.events import Event

PLAYS = 250


def agree(rate, trials, other, other_trials):
    """Within four standard errors."""
    pooled = (rate * trials + other * other_trials + 1) / (trials + other_trials + 2)
    return abs(rate - other) <= 4 * math.sqrt(pooled * (1 - pooled) * (1 / trials + 1 / other_trials))


def contest_at(table, at):
    return replay(msgspec.convert(table.events()[:at], list[Event]))


def winners(contest, first=None):
    """Who wins when the event engine plays on, many times."""
    found = []
    for play in range(PLAYS):
        chance, now = Chance(f"play {play}"), contest
        if first:
            _, now = decide(now, msgspec.convert(first, Command), chance)
        while not now.outcome:
            _, now = decide(now, Auto(until="contest"), chance)
        found.append(now.outcome.winner)
    return found


@pytest.mark.parametrize("name", ["duel", "bridge-ambush", "witch-hunt", "combat-cooking"])
def test_odds_at_the_first_event_agree_with_a_simulation(client, name):
    odds = Table(client, example(name)).read("/odds", at=1)
    result = simulate(client, example(name), trials=20_000, seed=1)["result"]
    for side, simulated in zip(odds["sides"], result["sides"], strict=True):
        assert side["name"] == simulated["name"]
        assert agree(side["win_rate"], odds["trials"], simulated["win_rate"], 20_000)
        assert side["interval"][1] - side["interval"][0] < 0.02


@pytest.mark.parametrize("kind", ["initiative", "action", "reaction", "fatigue_spend", "effect"])
def test_odds_in_mid_contest_agree_with_the_event_engine_played_on(client, kind):
    setup = example("duel", seed=3, effort="before")
    setup["sides"][0]["contestants"][0]["tactics"] = {"effort": 1}
    table = Table(client, setup)
    table.play("auto", until="contest")
    at = [event["seq"] for event in table.events() if event["type"] == kind][1]
    odds, won = table.read("/odds", at=at), winners(contest_at(table, at))
    for side in odds["sides"]:
        assert agree(side["win_rate"], odds["trials"], won.count(side["name"]) / PLAYS, PLAYS)


def test_odds_at_the_end_are_the_outcome(client):
    table = Table(client, example("duel"))
    step = table.play("auto", until="contest")
    winner = step["state"]["outcome"]["winner"]
    for at in (step["version"], step["version"] - 1):
        sides = table.read("/odds", at=at)["sides"]
        assert [side["win_rate"] for side in sides] == [float(side["name"] == winner) for side in sides]
    drawn = Table(client, example("duel"))
    drawn.play("end")
    assert drawn.read("/odds")["draw_rate"] == 1


def test_odds_do_not_depend_on_the_contests_own_dice(client):
    one, other = (Table(client, example("duel", seed=seed)) for seed in (0, 1))
    assert one.read("/odds") == other.read("/odds") != one.read("/odds", seed=1) | {"seed": 0}


def test_a_trials_own_dice_are_not_among_its_odds(client):
    """Were they, the odds on the simulation's seed would count exactly its wins."""
    simulation = simulate(client, example("duel"), trials=50_000, seed=0)
    query = {"at": 1, "trials": 50_000, "seed": 0}
    odds = client.get(f"/v1/simulations/{simulation['id']}/trials/0/odds", params=query).json()
    assert odds["trials"] == 50_000
    assert odds["sides"][0]["win_rate"] != simulation["result"]["sides"][0]["win_rate"]


def test_the_curve_has_the_odds_of_every_event_and_marks_the_blow_that_turned_it(client):
    table = Table(client, example("duel", seed=2))
    table.play("initiative")
    blow = table.play(
        "adjust", actor="c1", hurt={"BE": table.state()["contestants"][0]["attributes"]["BE"] - 1}
    )
    last = table.play("auto", until="contest")
    curve = table.read("/curve")
    assert [point["seq"] for point in curve["points"]] == list(range(1, last["version"] + 1))
    for point in curve["points"][::3]:
        odds = table.read("/odds", at=point["seq"], trials=curve["trials"])
        assert point["win_rates"] == [side["win_rate"] for side in odds["sides"]]
    turn = next(turn for turn in curve["turning_points"] if turn["seq"] == blow["version"])
    assert (turn["side"], turn["text"]) == (curve["sides"][1], blow["events"][0]["text"])
    assert [point["seq"] for point in table.read("/curve", first=2, last=4)["points"]] == [2, 3, 4]
    assert table.read("/curve", first=last["version"])["points"] == curve["points"][-1:]
    problem(client.get(f"{table.url}/curve", params={"first": 3, "last": 2}), 422)


def test_the_curve_of_a_long_trial_is_bounded_in_points_and_in_trials(client):
    simulation = simulate(client, stalemate(count=2, max_rounds=800), trials=1)
    curve = client.get(f"/v1/simulations/{simulation['id']}/trials/0/curve").json()
    assert len(curve["points"]) == 200
    assert (curve["points"][0]["seq"], curve["points"][-1]["seq"] > 10_000) == (1, True)
    assert curve["trials"] < 2_000
    assert {point["draw_rate"] for point in curve["points"]} == {1}
    assert curve["turning_points"] == []


@pytest.mark.soak
def test_the_longest_contest_allowed_gets_fewer_choices_and_points_but_gets_them(client):
    table = Table(client, stalemate(count=128, max_rounds=1_000))
    table.play("initiative")
    advice = table.read("/advice")
    assert (len(advice["choices"]) >= 2, advice["omitted"] > 500) == (True, True)
    version = table.play("auto", until="round")["version"]
    points = [point["seq"] for point in table.read("/curve")["points"]]
    assert (points[0], points[-1], len(points) < 10) == (1, version, True)


def test_advice_ranks_targets_attacks_dice_and_effort_and_agrees_with_the_event_engine(client):
    axe, feather = {"name": "Axe", "damage": 6}, {"name": "Feather", "damage": 0}
    orcs = {"name": "Orc", "count": 2, "attributes": {"BE": 6}, "attacks": [axe]}
    sides = [{"contestants": [{"name": "Hero", "attacks": [axe, feather]}]}, {"contestants": [orcs]}]
    table = Table(client, {"order": "simultaneous", "die_choice": "free", "sides": sides})
    advice = table.read("/advice", contestant="hero")
    choices = advice["choices"]
    assert [each["win_rate"] for each in choices] == sorted(
        (each["win_rate"] for each in choices), reverse=True
    )
    assert {each["choosing"] for each in choices} >= {"attack", "die", "damage_dice", "effort"}
    plain = {
        (each["command"].get("attack"), each["command"].get("target")): each["win_rate"]
        for each in choices
        if each["choosing"] == "attack"
    }
    assert plain["Axe", "c2"] > plain["Feather", "c2"] + 0.05
    assert ("Axe", "c3") in plain
    for choice in (choices[0], choices[-1]):
        won = winners(contest_at(table, 1), choice["command"]).count(advice["side"])
        assert agree(choice["win_rate"], advice["trials"], won / PLAYS, PLAYS)


@pytest.mark.parametrize("seed", range(8))
def test_every_piece_of_advice_is_a_legal_command(client, seed):
    rng = random.Random(seed)
    setup = as_read(any_setup(rng)) | {"seed": seed}
    table = Table(client, setup)
    for command in any_game(rng, setup, most_commands=5)[0]:
        state = table.play(**command)["state"]
        response = client.get(f"{table.url}/advice", params={"trials": 10})
        if not any(each["command"] in ("act", "react", "push") for each in state["awaiting"]):
            assert problem(response, 409)["code"] == "nobody_awaited"
            continue
        assert response.status_code == 200, response.text
        contest = contest_at(table, state["version"])
        for choice in response.json()["choices"]:
            assert decide(contest, msgspec.convert(choice["command"], Command), Chance("any"))[0]


def test_players_get_no_odds_while_anyone_is_hidden_then_or_now(client):
    table = Table(client, example("combat-cooking"))
    player = table.token("player", "c1")

    def statuses(at):
        asks = {"odds": {"at": at}, "advice": {"at": at}, "curve": {"first": at, "last": at}}
        return {
            client.get(
                f"{table.url}/{route}", params=query | {"trials": 10}, headers=bearer(player)
            ).status_code
            for route, query in asks.items()
        }

    assert statuses(1) == {200}
    table.play("adjust", actor="c2", hidden=True)
    assert statuses(1) == statuses(2) == {403}
    assert table.read("/odds", table.token("gm"), trials=10)["at"] == 2
    table.play("adjust", actor="c2", hidden=False)
    assert (statuses(2), statuses(3)) == ({403}, {200})
    problem(client.get(f"{table.url}/advice", params={"contestant": "c2"}, headers=bearer(player)), 403)


def test_advice_breaks_a_tie_by_what_is_left_and_then_by_length(client):
    hero = {"name": "Hero", "attributes": {"BE": 30}, "armor": 5, "attacks": [{"name": "Axe", "damage": 6}]}
    rat = {"name": "Rat", "attributes": {"BE": 2}, "attacks": [{"name": "Bite", "damage": 1}]}
    table = Table(
        client, {"order": "simultaneous", "sides": [{"contestants": [each]} for each in (hero, rat)]}
    )
    choices = table.read("/advice", contestant="Hero", trials=500)["choices"]
    passing = next(each for each in choices if each["command"]["type"] == "pass")
    assert {each["win_rate"] for each in choices} == {1}
    assert (choices[0]["command"]["attack"], choices[0]["left"], passing["left"]) == ("Axe", 30, 30)
    assert choices[0]["rounds"] < passing["rounds"]


def test_advice_heals_a_friend_who_is_about_to_fall_and_keeps_the_terms(client):
    bolt = {"name": "Bolt", "damage": 1, "targets": 2, "ranged": True}
    mend = {"name": "Mend", "heals": 30, "uses": 1}
    priest = {"name": "Priest", "rank": "back", "attacks": [bolt], "aids": [mend]}
    knight = {"name": "Knight", "attributes": {"BE": 6}, "unhurt": {"BE": 40}, "attacks": [{"damage": 9}]}
    orcs = {"name": "Orc", "count": 3, "attacks": [{"damage": 3}]}
    terms = {"order": "opposed", "die": "1d20", "damage_dice": "sheet"}
    table = Table(client, terms | {"sides": [{"contestants": [priest, knight]}, {"contestants": [orcs]}]})
    choices = table.read("/advice", contestant="Priest", trials=1_000)["choices"]
    best, *others = (each["command"] for each in choices)
    assert (best["aid"], best["target"]) == ("Mend", "c2")
    assert {each["choosing"] for each in choices} == {"attack", "aid"}
    assert {tuple(each["targets"]) for each in others if "attack" in each} == {
        ("c3", "c4"),
        ("c3", "c5"),
        ("c4", "c5"),
    }
    assert not any("improvise" in each for each in others)


@pytest.mark.parametrize("seed", range(6))
def test_every_piece_of_advice_in_a_whole_fight_is_a_legal_command(seed):
    rng = random.Random(seed)
    game, tried = Game(any_whole_fight(rng)), 0
    for _ in range(25):
        contest = game.contest
        for due in (each for each in awaiting(contest) if each.command in ("act", "react", "push")):
            for move in plain_moves(due, contest):
                varied = [
                    replace(move, **{name: values[-1]})
                    for name, values in variations(contest, due, move)
                    if values
                ]
                for command in (move, *varied):
                    tried += bool(decide(contest, command, game.chance)[0])
        if contest.outcome or tried > 200:
            break
        _, game.contest = decide(
            contest, msgspec.convert(awaited_command(rng, game.state), Command), game.chance
        )
    assert tried or game.contest.outcome


def test_what_was_undone_or_reopened_is_no_turning_point(client):
    table = Table(client, example("duel"))
    table.play("adjust", actor="Orc", hurt={"BE": 14})
    table.play("undo")
    ended = table.play("end", winner="Orc")["version"]
    table.play("reopen")
    table.play("initiative", rolls={"Knight": 20, "Orc": 1})
    curve = table.read("/curve", trials=300, last=6)
    assert [each["seq"] for each in curve["points"]] == [1, 2, 3, 4, 5, 6]
    assert [each["seq"] for each in curve["points"] if each.get("taken_back")] == [2, 3, 4, 5]
    assert curve["points"][ended - 1]["win_rates"] == [0, 1]
    assert all(turn["seq"] == 6 for turn in curve["turning_points"])
    assert [turn["seq"] for turn in table.read("/curve", trials=300, last=2)["turning_points"]] == [2]


@pytest.mark.parametrize(("terms", "decisive"), [({}, "reaction"), ({"reaction_die": 10}, "action")])
def test_a_turning_point_tells_what_came_of_the_roll(client, terms, decisive):
    table = Table(client, example("duel", **terms))
    table.play("auto", until="contest")
    events = table.events()
    turns = table.read("/curve", trials=300)["turning_points"]
    told = [turn for turn in turns if events[turn["seq"] - 1]["type"] == decisive]
    assert told
    for turn in told:
        assert turn["effect"] == next(e["text"] for e in events[turn["seq"] :] if e["type"] == "effect")
