"""Schemathesis against a running server: no 500, and no answer outside the published schema."""

import random
import re

import jsonschema_rs
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import content_type_conformance, response_schema_conformance, status_code_conformance

from tests.support.contests import Table, bearer
from tests.support.generate import any_game, any_setup, as_read
from tests.support.servers import Server
from tests.support.stock import Stock
from upperhand.api.http.discovery import all_routes

# No operation documents a 500, so the first check fails on one.
CHECKS = [status_code_conformance, content_type_conformance, response_schema_conformance]
ROUTES = {route.function.__name__: route for route in all_routes() if route.documented}


@pytest.fixture(scope="module")
def fuzzed(tmp_path_factory):
    """A server of its own, since generated requests may queue any amount of work."""
    with Server(tmp_path_factory.mktemp("fuzzed")) as server, server.client() as client:
        yield server, client, schemathesis.openapi.from_dict(client.get("/openapi.json").json())


@pytest.fixture(scope="module")
def stock(fuzzed):
    return Stock(fuzzed[1])


def cancel_unfinished(client, path, response):
    if response.status_code == 202:
        client.post(f"{path}/{response.json()['id']}/cancel").raise_for_status()


@pytest.mark.parametrize("cases", [6, pytest.param(200, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", ROUTES)
def test_generated_requests_get_documented_answers(fuzzed, stock, name, cases):
    server, client, schema = fuzzed
    route = ROUTES[name]
    operation = schema[route.path][route.method]
    if route.method == "DELETE" or "{contest_id}" in route.path:
        stock = Stock(client)
    real_ids = {parameter: stock[parameter] for parameter in re.findall(r"\{(\w+_id)\}", route.path)}
    if name in ("stream_events", "carry_contest_back"):
        stock.table.play("auto", until="contest")
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
    takes_input = "body" in route.hints or "query" in route.hints

    @settings(max_examples=cases, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(st.one_of(modes) if takes_input else modes[0], st.integers(0, 9))
    def send(case, tenth):
        if tenth < 9:
            case.path_parameters.update(real_ids)
        # Waiting is tested elsewhere, and would be all the time that this test takes.
        if "wait" in case.query:
            case.query["wait"] = 0
        response = case.call(base_url=server.url, headers=bearer(server.key), timeout=60)
        cancel_unfinished(client, route.path, response)
        case.validate_response(response, checks=CHECKS)

    send()


@pytest.mark.parametrize("name", [name for name, route in ROUTES.items() if route.examples])
def test_every_documented_example_fits_its_schema(fuzzed, name):
    route, document = ROUTES[name], fuzzed[2].raw_schema
    content = document["paths"][route.path][route.method.lower()]["requestBody"]["content"][
        "application/json"
    ]
    validator = jsonschema_rs.Draft202012Validator(content["schema"] | {"components": document["components"]})
    for example in content["examples"].values():
        validator.validate(example["value"])


@pytest.mark.parametrize("seed", range(12))
def test_whole_games_fit_the_schema_for_the_gm_and_with_sheets_hidden(fuzzed, seed):
    _, client, schema = fuzzed
    rng = random.Random(seed)
    setup = as_read(any_setup(rng)) | {"seed": seed}
    setup["sides"][0]["contestants"][0]["hidden"] = True
    table, path = Table(client, setup), "/v1/contests/{contest_id}"
    for command in any_game(rng, setup)[0]:
        step = table.send(**command)
        assert step.status_code == 200, step.text
        schema[f"{path}/commands"]["POST"].validate_response(step)
    for headers in ({}, bearer(table.token("spectator"))):
        for part in ("", "/events"):
            schema[path + part]["GET"].validate_response(client.get(table.url + part, headers=headers))
