"""Abilities over HTTP: the vocabulary, a stored contest, and a stored character."""

from tests.support.characters import answer
from tests.support.contests import problem

FENCER = {
    "name": "Fencer",
    "attributes": {"BE": 20},
    "pools": {"Poise": 2},
    "attacks": [{"name": "Foil", "damage": 3}],
    "abilities": [{"on": "attacked", "do": {"use": "Foil"}, "spend": "Poise", "reaction": True}],
}


def test_the_vocabulary_lists_words_and_traits(client):
    vocabulary = answer(client.get("/v1/abilities", params={"ruleset": "cards"}))
    assert "turn_start" in [word["name"] for word in vocabulary["triggers"]]
    assert "Graze" in [trait["name"] for trait in vocabulary["traits"]]


def test_a_contest_with_abilities_is_stored_and_read_again(client):
    sides = [{"contestants": [FENCER | {"control": "auto"}]}] * 2
    step = client.post("/v1/contests", json={"seed": 1, "sides": sides}).json()
    assert any("counter" in event for event in step["events"])
    assert [each["pools"] for each in step["state"]["contestants"]] == [{"Poise": 0}] * 2
    assert answer(client.get(f"/v1/contests/{step['id']}")) == step["state"]


def test_a_stored_character_keeps_the_attack_that_an_ability_uses(client):
    created = client.post("/v1/characters", json={"character": FENCER})
    assert created.status_code == 201, created.text
    commands = f"/v1/characters/{created.json()['id']}/commands"
    answer(client.post(commands, json={"type": "amend", "set_attacks": [{"name": "Kick", "damage": 1}]}))
    refusal = problem(client.post(commands, json={"type": "amend", "remove": ["Foil"]}), 422)
    assert "Foil" in refusal["detail"]


def test_a_stored_character_cannot_have_a_pool_that_would_not_be_carried(client):
    daily = FENCER | {"pools": {"Poise": {"size": 2, "per": "day"}}}
    assert problem(client.post("/v1/characters", json={"character": daily}), 422)["field"].endswith("Poise")
