"""The face of the package."""

import importlib
import json
import re
import subprocess
import sys
from html.parser import HTMLParser

import msgspec
import numpy
import pandas
import pytest
from click.testing import CliRunner

import upperhand
from tests.support.contests import EXAMPLES
from upperhand.cli.main import main

DUEL = EXAMPLES / "duel.json"

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")


class Drawn(HTMLParser):
    def __init__(self, thing):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(thing._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def guide():
    """The names that the guide's examples leave, which assert as they go."""
    text = (EXAMPLES.parent / "docs" / "guides" / "python.md").read_text()
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(EXAMPLES.parent)
        exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    return names


@pytest.mark.parametrize("name", ["result", "day", "roster", "ranked", "grid", "found", "sharp", "contest"])
def test_each_result_of_the_guide_draws_itself_and_gives_plain_rows(guide, name):
    rows = guide[name].records() if name == "roster" else guide[name].rows()
    assert rows
    assert {type(value) for row in rows for value in row.values()} <= {str, int, float, bool, type(None)}
    assert "td" in Drawn(guide[name]).tags


def test_a_name_stays_text_in_a_drawing():
    setup = json.loads(DUEL.read_text())
    setup["sides"][0]["name"] = "<img src=x>"
    for thing in (upperhand.simulate(setup, trials=10), upperhand.weigh(setup, trials=10)):
        assert "img" not in Drawn(thing).tags
    assert "<img src=x>" in Drawn(upperhand.simulate(setup, trials=10)).text


def test_a_path_a_dict_and_a_struct_give_what_the_shell_gives():
    printed = CliRunner().invoke(main, ["simulate", str(DUEL), "--trials", "300", "--seed", "5", "--json"])
    sources = [DUEL, str(EXAMPLES / "duel.yaml"), json.loads(DUEL.read_text()), DUEL.read_bytes()]
    for source in (*sources, msgspec.convert(sources[2], upperhand.Setup)):
        result = upperhand.simulate(source, trials=numpy.int64(300), seed=5)
        assert json.loads(msgspec.json.encode(result.sides)) == json.loads(printed.stdout)["result"]["sides"]


def test_a_frame_with_gaps_and_its_names_as_the_index_is_a_roster():
    frame = pandas.DataFrame({"name": ["Mira", "Odo"], "BP": [12, None], "BS": [9, 14]}).set_index("name")
    read = {each.name: each.attributes for each in upperhand.read_roster(frame).characters}
    assert read == {"Mira": {"BP": 12, "BS": 9}, "Odo": {"BS": 14}}


def test_keywords_replace_a_set_ups_fields():
    started = (upperhand.start(DUEL, seed=3), upperhand.start(json.loads(DUEL.read_text()) | {"seed": 3}))
    for contest in started:
        contest.send({"type": "auto", "until": "contest"})
    assert started[0].transcript() == started[1].transcript()


def test_a_struct_is_held_to_the_limits_of_the_api():
    side = upperhand.Side(contestants=(upperhand.Contestant(armor=10**9),))
    with pytest.raises(upperhand.Invalid, match=r"armor.*the limit is"):
        upperhand.simulate(upperhand.Setup(sides=(side, side)))


def test_a_warning_is_given_at_the_callers_line():
    with pytest.warns(upperhand.SetupWarning, match="on nobody's sheet") as caught:
        upperhand.start({"sides": [{"contestants": [{}]}] * 2, "skill": "Chess"})
    assert caught[0].filename == __file__


def test_a_contest_can_be_undone_and_reopened_and_its_log_verifies_until_it_is_changed():
    contest = upperhand.start(DUEL)
    before = contest.state
    contest.send({"type": "auto", "until": "round"})
    with pytest.raises(upperhand.WrongMoment):
        contest.send({"type": "push", "actor": "c1", "points": 1})
    assert contest.send({"type": "undo"}).state.contestants == before.contestants
    contest.send({"type": "end"})
    assert contest.send({"type": "reopen"}).state.status == "active"
    last = contest.send({"type": "auto", "until": "contest"}).events[-1]
    log = json.loads(contest.export())
    assert upperhand.verify(log, head=last.hash).rolls_checked > 0
    with pytest.raises(upperhand.Invalid, match="no event has this hash"):
        upperhand.verify(log, seen="0" * 64)
    log["events"][1]["round"] += 1
    with pytest.raises(upperhand.Invalid, match="event 2"):
        upperhand.verify(log)


def test_every_name_is_there_and_only_simulating_loads_numba():
    script = f"""
import sys, upperhand
assert not {{"msgspec", "httpx", "numpy"}} & set(sys.modules)
for name in upperhand.__all__:
    getattr(upperhand, name)
upperhand.start({str(DUEL)!r})
assert not {{"numba", "litestar"}} & set(sys.modules), "loaded"
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert sorted(upperhand.__all__) == sorted(" ".join(upperhand._HOMES.values()).split())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("simulate", []),
        ("batch", ["--sweep", "Orc.BE=9,10"]),
        ("balance", ["--knob", "Orc.BE", "--target", "50%"]),
        ("weigh", []),
        ("coach", []),
    ],
)
def test_the_shell_prints_what_the_librarys_function_gives(name, options, monkeypatch):
    function, results = getattr(upperhand, name), []

    def spy(*given, **named):
        results.append(function(*given, **named))
        return results[-1]

    monkeypatch.setattr(upperhand, name, spy)
    command = importlib.import_module(f"upperhand.cli.commands.{name}").command
    ran = CliRunner().invoke(command, [str(DUEL), *options, "--trials", "100", "--seed", "7", "--json"])
    [result] = results
    assert result.seed == 7
    assert json.loads(ran.stdout)["result"].items() <= json.loads(msgspec.json.encode(result)).items()
