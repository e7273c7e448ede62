"""The limits on size and load, tried on an API process whose memory is capped."""

import io
import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import openpyxl
import pytest

from tests.support.contests import Table, problem
from tests.support.faults import LONG_CONTEST
from tests.support.servers import MEMORY_BYTES, Server, capped_server, upperhand, wait_until
from upperhand.api.http.discovery import all_routes
from upperhand.schemas import limits
from upperhand.store.work.jobs import MAX_UNFINISHED_JOBS
from upperhand.usecases.access.tokens import TOKENS_PER_CONTEST

OPEN_FEEDS = 6
BODY_ROUTES = [route for route in all_routes() if "body" in route.hints]


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    env = {"UPPERHAND_OPEN_FEEDS": str(OPEN_FEEDS)}
    with capped_server(tmp_path_factory.mktemp("capped"), env=env) as server:
        yield server


@pytest.fixture(scope="module")
def api(capped):
    with capped.client() as client:
        yield client


@pytest.fixture(scope="module")
def refuse(capped, api):
    """Sends a request that must be refused and store nothing, and returns the problem's detail."""

    def stored(redis):
        return {key for key in redis.keys("*") if b":rate:" not in key}

    def send(status, method, path, body):
        content = json.dumps(body) if isinstance(body, dict) else body
        keys = stored(redis)
        answer = api.request(method, path, content=content)
        assert stored(redis) == keys
        return problem(answer, status)["detail"]

    with capped.redis() as redis:
        yield send


def setup(sheet=None, **terms):
    return {"sides": [{"contestants": [sheet or {}]}, {"contestants": [{}]}], **terms}


def crowd(size, control="manual", **terms):
    sheet = {"count": size // 2, "control": control}
    return {"sides": [{"contestants": [sheet]}] * 2, "max_rounds": limits.ROUNDS, **terms}


def day(scenes):
    fights = [{"name": f"Room {n}", "foes": [{"count": 20}]} for n in range(scenes)]
    return {"party": {"contestants": [{}]}, "scenes": fights, "max_rounds": limits.ROUNDS}


def csv(rows, columns=1):
    header = ",".join(["name", *(f"column {n}" for n in range(1, columns))])
    return "\n".join([header, *(f"Guard {n}" for n in range(rows))])


def workbook(far_cell=None, padding=b" ", padding_mib=0):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name"])
    book.active.append(["Guard"])
    for row in range(3, 300) if far_cell else ():
        book.active[f"{far_cell}{row}"] = 1
    book.save(file)
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/padding.xml", "w") as member,
    ):
        for _ in range(padding_mib):
            member.write(padding * (2**20 // len(padding)))
    return file.getvalue()


def yaml_of_a_billion_values():
    rows = [f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 10)}]" for n in range(9)]
    return "\n".join(["k0: &k0 x", *rows])


def named(count, value):
    return {f"T{n}": value for n in range(count)}


def aiming_at_many_traits():
    sheets = [
        {
            "skills": {f"T{16 * sheet + n}": 1 for n in range(16)},
            "attacks": [{"name": f"A{n}", "damage": 1, "against": f"T{16 * sheet + n}"} for n in range(16)],
        }
        for sheet in range(5)
    ]
    return {"sides": [{"contestants": sheets}, {"contestants": [{}]}]}


def many_skilled(size=30):
    sheets = [{"name": f"N{n}", "skills": named(100, 1)} for n in range(size)]
    return {"sides": [{"contestants": sheets}, {"contestants": [{}]}]}


def sweep(*sizes):
    knobs = [f"sides[{side}].contestants[0].armor" for side in range(2)]
    axes = [{"knob": knob, "values": list(range(size))} for knob, size in zip(knobs, sizes, strict=False)]
    return {"contest": setup(), "sweep": axes}


