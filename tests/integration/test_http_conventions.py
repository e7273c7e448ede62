"""What holds on every route: tolerant bodies, problem documents, CORS and the published contract."""

import json
import re
import socket
from pathlib import Path

import msgspec
import pytest

from tests.support.contests import Table, example, problem
from tests.support.servers import wait_until
from upperhand.api import openapi
from upperhand.api.http.discovery import all_routes
from upperhand.schemas import limits
from upperhand.store.live.contests import CONTESTS

LISTS = {"out", "standing", "dice", "columns"}
ORIGIN = {"Origin": "http://foundry.test:30000"}


def duel_with(**sheet):
    return json.dumps({"sides": [{"contestants": [sheet]}, {"contestants": [{}]}]}).encode()


@pytest.mark.parametrize(
    "content_type",
    [None, "application/x-www-form-urlencoded", "text/plain", "multipart/form-data", "application/json"],
)
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_json_is_read_under_any_content_type_and_with_a_byte_order_mark(client, content_type, mark):
    headers = {"Content-Type": content_type} if content_type else {}
    created = client.post("/v1/contests", content=mark + duel_with(name="Zoë"), headers=headers)
    assert created.json()["state"]["contestants"][0]["name"] == "Zoë"
    note = mark + '{"type": "note", "text": "Zoë"}'.encode()
    noted = client.post(f"/v1/contests/{created.json()['id']}/commands", content=note, headers=headers)
    assert noted.json()["events"][0]["note"] == "Zoë"


def test_numbers_and_empty_objects_are_read_as_tabletop_clients_write_them(client):
    body = duel_with(attributes={"BP": 5.0, "BS": "5"}, skills={"Axe": "+3"}, tactics=[], qualities=[])
    table = Table(client, json.loads(body))
    sheet = table.state()["contestants"][0]
    assert (sheet["attributes"]["BP"], sheet["attributes"]["BS"], sheet["skills"]) == (5, 5, {"Axe": 3})
    table.play("initiative", rolls=[], expected_version="1")
    actor = table.state()["awaiting"][0]["contestant"]
    for roll in (5.0, "5", ["5"], [5.0]):
        action = table.play("act", actor=actor, roll=roll, modifier="+3")["events"][0]
        assert (action["faces"], action["parts"]["modifier"]) == ([5], 3)
        table.play("undo")


