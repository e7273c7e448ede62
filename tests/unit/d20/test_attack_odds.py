from fractions import Fraction

import msgspec
import pytest
from click.testing import CliRunner

from tests.support.d20 import creature
from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.cli.commands.check import command
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import ExchangeRequest

BOW = {"name": "Bow", "to_hit": 5, "damage": 4, "ranged": True}
HEX = {"name": "Hex", "save": "WIS", "dc": 13, "damage": 4, "level": 0}
ACTOR = creature("A", 10, 9, 5, "1d8", attacks=[BOW, HEX])
TARGET = creature("B", 16, 9, saves={"WIS": 2})
BLESSED = {"abilities": [{"on": "roll", "do": {"add": "1d4"}}]}
SHIELDED = {"abilities": [{"on": "defend", "reaction": True, "do": {"add": 5}}]}


def odds(actor=None, target=None, **asked):
    parties = {
        "actor": {"character": ACTOR | (actor or {})},
        "target": {"character": TARGET | (target or {})},
    }
    return exchange_odds(msgspec.convert(parties | asked, ExchangeRequest))


@pytest.mark.parametrize(
    ("asked", "win", "critical"),
    [
        ({}, "1/2", 1 / 20),
        ({"attack": "Bow"}, "1/2", 1 / 20),
        ({"edge": "advantage"}, "3/4", 39 / 400),
        ({"target": {"ac": 40}}, "1/20", 1 / 20),
        ({"target": {"ac": 0}}, "19/20", 1 / 20),
        ({"actor": BLESSED}, "5/8", 1 / 20),
        ({"target": SHIELDED}, "1/2", 1 / 20),
        ({"attack": "Hex"}, "1/2", 0),
        ({"attack": "Hex", "target": {"abilities": ["Magic Resistance"]}}, "1/4", 0),
    ],
)
def test_an_attack_has_exact_odds(asked, win, critical):
    found = odds(**asked)
    assert (found.exact.win, found.critical) == (win, critical)
    assert Fraction(found.exact.lose) == 1 - Fraction(win)
    assert sum(found.margins.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"skill": "Sword"}, "skill"),
        ({"attack": "Axe"}, "attack"),
        ({"attack": "Hex", "edge": "advantage"}, "edge"),
        ({"actor": {"abilities": [{"on": "roll", "do": {"add": "3d100"}}]}}, "attack"),
    ],
)
def test_what_cannot_be_counted_is_refused(asked, field):
    with pytest.raises(Invalid) as refusal:
        odds(**asked)
    assert refusal.value.field == field


def test_the_shell_takes_the_attacks_name(tmp_path):
    for name, sheet in (("a", ACTOR), ("b", TARGET)):
        (tmp_path / f"{name}.json").write_bytes(msgspec.json.encode(sheet))
    words = ["Bow", "--sheet", str(tmp_path / "a.json"), "--against", str(tmp_path / "b.json")]
    said = CliRunner().invoke(command, words).output
    assert "1/2" in said
    assert "5.00 % of the attacks are critical hits" in said
