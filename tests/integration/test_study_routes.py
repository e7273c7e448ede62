import base64
import csv
import io
import uuid

import pytest

from tests.support.contests import example
from tests.support.rosters import ROSTER, ROWS, as_xlsx, npcs
from tests.support.servers import wait_until
from tests.support.simulations import finish, simulate

DUEL = example("duel")
REQUESTS = {
    "batches": {"roster": {"csv": ROSTER}},
    "balances": {"contest": DUEL, "knob": "Orc.BE", "target": 0.5, "values": [11, 12, 13, 14]},
    "weighings": {"contest": DUEL},
}


def submit(client, kind, **fields):
    response = client.post(f"/v1/{kind}", json=fields)
    assert response.status_code == 202, response.text
    return f"/v1/{kind}/{response.json()['id']}"


def matchups(client, path, limit=2_000):
    items, query = [], {"limit": limit}
    while query.get("after", "") is not None:
        page = client.get(f"{path}/matchups", params=query).json()
        items += page["items"]
        query["after"] = page["next"]
    return items


def table(response):
    assert response.headers["content-type"].startswith("text/csv")
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def characters_named(client, name):
    return client.get("/v1/characters", params={"q": name}).json()["items"]


@pytest.mark.parametrize("kind", REQUESTS)
def test_a_study_is_made_once_for_a_key_then_listed_tabled_and_deleted(client, kind):
    name = uuid.uuid4().hex
    fields = REQUESTS[kind] | {"name": name, "trials": 1_000, "idempotency_key": name}
    path = submit(client, kind, **fields)
    assert submit(client, kind, **fields) == path
    done = finish(client, path)
    assert (done["progress"], bool(done["result"]["text"])) == (1, True)
    (listed,) = client.get(f"/v1/{kind}", params={"q": name}).json()["items"]
    assert listed == {field: done[field] for field in listed}
    rows = {"batches": 6, "balances": 4}.get(kind) or len(done["result"]["weights"])
    assert len(table(client.get(f"{path}/csv"))) == rows
    assert client.delete(path).status_code == 204
    assert client.get(path).status_code == 404


@pytest.mark.parametrize("kind", ["balances", "weighings"])
def test_a_cancelled_study_has_no_result_and_no_table(client, kind):
    path = submit(client, kind, **REQUESTS[kind], trials=10**8)
    cancelled = client.post(f"{path}/cancel").json()
    assert (cancelled["status"], cancelled["result"]) == ("cancelled", None)
    assert client.get(f"{path}/csv").status_code == 409


def test_a_running_batch_shows_partial_results_and_keeps_them_when_cancelled(client):
    path = submit(client, "batches", roster={"csv": npcs(20)}, trials=10**7)
    running = wait_until(lambda: (batch := client.get(path).json())["partial"] and batch)
    assert (running["status"], running["result"]) == ("running", None)
    cancelled = client.post(f"{path}/cancel").json()
    assert 0 < cancelled["progress"] < 1
    assert cancelled["partial"]["ranking"]
    assert client.get(path, params={"partial": False}).json() == cancelled | {"partial": None}
    assert sum(each["trials"] for each in matchups(client, path)) == cancelled["trials_done"]


@pytest.mark.parametrize("stopping", [{"trials": 3_000}, {"precision": 0.01}])
def test_a_matchup_is_the_simulation_of_its_set_up_down_to_each_trial(client, stopping):
    path = submit(client, "batches", **REQUESTS["batches"], **stopping)
    batch = finish(client, path)
    items = matchups(client, path, limit=4)
    assert [each["index"] for each in items] == list(range(6))
    assert sum(each["trials"] for each in items) == batch["trials_done"]
    detail = client.get(f"{path}/matchups/4").json()
    alone = simulate(client, detail["contest"], seed=detail["seed"], trials=detail["trials"])
    assert alone["result"] == detail["result"]
    assert alone["result"]["sides"] == items[4]["sides"]
    upset = items[4]["notable"]["upset"]
    log = client.get(f"{path}/matchups/4/trials/{upset}").json()
    assert log["state"]["outcome"]["winner"] == "Orc"
    assert log["events"] == client.get(f"/v1/simulations/{alone['id']}/trials/{upset}").json()["events"]
    assert client.get(f"{path}/matchups/4/trials/{detail['trials']}").status_code == 404
    assert client.get(f"{path}/matchups/6").status_code == 404


