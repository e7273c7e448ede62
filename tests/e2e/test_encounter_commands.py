"""The commands for encounter design, and the guide that teaches them."""

import json
import re
import shlex
import shutil

import pytest

from tests.support.contests import EXAMPLES
from tests.support.rosters import ROSTER
from tests.support.servers import upperhand

GUIDE = EXAMPLES.parent / "docs/guides/encounters.md"
RATE = re.compile(r"[+-]?\d+\.\d")
STUDIES = {
    "batch": [EXAMPLES / "roster.csv", "--precision", "0.01"],
    "balance": [EXAMPLES / "duel.yaml", "--knob", "Orc.BE", "--target", "50%", "--trials", "10000"],
    "weigh": [EXAMPLES / "duel.yaml", "--trials", "1000"],
}


def printed(*args, **options):
    done = upperhand(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def alike(shown, line):
    """The same words and whole numbers, and the same rates to within sampling error."""
    rates = [[float(rate) for rate in RATE.findall(text)] for text in (shown, line)]
    same_words = RATE.sub("#", shown).split() == RATE.sub("#", line).split()
    return same_words and rates[0] == pytest.approx(rates[1], abs=2)


def test_every_command_in_the_guide_prints_what_the_guide_shows(tmp_path):
    """Lines are compared in order. The guide leaves some out, and marks the gap with three dots."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    sessions = "".join(re.findall(r"```console\n(.*?)```", GUIDE.read_text(), re.DOTALL))
    steps = re.findall(r"^\$ upperhand (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.MULTILINE)
    assert len(steps) == sessions.count("$ ") >= 6
    for command, shown in steps:
        lines = iter(printed(*shlex.split(command), cwd=tmp_path).splitlines())
        for line in shown.splitlines():
            assert line in ("", "...") or any(alike(line, each) for each in lines), f"{command}: {line}"


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_gives_the_same_result_here_and_on_a_server(server, tmp_path, name):
    def run(out, *where):
        study = json.loads(
            printed(name, *STUDIES[name], "--seed", 5, "--json", "--out", tmp_path / out, *where)
        )
        return study | {"id": None, "created": None}, (tmp_path / out).read_bytes()

    here = run("here.csv")
    assert here == run("there.csv", "--url", server.url, "--key", server.key)
    assert here[0]["status"] == "done"


def test_a_roster_is_stored_from_the_shell(server, client):
    args = ["roster", EXAMPLES / "party.csv", "--store", "--json", "--url", server.url, "--key", server.key]
    paladin = json.loads(printed(*args))["characters"][0]
    assert client.get(f"/v1/characters/{paladin['id']}").json()["sheet"]["skills"] == {
        "Sword": 4,
        "Shield": 3,
    }


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["batch", "bad.csv"], "row 2, column C ('BS'): expected a whole number, not 'x'\n  row 4, column C"),
        (["batch", "bad.csv", "--out", "bad.csv"], "overwrite the input"),
        (["batch", EXAMPLES / "duel.json"], "add --sweep"),
        (["batch", EXAMPLES / "duel.json", "--sweep", "Orc.BE=9..1"], "no rising range"),
        (["balance", EXAMPLES / "duel.json", "--knob", "Orc.BE", "--target", "70"], "like 0.7 or 70%"),
    ],
)
def test_bad_input_gets_its_cause_and_no_traceback(tmp_path, args, cause):
    (tmp_path / "bad.csv").write_text(ROSTER.replace(",11,", ",x,").replace(",12,7,", ",y,7,"))
    done = upperhand(*args, cwd=tmp_path)
    assert (done.returncode > 0, done.stdout) == (True, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
