"""Whatever is done to a character, their history replays to them, and their sheet stays a legal one."""

import random

import msgspec
import pytest

from tests.support.characters import example_world
from upperhand.formats.example_worlds import EXAMPLE_NAMES, example_worlds
from upperhand.formats.reading.decoding import convert
from upperhand.formats.telling.chronicle import chronicle
from upperhand.rules.campaign.decide import EVENTS_PER_CHARACTER, create, decide
from upperhand.rules.campaign.evolve import replay
from upperhand.rules.campaign.view import state_of
from upperhand.schemas.campaign.character_commands import CharacterCommand, Rest, Visit
from upperhand.schemas.campaign.character_events import CharacterEvent, WorldCopy
from upperhand.schemas.campaign.characters import CharacterState
from upperhand.schemas.errors import Invalid, Refusal
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

NET = {
    "groups": {"Net": {"attributes": ["NP", "NS", "NE", "ap"], "endurance": "NE"}},
    "roles": {"BP": "NP", "BS": "NS", "BE": "NE"},
    "skills": {"sword": {"attribute": "MS"}, "Luck": {"untrained": 3}},
    "dice": [],
}
SHEETS = {
    "dice": {"attributes": {"BE": 14}, "skills": {"Sword": 4}, "attacks": [{"skill": "BP", "dice": "1d8"}]},
    "cards": {"qualities": {"Will": 5}, "powers": {"Force field": 3, "Telepathy": 4}, "wounds": {"body": 1}},
}
WORLDS = {
    "dice": [example_world("high-fantasy"), {}, NET],
    "cards": [
        example_world("superheroes"),
        {},
        {"power_kinds": ["gadget"], "powers": {"FORCE FIELD": {"tax": 1}}},
    ],
}
TRAITS = {
    "dice": ["BE", "bs", "Temper", "AP", "AE", "NE", "SWORD", "Luck", "Sorcery"],
    "cards": ["body", "mind", "Will", "Endurance", "Force field", "telepathy", "Flight", "Cooking"],
}


def any_command(chance, ruleset):
    trait, points = chance.choice(TRAITS[ruleset]), chance.randint(1, 6)
    return chance.choice(
        [
            {"type": "hurt", chance.choice(["damage", "fatigue"]): {trait: points}},
            {"type": "hurt", "damage": {trait: 3 * points}},
            {"type": "heal", chance.choice(["points", "uses"]): {trait: points}},
            {"type": "rest"},
            {"type": "use", "power": trait},
            {"type": "check", "skill": trait, "push": points if ruleset == "dice" else None},
            {"type": chance.choice(["petition", "award"]), "trait": trait},
            {"type": "ruling", "trait": trait, "granted": points > 2},
            {"type": "visit", "world": chance.choice(WORLDS[ruleset])},
            {"type": "amend", "armor": points, "defense": trait},
        ]
    )


def new_character(ruleset):
    home = WorldCopy(world=convert(WORLDS[ruleset][0], World))
    return create(convert({"name": "Ada"} | SHEETS[ruleset], Sheet), None, home)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_any_history_replays_to_the_same_legal_sheet_and_rest_heals_it_all(ruleset, seed):
    chance = random.Random(seed)
    history, character = new_character(ruleset)
    for _ in range(150):
        command = convert(any_command(chance, ruleset), CharacterCommand)
        here = WorldCopy(world=command.world) if isinstance(command, Visit) else character.world
        try:
            events, character = decide(character, command, here, str(chance.random()))
        except Refusal:
            continue
        history += events
        # Decoding holds the sheet to its schema's bounds: no attribute below 0, no wound past the limit.
        state = msgspec.json.decode(msgspec.json.encode(state_of(character, "id")), type=CharacterState)
        assert all(points > 0 for ledger in (state.damage, state.fatigue) for points in ledger.values())
    assert len(history) > 60
    stored = msgspec.json.decode(msgspec.json.encode(history), type=list[CharacterEvent])
    assert replay(stored) == character
    assert [event.seq for event in stored] == list(range(1, len(stored) + 1))
    assert all(event.text.startswith("Ada ") for event in chronicle(stored, "Ada"))
    _, rested = decide(character, Rest(days=1000), character.world, "")
    assert (rested.damage, rested.fatigue, rested.spent) == ({}, {}, {})


def test_a_history_has_a_limit():
    _, character = new_character("dice")
    with pytest.raises(Invalid, match="limit of 50,000 events"):
        decide(msgspec.structs.replace(character, version=EVENTS_PER_CHARACTER), Rest(), character.world, "")


def test_the_installed_example_worlds_are_those_in_the_examples_folder():
    assert example_worlds() == {name: convert(example_world(name), World) for name in EXAMPLE_NAMES}
