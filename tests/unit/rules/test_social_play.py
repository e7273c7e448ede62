"""Teams, races, lists of skills, ploys and chips, played with the table's rolls."""

import pytest

from tests.support.generate import resolved
from tests.support.rules import Game, refused, two_sides

CITE = {"name": "Cite", "skill": "Law", "ploy": 3, "uses": 1}


def kitchen(*helpers, **terms):
    """Ann and her helpers against Bob."""
    terms = {"skill": "Cooking", "teamwork": "together", "order": "simultaneous"} | terms
    setup = two_sides({"skills": {"Cooking": 5}}, **terms)
    setup["sides"][0]["contestants"][:0] = helpers
    return setup


def advantage(game):
    return [side["advantage"] for side in game.state["sides"]]


@pytest.mark.parametrize(("helpers", "bonus"), [(1, 2), (2, 3), (3, 4), (4, 4), (5, 5), (7, 6), (15, 8)])
def test_the_best_member_leads_and_the_others_add_to_the_roll(helpers, bonus):
    game = Game(kitchen({"name": "Help", "count": helpers}))
    assert game.state["turns"] == [game["Ann"]["id"], game["Bob"]["id"]]
    assert game.exchange(10, 10)["action"]["score"] == 15 + bonus
    assert game.exchange(10, 10, "Bob", "Ann")["reaction"]["score"] == 15 + bonus
    assert game.state["outcome"]["margin"] == 2 * (5 + bonus)


def test_an_assistant_is_no_target_and_keeps_a_turn_only_for_an_aid():
    game = Game(kitchen({"name": "Help", "aids": [{"grants": {"name": "Cheered", "modifier": 1}}]}))
    with refused("target", "only assists; name Ann"):
        game.send("act", "Bob", target="Help")
    with refused("attack", "assists this round"):
        game.send("act", "Help", target="Bob")
    assert game.send("act", "Help", aid="Aid", target="Ann")[0]["success"]


def test_apart_everyone_acts_for_themselves():
    game = Game(kitchen({"name": "Help"}, teamwork="apart"))
    assert game.exchange(10, 10, "Bob", "Help")["reaction"]["score"] == 10
    assert len(game.state["turns"]) == 2


def test_each_round_has_its_skill_and_its_leader():
    game = Game(kitchen({"name": "Help", "skills": {"Serving": 1}}, skill=["Cooking", "Serving"]))
    assert (game.contest.setup.max_rounds, game.state["skill"]) == (2, "Cooking")
    game.next_round()
    assert game.exchange(10, 10, "Help")["action"]["skill"] == "Serving"
    assert (game["Ann"]["assists"], game.state["sides"][0]["leader"]) == (True, "c1")


@pytest.mark.parametrize(
    ("rolls", "winner"), [((14, 10), None), ((15, 10), "Ann"), ((1, 11), None), ((1, 12), "Bob")]
)
def test_a_chase_has_a_distance_to_escape_and_one_to_be_caught(rolls, winner):
    setup = two_sides(order="opposed")
    setup["sides"][0] |= {"head_start": 10, "lead": 15}
    setup["sides"][1] |= {"lead": 1}
    game = Game(setup)
    game.exchange(*rolls)
    assert (game.state["outcome"] or {}).get("winner") == winner


@pytest.mark.parametrize(("reaction", "held"), [(10, [7, 0]), (14, [0, 0]), (16, [0, 2])])
def test_a_ploy_rolls_its_own_skill_and_adds_only_to_a_win(reaction, held):
    game = Game(two_sides({"skills": {"Law": 4}, "attacks": [CITE]}))
    game.exchange(10, reaction, attack="Cite")
    assert advantage(game) == held


@pytest.mark.parametrize(("law", "usual"), [(5, "Cite"), (4, "Cite"), (0, None)])
def test_automatic_play_leaves_a_ploy_that_promises_less(law, usual):
    sheet = {"skills": {"Law": law, "Talk": 5}, "attacks": [CITE]}
    assert Game(two_sides(sheet, skill="Talk", order="opposed")).state["awaiting"][0].get("attack") == usual


@pytest.mark.parametrize(
    ("chips", "rolls", "after"),
    [((9, 9), (14, 10), [13, 5]), ((2, 30), (20, 1), [4, 28]), ((2, 30), (1, 20), [0, 32])],
)
def test_chips_move_by_the_margin_and_at_most_what_the_poorer_holds(chips, rolls, after):
    game = Game(two_sides(*({"chips": each} for each in chips)))
    game.exchange(*rolls)
    assert [game[name]["chips"] for name in ("Ann", "Bob")] == after
    assert game["Ann"]["out"] == (game.state["status"] == "ended") == (after[0] == 0)


def test_healing_does_not_bring_back_someone_who_is_broke():
    setup = two_sides({"chips": 1})
    setup["sides"].append({"contestants": [{}]})
    game = Game(setup | {"order": "opposed"})
    game.exchange(1, 20)
    game.send("adjust", "Ann", heal={"BE": 1})
    assert game["Ann"]["out"]


def test_what_cannot_count_is_refused():
    setup = two_sides(stakes="chips")
    setup["sides"][1]["head_start"] = 3
    with refused("sides[1].head_start", "only under advantage stakes"):
        resolved(setup)
    with refused("sides[0].contestants[0].attacks[0].damage", "a ploy harms nobody"):
        resolved(two_sides({"attacks": [CITE | {"damage": 2}]}))


def test_a_plain_roll_keeps_the_ploy():
    game = Game(two_sides({"skills": {"Law": 4}, "attacks": [CITE]}, skill="Talk"))
    assert game.exchange(10, 10, plain=True)["action"]["skill"] == "Talk"
    assert game["Ann"]["move_uses"] == {"Cite": 1}
