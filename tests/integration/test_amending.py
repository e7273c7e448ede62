"""An amendment stores the order that it is given, and gives nothing back that was spent."""

import pytest

from tests.support.characters import answer
from tests.support.contests import Table
from tests.support.d20 import creature

ARCANE = {"groups": {"Arcane": {"attributes": ["AP", "AE"], "endurance": "AE"}}}
D20 = {"ac": 12, "hp": 20}


def stored(client, sheet, **setting):
    made = answer(
        client.post("/v1/characters", json={"character": {"name": "Vesna", **sheet}, **setting}), 201
    )
    return f"/v1/characters/{made['id']}/commands"


def test_a_traveller_s_moves_are_stored_in_the_order_given_with_those_that_this_world_cannot_use(client):
    attacks = [
        {"name": "Sword", "dice": "1d8+1"},
        {"name": "Drain", "damage": 2, "harms": "AE"},
        {"name": "Sling", "damage": 1},
    ]
    send = stored(client, {"attacks": attacks}, world=ARCANE)
    away = answer(client.post(send, json={"type": "visit", "world": {"dice": [6, 20]}}))["state"]
    sword, drain, sling = away["unhurt"]["attacks"]
    state = answer(client.post(send, json={"type": "amend", "attacks": [drain, sling, sword]}))["state"]
    assert state["unhurt"]["attacks"] == [drain, sling, sword]
    for wrong, field in (({"name": "Axe", "dice": "1d12"}, "attacks[1].dice"), (drain, "attacks[1].name")):
        refused = client.post(send, json={"type": "amend", "attacks": [drain, wrong]})
        assert answer(refused, 422)["field"] == field


@pytest.mark.parametrize("ruleset", ["dice", "cards", "d20"])
def test_a_renamed_move_or_pool_stays_spent(client, ruleset):
    def amended(**changes):
        return answer(client.post(send, json={"type": "amend", **changes}))["state"]

    def left(state):
        return {name: uses for name, uses in state["uses_left"].items() if name != "Hit dice"}

    plain = {"to_hit": 4, "damage": "1d6"} if ruleset == "d20" else {"damage": 2}
    bolt, club = {"name": "Bolt", "uses": 3, "per": "day", **plain}, {"name": "Club", **plain}
    pools = {"Luck": {"size": 4, "per": "day", "spent": 3}}
    sheet = {"attacks": [bolt | {"spent": 2}, club], "pools": pools, **(D20 if ruleset == "d20" else {})}
    send = stored(client, sheet, ruleset=ruleset)

    assert left(amended(remove=["Bolt"], set_attacks=[bolt | {"name": "Zap"}]))["Zap"] == 1
    harder = bolt | {"name": "Blast", "damage": "2d6" if ruleset == "d20" else 3}
    assert left(amended(attacks=[club, harder]))["Blast"] == 1
    assert left(answer(client.post(send, json={"type": "undo"}))["state"])["Zap"] == 1
    state = amended(attacks=[club, harder | {"name": "Storm", "uses": 2}])
    assert left(state)["Storm"] == 2

    renamed = {"pools": {"Fate": {"size": 4, "per": "day"}}}
    state = amended(**({"sheet": state["unhurt"] | renamed} if ruleset == "d20" else renamed))
    assert state["sheet"]["pools"]["Fate"]["spent"] == 3


@pytest.mark.parametrize("ruleset", ["dice", "d20"])
def test_uses_come_back_from_a_contest_to_a_move_that_was_renamed_meanwhile(client, ruleset):
    is_d20 = ruleset == "d20"
    bolt = {"name": "Bolt", "uses": 3, "per": "day", "damage": 1, **({"to_hit": 4} if is_d20 else {})}
    send = stored(client, {"attacks": [bolt], **(D20 if is_d20 else {})}, ruleset=ruleset)
    foe = creature("Post", 10, 50) if is_d20 else {"name": "Post"}
    sides = [{"contestants": [each]} for each in ({"character": send.split("/")[3]}, foe)]
    table = Table(client, {"ruleset": ruleset, "sides": sides, **({} if is_d20 else {"order": "opposed"})})
    if is_d20:
        table.play("initiative", rolls={"c1": 20, "c2": 1})
    table.play("act", actor="c1", attack="Bolt", target="c2")
    table.play("end")
    answer(client.post(send, json={"type": "amend", "attacks": [bolt | {"name": "Zap"}]}))
    answer(client.patch(table.url, json={"name": "The yard"}))

    (carried,) = answer(client.post(f"{table.url}/carry-back", json={}))["characters"]
    assert "comes back from The yard" in carried["event"]["text"]
    assert answer(client.get(send.removesuffix("/commands")))["uses_left"]["Zap"] == 2
