"""Every route against every role."""

import asyncio

import pytest

from tests.support.contests import EXAMPLES, Table, bearer, example, problem
from tests.support.stock import Stock, example_body
from upperhand.api.http.discovery import all_routes
from upperhand.store.access import grants
from upperhand.store.core.connection import connect_async

OK = "2xx"
# `stranger` holds a key to another workspace, `reader` a read-only one to this, `visitor` the GM's token
# of another contest. The owner comes last, so what they delete is still there for the others.
# fmt: off
ROLES =            ("none", "revoked", "stranger", "visitor", "spectator", "player", "reader", "gm", "owner")
PUBLIC =           (OK,     OK,        OK,         OK,        OK,          OK,       OK,       OK,   OK)
ANY_KEY =          (401,    401,       OK,         OK,        OK,          OK,       OK,       OK,   OK)
WATCH =            (401,    401,       404,        403,       OK,          OK,       OK,       OK,   OK)
ADVISE =           (401,    401,       404,        403,       403,         OK,       OK,       OK,   OK)
PLAY =             (401,    401,       404,        403,       403,         OK,       403,      OK,   OK)
GM_READS =         (401,    401,       404,        403,       403,         403,      OK,       OK,   OK)
GM_WRITES =        (401,    401,       404,        403,       403,         403,      403,      OK,   OK)
WORKSPACE_READS =  (401,    401,       OK,         403,       403,         403,      OK,       403,  OK)
WORKSPACE_WRITES = (401,    401,       OK,         403,       403,         403,      403,      403,  OK)
ITEM_READS =       (401,    401,       404,        403,       403,         403,      OK,       403,  OK)
ITEM_WRITES =      (401,    401,       404,        403,       403,         403,      403,      403,  OK)
OPERATOR =         (401,    401,       403,        403,       403,         403,      OK,       403,  OK)
# fmt: on

CONTEST = "/v1/contests/{contest_id}"
TRIALS = (
    "/v1/simulations/{simulation_id}/trials/{trial}",
    "/v1/batches/{batch_id}/matchups/{index}/trials/{trial}",
    "/v1/adventures/{adventure_id}/trials/{trial}/scenes/{index}",
)
JOBS = {
    "simulation": "simulations",
    "batch": "batches",
    "balance": "balances",
    "weighing": "weighings",
    "adventure": "adventures",
    "coaching": "coachings",
    "proposal": "proposals",
}
STORED = {"contest": "contests", "world": "worlds", "character": "characters", **JOBS}

