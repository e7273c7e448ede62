"""Bestiaries, named columns, previews and CSV, over HTTP and in the shell."""

import json
import uuid

from click.testing import CliRunner

from tests.support.contests import EXAMPLES
from upperhand.cli.main import main

BESTIARY = "Foe,STR,HP,AC,To hit,Damage\nGiant,22,40,14,+8,2d8+6\nKeeper,11,9,12,+2,1d6\n"
READING = {"convert": "d20", "columns": "Foe=name"}


def test_a_preview_leads_to_a_roster_which_can_be_written_back(client):
    preview = client.post("/v1/rosters/preview", content=BESTIARY).json()
    assert (preview["roster"], preview["columns"][2]["meaning"]) == (None, "hit points")
    roster = client.post("/v1/rosters", params=READING, content=BESTIARY).json()
    assert client.post("/v1/rosters/preview", params=READING, content=BESTIARY).json()["roster"] == roster
    assert (roster["ruleset"], roster["characters"][0]["hp"]) == ("d20", 40)
    written = client.post("/v1/rosters/csv", json={"characters": roster["characters"]})
    assert written.headers["content-type"].startswith("text/csv")
    assert client.post("/v1/rosters", content=written.content).json() == roster


def test_the_creatures_of_a_bestiary_are_stored_as_d20_characters(client):
    named = BESTIARY.replace("Giant", uuid.uuid4().hex)
    giant, _ = client.post("/v1/rosters/import", params=READING, content=named).json()["characters"]
    assert client.get(f"/v1/characters/{giant['id']}").json()["ruleset"] == "d20"


def test_a_bestiary_may_be_larger_than_another_body(client):
    monster = {"name": "Orc", "ac": 12, "hp": 9, "lore": "x" * 3_000_000}
    assert client.post("/v1/rosters", json=[monster]).json()["rows"] == [1]


def test_an_adventure_file_is_read_as_one(client):
    read = client.post("/v1/setups/read", content=(EXAMPLES / "barrow.json").read_bytes()).json()
    assert (
        read["scenes"][0]["name"] == json.loads((EXAMPLES / "barrow.json").read_text())["scenes"][0]["name"]
    )


def test_the_shell_reads_a_bestiary_for_a_batch_an_encounter_and_a_file(tmp_path):
    def shell(*words):
        result = CliRunner().invoke(main, [*map(str, words)])
        assert result.exit_code == 0, result.output
        return result.stdout

    theirs, ours, party = (tmp_path / f"{name}.csv" for name in ("theirs", "ours", "party"))
    theirs.write_text(BESTIARY)
    party.write_text("name,class,level\nMira,cleric,3")
    reading = ["--convert", "d20", "--column", "Foe=name"]
    assert "armor class" in shell("roster", theirs, "--preview")
    shell("roster", theirs, *reading, "--out", ours)
    matchup = json.loads(shell("batch", theirs, *reading, "--matchup", 0, "--seed", 1))
    assert (matchup["ruleset"], matchup) == (
        "d20",
        json.loads(shell("batch", ours, "--matchup", 0, "--seed", 1)),
    )
    setup = json.loads(shell("encounter", theirs, "Giant=2", "--party", party, *reading))
    mira, giant = (side["contestants"][0] for side in setup["sides"])
    assert (setup["ruleset"], mira["class"], giant["ac"], giant["count"]) == ("d20", "cleric", 14, 2)
