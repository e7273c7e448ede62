"""A roster that is kept in the Library, searched, and used by its id."""

import json

import pytest
from click.testing import CliRunner

import upperhand
from upperhand.cli.main import main

TABLE = b"""name,size,type,cr,hp,ac,attack,to hit,damage
Mud Toad,small,beast,1/4,9,11,Tongue,2,1d4
Mud Giant,huge,giant,5,90,13,Fist,7,3d8
Sky Toad,large,beast,2,40,12,Tongue,4,2d6
"""
HERO = {"class": "fighter", "level": 3}


@pytest.fixture
def kept(client):
    response = client.post("/v1/rosters/keep", params={"name": "Marsh"}, content=TABLE)
    assert response.status_code == 201, response.text
    return response.json()


def fight(foe):
    return {"sides": [{"contestants": [HERO]}, {"contestants": [foe]}]}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "toad"}, ["Mud Toad", "Sky Toad"]),
        ({"challenge": "0.25"}, ["Mud Toad"]),
        ({"challenge": "1/2..5"}, ["Mud Giant", "Sky Toad"]),
        ({"challenge": "..2", "type": "Beast", "size": "Large"}, ["Sky Toad"]),
        ({"limit": 1, "after": 0}, ["Mud Giant"]),
    ],
)
def test_it_is_searched_and_filtered(client, kept, query, found):
    page = client.get(f"/v1/rosters/{kept['id']}/characters", params=query).json()
    assert [each["name"] for each in page["items"]] == found
    assert page["next"] == ("1" if "limit" in query else None)


def test_a_contest_takes_a_copy_of_a_row_and_outlives_the_roster(client, kept):
    path, foe = f"/v1/rosters/{kept['id']}", {"roster": kept["id"], "name": "sky toad", "count": 2, "hp": 33}
    assert client.get(path).json() == kept
    assert kept["id"] in [
        each["id"] for each in client.get("/v1/rosters", params={"q": "marsh"}).json()["items"]
    ]
    state = client.post("/v1/contests", json=fight(foe)).json()["state"]
    assert [(each["hp"], each["ac"]) for each in state["contestants"][1:]] == [(33, 12)] * 2
    assert (
        client.post("/v1/contests", json=fight(foe | {"name": "Newt"})).json()["field"].endswith("[0].name")
    )
    assert client.delete(path).status_code == 204
    assert client.get(f"/v1/contests/{state['id']}").json() == state
    assert client.get(path).status_code == 404
    assert client.post("/v1/contests", json=fight(foe)).json()["code"] == "unknown_roster"


def test_the_client_and_the_shell_keep_it_search_it_and_play_it(server, tmp_path):
    def shell(*words):
        result = CliRunner().invoke(main, [*map(str, words), "--url", server.url, "--key", server.key])
        assert result.exit_code == 0, result.output
        return result.stdout

    (file := tmp_path / "marsh.csv").write_bytes(TABLE)
    kept = shell("roster", file, "--keep", "Fen").strip()
    assert kept in shell("rosters")
    assert [each["name"] for each in json.loads(shell("rosters", kept, "--type", "giant", "--json"))] == [
        "Mud Giant"
    ]
    assert json.loads(shell("encounter", kept, "Mud Toad=2", "--stored", "--party", file))["ruleset"] == "d20"
    batch = json.loads(shell("batch", kept, "--stored", "--trials", 50, "--json"))
    assert batch["result"]["ranking"][0]["name"] == "Mud Giant"
    shell("rosters", kept, "--delete")
    with upperhand.Client(server.url, server.key) as client:
        assert len(client.search_roster(client.keep_roster(file, "Fen").id, type="beast")) == 2
        assert [each.name for each in client.search_roster("starter", challenge="0")] == ["Granary Rat"]
