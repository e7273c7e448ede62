"""Each file of tests/fixtures/rosters gives its right value in the shell, over HTTP and in Python."""

import json
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

import upperhand
from upperhand.cli.main import main

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")

FILES = Path(__file__).parents[1] / "fixtures" / "rosters"
BOW = "Ranger\u2019s Bow"
TINKER = {"Sword": 6, "Will": 4, "Speed": 3, "Strength": 7}

# The file, its conversion, one field of each character by name, and words of the warnings.
READ = [
    ("apostrophe", None, "skills", {"Archer": {BOW: 6}}, ""),
    ("apostrophe", None, "skill", {"Archer": BOW}, ""),
    ("attack-named-as-skill", None, "skill", {"Warden": None, "Ferryman": None}, ""),
    ("fudge-words", None, "qualities", {"Tinker": TINKER}, ""),
    ("level-columns", None, "qualities", {"Tinker": {"Strength": 5, "Will": 3, "Sword": 5}}, ""),
    ("margin-note", None, "attributes", {"Warden": {"BP": 12}, "Odo": {"BP": 9}}, "column D is not used"),
    ("monster-heading", None, "attributes", {"Warden": {"BP": 12}}, ""),
    ("npc-cell-taken-as-header", None, "attributes", dict.fromkeys(["warden", "ferryman", "Mira"]),
     "No column gave any trait"),
    ("one-column-each", None, "attributes",
     {"Mira": {"BP": 12, "BS": 11, "BE": 15}, "Odo": {"BP": 9, "BS": 14, "BE": 10}}, ""),
    ("score-with-modifier", None, "attributes", {"Bog Lurker": {"BP": 14, "BS": 12}}, ""),
    ("short-headings", None, "hp", {"Marsh Giant": 110, "Field Mouse": 1, "Toll Keeper": 9}, "no attack"),
]  # fmt: skip
REFUSED = {
    "damage-as-printed": "nearest legal damage is 2, or with dice 1d4",
}


def in_the_shell(file, convert, client):
    done = CliRunner().invoke(
        main, ["roster", str(file), "--json", *(["--convert", convert] if convert else [])]
    )
    return done.stderr if done.exit_code else json.loads(done.stdout)


def over_http(file, convert, client):
    done = client.post(
        "/v1/rosters", params={"convert": convert} if convert else {}, content=file.read_bytes()
    )
    return done.json() if done.is_success else done.json()["detail"]


def in_python(file, convert, client):
    try:
        return msgspec.to_builtins(upperhand.read_roster(file, convert=convert))
    except upperhand.Invalid as refusal:
        return refusal.detail


every_face = pytest.mark.parametrize("read", [in_the_shell, over_http, in_python])


@every_face
@pytest.mark.parametrize(("name", "convert", "field", "values", "warned"), READ, ids=[row[0] for row in READ])
def test_a_file_gives_its_right_value(client, read, name, convert, field, values, warned):
    roster = read(FILES / f"{name}.csv", convert, client)
    found = {
        each["name"]: ({**each.get("attacks", [{}])[0], **each}).get(field) for each in roster["characters"]
    }
    assert found == values
    assert warned in " ".join(roster["warnings"]) if warned else not roster["warnings"]


@every_face
@pytest.mark.parametrize("name", REFUSED)
def test_a_file_with_dice_of_no_worth_is_refused_with_the_mend(client, read, name):
    refusal = read(FILES / f"{name}.csv", None, client)
    assert isinstance(refusal, str)
    assert REFUSED[name] in refusal


def test_no_file_is_left_out():
    assert {file.stem for file in FILES.iterdir()} == {*REFUSED, *(row[0] for row in READ)}


def test_json_with_a_comment_is_not_called_yaml(client):
    refusal = client.post("/v1/setups/read", content='{\n// the party\n"sides": []}').json()
    assert refusal["detail"] == "broken JSON at line 2, column 1: JSON has no comments"
