"""Proposals over HTTP, through the Python client and from the shell, on real workers."""

import json

import msgspec

import upperhand
from tests.support.contests import EXAMPLES
from tests.support.servers import upperhand as shell
from tests.support.simulations import finish

PARTY = [{"class": name, "level": 2} for name in ("fighter", "cleric")]
ASKED = {"party": PARTY, "types": ["undead"], "count": 2, "trials": 1_000, "seed": 4}


def proposed(client, **fields):
    response = client.post("/v1/proposals", json=ASKED | fields)
    assert response.status_code == 202, response.text
    return finish(client, f"/v1/proposals/{response.json()['id']}")


def test_workers_propose_what_the_library_does(client):
    job = proposed(client, roster={"stored": "starter"})
    here = msgspec.json.decode(msgspec.json.encode(upperhand.propose(**ASKED).encounters))
    assert (job["grade"], job["result"]["encounters"]) == ("hard", here)
    assert client.post("/v1/contests", json=here[0]["contest"]).status_code == 201
    assert here[0]["name"] in client.get(f"/v1/proposals/{job['id']}/csv").text
    assert job["id"] in [each["id"] for each in client.get("/v1/proposals").json()["items"]]


def test_a_day_keeps_a_stored_hero_as_a_reference(client):
    sheet = {"name": "Brunn", "class": "fighter", "level": 3}
    hero = client.post("/v1/characters", json={"character": sheet}).json()["id"]
    job = proposed(client, party=[{"character": hero}], fights=2, count=1)
    (day,) = job["result"]["encounters"]
    assert day["adventure"]["party"]["contestants"] == [{"character": hero}]
    dice = {"seed": job["result"]["confirmation_seed"], "trials": 1_000}
    run = client.post("/v1/adventures", json={"adventure": day["adventure"], **dice}).json()
    assert finish(client, f"/v1/adventures/{run['id']}")["result"]["win_rate"] == day["win_rate"]


def test_the_shell_and_the_client_propose_alike(server, tmp_path):
    roster, party = EXAMPLES / "roster.csv", EXAMPLES / "party.csv"
    options = ("--party", party, "--target", "80%", "--count", "1", "--seed", "1")
    said = shell("propose", roster, *options, "--save", tmp_path / "friday.json", check=True).stdout
    assert said.startswith("1 encounter has a win rate of 80.0 %")
    with upperhand.Client(server.url, server.key) as client:
        lineups = {"roster": {"csv": roster.read_text()}, "party": {"csv": party.read_text()}}
        (only,) = client.propose(**lineups, target=0.8, count=1, seed=1).wait().result.encounters
    assert f"1. {only.name}" in said.splitlines()
    assert json.loads((tmp_path / "friday-1.json").read_text())["name"] == only.name
