"""Five fights whose odds two other simulators agree on."""

import pytest

from tests.support.d20 import WEAKEST, creature, fight, win_rate

BLAST = {"name": "Blast", "recharge": 5, "area": "30-foot cone", "save": "DEX", "dc": 13, "half": True}
PARALYSIS = {"name": "paralyzed", "rounds": 10, "save": "CON", "dc": 12}
STING = {"name": "Strike", "to_hit": 4, "damage": "2d4+2 slashing", "save": "CON", "dc": 12}
FIGHTS = {
    "criticals": (
        creature("Slate Warden", 24, 30, 3, "1d6 bludgeoning"),
        creature("Reed Ogre", 9, 60, 2, "2d8+3 bludgeoning", multiattack=2),
        0.3671,
    ),
    "resistance": (
        creature("Cinder Hound", 13, 45, 5, "1d8+3 piercing + 2d6 fire"),
        creature("Kiln Imp", 13, 26, 5, "1d6+3 slashing", resistances=["piercing"], immunities=["fire"]),
        0.439,
    ),
    "breath": (
        creature("Fen Drake", 16, 52, 5, "1d10+3 piercing", attacks=[BLAST | {"damage": "8d6 acid"}]),
        creature("Toll Guard", 15, 50, 4, "1d8+2 slashing", count=3, scores={"DEX": 12}),
        0.6315,
    ),
    "paralysis": (
        creature("Barrow Creeper", 12, 36, attacks=[STING | {"inflicts": PARALYSIS}]),
        creature("Pit Fighter", 14, 40, 5, "1d8+3 slashing", scores={"DEX": 12, "CON": 12}),
        0.6278,
    ),
    "pack": (
        creature(
            "Jackal", 12, 9, 3, "1d6+1 piercing", count=5, scores={"DEX": 14}, abilities=["Pack Tactics"]
        ),
        creature("Hill Lout", 14, 68, 6, "2d6+4 bludgeoning"),
        0.5752,
    ),
}


@pytest.mark.parametrize("name", FIGHTS)
def test_the_first_side_wins_as_often_as_expected(name):
    first, second, expected = FIGHTS[name]
    assert win_rate(fight(first | WEAKEST, second | WEAKEST)) == pytest.approx(expected, abs=0.006)
