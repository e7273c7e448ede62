"""A stored character's pools outlast a contest, and their abilities and pools can be amended."""

import msgspec
import pytest

from tests.support.rules import Game, as_json, refused, two_sides
from upperhand.formats.telling.amendments import amendment
from upperhand.rules.campaign.aftermath import carry_back
from upperhand.rules.campaign.decide import create, decide
from upperhand.rules.campaign.evolve import replay
from upperhand.rules.campaign.travel import sheet_in, world_of
from upperhand.schemas.campaign.character_commands import CharacterCommand
from upperhand.schemas.campaign.character_events import WorldCopy
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

MONK = {
    "name": "Ann",
    "pools": {"Ki": {"size": 3, "per": "rest"}, "Luck": {"size": 4, "per": "day", "spent": 1}, "Guts": 2},
    "attacks": [{"name": "Ki", "damage": 1, "spend": "Ki", "cost": 2}],
    "abilities": [{"on": "roll", "do": {"add": 1}, "spend": pool} for pool in ("Luck", "Guts")],
}


class Stored:
    def __init__(self, ruleset="dice"):
        self.log, self.character = create(msgspec.convert(MONK, Sheet), ruleset, WorldCopy(world=World()))

    def keep(self, decision):
        self.log, self.character = [*self.log, *decision[0]], decision[1]
        assert replay(self.log) == self.character

    def send(self, kind, **fields):
        command = msgspec.convert({"type": kind, **fields}, CharacterCommand)
        self.keep(decide(self.character, command, self.character.world, "secret"))

    @property
    def sheet(self):
        return sheet_in(self.character, world_of(self.character))

    @property
    def left(self):
        return {name: pool.size - pool.spent for name, pool in self.sheet.pools.items()}


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_what_a_contest_spends_stays_spent_until_the_right_rest(ruleset):
    ann = Stored(ruleset)
    game = Game(two_sides(as_json(ann.sheet), ruleset=ruleset, stakes="damage"))
    game.exchange(3, 3, attack="Ki")
    game.send("end")
    ann.keep(carry_back(ann.character, game.contest, 0, "game"))
    assert ann.left == {"Ki": 1, "Luck": 2, "Guts": 2}
    ann.send("rest", percent=10)
    assert ann.left == {"Ki": 3, "Luck": 2, "Guts": 2}
    ann.send("heal", uses={"luck": 1})
    assert ann.left["Luck"] == 3
    ann.send("rest", days=1)
    assert ann.left["Luck"] == 4


def test_an_amendment_replaces_abilities_and_pools_and_keeps_what_is_spent():
    ann = Stored()
    pools = {"Ki": 2, "LUCK": {"size": 6, "per": "day"}, "Rage": 1}
    fury = {"name": "Fury", "damage": 2, "spend": "rage"}
    ann.send("amend", pools=pools, abilities=["Graze"], set_attacks=[fury])
    assert ann.left == {"Ki": 2, "LUCK": 5, "Rage": 1}
    assert [row.name for row in ann.sheet.abilities] == ["Graze"]
    assert "changes abilities from Ability 1 and Ability 2 to Graze" in amendment(ann.log[-1])
    ann.send("amend", abilities=[])
    assert (ann.sheet.abilities, ann.left["LUCK"]) == ((), 5)


def test_an_amendment_cannot_leave_anything_without_its_pool():
    ann = Stored()
    with refused("attacks[0].spend", "pool"):
        ann.send("amend", pools={"Luck": 1, "Guts": 1})
    with refused("abilities[0].spend", "pool"):
        ann.send("amend", pools={"Ki": 2})
    with refused("pools.Ki.spent", "full in each contest"):
        ann.send("amend", pools=MONK["pools"] | {"Ki": {"size": 2, "spent": 1}})