TABLE = {
    "GET /": PUBLIC,
    "GET /page/{folder}/{name}": PUBLIC,
    "GET /docs": PUBLIC,
    "GET /foundry/module.json": PUBLIC,
    "GET /foundry/upperhand.zip": PUBLIC,
    "GET /openapi.json": PUBLIC,
    "GET /healthz": PUBLIC,
    "GET /readyz": PUBLIC,
    "GET /metrics": OPERATOR,
    "GET /v1/me": ANY_KEY,
    **{f"POST /v1/{many}": WORKSPACE_WRITES for many in STORED.values()},
    **{f"GET /v1/{many}": WORKSPACE_READS for many in STORED.values()},
    **{f"GET /v1/{many}/{{{one}_id}}": ITEM_READS for one, many in STORED.items() if one != "contest"},
    **{f"DELETE /v1/{many}/{{{one}_id}}": ITEM_WRITES for one, many in STORED.items()},
    **{f"POST /v1/{many}/{{{one}_id}}/cancel": ITEM_WRITES for one, many in JOBS.items()},
    **{f"GET /v1/{many}/{{{one}_id}}/csv": ITEM_READS for one, many in JOBS.items() if one != "coaching"},
    f"GET {CONTEST}": WATCH,
    f"GET {CONTEST}/events": WATCH,
    f"GET {CONTEST}/taken-back": WATCH,
    f"GET {CONTEST}/posts": WATCH,
    f"GET {CONTEST}/stream": WATCH,
    f"GET {CONTEST}/transcript": WATCH,
    f"GET {CONTEST}/recap": WATCH,
    f"GET {CONTEST}/undo": GM_READS,
    "GET /v1/tags/{tag}/recap": ITEM_READS,
    "GET /v1/characters/{character_id}/record": ITEM_READS,
    f"GET {CONTEST}/odds": WATCH,
    f"GET {CONTEST}/curve": WATCH,
    f"GET {CONTEST}/advice": ADVISE,
    f"POST {CONTEST}/commands": PLAY,
    f"POST {CONTEST}/commands/brief": PLAY,
    f"GET {CONTEST}/export": GM_READS,
    f"POST {CONTEST}/forks": GM_WRITES,
    f"POST {CONTEST}/carry-back": GM_WRITES,
    f"PATCH {CONTEST}": GM_WRITES,
    f"GET {CONTEST}/summary": GM_READS,
    "POST /v1/scenes": WORKSPACE_WRITES,
    "GET /v1/characters/{character_id}/undo": ITEM_READS,
    "GET /v1/tags": WORKSPACE_READS,
    f"GET {CONTEST}/tokens": GM_READS,
    f"POST {CONTEST}/tokens": GM_WRITES,
    f"DELETE {CONTEST}/tokens/{{token_id}}": GM_WRITES,
    "POST /v1/contests/import": WORKSPACE_WRITES,
    "GET /v1/simulations/{simulation_id}/trials": ITEM_READS,
    "GET /v1/simulations/{simulation_id}/stream": ITEM_READS,
    **{
        f"GET {trial}{part}": ITEM_READS
        for trial in TRIALS
        for part in ("", "/state", "/export", "/transcript", "/recap", "/odds", "/curve", "/advice")
    },
    **{f"POST {trial}/{part}": ITEM_WRITES for trial in TRIALS for part in ("forks", "share")},
    "GET /v1/batches/{batch_id}/matchups": ITEM_READS,
    "GET /v1/batches/{batch_id}/matchups/{index}": ITEM_READS,
    **{
        f"GET /v1/adventures/{{adventure_id}}/{part}": ITEM_READS
        for part in ("adventure", "stream", "trials", "trials/{trial}")
    },
    "POST /v1/adventures/{adventure_id}/contests": ITEM_WRITES,
    "POST /v1/setups/knobs": WORKSPACE_READS,
    "POST /v1/rosters/preview": WORKSPACE_READS,
    "POST /v1/rosters/csv": WORKSPACE_READS,
    "POST /v1/rosters": WORKSPACE_READS,
    "POST /v1/rosters/import": WORKSPACE_WRITES,
    "POST /v1/rosters/keep": WORKSPACE_WRITES,
    "GET /v1/rosters": WORKSPACE_READS,
    "GET /v1/rosters/{roster_id}": ITEM_READS,
    "GET /v1/rosters/{roster_id}/characters": ITEM_READS,
    "GET /v1/rosters/{roster_id}/whole": ITEM_READS,
    "DELETE /v1/rosters/{roster_id}": ITEM_WRITES,
    "POST /v1/setups/read": WORKSPACE_READS,
    "PUT /v1/worlds/{world_id}": ITEM_WRITES,
    "GET /v1/examples/worlds": WORKSPACE_READS,
    "POST /v1/characters/{character_id}/commands": ITEM_WRITES,
    "GET /v1/characters/{character_id}/events": ITEM_READS,
    "GET /v1/characters/{character_id}/contests": ITEM_READS,
    "POST /v1/reviews": WORKSPACE_READS,
    "POST /v1/checks": WORKSPACE_READS,
    "GET /v1/abilities": ANY_KEY,
    "GET /v1/dice/substitutions": WORKSPACE_READS,
    "POST /v1/exchanges/odds": WORKSPACE_READS,
    "POST /v1/sheets/cost": WORKSPACE_READS,
    "POST /v1/sheets/printout": WORKSPACE_READS,
}
ROUTES = {f"{route.method} {route.path}": route for route in all_routes()}
# These can succeed only once, so the GM and the owner each get a contest of their own.
USED_UP = (f"POST {CONTEST}/carry-back", f"DELETE {CONTEST}/tokens/{{token_id}}")


