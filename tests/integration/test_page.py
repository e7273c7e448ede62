"""The web page's files are served to anyone, under a strict policy."""

import re

import httpx
import pytest

from tests.support.contests import EXAMPLES, problem
from upperhand.api.routes.page import FOLDER

FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/*") if path.suffix != ".ts")


@pytest.fixture(scope="module")
def anyone(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


def test_the_policy_allows_nothing_inline_and_no_other_host(anyone):
    page = anyone.get("/")
    assert page.headers["content-type"].startswith("text/html")
    policy = dict(part.split(None, 1) for part in page.headers["content-security-policy"].split(";"))
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_every_file_is_served_as_it_is(anyone):
    assert "app/main.js" in FILES
    for name in FILES:
        assert anyone.get(f"/page/{name}").content == (FOLDER / name).read_bytes(), name


def test_the_server_writes_every_fact_that_the_scripts_are_promised(anyone):
    script = anyone.get("/page/core/facts.js")
    assert script.headers["content-type"].startswith("text/javascript")
    promised = (FOLDER / "core" / "facts.d.ts").read_text()
    assert re.findall(r"export const (\w+)", script.text) == re.findall(r"export const (\w+)", promised)


def test_the_server_says_what_a_world_makes_of_a_sheet(client):
    world = {
        "groups": {"Frame": {"attributes": ["Strength", "Hull"], "endurance": "Hull"}},
        "roles": {"BS": "MS", "BE": "Hull"},
        "terms": {"die": "1 + 3W6"},
    }
    request = {"world": world, "character": {"name": "Golem"}}
    assert client.post("/v1/sheets/cost", json=request).json()["attributes"] == [
        "MP",
        "MS",
        "ME",
        "MI",
        "BP",
        "Hull",
    ]
    made = client.post("/v1/characters", json=request).json()["id"]
    character = client.get(f"/v1/characters/{made}").json()
    assert (character["vitals"], character["die"]) == (["ME", "Hull"], "3d6+1")
    setup = {"world": world, "sides": [{"contestants": [{"name": name}]} for name in "AB"]}
    assert client.post("/v1/contests", json=setup).json()["state"]["vitals"] == ["ME", "Hull"]


def test_a_file_that_has_not_changed_is_not_sent_again(anyone):
    etag = anyone.get("/page/app/main.js").headers["etag"]
    assert anyone.get("/page/app/main.js", headers={"If-None-Match": etag}).status_code == 304
    assert anyone.get("/page/app/shell.js", headers={"If-None-Match": etag}).status_code == 200


@pytest.mark.parametrize("path", ["app/none.js", "%2e%2e/app.py", "app/..%2f..%2fapp.py"])
def test_nothing_else_is_served(anyone, path):
    problem(anyone.get(f"/page/{path}"), 404)


def test_the_examples_that_ship_with_the_page_are_those_of_the_repository():
    offered = re.findall(r'^  \["([\w-]+)", "', (FOLDER / "simulate" / "draft.js").read_text(), re.MULTILINE)
    shipped = {path.name: path.read_bytes() for path in (FOLDER / "examples").iterdir()}
    assert set(shipped) == {f"{name}.json" for name in offered} | {"roster.csv"}
    for name, content in shipped.items():
        assert content == (EXAMPLES / name).read_bytes(), f"copy examples/{name} to {FOLDER / 'examples'}"
