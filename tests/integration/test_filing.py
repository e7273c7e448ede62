"""Names, tags, and origins: what is kept beside a contest's log, and the lists that read it."""

import secrets

import pytest

from tests.support.characters import Hero, answer, duel
from tests.support.contests import Table, bearer, example, lasting_duel, problem
from tests.support.logs import verified
from tests.support.stock import Stock


@pytest.fixture
def tag():
    return f"Saga {secrets.token_hex(4)}"


def listed(client, path="/v1/contests", **query):
    return answer(client.get(path, params=query))["items"]


def ids(client, **query):
    return [row["id"] for row in listed(client, **query)]


def forked(client, url, **body):
    return answer(client.post(f"{url}/forks", json=body), 201)["id"]


def test_a_rename_shows_everywhere_and_leaves_the_log_as_it_was(client, tag):
    table = Table(client, example("duel", tags=[tag]))
    before = table.read("/export")
    row = answer(client.patch(table.url, json={"name": f" {tag} again "}))
    assert (row["name"], row["tags"]) == (f"{tag} again", [tag])
    assert listed(client, q=f"again {tag}") == [row] == [table.read("/summary")]
    export = table.read("/export")
    assert export == before | {"name": row["name"]}
    assert answer(client.post("/v1/contests/import", json=export), 201)["state"]["name"] == row["name"]
    assert table.read("/recap")["name"] == row["name"]
    assert table.state(table.token("spectator"))["name"] == row["name"]
    assert table.play("note", text="On we go")["state"]["name"] == row["name"]
    assert client.get(f"{table.url}/transcript").text.startswith(row["name"])


def test_adding_and_removing_tags_leaves_the_others_alone(client, tag):
    table = Table(client, example("duel", tags=[tag, "Old", "Kept"]))
    row = answer(client.patch(table.url, json={"add_tags": ["New", "kept"], "remove_tags": ["old", "Gone"]}))
    assert row["tags"] == [tag, "Kept", "New"]
    for added, field in ((["a/b"], "add_tags[0]"), ([f"t{each}" for each in range(18)], "add_tags")):
        assert answer(client.patch(table.url, json={"add_tags": added}), 422)["field"] == field
    assert table.read("/summary") == row


def test_tags_are_one_in_any_case_and_are_counted_until_the_last_is_gone(client, tag):
    def counted():
        return {each["tag"]: each["contests"] for each in listed(client, "/v1/tags")}.get(tag)

    old = Table(client, example("duel", tags=[f" {tag.upper()} ", tag.lower()]))
    new = Table(client, example("duel", tags=[tag, "boss"]))
    assert old.read("/summary")["tags"] == [tag.upper()]
    assert (ids(client, tag=tag.lower()), counted()) == ([new.id, old.id], 2)
    assert ids(client, tag=[tag, "Boss"]) == [new.id]
    assert answer(client.patch(old.url, json={"tags": []}))["tags"] == []
    assert (ids(client, tag=tag), counted()) == ([new.id], 1)
    client.delete(new.url)
    assert (ids(client, tag=tag), counted()) == ([], None)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({}, "name"),
        ({"name": " "}, "name"),
        ({"tags": ["a", "1/2"]}, "tags[1]"),
        ({"tags": [".."]}, "tags[0]"),
        ({"tags": list("abcdefghijklmnopqrstu")}, "tags"),
    ],
)
def test_a_bad_change_is_refused_at_its_field(client, change, field):
    table = Table(client, example("duel"))
    assert problem(client.patch(table.url, json=change), 422)["field"] == field


def test_filters_narrow_a_list_together_and_page(client, tag):
    hero = Hero(client)
    plain = Table(client, example("duel", tags=[tag]))
    over, going = (duel(client, hero.entry, tags=[tag]) for _ in range(2))
    over.play("end")
    assert ids(client, tag=tag, status="active") == [going.id, plain.id]
    assert ids(client, tag=tag, character=hero.id) == [going.id, over.id]
    assert [row["id"] for row in listed(client, f"{hero.url}/contests", status="ended")] == [over.id]
    first = answer(client.get("/v1/contests", params={"tag": tag, "status": "active", "limit": 1}))
    assert ids(client, tag=tag, status="active", after=first["next"]) == [plain.id]

    created = over.read("/summary")["created"]
    assert ids(client, tag=tag, since=created, until=created) == [over.id]
    assert over.id in ids(client, tag=tag, since=created[:10], until=created[:10])
    assert ids(client, tag=tag, until="2001-01-01") == []
    assert problem(client.get("/v1/contests", params={"since": "03/04/2026"}), 422)["field"] == "since"


