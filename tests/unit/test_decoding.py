import json

import msgspec
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.contests import EXAMPLES
from upperhand.formats.reading.decoding import convert, decode_json
from upperhand.formats.reading.files import read_setup
from upperhand.schemas.commands import Act, Command, Push, RollInitiative
from upperhand.schemas.errors import Invalid, Refusal, TooLarge, Unreadable
from upperhand.schemas.setup.setups import Setup

SETUPS = ["duel", "skirmish", "bridge-ambush", "witch-hunt", "combat-cooking", "swordplay"]


def command(**fields):
    return decode_json(json.dumps(fields).encode(), Command)


def with_contestant(**fields):
    return json.dumps({"sides": [{"contestants": [{}, fields]}]}).encode()


@pytest.mark.parametrize("five", [5, 5.0, "5", "+5", " 5.0 ", "+ 5", "05", "5e0"])
def test_a_whole_number_may_be_spelt_in_any_plain_way(five):
    assert command(type="push", actor="c1", points=five) == Push(actor="c1", points=5)


@pytest.mark.parametrize("bad", [5.5, "5.5", "nan", "inf", True, "", "1_0", "0x5", "1,000", None, [5], 1e300])
def test_what_is_not_plainly_a_whole_number_is_refused(bad):
    with pytest.raises(Invalid) as refusal:
        command(type="push", actor="c1", points=bad)
    assert refusal.value.field == "points"


def test_a_pasted_minus_sign_is_a_minus():
    assert command(type="act", actor="a", modifier="\u22122").modifier == -2


def test_an_empty_list_is_an_empty_object_and_a_byte_order_mark_is_skipped():
    assert decode_json(b'\xef\xbb\xbf{"type": "initiative", "rolls": []}', Command) == RollInitiative()


def test_words_match_in_any_case_and_a_number_may_be_a_name():
    assert command(Type=" ACT ", actor=7, roll=[3.0, "5"]) == Act(actor="7", roll=(3, 5))


@pytest.mark.parametrize(
    ("fields", "field", "mend"),
    [
        ({"attributes": {"BP": 5000}}, "attributes.BP", "the limit is 1,000"),
        ({"armour": 1}, "armour", "did you mean 'armor'?"),
        ({"control": "robot"}, "control", "one of auto, manual"),
        ({"powers": {"Fly": {"uses": 1}}}, "powers.Fly.level", "missing"),
        ({"attacks": {"name": "Axe"}}, "attacks", "expected a list"),
        ({"name": "x" * 101}, "name", "the limit is 100"),
        ({"powers": {"Fly": {"level": 2.5}}}, "powers.Fly.level", "a whole number"),
        ({"name": "a", "NAME": "b"}, "name", "twice"),
    ],
)
def test_a_refusal_names_the_field_and_the_mend(fields, field, mend):
    with pytest.raises(Invalid) as refusal:
        decode_json(with_contestant(**fields), Setup)
    assert refusal.value.field == f"sides[0].contestants[1].{field}"
    assert mend in refusal.value.detail