def test_a_roster_gives_one_result_as_csv_as_xlsx_and_as_the_sheets_read_from_it(client):
    workbook = as_xlsx(ROWS)
    sheets = client.post("/v1/rosters", content=workbook).json()["characters"]
    rosters = [{"csv": ROSTER}, {"base64": base64.b64encode(workbook).decode()}, sheets]
    paths = [submit(client, "batches", roster=roster, trials=500, seed=3) for roster in rosters]
    first, *others = [(finish(client, path)["result"], matchups(client, path)) for path in paths]
    assert others == [first, first]


def test_a_name_that_starts_like_a_formula_stays_text_in_the_csv(client):
    path = submit(client, "batches", roster=[{"name": "=1+1"}, {"name": "Orc"}], trials=10)
    finish(client, path)
    assert table(client.get(f"{path}/csv"))[0]["side1_name"] == "'=1+1"


@pytest.mark.parametrize(
    ("kind", "fields", "status", "field"),
    [
        ("batches", {"roster": {"csv": "name,BE\nOrc,x\nElf,y"}}, 422, "roster"),
        ("batches", {"roster": {"base64": "%"}}, 422, "roster"),
        ("batches", {"roster": {"csv": npcs(5_001)}}, 413, "roster"),
        ("batches", {"roster": [{}, {"character": "nobody"}]}, 422, "roster[1].character"),
        ("batches", {"roster": [{}, {}], "contest": {"world": "nowhere"}}, 422, "contest.world"),
        ("balances", {"knob": "Orc.luck"}, 422, "knob"),
        ("balances", {"target": 70}, 422, "target"),
        ("balances", {"side": "Elves"}, 422, "side"),
        ("weighings", {"contestants": ["Elf"]}, 422, "contestants[0]"),
        ("weighings", {"contest": DUEL | {"die": "1d4"}}, 422, "contest.die"),
    ],
)
def test_a_bad_request_is_refused_by_its_field_and_stores_nothing(client, kind, fields, status, field):
    name = uuid.uuid4().hex
    response = client.post(f"/v1/{kind}", json=REQUESTS[kind] | fields | {"name": name})
    assert (response.status_code, response.json()["field"]) == (status, field)
    assert client.get(f"/v1/{kind}", params={"q": name}).json()["items"] == []


def test_a_roster_becomes_stored_characters_once_who_can_then_meet_in_a_batch(client):
    mark = uuid.uuid4().hex
    upload = {"content": npcs(3).replace("NPC", mark), "headers": {"Idempotency-Key": mark}}
    stored = client.post("/v1/rosters/import", **upload)
    assert stored.status_code == 201
    assert client.post("/v1/rosters/import", **upload).json() == stored.json()
    assert len(characters_named(client, mark)) == 3
    by_id = [{"character": each["id"]} for each in stored.json()["characters"]]
    paths = [
        submit(client, "batches", roster=each, trials=500, seed=3)
        for each in (by_id, {"csv": upload["content"]})
    ]
    assert finish(client, paths[0])["result"] == finish(client, paths[1])["result"]
    detail = client.get(f"{paths[0]}/matchups/0").json()
    assert simulate(client, detail["contest"], seed=3, trials=500)["result"] == detail["result"]


def test_rows_over_a_worlds_budget_are_all_named_and_nobody_is_stored(client):
    mark = uuid.uuid4().hex
    magic = {"Magic": {"attributes": ["AP", "AE"], "endurance": "AE"}}
    world = client.post("/v1/worlds", json={"name": mark, "budget": 5, "groups": magic}).json()["id"]
    roster = f"name,AP\n{mark} a,20\n{mark} b,12\n{mark} c,30\n"
    response = client.post("/v1/rosters/import", params={"world": world}, content=roster)
    assert response.status_code == 422
    assert [fault["field"] for fault in response.json()["errors"]] == ["row 2", "row 4"]
    assert characters_named(client, mark) == []


def test_a_yaml_set_up_is_read_into_json(client):
    response = client.post("/v1/setups/read", content="effort: off\nsides: [{contestants: [{name: 007}]}]")
    assert response.json() == {"effort": "off", "sides": [{"contestants": [{"name": "007"}]}]}
