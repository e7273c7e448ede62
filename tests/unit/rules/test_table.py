"""What people at a table need of the rules: their own dice, petitions that bite, and slips taken back."""

import msgspec

from tests.support.fights import SWORD, awaited, fight, hit, in_order, left
from tests.support.generate import resolved
from tests.support.rules import Game, refused
from upperhand.rules.luck.chance import Chance, commitment_to
from upperhand.rules.notices.steps import step_warnings
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.play.events import Ruled
from upperhand.schemas.setup.setups import Setup

KNIGHT = {
    "skills": {"Sword": 1, "Shield": 5},
    "attacks": [{"name": "Blade", "skill": "Sword", "dice": "2d6"}],
}
BOB = {"Bob": {}}


def test_each_player_enters_their_own_initiative_and_the_last_opens_the_round():
    game = Game(fight({"Ann": {}, "Cy": {}}, {"Bob": {"control": "auto"}}, "initiative"))
    game.send("initiative", only=["Ann"], rolls={"Ann": 19})
    assert (list(awaited(game)["rollers"]), awaited(game)["entered"]) == (["c2", "c3"], ["c1"])
    with refused("only", "already", WrongMoment):
        game.send("initiative", only=["Ann"], rolls={"Ann": 20})
    rolls = game.send("initiative", only=["Cy"])[1]["rolls"]
    assert ([each["source"] for each in rolls], rolls[0]["faces"]) == (["table", "server", "server"], [19])


def test_a_total_will_do_for_faces_if_the_dice_can_come_to_it():
    game = in_order({"Ann": KNIGHT}, BOB)
    with refused("roll", "give 4 to 19"):
        game.send("act", "Ann", die="3d6+1", roll={"total": 20})
    (acted,) = game.send("act", "Ann", die="3d6+1", roll={"total": 12})
    assert (acted["score"], acted["total"], "faces" in acted) == (13, 12, False)


def test_damage_dice_are_asked_for_after_a_hit_and_not_after_a_miss():
    game = in_order({"Ann": KNIGHT | {"actions": 2}}, {"Bob": {"reacts": "auto"}}, reaction_die=10)
    game.send("act", "Ann", ask_damage=True, roll=1)
    game.send("act", "Ann", ask_damage=True, roll=20)
    assert (awaited(game)["command"], awaited(game)["die"]) == ("damage", "2d6")
    with refused("type", "awaits damage", WrongMoment):
        game.send("pass", "Ann")
    game.send("damage", "Ann", roll=[3, 4])
    assert (left(game, "Bob"), awaited(game)["contestant"]) == (3, "c2")


def test_a_defender_who_declines_to_push_still_leaves_the_damage_to_the_table():
    game = in_order({"Ann": KNIGHT}, {"Bob": {"reacts": "auto"}}, reaction_die=10, effort="after")
    game.send("act", "Ann", ask_damage=True, roll=20)
    assert game.send("damage", "Ann")[1]["damage_roll"]["source"] == "server"


def test_a_petition_for_the_next_roll_replaces_its_skill_once():
    game = in_order({"Ann": KNIGHT | {"actions": 2}}, {"Bob": {"attributes": {"BE": 50}}})
    game.send("petition", "Ann", skill="Shield", scope="next_roll")
    game.send("ruling", granted=True)
    assert awaited(game)["attacks"][0]["skill"] == "Shield"
    hit(game, "Ann", "Bob")
    hit(game, "Ann", "Bob")
    assert [each["skill"] for each in game.events("action")] == ["Shield", "Sword"]


def test_a_standing_petition_warns_where_every_attack_has_its_own_skill():
    game = in_order({"Ann": KNIGHT}, {"Bob": {"attacks": [SWORD]}})
    granted = {
        who: Ruled(seq=9, round=1, step=9, actor=who, skill="Shield", granted=True) for who in ("c1", "c2")
    }
    assert "next_roll" in step_warnings(game.contest, granted["c1"])[0]
    assert step_warnings(game.contest, granted["c2"]) == []


def test_reopening_takes_back_the_last_step_past_a_note_and_under_a_new_secret():
    game = in_order({"Ann": KNIGHT}, BOB)
    with refused("type", "has not ended", WrongMoment):
        game.send("reopen")
    game.send("adjust", "Bob", hurt={"BE": 22})
    game.send("note", text="That was meant to be 2.")
    game.chance = Chance("another")
    game.send("reopen")
    assert (game.state["status"], left(game, "Bob")) == ("active", 10)
    assert game.contest.commitment == commitment_to("another")


def test_copies_answer_to_their_number():
    game = in_order({"Ann": KNIGHT}, {"Goblin": {"count": 2}})
    assert hit(game, "Ann", "goblin 2")["target"] == "c3"
    assert (game["c3"]["name"], game["c3"]["label"]) == ("Goblin", "Goblin 2")


def test_both_apostrophes_are_one_unless_a_sheet_or_a_stored_set_up_has_them_apart():
    curly, plain = "Thief\u2019s Cant", "Thief's Cant"
    setup = fight({"D\u2019Art": {"skills": {curly: 3}, "attacks": [SWORD | {"skill": plain}]}}, BOB)
    assert Game(setup).send("act", "d'art", roll=1)[0]["score"] == 4
    stored = resolve(msgspec.convert(setup, Setup), as_stored=True)
    assert stored.sides[0].contestants[0].attacks[0].skill == plain
    both = resolved(fight({"Ann": {"skills": {curly: 1, plain: 2}}}, BOB))
    assert both.sides[0].contestants[0].skills == {curly: 1, plain: 2}
