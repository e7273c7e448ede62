"""What an adventure carries from scene to scene, and which scene comes next."""

import msgspec
import pytest

from tests.support.rules import refused
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.adventure.trial import played_scenes
from upperhand.schemas.setup.adventures import Adventure

# With flat dice, the hero always hits, and falls to nothing but conditions.
HERO = {
    "name": "Ann",
    "attributes": {"BE": 20},
    "modifier": 5,
    "conditions": [{"name": "Bleeding", "damage": 6}],
    "attacks": [{"name": "Smite", "damage": 5, "uses": 3, "per": "day"}, {"name": "Fist", "damage": 5}],
}
RAT = {"name": "Rat"}


def fight(name, **more):
    return {"name": name, "foes": [RAT], **more}


def adventure(*scenes, heroes=(HERO,), **terms):
    written = {"die": 10, "party": {"contestants": list(heroes)}, "scenes": list(scenes), **terms}
    return resolve_adventure(msgspec.convert(written, Adventure))


def played(*scenes, **more):
    return list(played_scenes(adventure(*scenes, **more), 1, 0))


def test_wounds_and_daily_uses_are_carried():
    _, second = played(fight("One"), fight("Two"))
    hero = second.setup.sides[0].contestants[0]
    assert (hero.attributes["BE"], hero.unhurt, hero.attacks[0].spent) == (14, {"BE": 20}, 2)
    assert (second.left[0].traits["BE"], second.left[0].moves, second.then) == (8, {"Smite": 3}, "victory")


@pytest.mark.parametrize(
    ("rest", "left", "spent"),
    [({"percent": 14}, 16, 2), ({"percent": 1}, 15, 2), ({"days": 1}, 18, 0), ({"days": 9}, 20, 0)],
)
def test_a_rest_gives_back_its_share_and_only_days_give_back_uses(rest, left, spent):
    (hero,) = played(fight("One"), {"name": "Camp", "rest": rest})[1].left
    assert (hero.traits["BE"], hero.moves["Smite"]) == (left, spent)


def test_a_draw_is_lost_and_only_under_damage_stakes_is_that_a_defeat():
    talk = fight("Talk", stakes="advantage") | {"foes": [RAT | {"modifier": 5}]}
    assert [each.then for each in played(talk, fight("Brawl", max_rounds=1), fight("Never"))] == [1, "defeat"]
    assert [each.number for each in played(fight("One", if_won="three"), fight("Two"), fight("Three"))] == [
        0,
        2,
    ]


def test_whoever_fled_is_back_and_reaching_a_contest_with_nobody_standing_is_a_defeat():
    coward = HERO | {"tactics": {"plan": [{"flee": True}]}}
    assert played(fight("One", if_lost="Two"), fight("Two"), heroes=[coward])[1].end.round == 1
    frail = HERO | {"attributes": {"BE": 6}}
    last = played(fight("One", if_lost="Two"), fight("Two", if_lost="victory"), heroes=[frail])[1]
    assert (last.end, last.then) == (None, "defeat")


def test_a_scene_has_its_own_terms_surprise_and_front_rank():
    scenes = fight("One", effort="off", surprised="party", front=["Cy"]), fight("Two")
    one, two = (
        each.setup
        for each in adventure(*scenes, heroes=[HERO, {"name": "Cy", "rank": "back"}], effort="after").scenes
    )
    assert (one.effort, two.effort) == ("off", "after")
    assert [(each.rank, each.surprised) for each in one.sides[0].contestants] == [
        ("back", True),
        ("front", True),
    ]


@pytest.mark.parametrize(
    ("scenes", "field", "naming"),
    [
        ([fight("A"), fight("a")], "scenes[1].name", "another scene"),
        ([fight("Victory")], "scenes[0].name", "an ending"),
        ([fight("A"), fight("B", if_won="A")], "scenes[1].if_won", "never goes back"),
        ([fight("A", if_lost="Liar"), fight("Lair")], "scenes[0].if_lost", "'Lair'"),
        ([{"name": "A"}], "scenes[0]", "foes and rest"),
        ([{"name": "A", "rest": {"days": 1}}], "scenes", "every scene is a rest"),
        ([fight("A"), {"name": "B", "rest": {}}], "scenes[1].rest", "days and percent"),
        ([fight("A", front=["Bob"])], "scenes[0].front[0]", "in the party"),
        ([fight("A", lead=3)], "scenes[0].lead", "advantage"),
        ([fight("A", foes=[{"attacks": [{}]}])], "scenes[0].foes[0].attacks[0].damage", "needs points"),
    ],
)
def test_a_fault_is_named_where_the_adventure_has_it(scenes, field, naming):
    with refused(field, naming):
        adventure(*scenes)
