"""Abilities over HTTP: the vocabulary, a stored contest, and a stored character."""

import upperhand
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


def test_a_stored_character_keeps_a_daily_pool_spent_until_they_rest(client):
    daily = FENCER | {"pools": {"Poise": {"size": 2, "per": "day", "spent": 1}}}
    path = f"/v1/characters/{client.post('/v1/characters', json={'character': daily}).json()['id']}"
    assert answer(client.get(path))["sheet"]["pools"] == daily["pools"]
    answer(client.post(f"{path}/commands", json={"type": "rest"}))
    assert answer(client.get(path))["sheet"]["pools"] == {"Poise": {"size": 2, "per": "day"}}


def test_a_counter_blow_amid_an_area_attack_is_advised_on_rolled_by_a_player_and_verified(client):
    sweeper = {"attacks": [{"name": "Sweep", "dice": "1d4", "targets": 2}], "control": "auto"}
    fencers = FENCER | {"count": 2, "surprised": True, "abilities": [*FENCER["abilities"], "Pack Tactics"]}
    sides = [{"contestants": [sweeper]}, {"contestants": [fencers]}]
    path = f"/v1/contests/{client.post('/v1/contests', json={'seed': 1, 'sides': sides}).json()['id']}"

    def send(kind, **fields):
        step = client.post(f"{path}/commands", json={"type": kind, **fields})
        assert step.status_code < 300, step.text
        return step.json()

    first = send("initiative")["state"]["awaiting"][0]["contestant"]
    (due,) = send("react", actor=first)["state"]["awaiting"]
    assert (due["contestant"], due["command"], due["attacker"]) == (first, "act", "c1")
    advice = answer(client.get(f"{path}/advice", params={"trials": 200}))
    assert {each["command"]["type"] for each in advice["choices"]} == {"act", "pass"}
    step = send("act", actor=first)
    assert step["events"][0]["edge"] == "advantage"
    (due,) = step["state"]["awaiting"]
    assert (due["command"], due["contestant"] != first) == ("react", True)
    send("react", actor=due["contestant"])
    send("pass", actor=due["contestant"])
    # Without its secret, the log is decided again from the rolls that it shows.
    assert upperhand.verify(client.get(f"{path}/export").content).events > 10
