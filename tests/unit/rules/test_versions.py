"""What keeps old logs and seeds true while the rules grow."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from tests.support.generate import resolved
from tests.support.rules import Game, refused, two_sides
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.luck.chance import Chance, TrialChance, chance_for
from upperhand.rules.rulesets import card_rules
from upperhand.rules.setup import resolve

RELEASES = Path(__file__).parents[2] / "fixtures/releases"
SWORD = {"attacks": [{"name": "Sword", "damage": 3}]}


def test_a_later_version_of_the_rules_changes_no_contest_that_does_not_name_it(monkeypatch):
    before = Game(two_sides(SWORD, SWORD)).log
    with refused("rules_version", "up to version 1"):
        resolved(two_sides(rules_version=2))
    monkeypatch.setattr(resolve, "RULES_VERSIONS", (1, 2))
    assert Game(two_sides(SWORD, SWORD)).log == before
    assert "rules_version" not in before[0]["setup"]
    assert Game(two_sides(rules_version=2)).log[0]["rules_version"] == 2


def test_a_log_folds_as_it_did_when_the_size_of_a_track_changes(monkeypatch):
    setup = resolved(two_sides(ruleset="cards"))
    old = opening(setup, "")
    monkeypatch.setattr(card_rules, "track_size", lambda sheet, track: 11)
    new = opening(setup, "")
    assert evolve(None, old).fighters[0].traits == {"body": 8, "mind": 8}
    monkeypatch.undo()
    assert evolve(None, new).fighters[0].traits == {"body": 11, "mind": 11}


def test_healing_gives_back_fatigue_before_damage():
    game = Game(two_sides(SWORD, SWORD))
    game.exchange(1, 20, effort=2)
    game.send("adjust", "Ann", hurt={"BE": 4})
    (event,) = game.send("adjust", "Ann", heal={"BE": 3})
    assert event["healed_fatigue"] == {"BE": 2}
    assert (game["Ann"]["damage"], game["Ann"]["fatigue"]) == ({"BE": 3}, {})


def test_every_scene_action_and_target_has_draws_of_its_own():
    for dice in (lambda scene: Chance("secret", scene), lambda scene: TrialChance(1, 2, scene)):
        draws = {
            dice(scene).fraction(round_, 0, 1, "reaction", 0, action, target)
            for scene in (0, 1, 63)
            for round_ in (1, 1000)
            for action in (0, 1, 7)
            for target in (0, 1, 255)
        }
        assert len(draws) == 54
    assert chance_for(TrialChance(1, 2, 3).secret).scene == 3


def test_no_source_compares_a_ruleset_with_its_name():
    root = Path(__file__).parents[3]
    sources = [path for top in ("schemas", "service", "workers") for path in (root / top).rglob("*.py")]
    assert [path.name for path in sources if re.search(r'ruleset [=!]= "', path.read_text())] == []


@pytest.mark.parametrize("games", sorted(RELEASES.glob("*/games.jsonl")), ids=lambda path: path.parent.name)
def test_the_seeds_and_commands_of_a_release_give_the_very_events_that_they_gave(games):
    for line in games.read_text().splitlines():
        kept = json.loads(line)
        game = Game(kept["setup"], kept["setup"]["seed"])
        for command in kept["commands"]:
            game.send(command.pop("type"), **command)
        assert hashlib.sha256(json.dumps(game.log, sort_keys=True).encode()).hexdigest() == kept["events"]