# The route, a function that makes the body, the status, and the limit as the refusal must state it.
PAST_A_LIMIT = {
    "name": ("/v1/contests", lambda: setup(name="n" * 101), 422, "100"),
    "points": ("/v1/contests", lambda: setup({"armor": 1001}), 422, "1000"),
    "rounds": ("/v1/contests", lambda: setup(max_rounds=1001), 422, "1000"),
    "contestants": ("/v1/contests", lambda: crowd(258), 422, "256"),
    "copies of copies": (
        "/v1/contests",
        lambda: {"sides": [{"contestants": [{"count": 256}] * 256}] * 256},
        422,
        "256",
    ),
    "attacks": ("/v1/contests", lambda: setup({"attacks": [{"damage": 1}] * 49}), 422, "48"),
    "traits": ("/v1/contests", lambda: setup({"skills": named(101, 1)}), 422, "100"),
    "traits aimed at": ("/v1/contests", aiming_at_many_traits, 422, "64"),
    "dice": ("/v1/contests", lambda: setup({"attacks": [{"dice": "999999999d6"}]}), 422, "100"),
    "dice text": ("/v1/checks", lambda: {"character": {}, "die": "1+" * 100_000 + "1"}, 422, "100"),
    "prose": ("/v1/contests/0/commands", lambda: {"type": "note", "text": "n" * 2001}, 422, "2000"),
    "idempotency key": ("/v1/contests", lambda: setup(idempotency_key="k" * 256), 422, "255"),
    "world's groups": (
        "/v1/worlds",
        lambda: {"groups": named(9, {"attributes": ["X"], "endurance": "X"})},
        422,
        "limit is 8",
    ),
    "group's attributes": (
        "/v1/worlds",
        lambda: {"groups": {"Body": {"attributes": list(named(9, 0)), "endurance": "T0"}}},
        422,
        "limit is 8",
    ),
    "world's skills": ("/v1/worlds", lambda: {"skills": named(501, {})}, 422, "500"),
    "trials": ("/v1/simulations", lambda: {"contest": setup(), "trials": 10**9 + 1}, 422, "1000000000"),
    "work": ("/v1/simulations", lambda: {"contest": crowd(256), "trials": 10**9}, 422, "39062500"),
    "batch's work": ("/v1/batches", lambda: {"roster": {"csv": csv(200)}, "trials": 10**9}, 422, "at most"),
    "swept match-ups": ("/v1/batches", lambda: sweep(256, 256), 422, "60000"),
    "swept sheets": ("/v1/batches", lambda: sweep(140, 140) | {"contest": many_skilled()}, 422, "150000"),
    "swept crowd": ("/v1/batches", lambda: sweep(256, 256) | {"contest": many_skilled(255)}, 422, "60000"),
    "minutes": ("/v1/simulations", lambda: {"contest": setup(), "minutes_per_exchange": 61}, 422, "60"),
    "scenes": ("/v1/adventures", lambda: {"adventure": day(65)}, 422, "64"),
    "adventure's work": ("/v1/adventures", lambda: {"adventure": day(64), "trials": 10**9}, 422, "at most"),
    "coaching's work": ("/v1/coachings", lambda: {"contest": crowd(256), "trials": 10**9}, 422, "at most"),
    "aids": (
        "/v1/reviews",
        lambda: {"contest": setup({"aids": [{"name": "A", "heals": 1}] * 49})},
        422,
        "48",
    ),
    "actions": ("/v1/contests", lambda: setup({"actions": 9}), 422, "8"),
    "written rows": ("/v1/rosters/csv", lambda: {"characters": [{}] * 5001}, 422, "5000"),
    "previewed lines": ("/v1/rosters/preview", lambda: "name" + "\na" * 10**6, 413, "20000"),
    "knob's values": ("/v1/batches", lambda: sweep(257), 422, "256"),
    "weighed changes": ("/v1/weighings", lambda: {"contest": many_skilled()}, 422, "2000"),
    "roster's rows": ("/v1/rosters/import", lambda: csv(5001), 413, "5000"),
    "roster's lines": ("/v1/rosters", lambda: "name" + "\na" * 10**6, 413, "20000"),
    "workbook's tags": ("/v1/rosters", lambda: workbook(padding=b"<c/>", padding_mib=7), 413, "250000"),
    "roster's columns": ("/v1/rosters", lambda: csv(1, columns=100_000), 413, "200"),
    "zip bomb": ("/v1/rosters", lambda: workbook(padding_mib=MEMORY_BYTES // 2**20), 413, "8388608"),
    "far cells": ("/v1/rosters", lambda: workbook(far_cell="XFD"), 413, "cells"),
    "YAML": ("/v1/setups/read", lambda: "sides: [" + "a," * 10**6 + "]", 413, "262144"),
    "densest YAML": ("/v1/setups/read", lambda: "sides: [" + "a," * 131_000 + "]", 422, "256"),
    "deepest YAML": ("/v1/setups/read", lambda: "sides: " + "[" * 260_000, 400, "32"),
    "deepest YAML blocks": ("/v1/setups/read", lambda: "- " * 130_000, 400, "32"),
    "YAML aliases": ("/v1/setups/read", yaml_of_a_billion_values, 413, "200000"),
    "YAML text": ("/v1/setups/read", lambda: f"a: &a {'x' * 10**5}\nb: [{'*a,' * 10**4}]", 413, "2097152"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_and_told_the_limit(refuse, limit):
    path, body, status, stated = PAST_A_LIMIT[limit]
    assert stated in refuse(status, "POST", path, body()).replace(",", "")


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("/v1/contests?limit", 2000),
        ("/v1/contests/0/events?limit", 2000),
        ("/v1/dice/substitutions?points", 1000),
        ("/v1/simulations/0/trials?limit", 100),
        ("/v1/contests/0/odds?trials", 1_000_000),
        ("/v1/contests/0/curve?points", 500),
    ],
)
def test_a_query_past_a_limit_is_refused_and_told_the_limit(refuse, query, limit):
    assert str(limit) in refuse(422, "GET", f"{query}={limit + 1}", None).replace(",", "")


@pytest.mark.parametrize("route", BODY_ROUTES, ids=lambda route: route.path)
def test_every_body_is_bounded_in_size_and_depth(refuse, route):
    path = route.path.format_map(dict.fromkeys(route.hints, "0"))
    undeclared = (b" " * 2**16 for _ in range(route.body_bytes // 2**16 + 1))
    assert f"{route.body_bytes:,} bytes" in refuse(413, route.method, path, undeclared)
    if "rosters" in path:
        return
    # A log's events are read one by one, by their schema, so only the reader's own depth is at stake.
    for depth in (100_000,) if path.endswith("import") else (limits.NESTING_DEPTH + 1, 100_000):
        nested = b'{"type": "note", "events": ' + b"[" * depth + b"]" * depth + b"}"
        assert "nested" in refuse(400, route.method, path, nested)


def test_a_join_cannot_pass_the_limit_on_contestants(api, refuse):
    full = Table(api, crowd(limits.CONTESTANTS))
    join = {"type": "join", "side": full.state()["sides"][0]["name"], "contestants": [{}]}
    assert "256" in refuse(422, "POST", f"{full.url}/commands", join)


def test_a_contests_tokens_are_bounded(api, refuse):
    table = Table(api, LONG_CONTEST)
    for _ in range(TOKENS_PER_CONTEST):
        table.token("spectator")
    assert "1,000 tokens" in refuse(409, "POST", f"{table.url}/tokens", {"role": "spectator"})


def test_a_characters_open_petitions_are_bounded(api, refuse):
    character = api.post("/v1/characters", json={"character": {"name": "Ada"}}).json()["id"]
    path = f"/v1/characters/{character}/commands"
    for trait in named(20, 0):
        api.post(path, json={"type": "petition", "trait": trait}).raise_for_status()
    assert "20 petitions" in refuse(409, "POST", path, {"type": "petition", "trait": "Sword"})


def test_the_stored_characters_in_a_request_are_bounded(api, refuse):
    stored = {"character": api.post("/v1/characters", json={"character": {"name": "Ada"}}).json()["id"]}
    request = {"sides": [{"contestants": [stored] * 256}] * 5}
    assert "1,024 stored" in refuse(422, "POST", "/v1/contests", request)


def test_an_imported_event_is_bounded(api, refuse):
    log = Table(api, LONG_CONTEST).read("/export")
    log["events"][0]["text"] = "x" * 16 * 2**20
    assert "16,777,216 bytes" in refuse(422, "POST", "/v1/contests/import", log)


def test_a_page_of_long_substitutes_ends_early(api):
    page = api.get("/v1/dice/substitutions?points=300&limit=2000").json()
    totals = [len(item["distribution"]) for item in page["items"]]
    assert page["next"]
    assert sum(totals[:-1]) < 50_000 <= sum(totals)


def test_queued_work_is_bounded_and_cancelling_makes_room(api, refuse):
    request = {"contest": setup(), "trials": 10}
    ids = [api.post("/v1/simulations", json=request).json()["id"] for _ in range(MAX_UNFINISHED_JOBS)]
    assert "100 unfinished" in refuse(429, "POST", "/v1/simulations", request)
    assert "100 unfinished" in refuse(429, "POST", "/v1/batches", sweep(2))
    for simulation in ids:
        api.post(f"/v1/simulations/{simulation}/cancel")
    assert api.post("/v1/simulations", json=request).status_code == 202


def test_open_feeds_are_bounded_for_a_key_and_for_a_process(capped, api, refuse):
    table = Table(api, LONG_CONTEST)
    feed = f"{table.url}/stream"
    second, third = (table.token("spectator") for _ in range(2))

    def opens(stack, key):
        client = stack.enter_context(capped.client(key))
        return stack.enter_context(client.stream("GET", feed)).status_code

    with ExitStack() as staying, ExitStack() as leaving:
        assert [opens(staying, None) for _ in range(OPEN_FEEDS // 2)] == [200] * 3
        assert "one key may have 3" in refuse(429, "GET", feed, None)
        assert "one key may have 3" in refuse(429, "GET", f"{table.url}/events?after=99&wait=30", None)
        assert [opens(leaving, second) for _ in range(OPEN_FEEDS // 2)] == [200] * 3
        assert opens(leaving, third) == 429
        leaving.close()
        wait_until(lambda: opens(staying, third) == 200, 10, "room for a feed")


def test_requests_per_key_are_bounded_across_processes(tmp_path):
    options = {"args": ["--api-processes", 2], "env": {"UPPERHAND_REQUESTS_PER_MINUTE": "20"}}
    with Server(tmp_path, workers=0, **options) as server, ThreadPoolExecutor(8) as pool:
        other = upperhand("keys", "create", "--data-dir", server.data_dir, check=True).stdout.strip()
        wait_until(lambda: time.time() % 60 < 50, what="a minute with time left in it")
        with server.client() as client, server.client(other) as neighbour:
            answers = list(
                pool.map(lambda _: client.get("/v1/me", headers={"Connection": "close"}), range(60))
            )
            assert neighbour.get("/v1/me").status_code == 200
    refused = [answer for answer in answers if answer.status_code != 200]
    assert len(refused) == 40
    assert "20 requests a minute" in problem(refused[0], 429)["detail"]
    assert 1 <= int(refused[0].headers["Retry-After"]) <= 60


@pytest.mark.parametrize("steps", [3, pytest.param(1000, marks=pytest.mark.soak)])
def test_the_largest_contest_is_played_by_auto_in_bounded_steps(api, steps):
    table = Table(api, crowd(limits.CONTESTANTS, "auto"))
    for _ in range(steps):
        step = table.play("auto", until="contest")
        assert len(step["events"]) < 1.1 * limits.EVENTS_PER_STEP
        if step["state"]["status"] == "ended":
            break
    api.delete(table.url)
    assert step["version"] > 3 * limits.EVENTS_PER_STEP
