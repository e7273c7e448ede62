"""Live d20 play: whole turns, the table's dice, saves and offered reactions."""

import msgspec
import pytest

from tests.support.d20 import creature, fight
from upperhand.formats.redaction import redact_event
from upperhand.formats.telling.sentences import as_logged
from upperhand.rules.decide import decide, start
from upperhand.rules.luck.chance import Chance
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Command
from upperhand.schemas.errors import Invalid, WrongMoment

KNIGHT = creature("Knight", 18, 40, 5, "1d8+3 slashing", multiattack=2, hero=True)
OGRE = creature("Ogre", 13, 60, 6, "2d8+4 bludgeoning")
SHIELD = {"name": "Shield", "on": "defend", "reaction": True, "do": {"add": 5}}
STOMP = {"name": "Stomp", "save": "STR", "dc": 14, "damage": 8, "half": True, "inflicts": {"name": "prone"}}


class Game:
    """Everyone is played by hand, in the order written."""

    def __init__(self, *sides):
        self.chance = Chance("table")
        self.events, self.contest = start(fight(*sides), self.chance)
        self.send(
            "initiative", rolls={each.id: 20 - 2 * seat for seat, each in enumerate(self.contest.sheets)}
        )

    def send(self, kind, **fields):
        self.last, self.contest = decide(
            self.contest, msgspec.convert({"type": kind, **fields}, Command), self.chance
        )
        self.events += self.last
        return [each.text for each in as_logged(self.last, self.contest)]

    @property
    def due(self):
        return state_of(self.contest, "").awaiting[0]

    def state(self, seat):
        return state_of(self.contest, "").contestants[seat]


def test_a_routine_is_sent_an_attack_at_a_time_and_then_the_turn_ends():
    game = Game(KNIGHT, OGRE)
    assert game.send("act", roll=8, damage_roll=6) == [
        "Knight attacks Ogre with Strike and rolls 13 (8 on the die, +5).",
        "That is a hit on Ogre, who has AC 13.",
        "Ogre takes 9 damage (9 on 1d8+3 slashing).",
    ]
    assert (game.due.contestant, [each.name for each in game.due.attacks], game.due.aids) == (
        "c1",
        ["Strike"],
        None,
    )
    game.send("act", roll=7)
    assert (game.due.contestant, game.state(1).hp) == ("c2", 51)


def test_a_critical_hit_asks_for_its_own_dice():
    game = Game(KNIGHT, OGRE)
    game.send("act", roll=20, damage_roll=6)
    assert (game.due.command, game.due.die) == ("damage", "2d8+3 slashing")
    with pytest.raises(Invalid, match="5 to 19"):
        game.send("damage", roll={"total": 20})
    game.send("damage", roll=[6, 2])
    assert game.state(1).hp == 60 - 11


def test_a_player_rolls_their_own_save():
    game = Game(OGRE | {"attacks": [STOMP]}, KNIGHT)
    game.send("act", attack="Stomp")
    assert (game.due.contestant, game.due.command, game.due.save) == ("c2", "react", "STR")
    with pytest.raises(WrongMoment, match="finish that first"):
        game.send("adjust", actor="c2", heal={"hp": 1})
    told = game.send("react", roll=13)
    assert told[1:] == [
        "Knight takes 8 damage; Knight is prone.",
        "The turn of Knight starts; Knight is rid of prone.",
    ]


@pytest.mark.parametrize(
    ("roll", "is_offered"), [(11, False), (12, True), (16, True), (17, False), (20, False)]
)
def test_a_reaction_is_offered_only_if_it_could_turn_the_hit(roll, is_offered):
    game = Game(OGRE, KNIGHT | {"abilities": [SHIELD]})
    game.send("act", roll=roll)
    assert (game.due.ability == "Shield") is is_offered


@pytest.mark.parametrize(("use", "hp"), [(True, 40), (False, 34)])
def test_an_offered_reaction_may_be_declined(use, hp):
    game = Game(OGRE, KNIGHT | {"abilities": [SHIELD]})
    game.send("act", roll=12, damage_roll=[1, 1])
    game.send("react", use=use)
    assert game.state(1).hp == hp


