"""A client made by openapi-python-client from the running server's description."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.clients.tools import HERE, ROOT, program, run
from tests.support.contests import example
from tests.support.d20 import marsh
from tests.support.faults import items_of

BIN = Path(sys.prefix) / "generator" / "bin"


@pytest.fixture(scope="module")
def project(tmp_path_factory, client):
    folder = tmp_path_factory.mktemp("python")
    shutil.copy(HERE / "generated_play.py", folder)
    (folder / "openapi.json").write_bytes(client.get("/openapi.json").content)
    # The hooks only format what is written.
    (folder / "config.yaml").write_text("post_hooks: []")
    options = "--path openapi.json --config config.yaml --meta none --output-path generated --fail-on-warning"
    run(program(str(BIN / "openapi-python-client")), "generate", *options.split(), cwd=folder)
    return folder


def told(project, server, job, given):
    return json.loads(
        run(BIN / "python", "generated_play.py", server.url, server.key, job, given, cwd=project)
    )


def test_no_route_or_model_is_dropped(project):
    document = json.loads((project / "openapi.json").read_text())
    routes = {each["operationId"] for path in document["paths"].values() for each in path.values()}
    assert {path.stem for path in project.glob("generated/api/*/[!_]*.py")} == routes
    records = {
        name.lower() for name, each in document["components"]["schemas"].items() if "properties" in each
    }
    assert not records - {path.stem.replace("_", "") for path in project.glob("generated/models/*.py")}


@pytest.mark.parametrize("setup", [example("bridge-ambush", seed=3), example("rooftop", seed=3), marsh()])
def test_it_plays_a_whole_contest(project, server, client, setup):
    played = told(project, server, "play", json.dumps(setup))
    url = f"/v1/contests/{played['state']['id']}"
    assert played["state"]["outcome"]["reason"] == "last_standing"
    assert played["state"] == client.get(url).json()
    assert played["events"] == items_of(client, f"{url}/events")


def test_it_uploads_a_roster(project, server, client):
    roster = ROOT / "examples" / "party.csv"
    stored = told(project, server, "upload", roster)["characters"]
    read = client.post("/v1/rosters", content=roster.read_bytes()).json()["characters"]
    assert [each["name"] for each in stored] == [each["name"] for each in read] != []
    assert client.get(f"/v1/characters/{stored[0]['id']}").status_code == 200
