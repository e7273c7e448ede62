"""Adventures over HTTP, on real workers, and from the shell."""

import csv
import io
import json

import pytest

from tests.support.contests import EXAMPLES, example
from tests.support.logs import verified
from tests.support.servers import upperhand, wait_until
from tests.support.simulations import BILLION, finish

BARROW = example("barrow")
AXE = [{"name": "Axe", "dice": "1d8"}]


def submit(client, kind="adventures", **fields):
    response = client.post(f"/v1/{kind}", json=fields)
    assert response.status_code == 202, response.text
    return f"/v1/{kind}/{response.json()['id']}"


@pytest.fixture(scope="module")
def barrow(client):
    path = submit(client, adventure=BARROW, trials=3_000, seed=7)
    return path, finish(client, path)["result"]


def test_the_shell_gives_the_result_and_the_trials_that_a_server_does(server, barrow, tmp_path):
    def printed(*args):
        return upperhand("simulate", EXAMPLES / "barrow.json", "--seed", 7, *args, check=True).stdout

    report = printed("--trials", 3_000, "--out", tmp_path / "day.json")
    assert json.loads((tmp_path / "day.json").read_text())["result"] == barrow[1]
    assert barrow[1]["verdict"]["text"] in report
    told = printed("--trial", 3)
    assert told == printed("--trial", 3, "--url", server.url, "--key", server.key)
    assert "Breather: the party rests" in told


def test_trials_are_found_by_where_they_ended_and_open_scene_by_scene(client, barrow):
    path, _ = barrow
    query = {"ended_in": "lair", "ending": "victory", "out": "Priest", "limit": 2}
    page = client.get(f"{path}/trials", params=query).json()
    assert (len(page["items"]), page["next"]) == (2, str(page["items"][1]["trial"]))
    match = page["items"][0]
    trial = client.get(f"{path}/trials/{match['trial']}").json()
    lair = trial["scenes"][-1]
    assert (trial["ending"], lair["index"], lair["after"][2]["down"]) == ("victory", match["scene"], True)
    assert sum(each["rounds"] for each in trial["scenes"]) == match["rounds"]

    scene = f"{path}/trials/{match['trial']}/scenes/{lair['index']}"
    log = client.get(scene).json()
    assert (log["state"]["outcome"]["winner"], len(log["events"])) == ("Party", lair["events"])
    assert verified(client.get(f"{scene}/export").content)
    assert client.get(f"{scene}/odds", params={"trials": 200}).json()["sides"][0]["win_rate"] == 1
    assert client.post(f"{scene}/forks", json={"at": 3}).json()["state"]["status"] == "active"


@pytest.mark.parametrize(
    ("part", "status", "field"),
    [
        ("trials/3000", 404, "trial"),
        ("trials/0/scenes/1", 404, "index"),
        ("trials/0/scenes/99/state", 404, "index"),
        ("trials?ended_in=Moon", 422, "ended_in"),
        ("trials?out=Dragon", 422, "out"),
    ],
)
def test_what_a_run_does_not_have_is_refused_at_its_field(client, barrow, part, status, field):
    response = client.get(f"{barrow[0]}/{part}")
    assert (response.status_code, response.json()["field"]) == (status, field)


def test_the_table_has_each_hero_in_each_scene(client, barrow):
    path, result = barrow
    rows = list(csv.DictReader(io.StringIO(client.get(f"{path}/csv").content.decode("utf-8-sig"))))
    assert len(rows) == 5 * 4
    assert float(rows[-1]["down_rate"]) == pytest.approx(
        result["scenes"][-1]["heroes"][-1]["down_rate"], abs=1e-6
    )


