"""Replay, export, import, forks and transcripts, of live contests and of simulated trials."""

import json
import random

import pytest

from tests.support.contests import Table, bearer, example, problem
from tests.support.generate import any_game, any_setup, as_read
from tests.support.logs import first_of, rehashed, verified
from tests.support.simulations import finish, simulate, stalemate
from upperhand.store.live.contests import CONTESTS


def created(response):
    assert response.status_code == 201, response.text
    return response.json()


def table_of(client, step):
    table = Table.__new__(Table)
    table.client, table.first, table.id, table.url = client, step, step["id"], f"/v1/contests/{step['id']}"
    return table


def imported(client, log):
    return table_of(client, created(client.post("/v1/contests/import", json=log)))


def forked(client, url, **body):
    return table_of(client, created(client.post(f"{url}/forks", json=body)))


def position(state):
    return state | {"id": None, "version": None}


def ended(client):
    table = Table(client, example("duel"))
    while table.play("auto", until="contest")["state"]["status"] == "active":
        pass
    return table


@pytest.fixture(scope="module", params=["simulation", "batch"])
def trial(client, request):
    setup = example("bridge-ambush")
    if request.param == "simulation":
        return f"/v1/simulations/{simulate(client, setup, trials=100, seed=4)['id']}/trials/7"
    body = {"contest": setup, "sweep": [{"knob": "Kobold.count", "values": [2, 3]}], "trials": 100, "seed": 4}
    path = f"/v1/batches/{client.post('/v1/batches', json=body).json()['id']}"
    finish(client, path)
    return f"{path}/matchups/1/trials/7"


@pytest.mark.parametrize("seed", range(10))
def test_the_past_is_what_was_served_and_survives_export_and_the_loss_of_snapshots(server, client, seed):
    rng = random.Random(seed)
    setup = as_read(any_setup(rng)) | {"seed": seed}
    table = Table(client, setup)
    served = {table.first["version"]: table.first["state"]}
    for command in any_game(rng, setup, most_commands=40)[0]:
        step = table.play(**command)
        served[step["version"]] = step["state"]
    last = max(served)
    seqs = sorted({*served, *rng.sample(range(1, last + 1), min(last, 25))})
    past = {seq: table.state(at=seq) for seq in seqs}
    assert {seq: past[seq] for seq in served} == served

    copy = imported(client, table.read("/export", text=seed % 2 == 0))
    assert copy.events()[:last] == table.events()
    assert position(copy.state()) == position(table.state())
    assert {seq: copy.state(at=seq) | {"id": table.id} for seq in seqs} == past

    with server.redis() as redis:
        redis.delete(CONTESTS.key("default", table.id, "snapshots"))
    assert {seq: table.state(at=seq) for seq in seqs} == past


def test_a_fork_at_every_event_shares_the_past_plays_on_and_exports(client):
    table = Table(client, example("duel", effort="after"))
    table.play("auto", until="round")
    table.play("undo")
    table.play("auto", until="exchange")
    before = table.events()
    for event in before:
        fork = forked(client, table.url, at=event["seq"])
        assert position(fork.first["state"]) == position(table.state(at=event["seq"]))
        assert fork.events()[: event["seq"]] == before[: event["seq"]]
        assert fork.play("auto", until="contest")["state"]["status"] == "ended"
        assert verified(fork.read("/export")).inherited[0].last == event["seq"]
    assert table.events() == before


@pytest.mark.parametrize("seed", [{"seed": None}, {"seed": 5}])
def test_forks_and_imports_give_away_no_coming_roll(client, seed):
    table = Table(client, stalemate() | seed)
    copies = [forked(client, table.url), forked(client, table.url), imported(client, table.read("/export"))]
    played = [each.play("auto", until="contest")["events"] for each in (table, *copies)]
    assert len({str([event.get("faces") for event in events]) for events in played}) == 4
    assert len({events[-1]["secret"] for events in played}) == 4


def test_the_secret_is_in_an_export_only_after_the_end(client):
    table = Table(client, example("combat-cooking", max_rounds=2, seed=None))
    table.play("auto", until="round")
    active = client.get(f"{table.url}/export").text
    secret = table.play("end")["events"][-1]["secret"]
    assert secret not in active
    found = verified(table.read("/export"))
    assert (found.secret_from, found.rolls_checked >= 4) == ("ending", True)


def test_a_fork_at_the_very_end_is_an_ended_copy_that_says_so(client):
    table = ended(client)
    fork = forked(client, table.url, at=table.state()["version"])
    assert fork.events() == table.events()
    assert "earlier event" in fork.first["warnings"][0]
    problem(fork.send("undo"), 409)


@pytest.mark.parametrize("at", [0, 10**6, -1, "soon", 2**70])
def test_a_fork_at_no_event_is_refused(client, trial, at):
    for url in (Table(client, example("duel")).url, trial):
        assert problem(client.post(f"{url}/forks", json={"at": at}), 422)["field"] == "at"


def test_a_forged_log_is_refused_by_its_first_bad_event_and_stores_nothing(client):
    log = ended(client).read("/export")
    effect = first_of(log, "effect")
    effect["margin"] += 1
    newest = client.get("/v1/contests").json()["items"][0]
    refused = problem(client.post("/v1/contests/import", json=rehashed(log)), 422)
    assert refused["detail"].startswith(f"event {effect['seq']} ")
    assert client.get("/v1/contests").json()["items"][0] == newest