def test_an_exchange_that_finishes_a_save_plays_nobodys_turn():
    game = Game(KNIGHT | {"conditions": [{"name": "poisoned", "save": "CON", "dc": 12}]}, OGRE)
    game.send("pass")
    assert game.due.save == "CON"
    game.send("auto", until="exchange")
    assert (game.due.contestant, game.due.command, game.state(0).hp) == ("c2", "act", 40)
    assert game.due.actions_left == 1


def test_the_server_rolls_the_second_die_of_an_edge_that_the_table_did_not_know_of():
    bow = {"name": "Bow", "to_hit": 4, "damage": 3, "ranged": True}
    game = Game(OGRE | {"attacks": [bow]}, KNIGHT)
    told = game.send("act", attack="Bow", roll=20)
    first, second = game.last[0].faces
    assert (first, game.last[0].score) == (20, second + 4)
    assert second < 20
    assert "a foe within 5 feet" in told[0]


def test_a_legendary_action_is_offered_as_another_turn_ends():
    tail = {"name": "Tail", "to_hit": 5, "damage": 4, "legendary": 2, "takes": "none"}
    game = Game([KNIGHT, KNIGHT], OGRE | {"attacks": [tail]})
    game.send("pass")
    assert (game.due.contestant, game.due.legendary_left) == ("c3", 3)
    game.send("act", attack="Tail", target="c1", roll=19)
    game.send("pass")
    assert (game.due.contestant, game.due.legendary_left, game.state(0).hp) == ("c3", None, 36)


def test_a_fallen_hero_makes_death_saves_and_stands_when_healed():
    priest = creature("Priest", 16, 20, aids=[{"name": "Mend", "heals": "1d4+2"}])
    game = Game(OGRE, [KNIGHT | {"hp": 3, "max_hp": 40}, priest])
    game.send("act", target="Knight", roll=19, damage_roll=[1, 1])
    assert game.due.save == "death"
    game.send("react", roll=1)
    assert game.state(1).death_saves.failures == 2
    game.send("act", aid="Mend", target="Knight", heal_roll=3)
    assert (game.state(1).hp, game.state(1).out, game.state(1).death_saves) == (5, False, None)


def test_a_decree_that_fells_a_grappler_frees_their_catch():
    grab = {"name": "Grab", "to_hit": 9, "inflicts": {"name": "grappled", "escape": 13}}
    game = Game([OGRE | {"attacks": [grab]}, OGRE], KNIGHT)
    game.send("act", attack="Grab", roll=15)
    assert [each.name for each in game.state(2).conditions] == ["grappled"]
    game.send("adjust", actor="c1", hurt={"hp": 60})
    assert game.state(2).conditions == ()


def test_attacks_on_a_hidden_monster_look_the_same_whatever_its_armor_class():
    def seen(ac):
        game = Game(KNIGHT, OGRE | {"ac": ac, "hidden": True})
        game.send("act", roll=15, damage_roll=4)
        game.send("act", roll=2)
        return [redact_event(each, {"c2"}) for each in game.events[1:]]

    assert seen(11) == seen(19) != seen(21)


@pytest.mark.parametrize(
    ("sheet", "mend"),
    [
        ({"attributes": {"BE": 9}}, "use scores"),
        ({"armor": 2}, "use ac"),
        ({"actions": 2}, "use multiattack"),
        ({"attacks": [{"name": "Bite", "damage": "1d6"}]}, "needs to_hit"),
        ({"attacks": [{"name": "Bite", "to_hit": 3, "damage": "1d6 fyre"}]}, "did you mean 'fire'"),
        ({"conditions": [{"name": "paralysed"}]}, "did you mean 'paralyzed'"),
        ({"multiattack": ["Bite"]}, "not a move of this sheet"),
    ],
)
def test_a_slip_on_a_sheet_is_refused_with_its_mend(sheet, mend):
    with pytest.raises(Invalid, match=mend):
        fight(KNIGHT, OGRE | sheet)


def test_a_d20_field_is_refused_in_dice_with_the_one_to_use():
    with pytest.raises(Invalid, match="use attributes"):
        fight({"scores": {"STR": 12}}, {}, ruleset="dice")
