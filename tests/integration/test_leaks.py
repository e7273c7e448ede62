"""What a token must never come to see or do, and text that a terminal would obey."""

import json
import re

import pytest

from tests.support.contests import Table, bearer, example, lasting_duel, problem
from tests.support.feeds import feed
from tests.support.logs import verified
from tests.support.servers import upperhand
from tests.support.simulations import simulate

ASSASSIN = {"name": "Assassin", "hidden": True, "skills": {"Secret art": 4}}
LATE = ASSASSIN | {"id": "sly", "arrives": 2}
READS = ["", "/events", "/transcript", "/recap", "/odds", "/curve"]
READS += [f"/posts?format={name}" for name in ("text", "markdown", "html", "foundry")]


def ambush(*latecomers):
    duel = lasting_duel()
    duel["sides"][1]["contestants"] += latecomers
    return duel


def side_of(table, index):
    return table.state()["sides"][index]["name"]


def read_all(table, key):
    answers = [table.client.get(table.url + path, headers=bearer(key)) for path in READS]
    assert [each.status_code for each in answers] == [200] * len(READS)
    return "".join(each.text for each in answers)


@pytest.mark.parametrize("given", [{}, {"id": "spare"}])
def test_a_token_does_not_pass_to_the_next_holder_of_an_id(client, given):
    table = Table(client, lasting_duel())
    table.play("join", side=side_of(table, 0), contestants=[{"name": "Hero", **given}])
    alone, both = table.token("player", "Hero"), table.token("player", "Hero", "Knight")
    with feed(table, both) as stream:
        table.play("undo")
        joined = table.play("join", side=side_of(table, 1), contestants=[ASSASSIN | given])
        assert "Secret" not in json.dumps(stream.through(joined["version"]))
    for token, plays in ((alone, []), (both, ["c1"])):
        assert "Secret" not in json.dumps([table.state(token), table.events(token)])
        assert problem(table.send("yield", token, actor="Assassin"), 403)["code"] == "not_your_contestant"
        assert client.get("/v1/me", headers=bearer(token)).json().get("contestants", []) == plays
    problem(table.send("yield", alone), 403)
    assert [each.get("contestants", []) for each in table.read("/tokens")["items"]] == [["c1"], []]
    table.play("adjust", both, reacts="auto")
    assert "Secret" in json.dumps(table.state(table.token("player", "Assassin")))
    table.play("end")
    assert verified(client.get(f"{table.url}/export").content).head == table.events()[-1]["hash"]


def test_a_hidden_latecomer_is_unknown_until_they_arrive(client):
    setup = ambush(LATE)
    knight = setup["sides"][0]["contestants"][0]
    knight["tactics"] = {"plan": [{"flee": True, "when": {"out": "assassin"}}]}
    table = Table(client, setup)
    player, own = table.token("player", "Knight"), table.token("player", "Assassin")
    with feed(table, player) as stream:
        table.play("adjust", actor="Assassin", modifier=1)
        table.play("adjust", own, reacts="auto")
        table.play(
            "join", side=side_of(table, 1), contestants=[LATE | {"id": "sly2", "name": "Assassin's cat"}]
        )
        streamed = stream.through(table.play("undo")["version"])
    assert [each["text"] for each in streamed[1:4]] == ["The GM makes a secret note."] * 3
    step = table.play("initiative", player)
    assert not re.search(
        "(?i)assassin|sly|yet to come", read_all(table, player) + json.dumps([streamed, step])
    )
    assert "Assassin" not in table.read("/recap")["text"]
    assert [len(table.state(key)["contestants"]) for key in (player, own, None)] == [2, 3, 3]
    table.play("auto", until="round")
    assert "Assassin arrives" in table.events(player)[-1]["text"]
    assert table.state(player)["contestants"][2]["name"] == "Assassin"
    table.play("undo")
    assert table.state(player)["contestants"][2]["arrives"] == 2


def test_a_player_gets_the_odds_labels_and_refusals_of_a_contest_without_the_latecomers(client):
    def answers(setup):
        table = Table(client, setup | {"order": "opposed"})
        player = table.token("player", "Knight")
        slips = [{"target": "Assassin"}, {"target": "sly"}, {"target": "Orc 2"}, {"actor": "Assassin"}]
        refusals = [problem(table.send("act", player, **slip), 422) for slip in slips]
        odds = [table.read(path, player, trials=200, seed=1) for path in ("/odds", "/advice")]
        state = table.play("act", player, target="Orc")["state"]
        return refusals, odds, state | {"id": ""}

    assert answers(ambush(LATE, LATE | {"id": "twin", "name": "Orc"})) == answers(ambush())


