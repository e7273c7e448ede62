"""The GM sets pools, uses and death saves; a verdict points out a back rank that was spared."""

import pytest

from tests.support.d20 import creature, fight, tally
from tests.unit.d20.test_table import KNIGHT, OGRE, Game
from upperhand.analysis.simulations.verdicts import verdict_of
from upperhand.formats.redaction import redact_event
from upperhand.formats.telling.sentences import _condition
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import HeldCondition

SPRAY = {"name": "Spray", "recharge": 5, "save": "DEX", "dc": 13, "damage": 6}


def test_pools_and_uses_are_set_and_bear_on_play():
    game = Game(OGRE | {"attacks": [*OGRE["attacks"], SPRAY]}, KNIGHT | {"pools": {"Rage": 3}})
    assert game.send("adjust", actor="Knight", pools={"rage": 1, "temporary": 5}) == [
        "By the GM's word, Knight has Rage at 1 and has Temporary at 5."
    ]
    assert not redact_event(game.last[0], {"c2"}).pools
    for left in (0, 1):
        game.send("adjust", actor="Ogre", uses={"Spray": left})
        assert ("Spray" in [each.name for each in game.due.attacks]) == bool(left)
    game.send("act", attack="Strike", roll=19, damage_roll=[1, 1])
    assert (game.state(1).hp, game.state(1).pools) == (39, {"Rage": 1, "Temporary": 0})
    with pytest.raises(Invalid, match="room for 3"):
        game.send("adjust", actor="Knight", pools={"Rage": 4})


def test_death_saves_are_corrected_and_end_with_healing():
    game = Game([OGRE, KNIGHT], OGRE)
    with pytest.raises(Invalid, match="has fallen"):
        game.send("adjust", actor="Knight", death_saves={"successes": 1, "failures": 0})
    game.send("adjust", actor="Knight", hurt={"hp": 40}, death_saves={"successes": 0, "failures": 3})
    assert game.state(1).dead
    game.send("adjust", actor="Knight", death_saves={"successes": 1, "failures": 2})
    assert (game.state(1).dead, game.state(1).death_saves.failures) == (False, 2)
    game.send("adjust", actor="Knight", heal={"hp": 1})
    game.send("adjust", actor="Knight", hurt={"hp": 1})
    assert game.state(1).death_saves.failures == 0


@pytest.mark.parametrize("rank", ["front", "back"])
def test_a_verdict_says_that_the_back_rank_was_spared(rank):
    setup = fight([KNIGHT, KNIGHT | {"name": "Page", "rank": rank}], creature("Rat", 10, 20, 5, "1d4"))
    assert ("hardly touched" in verdict_of(setup, tally(setup, 200)).text) == (rank == "back")


def test_a_condition_of_ones_own_giving_and_a_phrased_one_are_told_plainly():
    raging = HeldCondition(name="raging", ends="source_turn_start", until=11, source="c1")
    assert "until their turn starts" in _condition(raging, "c1")
    assert "until the giver's turn starts" in _condition(raging, "c2")
    game = Game(OGRE | {"conditions": [{"name": "without Regeneration"}]}, KNIGHT)
    assert "is no longer without" in game.send("adjust", actor="Ogre", cure=["without Regeneration"])[0]
