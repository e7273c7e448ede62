"""What is told and counted of generated games: sentences, redaction, deeds and recaps."""

import random
from contextlib import suppress

import msgspec
import pytest

from tests.support.generate import resolved
from tests.support.generate_fights import any_whole_fight, any_whole_game
from tests.support.logs import log_of, verified
from tests.support.rules import two_sides
from upperhand.formats.redaction import redact_event
from upperhand.formats.telling.recaps import recap_of
from upperhand.formats.telling.sentences import as_logged
from upperhand.history.deeds import Deeds
from upperhand.history.exports import BadLog
from upperhand.history.standing import Standing
from upperhand.history.stories import Storyteller
from upperhand.rules.decide import decide, start
from upperhand.rules.evolve import replay
from upperhand.rules.luck.chance import Chance
from upperhand.rules.play.traits import value_of
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import End, Reopen
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play import events as e


@pytest.fixture(scope="module")
def games():
    """Each game's events, those of them that stand, and its last state."""
    played = []
    for number in range(60):
        rng = random.Random(number)
        with suppress(Invalid):
            _, events = any_whole_game(rng, any_whole_fight(rng) | {"seed": number})
            sealed, standing = list(map(msgspec.json.encode, events)), Standing()
            standing.scan(sealed)
            played.append((events, standing.events(sealed), replay(events)))
    assert sum(len(stands) < len(events) for events, stands, _ in played) >= 5
    return played


def test_the_events_that_stand_lead_to_the_same_position(games):
    for _, stands, last in games:
        assert replay(stands).fighters == last.fighters


def test_deeds_account_for_every_point_that_was_lost_or_regained(games):
    for _, stands, last in games:
        deeds, tired = Deeds(last.setup.world), 0
        deeds.count(stands)
        for event in stands:
            tired += event.points if isinstance(event, e.FatigueSpent) else 0
            tired += sum(event.fatigue.values()) if isinstance(event, e.Aided) else 0
        total = {
            name: sum(each[name] for each in deeds.of.values())
            for name in ("damage_taken", "healing_received", "damage_dealt")
        }
        rules = rules_of(last.setup)
        lost = sum(
            value_of(last.setup.world, rules.starting_traits(sheet), trait) - left
            for sheet, fighter in zip(last.sheets, last.fighters, strict=True)
            for trait, left in fighter.traits.items()
        )
        assert lost == total["damage_taken"] + tired - total["healing_received"]
        assert total["damage_dealt"] <= total["damage_taken"]


def test_with_everyone_hidden_no_move_or_condition_is_named_and_every_event_has_a_sentence(games):
    for events, _, last in games:
        everyone = {*last.seats, *(each.id for each in last.departed)}
        seen = as_logged([redact_event(event, everyone) for event in events], last)
        assert not [event.text for event in (*seen, *as_logged(events, last)) if "None" in event.text]
        shown = msgspec.json.encode(seen[1:]).decode()
        for key in (
            "attack",
            "aid",
            "condition",
            "conditions",
            "faces",
            "parts",
            "healed",
            "lost",
            "expired",
        ):
            assert f'"{key}":' not in shown


def test_every_game_has_a_recap_that_names_its_winner(games):
    for _, stands, last in games:
        teller = Storyteller(last)
        teller.follow(stands)
        text = recap_of(teller.story("id")).text
        assert "None" not in text
        if last.outcome and last.outcome.winner:
            assert f"{last.outcome.winner} won" in text


def test_a_reopening_under_the_secret_that_the_ending_revealed_does_not_verify():
    old = Chance("old")
    begun, first = start(resolved(two_sides()), old)
    ending, ended = decide(first, End(), old)

    def reopened(chance):
        return log_of(begun + ending + decide(ended, Reopen(), chance, first)[0])

    assert verified(reopened(Chance("new"))).outcome is None
    with pytest.raises(BadLog, match="an ending had revealed"):
        verified(reopened(old))


def test_a_copys_number_does_not_run_into_its_initiative():
    armed = {"attacks": [{"damage": 1}], "control": "auto"}
    events, contest = start(resolved(two_sides(armed, armed | {"count": 2})), Chance("a secret"))
    rolled = as_logged(events, contest)[1]
    assert f"Bob 2 with {rolled.rolls[2].score}" in rolled.text
