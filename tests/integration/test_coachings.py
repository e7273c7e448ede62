"""The coach and reviews through the API and the shell."""

import json

import yaml
from click.testing import CliRunner

from tests.support.contests import example, problem
from tests.support.simulations import finish, simulate
from upperhand.cli.main import main

WARDEN = {"name": "Warden", "skills": {"Sword": 6}, "attacks": [{"name": "Boathook", "dice": "1d8"}]}
FERRYMAN = {"name": "Ferryman", "attacks": [{"name": "Oar", "dice": "1d8"}]}
FORD = {"sides": [{"contestants": [WARDEN]}, {"contestants": [FERRYMAN]}]}


def coach(client, **body):
    response = client.post("/v1/coachings", json={"seed": 3, "trials": 2_000} | body)
    assert response.status_code == 202, response.text
    return finish(client, f"/v1/coachings/{response.json()['id']}")


def shell(*arguments, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result


def test_workers_and_the_shell_find_the_same_tactics(client, tmp_path):
    duel = example("duel", die_choice="free")
    coaching = coach(client, contest=duel, side="Orc")
    file, out = tmp_path / "duel.json", tmp_path / "sharp.yaml"
    file.write_text(json.dumps(duel))
    options = ("coach", file, "--side", "orc", "--seed", 3, "--trials", 2_000)
    assert json.loads(shell(*options, "--json").stdout)["result"] == coaching["result"]
    assert coaching["result"]["changes"][0]["text"] in shell(*options, "--out", out).stdout
    assert yaml.safe_load(out.read_text())["sides"] == coaching["result"]["contest"]["sides"]
    assert coaching["id"] in [each["id"] for each in client.get("/v1/coachings").json()["items"]]
    assert client.delete(f"/v1/coachings/{coaching['id']}").status_code == 204
    assert problem(client.post("/v1/coachings", json={}), 422)["field"] == "contest"


def test_a_stored_character_is_coached_and_warned_of_but_never_mended(client):
    stored = client.post("/v1/characters", json={"character": WARDEN}).json()["id"]
    setup = {"sides": [{"contestants": [{"character": stored}]}, FORD["sides"][1]]}
    coaching = coach(client, contest=setup)
    result = coaching["result"]
    again = simulate(client, result["contest"], trials=2_000, seed=result["confirming_seed"])
    assert again["result"]["sides"][0]["win_rate"] == result["after"]["win_rate"]
    (notice,) = client.post("/v1/reviews", json={"contest": setup}).json()["notices"]
    assert ([notice["text"]], notice["mend"]) == (coaching["warnings"], None)


def test_the_api_and_the_shell_offer_the_same_mend(client, tmp_path):
    review = client.post("/v1/reviews", json={"contest": FORD}).json()
    path = ["sides", 0, "contestants", 0, "attacks", 0, "skill"]
    assert review["notices"][0]["mend"]["edits"] == [{"path": path, "value": "Sword"}]
    file, out = tmp_path / "ford.json", tmp_path / "mended.json"
    file.write_text(json.dumps(FORD))
    assert json.loads(shell("mend", file, "--json").stdout) == review
    assert "Mend: Roll Sword for Boathook." in shell("mend", file, "--out", out, "--ask", input="n\n").stdout
    assert "No warnings." in shell("mend", file, "--out", out).stdout
    assert json.loads(out.read_text())["sides"][0]["contestants"][0]["attacks"][0]["skill"] == "Sword"
    assert (
        problem(client.post("/v1/reviews", json={"contest": {"sides": []}}), 422)["field"] == "contest.sides"
    )