@pytest.fixture(scope="module")
def keys(server, client):
    async def make(workspace, **options):
        async with connect_async(server.redis_url) as redis:
            return (await grants.make_key(redis, workspace, **options))[1]

    return {
        "none": "",
        "stranger": asyncio.run(make("strangers")),
        "visitor": Table(client, example("duel")).token("gm"),
        "reader": asyncio.run(make("default", read_only=True)),
        "owner": server.key,
    }


@pytest.fixture(scope="module")
def shared(client):
    return Stock(client)


def key_of(role, stock, keys):
    if role in keys:
        return keys[role]
    token = stock.table.token("gm" if role == "revoked" else role, *["c1"] * (role == "player"))
    if role == "revoked":
        token_id = stock.client.get("/v1/me", headers=bearer(token)).json()["id"]
        stock.client.delete(f"{stock.table.url}/tokens/{token_id}").raise_for_status()
    return token


def sound_request(name, stock):
    """What makes the route succeed for whoever may call it."""
    route, ending = ROUTES[name], name.rpartition("/")[2]
    if name.startswith(f"POST {CONTEST}/commands"):
        return {"json": {"type": "petition", "actor": "c1", "skill": "Sword"}}
    if name == f"POST {CONTEST}/carry-back" and stock.table.state()["status"] == "active":
        stock.table.play("end")
    if name == "POST /v1/contests/import":
        return {"json": stock.table.read("/export")}
    if name.startswith("POST /v1/rosters") and route.hints.get("body") is bytes:
        return {"content": (EXAMPLES / "roster.csv").read_bytes()}
    if route.method == "PATCH":
        return {"json": {"name": "Renamed"}}
    special = {
        "read": {"json": example("duel")},
        "forks": {"json": {"at": 1}},
        "tokens": {"json": {"role": "spectator"}} if route.method == "POST" else {},
        "substitutions": {"params": {"points": 4}},
        "advice": {"params": {"at": 2} if "{trial}" in name else {}},
    }
    if ending in special:
        return special[ending]
    if "body" not in route.hints:
        return {}
    return {"json": example_body(route.path if route.method == "POST" else route.path.rpartition("/")[0])}


def test_the_table_has_every_route_and_no_other():
    assert TABLE.keys() == ROUTES.keys()


@pytest.mark.parametrize("name", TABLE)
def test_a_route_answers_each_role_as_the_table_says(client, keys, shared, name):
    route, answers = ROUTES[name], {}
    stock = Stock(client) if route.method == "DELETE" or name in USED_UP else shared
    for role in ROLES:
        if role == "owner" and name in USED_UP:
            stock = Stock(client)
        url = "/page/app/main.js" if "{folder}" in name else route.path.format_map(stock)
        key = key_of(role, stock, keys)
        headers = bearer(key) if key else {"Authorization": ""}
        with client.stream(route.method, url, headers=headers, **sound_request(name, stock)) as response:
            answers[role] = OK if response.is_success else response.status_code
            if not response.is_success:
                response.read()
                problem(response, response.status_code)
    assert answers == dict(zip(ROLES, TABLE[name], strict=True))


@pytest.mark.parametrize(("one", "many"), STORED.items())
def test_another_workspace_lists_nothing_of_this_ones(client, keys, shared, one, many):
    def listed(key):
        page = client.get(f"/v1/{many}", params={"limit": 2_000}, headers=bearer(key)).json()
        return {item["id"] for item in page["items"]}

    assert shared[f"{one}_id"] in listed(keys["owner"])
    assert listed(keys["stranger"]).isdisjoint(listed(keys["owner"]))
