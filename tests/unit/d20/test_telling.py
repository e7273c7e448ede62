"""Generated d20 games as logs, posts, recaps and deeds, and as those see them who may not see all."""

import random
from collections import Counter

import msgspec
import pytest
from click.testing import CliRunner

import upperhand
from tests.support import generate_d20
from tests.support.d20 import creature, marsh
from tests.support.generate_d20 import any_d20_fight, any_d20_game
from tests.support.logs import log_of, verified
from upperhand.cli.commands.replay import command as replay_command
from upperhand.formats.redaction import redact_event, redact_state
from upperhand.formats.telling.posts import posts_of
from upperhand.formats.telling.recaps import recap_of
from upperhand.formats.telling.sentences import as_logged
from upperhand.formats.unknown import Unknown
from upperhand.history.deeds import Deeds
from upperhand.history.stories import Storyteller
from upperhand.rules.evolve import evolve, replay
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.trial import trial_steps
from upperhand.rules.view import state_of
from upperhand.schemas.play import events as e
from upperhand.schemas.play.feeds import FoundryDie, FoundryOperator
from upperhand.schemas.setup.setups import Setup


def worked_out(roll):
    total, sign = 0, 1
    for term in roll.terms:
        if isinstance(term, FoundryOperator):
            sign = 1 if term.operator == "+" else -1
        elif isinstance(term, FoundryDie):
            total += sign * sum(face.result for face in term.results if face.active)
        else:
            total += sign * term.number
    return total


@pytest.mark.parametrize("seed", range(20))
def test_a_game_verifies_and_its_posts_add_up(seed):
    events = any_d20_game(random.Random(seed))
    verified(log_of(events))
    rolls = [roll for post in posts_of(as_logged(events, replay(events)), "foundry") for roll in post.rolls]
    assert rolls
    assert [worked_out(roll) for roll in rolls] == [roll.total for roll in rolls]


@pytest.mark.parametrize("seed", range(20))
def test_the_deeds_of_a_trial_add_up_and_it_has_a_recap(seed):
    setup = resolve(msgspec.convert(any_d20_fight(random.Random(seed)), Setup))
    steps = list(trial_steps(setup, 1, 0))
    events, end = [event for told, _ in steps for event in told], steps[-1][1]
    deeds, teller = Deeds(setup.world), Storyteller(end)
    deeds.count(events)
    teller.follow(events)
    counted = sum(deeds.of.values(), Counter())
    assert counted["damage_dealt"] == counted["damage_taken"]
    assert f"round {end.round}" in recap_of(teller.story("trial")).text


def test_an_area_is_one_roll_of_its_makers_luck():
    blast = {
        "name": "Blast",
        "damage": "2d6 fire + 1d4 acid",
        "save": "DEX",
        "dc": 1,
        "half": True,
        "targets": 3,
    }
    sides = [
        [creature("Mage", 10, 9, initiative=50, attacks=[blast])],
        [creature("Ox", 10, 99, 0, 1, count=3)],
    ]
    contest = upperhand.start({"sides": [{"contestants": each} for each in sides]})
    contest.send({"type": "initiative"})
    deeds = Deeds(resolve(msgspec.convert({"sides": [{"contestants": each} for each in sides]}, Setup)).world)
    deeds.count(contest.send({"type": "act", "damage_roll": [6, 6, 4]}).events)
    deeds.count(contest.send({"type": "auto", "until": "exchange"}).events)
    assert (deeds.of["c1"]["rolls"], deeds.of["c1"]["luck"]) == (1, 6_500_000)


@pytest.mark.parametrize("seed", range(20))
def test_a_hidden_sheet_shows_no_number_of_its_defence(seed):
    events = any_d20_game(random.Random(seed))
    end = replay(events)
    hidden = {sheet.id for sheet, side in zip(end.sheets, end.side_of, strict=True) if side}
    for event in as_logged([redact_event(each, hidden) for each in events], end):
        assert event.text
        assert event.beat in (None, e.Beat())
        if isinstance(event, e.Reacted) and event.actor in hidden:
            assert (event.score, event.parts, event.margin, event.faces) == (None,) * 4
        if isinstance(event, e.Effect) and event.target in hidden:
            assert (event.margin, event.parts) == (None, None)
    shown = redact_state(state_of(end, "x"), hidden).contestants
    assert {(each.hp, each.ac) for each in shown if each.id in hidden} == {(None, None)}


@pytest.mark.parametrize("seed", range(12))
def test_an_unknown_latecomer_changes_nothing_that_is_awaited(seed, monkeypatch):
    def with_lurker(rng):
        written = any_d20_fight(rng)
        tail = {"name": "Tail", "to_hit": 0, "damage": 1, "legendary": 1}
        lurker = creature("Lurker", 10, 9, attacks=[tail], id="lurker", hidden=True, arrives=7)
        written["sides"][0]["contestants"].insert(0, lurker)
        written["sides"][1]["contestants"].append(creature("Wyrm", 10, 60, attacks=[tail]))
        return written

    monkeypatch.setattr(generate_d20, "any_d20_fight", with_lurker)
    contest = None
    for event in any_d20_game(random.Random(seed), commands=25):
        contest = evolve(contest, event)
        if unknown := Unknown(contest):
            known, whole = state_of(unknown.left_out_of(contest), "x"), state_of(contest, "x")
            assert [(each.contestant, each.command, each.targets) for each in known.awaiting] == [
                (each.contestant, each.command, each.targets) for each in whole.awaiting
            ]
            assert known.turns == whole.turns
            told = unknown.told_without(redact_event(event, {"lurker"}))
            assert b"lurker" not in msgspec.json.encode([known, told]).lower()


def test_a_replay_closes_with_hit_points_and_slots(tmp_path):
    contest = upperhand.start(marsh())
    contest.send({"type": "initiative"})
    contest.send({"type": "act", "attack": "Blast", "level": 2})
    (tmp_path / "log.json").write_bytes(contest.export())
    said = CliRunner().invoke(replay_command, [str(tmp_path / "log.json")]).output
    assert "90 of 90" in said
    assert "Slot 1: 4, Slot 2: 1" in said