def test_a_newer_format_and_broken_json_are_refused(client):
    log = ended(client).read("/export")
    newer = client.post("/v1/contests/import", json=log | {"format_version": 2})
    assert problem(newer, 422)["code"] == "newer_format"
    problem(client.post("/v1/contests/import", content=json.dumps(log)[:-20]), 400)


def test_a_repeated_key_makes_one_fork_and_one_import(client):
    table = Table(client, example("duel"))
    log = table.read("/export")
    for url, body in ((f"{table.url}/forks", {"at": 1}), ("/v1/contests/import", log)):
        in_body = [client.post(url, json=body | {"idempotency_key": table.id}) for _ in range(2)]
        in_header = [
            client.post(url, json=body, headers={"Idempotency-Key": f"h{table.id}"}) for _ in range(2)
        ]
        assert created(in_body[0]) == created(in_body[1]) != created(in_header[0]) == created(in_header[1])


def test_a_log_of_several_full_steps_exports_imports_and_forks(client):
    table = Table(client, stalemate(count=2, max_rounds=320))
    while (state := table.play("auto", until="contest")["state"])["status"] == "active":
        pass
    assert state["version"] > 4_100
    copy = imported(client, table.read("/export"))
    assert copy.state() | {"id": table.id} == state
    assert position(forked(client, copy.url, at=4_050).state()) == position(table.state(at=4_050))


def test_a_trial_has_states_an_export_and_forks_like_any_contest(client, trial):
    page = client.get(trial).json()
    log = client.get(f"{trial}/export", params={"text": True}).json()
    assert log["events"] == page["events"]
    assert verified(log).secret_from == "ending"
    copy = imported(client, log)
    assert client.get(f"{trial}/state").json() == page["state"]
    for at in (1, 2, 3, 4, 11, len(page["events"]) - 1):
        state = client.get(f"{trial}/state", params={"at": at}).json()
        assert position(state) == position(copy.state(at=at))
        fork = forked(client, trial, at=at)
        assert position(fork.state()) == position(state)
        assert fork.play("auto", until="contest")["state"]["outcome"]


def test_a_trial_has_the_odds_curve_and_advice_of_its_imported_copy(client, trial):
    copy = imported(client, client.get(f"{trial}/export").json())
    for route, query in {"/odds": {"at": 3}, "/advice": {"at": 3}, "/curve": {"points": 9}}.items():
        assert client.get(trial + route, params=query | {"trials": 50}).json() == copy.read(
            route, **query, trials=50
        )


def hidden_duel():
    setup = example("duel")
    setup["sides"][1]["contestants"][0] |= {"hidden": True, "skills": {"Witchery": 3}, "defense": "Witchery"}
    return setup


def test_only_the_gm_exports_and_forks_and_copies_keep_sheets_hidden(client):
    table = Table(client, hidden_duel())
    table.play("auto", until="round")
    for token in (table.token("player", "c1"), table.token("spectator")):
        problem(client.get(f"{table.url}/export", headers=bearer(token)), 403)
        problem(client.post(f"{table.url}/forks", json={}, headers=bearer(token)), 403)
    log = table.read("/export", table.token("gm"))
    for each in (table, forked(client, table.url, at=6), imported(client, log)):
        watcher = each.token("spectator")
        told = client.get(f"{each.url}/transcript", headers=bearer(watcher)).text
        assert "Witchery" not in told + json.dumps([each.events(watcher), each.state(watcher)])
    assert "Witchery" in client.get(f"{table.url}/transcript").text


def test_a_fork_from_before_someone_was_hidden_warns_of_it(client):
    table = Table(client, example("duel"))
    table.play("adjust", actor="c2", hidden=True)
    assert "(c2) was hidden only after" in forked(client, table.url, at=1).first["warnings"][0]
    assert forked(client, table.url, at=2).first["warnings"] == []


def test_a_stored_character_is_charged_once_among_a_contest_its_forks_and_its_imports(client):
    hero = created(client.post("/v1/characters", json={"character": {"name": "Hero"}}))["id"]
    sides = [{"contestants": [{"character": hero}]}, {"contestants": [{"name": "Rat"}]}]
    table = Table(client, {"stakes": "damage", "sides": sides})
    table.play("adjust", actor="c1", hurt={"BE": 3})
    fork = forked(client, table.url)
    for each in (table, fork):
        each.play("end")
    log = table.read("/export")
    assert client.post(f"{table.url}/carry-back", json={}).is_success
    client.delete(table.url)
    for each in (fork, imported(client, log)):
        assert problem(client.post(f"{each.url}/carry-back", json={}), 409)["code"] == "already_carried"
    assert client.get(f"/v1/characters/{hero}").json()["damage"] == {"BE": 3}


def test_a_transcript_tells_every_event_and_keeps_users_text_as_text(client, trial):
    table = Table(client, example("duel", name="# <b>*Bold*</b> @everyone \x1b[2J"))
    table.play("auto", until="round")
    text = client.get(f"{table.url}/transcript")
    assert text.headers["content-type"].startswith("text/plain")
    assert all(f"{event['seq']}  {event['text']}\n" in text.text for event in table.events()[1:])
    markdown = client.get(f"{table.url}/transcript", params={"format": "markdown"}).text
    assert "\n## Round 1\n" in markdown
    assert not any(mark in markdown for mark in ("<b>", "*Bold*", "@everyone", "\x1b"))
    assert "\x1b" not in text.text
    assert client.get(f"{trial}/transcript").text.endswith(
        client.get(trial).json()["events"][-1]["text"] + "\n"
    )