@pytest.mark.parametrize("typed", ["zoe d'arc", "D\u2019ARC Zoë", "darc, soren", "Zoe\u0308"])
def test_search_ignores_accents_apostrophes_and_the_order_of_words(client, tag, typed):
    hero = Hero(client, name=f"Zoë d\u2019Arc-Søren {tag}")
    assert [row["id"] for row in listed(client, "/v1/characters", q=f"{tag} {typed}")] == [hero.id]
    assert listed(client, "/v1/characters", q=f"{tag} {typed} other") == []


def test_a_fight_its_fork_and_its_import_are_told_apart_with_or_without_a_stored_filing(server, client, tag):
    hero = Hero(client)
    table = duel(client, hero.entry, tags=[tag])
    version = table.play("auto", until="contest")["version"]
    fork = forked(client, table.url, at=3)
    copy = answer(client.post("/v1/contests/import", json=table.read("/export")), 201)["id"]
    client.post(f"/v1/contests/{fork}/commands", json={"type": "end"})

    def origins(*fields):
        return {row["id"]: [row[each] for each in fields] for row in listed(client, f"{hero.url}/contests")}

    assert origins("origin_kind", "tags") == {
        table.id: [None, [tag]],
        fork: ["fork", [tag]],
        copy: ["import", []],
    }
    known = origins("origin", "origin_at", "origin_path")
    assert known == {
        table.id: [None] * 3,
        fork: [table.id, 3, table.url],
        copy: [table.id, version, table.url],
    }
    with server.redis() as redis:
        assert redis.delete(*(f"upperhand:{{default}}:contest:{each}:filing" for each in known)) == 3
    assert origins("origin", "origin_at", "origin_path") == known


def test_an_unfinished_import_says_that_its_rolls_are_unproved(client):
    table = Table(client, lasting_duel())
    table.play("auto", until="exchange")

    def warnings():
        return answer(client.post("/v1/contests/import", json=table.read("/export")), 201)["warnings"]

    assert "unproved" in warnings()[0]
    table.play("end")
    assert warnings() == []


def test_unproved_rolls_stay_marked_in_the_forks_that_hold_them(client):
    table = Table(client, lasting_duel())
    rolled = [each["seq"] for each in table.play("auto", until="round")["events"] if each.get("faces")]
    imported = answer(client.post("/v1/contests/import", json=table.read("/export")), 201)
    url = f"/v1/contests/{imported['id']}"
    last = answer(client.get(url))["unproved_until"]
    assert rolled[-1] <= last < imported["version"]
    assert "unproved_until" not in table.read("")

    def fork(at):
        step = answer(client.post(f"{url}/forks", json={"at": at}), 201)
        return step["state"].get("unproved_until"), any("unproved" in each for each in step["warnings"])

    assert [fork(at) for at in (1, rolled[0], None)] == [(None, False), (rolled[0], True), (last, True)]


def test_a_shared_trial_is_one_copy_that_a_token_opens(client):
    trial = "/v1/simulations/{simulation_id}/trials/3".format_map(Stock(client))
    copy = answer(client.post(f"{trial}/share"))
    assert (copy["status"], copy["origin_kind"], copy["origin_path"]) == ("ended", "share", trial)
    assert answer(client.post(f"{trial}/share")) == copy
    url = f"/v1/contests/{copy['id']}"
    assert (
        verified(client.get(f"{url}/export").content).head
        == verified(client.get(f"{trial}/export").content).head
    )
    token = answer(client.post(f"{url}/tokens", json={"role": "spectator", "read_only": True}), 201)["token"]
    assert len(answer(client.get(f"{url}/events", headers=bearer(token)))["items"]) == copy["version"]
    client.delete(url)
    assert answer(client.post(f"{trial}/share"))["id"] != copy["id"]