def test_an_unknown_command_is_told_the_known_ones():
    with pytest.raises(Invalid, match=r"type: expected one of initiative, act.*did you mean 'react'"):
        command(type="reakt")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "nothing to read"),
        (b'{\n "sides": [],\n}', r"line \d, column \d+: .*comma"),
        (b'{"sides": [] // none\n}', "no comments"),
        (b'{"name": "\xe9"}', "UTF-8"),
        (b'{"name": "\\ud800"}', "surrogate"),
        (b'{"seed": NaN}', "finite"),
        (b'{"seed": ' + b"9" * 5000 + b"}", "digits"),
        (b"[" * 40 + b"]" * 40, "32 levels"),
        (b"[" * 200_000, "32 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_json_is_unreadable_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        decode_json(data, Setup)


WORDS = st.sampled_from(["type", "act", "join", "actor", "roll", "side", "contestants", "powers", "5", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(["act", "join"]), st.dictionaries(WORDS, VALUES, max_size=3))
def test_any_value_is_either_refused_or_read_as_a_valid_command(kind, fields):
    try:
        read = convert({"type": kind} | fields, Command)
    except Refusal:
        return
    assert msgspec.json.decode(msgspec.json.encode(read), type=Command) == read


@pytest.mark.parametrize("name", SETUPS)
def test_a_set_up_reads_the_same_from_json_and_yaml(name):
    data = (EXAMPLES / f"{name}.json").read_bytes()
    clean = msgspec.json.decode(data, type=Setup)
    assert read_setup(data, "a.json") == clean
    assert read_setup(yaml.safe_dump(json.loads(data)).encode("utf-16"), "a.yaml") == clean


def test_yaml_scalars_mean_what_their_field_needs():
    setup = read_setup(
        b"""
effort: off
name: 1:30
max_rounds: 1e3
sides:
  - name: no
    contestants:
      - &orc {name: 007, armor: 010, hidden: yes, skills: {On: +3}, attributes: }
      - {<<: *orc, name: 2026-01-02}
""",
        "fight.yml",
    )
    first, second = setup.sides[0].contestants
    assert (setup.effort, setup.name, setup.max_rounds, setup.sides[0].name) == ("off", "1:30", 1000, "no")
    assert (first.name, first.armor, first.hidden, first.skills) == ("007", 10, True, {"On": 3})
    assert second == msgspec.structs.replace(first, name="2026-01-02")


@pytest.mark.parametrize(
    ("data", "filename"),
    [(b'{"sides": [], "seed": 1, "seed": 2}', "a.json"), (b"sides: []\nseed: 1\nseed: 2", "a.yaml")],
)
def test_a_key_given_twice_in_a_file_is_refused(data, filename):
    with pytest.raises(Invalid, match="'seed' is given twice"):
        read_setup(data, filename)


@pytest.mark.parametrize("roll", ["12", '"+12"'], ids=["exact", "to be coerced"])
@pytest.mark.parametrize("again", ["actor", "\\u0061ctor"])
def test_a_key_given_twice_in_a_command_is_refused_whatever_its_other_values(roll, again):
    with pytest.raises(Invalid, match="'actor' is given twice"):
        decode_json(f'{{"type": "act", "actor": "a", "{again}": "b", "roll": {roll}}}'.encode(), Command)


def test_yaml_merges_once_in_an_object_and_the_first_source_wins():
    assert read_setup(b"sides: []\n<<: [{seed: 1}, {seed: 2}]", "a.yaml").seed == 1
    with pytest.raises(Invalid, match="'<<' is given twice"):
        read_setup(b"sides: []\n<<: {seed: 1}\n<<: {seed: 2}", "a.yaml")


def test_yaml_has_a_lower_size_limit_than_json():
    data = b'{"sides": []}' + b" " * 300_000
    assert read_setup(data, "a.json") == Setup(sides=())
    with pytest.raises(TooLarge, match="write it as JSON"):
        read_setup(data, "a.yaml")


def test_an_alias_bomb_is_refused():
    lines = ["a0: &a0 x"] + [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(TooLarge, match="aliases"):
        read_setup("\n".join(lines).encode(), "bomb.yaml")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"sides: &loop [*loop]", "32 levels"),
        (b"sides: " + b"[" * 600, "32 levels"),
        (b"sides: !!python/object:os.system []", "tag"),
        (b"sides:\n\t- a", "line 2, column 1: a tab"),
        (b"sides: []\n---\nsides: []", "another document"),
        (b"name: \xe9", "UTF-8"),
        (b"# only a remark", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_yaml_is_unreadable_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_setup(data, "a.yaml")


def test_a_roster_given_as_a_set_up_is_pointed_to_its_command():
    with pytest.raises(Unreadable, match="upperhand batch"):
        read_setup(b"name,BP\nOrc,12", "npcs.CSV")
