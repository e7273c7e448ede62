"""Conversions, named columns, previews and CSV, over HTTP and in the shell."""

import json
import uuid

from click.testing import CliRunner

from tests.support.contests import EXAMPLES
from upperhand.cli.main import main

BESTIARY = "Foe,STR,HP,AC,To hit,Damage\nGiant,22,40,14,+8,2d8+6\nKeeper,11,9,12,+2,1d6\n"
READING = {"convert": "d20", "columns": "Foe=name"}


def test_a_preview_leads_to_a_conversion_which_can_be_written_back(client):
    preview = client.post("/v1/rosters/preview", content=BESTIARY).json()
    assert (preview["roster"], preview["suggests"], preview["columns"][0]["key"]) == (None, "d20", "column A")
    roster = client.post("/v1/rosters", params=READING, content=BESTIARY).json()
    assert client.post("/v1/rosters/preview", params=READING, content=BESTIARY).json()["roster"] == roster
    assert (roster["characters"][0]["attributes"], roster["terms"]) == (
        {"BP": 16, "BE": 40},
        {"reaction_die": 10},
    )
    written = client.post("/v1/rosters/csv", json={key: roster[key] for key in ("characters", "terms")})
    assert written.headers["content-type"].startswith("text/csv")
    assert client.post("/v1/rosters", content=written.content).json() == roster | {"warnings": []}


def test_storing_converted_characters_says_that_their_terms_are_not_stored(client):
    named = BESTIARY.replace("Giant", uuid.uuid4().hex)
    stored = client.post("/v1/rosters/import", params=READING, content=named).json()
    assert "set reaction die 10" in stored["warnings"][-1]


def test_an_adventure_file_is_read_as_one(client):
    read = client.post("/v1/setups/read", content=(EXAMPLES / "barrow.json").read_bytes()).json()
    assert (
        read["scenes"][0]["name"] == json.loads((EXAMPLES / "barrow.json").read_text())["scenes"][0]["name"]
    )


def test_the_shell_converts_for_a_batch_an_encounter_and_a_file(tmp_path):
    def shell(*words):
        result = CliRunner().invoke(main, [*map(str, words)])
        assert result.exit_code == 0, result.output
        return result.stdout

    theirs, ours, party = tmp_path / "theirs.csv", tmp_path / "ours.csv", EXAMPLES / "roster.csv"
    theirs.write_text(BESTIARY)
    reading = ["--convert", "d20", "--column", "Foe=name"]
    assert "--convert d20" in shell("roster", theirs, "--preview")
    shell("roster", theirs, *reading, "--out", ours)
    matchup = json.loads(shell("batch", theirs, *reading, "--matchup", 0, "--seed", 1))
    assert (int(matchup["reaction_die"]), matchup) == (
        10,
        json.loads(shell("batch", ours, "--matchup", 0, "--seed", 1)),
    )
    setup = json.loads(shell("encounter", theirs, "Giant=2", "--party", party, *reading))
    knight, giant = (side["contestants"][0] for side in setup["sides"])
    assert (setup["reaction_die"], knight["defense"], giant["defense"]) == (10, "Shield", "Armor Class")
