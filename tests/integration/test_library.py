"""Worlds; and that worlds, characters, contests and simulations are listed, searched and deleted whole."""

import pytest

from tests.support.characters import DUMMY, Hero, answer, duel, store_world
from tests.support.contests import example, problem
from tests.support.servers import wait_until


def a_world(client, name):
    world = store_world(client, {"name": name})
    answer(client.put(f"/v1/worlds/{world}", json={"name": name, "budget": 3}))
    return world


def a_fight(client, hero, name):
    """Long enough to have snapshots, with a token, ended and carried back."""
    table = duel(client, hero.entry, DUMMY, name=name, stakes="advantage", max_rounds=60)
    table.token("spectator")
    table.play("auto", until="contest")
    answer(client.post(f"{table.url}/carry-back"))
    return table.id


def a_character(client, name):
    hero = Hero(client, name=name)
    a_fight(client, hero, "A fight")
    return hero.id


def a_contest(client, name):
    return a_fight(client, Hero(client), name)


def a_simulation(client, name):
    body = {"contest": example("duel", name=name), "trials": 100}
    simulation = answer(client.post("/v1/simulations", json=body), 202)["id"]
    url = f"/v1/simulations/{simulation}"
    wait_until(lambda: answer(client.get(url, params={"wait": 2}))["status"] == "done", 120)
    return simulation


KINDS = {"worlds": a_world, "characters": a_character, "contests": a_contest, "simulations": a_simulation}


def traces(redis, item):
    """The keys that are named for an item, and the indexes that list it. RQ's own records expire."""
    readers = {b"hash": redis.hkeys, b"set": redis.smembers, b"zset": lambda key: redis.zrange(key, 0, -1)}
    return [
        key
        for key in redis.scan_iter("upperhand:*", count=10_000)
        if item.encode() in key
        or (
            not key.endswith(b":characters")
            and item.encode() in readers.get(redis.type(key), lambda _: ())(key)
        )
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_listed_searched_by_name_and_deleted_whole(server, client, kind):
    def found(**query):
        return answer(client.get(f"/v1/{kind}", params=query))

    older, newer = (KINDS[kind](client, f"Zanzibar {word}") for word in ("dawn", "Dusk"))
    first = found(q="zanzibar", limit=1)
    second = found(q="zanzibar", after=first["next"])
    assert [item["id"] for item in first["items"] + second["items"]] == [newer, older]
    assert [item["name"] for item in found(q="R DUSK")["items"]] == ["Zanzibar Dusk"]
    with server.redis() as redis:
        assert traces(redis, newer)
        assert client.delete(f"/v1/{kind}/{newer}").status_code == 204
        assert traces(redis, newer) == []
    problem(client.get(f"/v1/{kind}/{newer}"), 404)
    problem(client.delete(f"/v1/{kind}/{newer}"), 404)
    assert [item["id"] for item in found(q="zanzibar")["items"]] == [older]


def test_every_example_world_can_be_stored_as_it_is_served(client):
    examples = answer(client.get("/v1/examples/worlds"))["items"]
    assert [world["name"] for world in examples] == [
        "Realistic",
        "High fantasy",
        "Superheroes",
        "Fair play",
        "Fair play (cards)",
    ]
    for world in examples:
        assert answer(client.get(f"/v1/worlds/{store_world(client, world)}"))["world"] == world


def test_a_worlds_groups_can_take_the_place_of_the_usual_ones(client):
    net = {"attributes": ["Force", "Finesse", "Firewall"], "endurance": "Firewall"}
    world = store_world(
        client, {"groups": {"Net": net}, "roles": {"BP": "Force", "BS": "Finesse", "BE": "Firewall"}}
    )
    state = Hero(client, world, attributes={"force": 12}).state()
    assert set(state["sheet"]["attributes"]) == {"MP", "MS", "ME", "MI", *net["attributes"]}
    assert state["capacity"]["lift_kg"] == 96


def test_a_worlds_fields_imply_its_ruleset(client):
    assert Hero(client, store_world(client, {"max_powers": 0})).state()["ruleset"] == "cards"
    either = store_world(client, {"budget": 5})
    assert [Hero(client, either, ruleset).state()["ruleset"] for ruleset in ("dice", "cards")] == [
        "dice",
        "cards",
    ]


def test_an_edit_can_insist_on_a_version_and_keeps_the_ruleset(client):
    url = f"/v1/worlds/{store_world(client, {'ruleset': 'dice'})}"
    edited = answer(client.put(f"{url}?expected_version=1", json={"name": "Renamed"}))
    assert (edited["version"], edited["world"]) == (2, {"name": "Renamed", "ruleset": "dice"})
    assert problem(client.put(f"{url}?expected_version=1", json={}), 409)["code"] == "stale_version"
    assert problem(client.put(url, json={"ruleset": "cards"}), 422)["field"] == "ruleset"
    assert answer(client.get(url)) == edited
    problem(client.put("/v1/worlds/nowhere", json={}), 404)


@pytest.mark.parametrize(
    ("world", "field"),
    [
        ({"name": " "}, "name"),
        ({"budgte": 3}, "budgte"),
        ({"dice": [7]}, "dice"),
        ({"dice": [6], "max_powers": 1}, "max_powers"),
        ({"skills": {"Sorcery": {"attribute": "AS"}}}, "skills.Sorcery.attribute"),
        ({"groups": {"Magic": {"attributes": ["AP"], "endurance": "AE"}}}, "groups.Magic.endurance"),
        ({"power_kinds": ["psi"], "powers": {"Hex": {"kind": "magic"}}}, "powers.Hex.kind"),
    ],
)
def test_a_bad_world_is_refused_by_field_and_not_stored(client, world, field):
    before = answer(client.get("/v1/worlds?limit=1"))
    assert problem(client.post("/v1/worlds", json=world), 422)["field"] == field
    assert answer(client.get("/v1/worlds?limit=1")) == before
