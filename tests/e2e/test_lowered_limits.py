"""Limits that take minutes to reach, tried on a capped server that starts with smaller ones."""

import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.contests import Table, problem
from tests.support.faults import EXCHANGE, LONG_CONTEST
from tests.support.servers import capped_server, extra_worker, wait_until
from upperhand.cli import logs
from upperhand.schemas.errors import TooLarge

LOWERED = {
    "UPPERHAND_WAIT_SECONDS": "1",
    "UPPERHAND_EVENTS_PER_CONTEST": "5000",
    "UPPERHAND_EVENTS_PER_CHARACTER": "3",
    "UPPERHAND_SEARCH_ENTRIES_PER_PAGE": "4",
    # With no time at all, what is refused does not depend on the machine's speed.
    "UPPERHAND_AUDIT_CPU_SECONDS": "0",
    "UPPERHAND_ANSWER_SECONDS": "0",
    "UPPERHAND_KEEP_ALIVE_SECONDS": "1",
    "UPPERHAND_STALLED_SECONDS": "1",
}


@pytest.fixture(scope="module")
def lowered(tmp_path_factory):
    with capped_server(tmp_path_factory.mktemp("lowered"), env=LOWERED) as server:
        yield server


@pytest.fixture(scope="module")
def api(lowered):
    with lowered.client() as client:
        yield client


@pytest.fixture(scope="module")
def long_table(api):
    """A contest of 210 steps and some megabytes."""
    table = Table(api, LONG_CONTEST)
    for _ in range(210):
        table.play("note", text="\N{GAME DIE}" * 2000)
    return table


def test_a_full_contest_takes_only_its_end(api):
    crowd = {"contestants": [{"count": 20}]}
    table = Table(api, {"sides": [crowd, crowd], "max_rounds": 1000})
    for command in ({"type": "auto", "until": "contest"}, EXCHANGE):
        while (answer := table.send(**command)).is_success:
            assert answer.json()["version"] < 5000
        assert problem(answer, 409)["code"] == "contest_full"
    assert 4950 < table.play("end")["version"] <= 5000


def test_a_full_character_takes_no_more(api):
    url = "/v1/characters/" + api.post("/v1/characters", json={"character": {"name": "Ada"}}).json()["id"]
    answers = [api.post(f"{url}/commands", json={"type": "award", "trait": "Sword"}) for _ in range(3)]
    assert problem(answers[-1], 422)["code"] == "history_full"
    assert api.get(url).json()["version"] == 3


def test_a_wait_is_cut(api):
    # The client would give up before the default of 30 s.
    answer = api.get(f"{Table(api, LONG_CONTEST).url}/events?after=1&wait=3600", timeout=20)
    assert answer.json()["items"] == []


def test_a_search_ends_its_page_early_and_goes_on_from_there(api):
    for name in ("Needle", *["Hay"] * 5):
        api.post("/v1/characters", json={"character": {"name": name}}).raise_for_status()
    first = api.get("/v1/characters", params={"q": "needle", "limit": 1}).json()
    second = api.get("/v1/characters", params={"q": "needle", "limit": 1, "after": first["next"]}).json()
    assert (first["items"], [item["name"] for item in second["items"]]) == ([], ["Needle"])


def test_an_import_that_takes_too_long_to_check_stores_nothing(api, long_table):
    before = api.get("/v1/contests").json()
    answer = api.post("/v1/contests/import", json=long_table.read("/export"))
    assert "over 0 s" in problem(answer, 413)["detail"]
    assert api.get("/v1/contests").json() == before


def test_long_logs_at_once_are_bounded_and_give_their_places_back(api, long_table):
    log = json.dumps(long_table.read("/export"))

    def turned_away():
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(lambda _: api.post("/v1/contests/import", content=log), range(8)))
        return [answer for answer in answers if answer.status_code != 413]

    for answer in wait_until(turned_away, 30, "three imports at once"):
        assert problem(answer, 429)["code"] == "too_many_logs"
    assert api.post("/v1/contests/import", json=Table(api, LONG_CONTEST).read("/export")).status_code == 201


def test_a_feed_whose_client_reads_nothing_is_dropped(lowered, api):
    table = Table(api, LONG_CONTEST)
    request = f"GET {table.url}/stream HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {lowered.key}\r\n\r\n"

    def is_dropped():
        for _ in range(50):
            table.play("note", text="\N{GAME DIE}" * 2000)
        return "client read nothing" in lowered.log

    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", lowered.port))
        stalled.sendall(request.encode())
        assert wait_until(is_dropped, what="the feed to be dropped")


def test_a_question_is_given_up_when_the_workers_take_too_long(lowered, api, tmp_path):
    table = Table(api, LONG_CONTEST)
    with extra_worker(lowered.redis_url, tmp_path / "worker.log"):
        lowered.wait_ready()
        answer = api.get(f"{table.url}/odds", params={"trials": 1_000_000})
    assert problem(answer, 503)["code"] == "workers_busy"


def test_a_log_file_is_not_read_past_its_limit(monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 100)
    file = io.BytesIO(b" " * 1000)
    with pytest.raises(TooLarge, match="over 100 bytes"):
        logs.audited(file)
    assert file.tell() == 101