def test_a_latecomer_who_is_put_out_first_stays_unknown_and_one_who_is_revealed_does_not(client):
    table = Table(client, ambush(LATE, LATE | {"id": "cat", "name": "Cat"}))
    spectator = table.token("spectator")
    assert table.play("adjust", actor="sly", hurt={"BE": 99})["events"][0]["out"]
    table.play("adjust", actor="cat", hidden=False)
    seen = json.dumps([table.state(spectator), table.events(spectator)])
    assert ("Assassin" in seen, "Cat is yet to come" in seen) == (False, True)
    table.play("adjust", actor="sly", heal={"BE": 99})
    table.play("adjust", actor="sly", hurt={"BE": 99})
    assert "Assassin" in table.read("/recap", spectator)["text"]


@pytest.mark.parametrize(("query", "status"), [({}, 401), ({"keep_tokens": True}, 200)])
def test_a_gm_token_takes_the_tokens_that_it_made_with_it(client, query, status):
    table = Table(client, example("duel"))
    gm, other = table.token("gm"), table.token("spectator")
    made = client.post(
        f"{table.url}/tokens", json={"role": "gm", "read_only": True}, headers=bearer(gm)
    ).json()
    assert client.delete(f"{table.url}/tokens/{made['made_by'][-1]}", params=query).status_code == 204
    statuses = [client.get(table.url, headers=bearer(key)).status_code for key in (gm, made["token"], other)]
    assert statuses == [401, status, 200]


def test_a_shared_trial_takes_no_command_and_its_fork_does(client):
    trial = f"/v1/simulations/{simulate(client, example('duel'), trials=10)['id']}/trials/3"
    copy = client.post(f"{trial}/share").json()
    url = f"/v1/contests/{copy['id']}"
    for command in ({"type": "reopen"}, {"type": "note", "text": "Later"}):
        assert problem(client.post(f"{url}/commands", json=command), 409)["code"] == "shared_trial"
    assert not client.get(f"{url}/undo").json().get("command")
    assert client.post(f"{trial}/share").json() == copy
    fork = client.post(f"{url}/forks", json={}).json()
    assert client.post(f"/v1/contests/{fork['id']}/commands", json={"type": "reopen"}).status_code == 200


LOUD = "Ev\x1b]0;owned\x07il\x9b2J\u202e"
OBEYED = re.compile("[\x07\x1b\x9b\u202e]")


def loud_duel():
    sheet = {"name": LOUD, "skills": {LOUD: 2}, "attacks": [{"name": LOUD, "skill": LOUD, "damage": 5}]}
    return {"name": LOUD, "sides": [{"name": f"{LOUD} {side}", "contestants": [sheet]} for side in "AB"]}


def test_no_text_that_is_served_holds_a_control_character(client):
    character = client.post("/v1/characters", json={"character": {"name": LOUD}}).json()["id"]
    setup = loud_duel()
    setup["sides"][0]["contestants"] = [{"character": character}]
    table = Table(client, setup)
    table.play("note", text=LOUD)
    table.play("auto", until="contest")
    paths = [f"{table.url}/transcript", f"{table.url}/recap", f"/v1/characters/{character}/record"]
    texts = [
        client.get(path, params={"format": name}).text for path in paths for name in ("text", "markdown")
    ]
    texts.append(client.get(f"/v1/simulations/{simulate(client, loud_duel(), trials=10)['id']}/csv").text)
    assert [("owned" in text, OBEYED.findall(text)) for text in texts] == [(True, [])] * 7


@pytest.mark.parametrize("args", [(), ("--json",), ("--trial", 0)])
def test_nothing_that_the_shell_prints_holds_one(tmp_path, args):
    (file := tmp_path / "loud.json").write_text(json.dumps(loud_duel()))
    done = upperhand("simulate", file, "--trials", 10, "--seed", 1, *args)
    assert (done.returncode, "owned" in done.stdout) == (0, True), done.stderr
    assert not OBEYED.search(done.stdout + done.stderr)


def test_nor_does_a_refusal_in_the_shell(tmp_path):
    (file := tmp_path / "loud.json").write_text(json.dumps(loud_duel() | {"world": {LOUD: 1}}))
    done = upperhand("simulate", file)
    assert (done.returncode, "owned" in done.stderr, OBEYED.findall(done.stderr)) == (1, True, [])