@pytest.mark.parametrize("value", [5.5, "5.5", "nan", "inf", True, [], 1e400])
def test_what_is_no_whole_number_is_refused(client, value):
    response = client.post("/v1/contests", content=duel_with(attributes={"BP": value}))
    assert problem(response, 400 if value == 1e400 else 422)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"sides": [}', 400, "line 1"),
        (b"\xff\xfe\xfd", 400, "UTF-8"),
        (b"[" * 100_000, 400, "nested"),
        (b'{"name": "\\ud800", "sides": []}', 400, "surrogate"),
        (b'{"name": "a", "name": "b", "sides": []}', 422, "twice"),
        (b"", 422, "sides"),
        (b"7", 422, "object"),
        (b" " * (limits.BODY_BYTES + 1), 413, "2,097,152"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_body_is_refused_with_its_cause(client, body, status, words):
    assert words in problem(client.post("/v1/contests", content=body), status)["detail"]


def test_a_body_of_unstated_length_is_limited_too(client):
    pieces = (b" " * 2**16 for _ in range(limits.BODY_BYTES // 2**16 + 1))
    problem(client.post("/v1/contests", content=pieces), 413)


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("?at=0", "at"),
        ("?at=2", "at"),
        ("?at=soon", "at"),
        ("?version=1", "version"),
        ("/events?limit=0", "limit"),
        ("/events?after=-1", "after"),
        ("/events?after=" + "9" * 30, "after"),
        ("/tokens?limit=1", "limit"),
    ],
)
def test_a_bad_or_unknown_query_parameter_is_refused_by_name(client, query, field):
    assert problem(client.get(Table(client, example("duel")).url + query), 422)["field"] == field


def test_a_repeated_parameter_is_refused_by_name_on_every_route(client):
    tried = set()
    for route in all_routes():
        fields = msgspec.structs.fields(route.hints["query"]) if "query" in route.hints else ()
        for name in {field.encode_name for field in fields} - LISTS:
            if name == "tag" and route.path.endswith("/contests"):
                continue
            url = re.sub(r"\{\w+\}", "1", route.path)
            refusal = problem(client.request(route.method, url, params={name: ["1", "2"]}), 422)
            assert (refusal["field"], refusal["code"]) == (name, "duplicate_key"), route.path
            tried.add(name)
    assert {"limit", "at", "winner", "wait"} <= tried


def test_two_tokens_in_a_url_are_refused_without_being_shown(client):
    answer = client.get("/v1/contests/any?token=first-one&token=other-one", headers={"Authorization": ""})
    assert problem(answer, 422)["field"] == "token"
    assert "-one" not in answer.text


def test_a_repeat_that_loses_nothing_is_let_through(client):
    assert client.get("/v1/contests?limit=1&limit=1&q=&q=x&_=1&_=2").status_code == 200


def test_repeated_dice_are_joined(client):
    def substitutes(query):
        return client.get(f"/v1/dice/substitutions?points=12&{query}").raise_for_status().json()

    assert substitutes("dice=4&dice=6") == substitutes("dice=4,6") != substitutes("dice=6")
    assert substitutes("Dice=4&Dice=6") == substitutes("dice=4,6")


def test_a_body_that_is_cut_off_is_the_clients_fault(server):
    head = f"POST /v1/contests HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {server.key}\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"{head}X-Request-Id: cut-off\r\nContent-Length: 100\r\n\r\n{{".encode())
    lines = wait_until(lambda: [line for line in server.log.splitlines() if "cut-off" in line])
    assert [json.loads(line).get("status") for line in lines] == [400]


@pytest.mark.parametrize("suffix", [":events", "%00", "%FF", "%7B%7D", "x" * 3_000])
def test_an_odd_id_is_not_found(client, suffix):
    url = Table(client, example("duel")).url + suffix
    for response in (client.get(url), client.get(url, params={"at": 1}), client.delete(url)):
        problem(response, 404)


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/foundry/module.json"])
def test_what_is_public_answers_head(client, path):
    got, asked = (client.request(method, path, headers={"Authorization": ""}) for method in ("GET", "HEAD"))
    assert (asked.status_code, asked.content) == (200, b"")
    assert int(asked.headers["content-length"]) == len(got.content)


def test_a_quoted_idempotency_key_is_the_same_key(client):
    url, note = f"{Table(client, example('duel')).url}/commands", {"type": "note", "text": "Rain."}
    sent = [('a"b', note), (r'"a\"b"', note), (r'"a\"b"', note | {"idempotency_key": 'a"b'}), ('"ab"', note)]
    answers = [client.post(url, json=body, headers={"Idempotency-Key": key}) for key, body in sent]
    assert [answer.json()["version"] for answer in answers] == [2, 2, 2, 3]


def test_a_wrong_route_or_method_is_a_problem_document_too(client):
    assert problem(client.get("/v1/contest"), 404)["code"] == "no_such_route"
    wrong = client.put("/v1/contests")
    assert "GET or POST" in problem(wrong, 405)["detail"]
    assert wrong.headers["allow"] == "GET, POST"
    assert client.put("/v1/contests/any").headers["allow"] == "GET, PATCH, DELETE"


def test_errors_carry_cors_headers(client):
    answers = [
        client.get("/healthz", headers=ORIGIN),
        client.get("/nowhere", headers=ORIGIN),
        client.get("/v1/contests", headers=ORIGIN | {"Authorization": ""}),
        client.post("/v1/contests", content=b"{", headers=ORIGIN),
    ]
    assert [answer.status_code for answer in answers] == [200, 404, 401, 400]
    for answer in answers:
        assert answer.headers["access-control-allow-origin"] in ("*", ORIGIN["Origin"])
        assert "retry-after" in answer.headers["access-control-expose-headers"].lower()


def test_a_preflight_needs_no_key_and_names_the_headers(client):
    wanted = "authorization,content-type,idempotency-key,last-event-id"
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": wanted}
    answer = client.options("/v1/contests/any/commands", headers=ORIGIN | asking | {"Authorization": ""})
    assert answer.status_code == 204
    # A browser does not take `*` to cover Authorization.
    allowed = answer.headers["access-control-allow-headers"].lower().replace(" ", "").split(",")
    assert set(wanted.split(",")) <= set(allowed)


def test_the_published_contract_is_not_stale(client):
    published = Path(__file__).parents[2] / "schemas" / "openapi.json"
    assert json.loads(published.read_text()) == client.get("/openapi.json").json(), "run `make openapi`"


def test_the_contract_has_discriminators_errors_and_unique_operation_ids():
    document = openapi.document()
    schemas = document["components"]["schemas"]
    assert schemas["Command"]["discriminator"]["mapping"]["act"] == "#/components/schemas/Act"
    assert schemas["Event"]["discriminator"]["propertyName"] == "type"
    assert schemas["Step"]["properties"]["events"]["items"] == {"$ref": "#/components/schemas/Event"}
    assert [name for name in schemas if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", name)] == []
    operations = [each for methods in document["paths"].values() for each in methods.values()]
    assert len({each["operationId"] for each in operations}) == len(operations)
    assert [each["operationId"] for each in operations if not each["summary"]] == []
    assert all("401" in each["responses"] for each in operations if each["security"])


def test_no_component_is_an_alias_of_another():
    # Client generators drop a model that an alias duplicates.
    schemas = openapi.document()["components"]["schemas"]
    assert [name for name, schema in schemas.items() if "$ref" in schema] == []


def test_the_reference_shows_every_operation_and_links_only_within_itself(client):
    page = client.get("/docs", headers={"Authorization": ""})
    assert page.headers["content-type"].startswith("text/html")
    anchors = set(re.findall(r'id="([^"]+)"', page.text))
    for methods in openapi.document()["paths"].values():
        assert {each["operationId"] for each in methods.values()} <= anchors
    links = set(re.findall(r'(?:href|src)="([^"]+)"', page.text))
    assert links - {f"#{anchor}" for anchor in anchors} == {"openapi.json"}


def test_the_set_up_in_the_manual_is_legal(client):
    manual = (Path(__file__).parents[2] / "docs/reference/api.md").read_text(encoding="utf-8")
    setup = json.loads(re.search(r"## Set-ups.*?```json\n(.*?)```", manual, re.DOTALL)[1])
    assert Table(client, setup).first["warnings"] == []


def test_an_unforeseen_error_is_a_problem_document_whose_cause_is_only_in_the_log(server, client):
    table = Table(client, example("duel"))
    with server.redis() as redis:
        redis.zadd(CONTESTS.key("default", table.id, "snapshots"), {"damaged on disk": 1})
    answer = client.get(table.url, params={"at": 1}, headers=ORIGIN)
    client.delete(table.url).raise_for_status()
    assert problem(answer, 500)["code"] == "internal_error"
    assert "access-control-allow-origin" in answer.headers
    assert "DecodeError" not in answer.text
    lines = [line for line in server.log.splitlines() if answer.headers["x-request-id"] in line]
    assert any("DecodeError" in line for line in lines)