def test_a_running_adventure_streams_estimates_and_keeps_them_when_cancelled(client):
    path = submit(client, adventure=BARROW, trials=BILLION // 10)
    wait_until(lambda: client.get(path).json()["partial"])
    cancelled = client.post(f"{path}/cancel").json()
    assert (cancelled["status"], cancelled["result"]) == ("cancelled", None)
    assert cancelled["partial"]["scenes"][0]["reached"] == cancelled["trials_done"]
    assert '"status":"cancelled"' in client.get(f"{path}/stream").text
    assert client.get(f"{path}/csv").status_code == 409
    assert client.delete(path).status_code == 204
    assert client.get(f"{path}/trials/0").status_code == 404


def test_a_swept_matchup_is_the_run_of_its_adventure(client):
    sweep = [{"knob": "Lair.Goblin.count", "values": [1, 8]}]
    path = submit(client, "batches", adventure=BARROW, sweep=sweep, trials=1_000)
    assert finish(client, path)["of_adventure"]
    few, many = client.get(f"{path}/matchups").json()["items"]
    assert few["sides"][0]["win_rate"] > many["sides"][0]["win_rate"]
    detail = client.get(f"{path}/matchups/1").json()
    alone = submit(client, adventure=detail["adventure"], seed=detail["seed"], trials=1_000)
    assert finish(client, alone)["result"] == detail["adventure_result"]
    assert client.get(f"{path}/matchups/1/trials/0").status_code == 404


def test_stored_characters_go_adventuring_and_stay_stored_in_a_balances_answer(client):
    world = client.post("/v1/worlds", json={"name": "Fens"}).json()["id"]
    sheet = {
        "name": "Mira",
        "actions": 2,
        "attacks": AXE,
        "aids": [{"name": "Salve", "heals": 4, "uses": 2, "per": "day"}],
    }
    hero = {
        "character": client.post("/v1/characters", json={"world": world, "character": sheet}).json()["id"]
    }
    scenes = [{"name": name, "foes": [{"name": "Rat", "attacks": AXE}]} for name in ("Ditch", "Nest")]
    stored = {"world": world, "party": {"contestants": [hero]}, "scenes": scenes}
    written = stored | {"world": None, "party": {"contestants": [sheet]}}
    results = [
        finish(client, submit(client, adventure=each, trials=500, seed=1))["result"]
        for each in (stored, written)
    ]
    assert results[0] == results[1]
    assert results[0]["scenes"][1]["heroes"][0]["uses"]["Salve"] < 2

    def balanced(knob):
        path = submit(
            client, "balances", adventure=stored, knob=knob, target=0.5, values=[1, 2, 3], trials=500
        )
        return finish(client, path)["result"]["written"]["adventure"]

    more_rats, tougher = balanced("Nest.Rat.count"), balanced("Mira.armor")
    assert (more_rats["world"], more_rats["party"]["contestants"]) == (world, [hero])
    assert (tougher["world"], tougher["party"]["contestants"][0]["name"]) == (world, "Mira")
    weighing = finish(client, submit(client, "weighings", adventure=stored, trials=100))["result"]
    assert "Salve.uses 2 to 3" in {each["label"] for each in weighing["weights"]}
    knobs = client.post("/v1/setups/knobs", json={"adventure": stored}).json()["items"]
    assert {
        "name": "Mira.Salve.heals",
        "owner": "Mira",
        "label": "Salve healing",
        "value": 4,
    }.items() <= next(each for each in knobs if each["name"] == "Mira.Salve.heals").items()


def test_an_adventure_is_balanced_against_sharp_players_on_workers(client):
    hero = {"name": "Hero", "attacks": [{"name": "Dagger", "damage": 2}, {"name": "Maul", "damage": 7}]}
    hero["tactics"] = {"attacks": "listed"}
    terms = {"die": "1d20", "effort": "off", "max_improvise": 0}
    day = terms | {
        "party": {"contestants": [hero]},
        "scenes": [{"name": "Den", "foes": [{"name": "Orc", "attacks": AXE}]}],
    }
    path = submit(
        client, "balances", adventure=day, knob="Orc.BE", target=0.5, values=[14], trials=1_000, sharp=True
    )
    result = finish(client, path)["result"]
    assert result["confirmed"]["win_rate"] > result["sharp"]["as_written"]["win_rate"] + 0.2
    coached, written = (each["adventure"]["party"]["contestants"][0] for each in (result["sharp"], result))
    assert ("plan" in coached["tactics"], "plan" in written["tactics"]) == (True, False)


def test_workers_stop_an_adventure_at_its_precision_with_the_result_of_so_many_trials(client):
    precise = finish(client, submit(client, adventure=BARROW, precision=0.02, trials=10_000, seed=3))
    assert 1_000 < precise["trials_done"] < 4_000
    plain = finish(client, submit(client, adventure=BARROW, trials=precise["trials_done"], seed=3))
    assert precise["result"] == plain["result"]
