"""Choices over HTTP, and the terms that bind players by default."""

import pytest

from tests.support.contests import Table, problem

HERO = {"name": "Ann", "skills": {"Sword": 4}, "attacks": [{"name": "Longsword", "damage": 5}]}
FOE = {"name": "Bob", "hidden": True, "skills": {"Deceit": 2, "Dodge": 1}, "attacks": [{"damage": 3}]}
SETUP = {"order": "simultaneous", "sides": [{"contestants": [HERO]}, {"contestants": [FOE]}]}
CHOICES = ["Ann's Longsword rolls Sword.", "Bob's defense rolls Dodge."]
FREE = [
    ({"reputation": True, "skill": "Sword"}, {"reputation": "free"}),
    ({"die": "5d4"}, {"die_choice": "free"}),
    ({"effort": 2, "effort_from": "BI"}, {"effort_from": "any"}),
]


def test_every_answer_lists_the_choices(client):
    assert client.post("/v1/contests", json=SETUP).json()["choices"] == CHOICES
    assert client.post("/v1/simulations", json={"contest": SETUP, "trials": 10}).json()["choices"] == CHOICES
    assert client.post("/v1/batches", json={"roster": [HERO, FOE], "trials": 10}).json()["choices"] == CHOICES
    review = client.post("/v1/reviews", json={"contest": SETUP}).json()
    assert review["choices"][0]["overrule"]["edits"] == [
        {"path": ["sides", 0, "contestants", 0, "attacks", 0, "skill"], "value": "BS"}
    ]


@pytest.mark.parametrize(("move", "freeing"), FREE)
def test_a_player_is_bound_where_the_gm_is_not_unless_a_term_frees_them(client, move, freeing):
    table = Table(client, SETUP)
    assert problem(table.send("act", table.token("player", "c1"), **move), 403)["field"] in move
    table.play("act", actor="c1", **move)
    freed = Table(client, SETUP | freeing)
    freed.play("act", freed.token("player", "c1"), **move)


def test_a_player_may_use_what_the_set_up_writes_and_sees_no_hidden_skill(client):
    hero = HERO | {"tactics": {"die": "5d4", "effort_from": ["BI"]}}
    table = Table(client, SETUP | {"sides": [{"contestants": [hero]}, {"contestants": [FOE]}]})
    token = table.token("player", "c1")
    table.play("act", token, die="5d4", effort=1, effort_from="BI")
    assert not {"Dodge", "Deceit"} & set(str(table.events(token)).split("'"))
