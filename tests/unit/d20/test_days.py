"""A d20 party through several fights and rests, in the kernel and in events."""

import random

import pytest

from tests.support.contests import example
from tests.support.d20 import creature
from tests.support.generate_d20 import any_creature
from upperhand.analysis.adventures.results import adventure_result
from upperhand.analysis.adventures.trials import adventure_trial
from upperhand.analysis.counting.tallies import merge
from upperhand.formats.reading.decoding import convert
from upperhand.kernel import adventures
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.adventure.trial import played_scenes
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.adventures import Adventure

RAT = {"name": "Rat", "foes": [creature("Rat", 0, 1)]}
BOLT = {"name": "Bolt", "damage": "100 force", "tags": ["unerring"], "level": 1, "slot": True}


def day(party, *scenes, **more):
    named = [{**scene, "name": f"S{index}"} for index, scene in enumerate(scenes)]
    return resolve_adventure(convert({"party": {"contestants": party}, "scenes": named, **more}, Adventure))


def hero(**more):
    usual = {"hero": True, "max_hp": 44, "hit_dice": "5d10", "scores": {"CON": 14}}
    return creature("Ada", 15, 44, 20, "10") | usual | more


def result(adventure, trials=50):
    return adventure_result(adventure, adventures.run(adventures.pack_adventure(adventure), 1, 0, trials))


def any_day(rng):
    party = [any_creature(rng, f"H{place}", place == 0) for place in range(rng.randint(1, 3))]
    for each in party:
        each["hero"] = rng.random() < 0.8
        for move in (*each.get("attacks", ()), *each.get("aids", ())):
            if "uses" in move:
                move["per"] = rng.choice(("contest", "rest", "day"))
        for name, pool in each.get("pools", {}).items():
            size = pool if isinstance(pool, int) else pool["size"]
            each["pools"][name] = {"size": size, "per": rng.choice(("contest", "rest", "day"))}
    scenes = []
    for number in range(3):
        foes = [any_creature(rng, f"F{place}", place == 0) for place in range(rng.randint(1, 2))]
        scenes.append({"foes": foes, "if_lost": f"S{len(scenes) + 1}" if number < 2 else None})
        if rng.random() < 0.6:
            scenes.append({"rest": rng.choice(("short", "short", "long", {"days": 2}, {"percent": 30}))})
    return day(party, *scenes, max_rounds=4, hit_points=rng.choice((None, None, "rolled")))


@pytest.mark.parametrize("seed", [*range(40), "marsh-road"])
def test_a_day_replays_as_it_was_counted(seed):
    is_example = isinstance(seed, str)
    adventure = (
        resolve_adventure(convert(example(seed), Adventure)) if is_example else any_day(random.Random(seed))
    )
    packed, each = adventures.pack_adventure(adventure), []
    for trial in range(3):
        tally, played = adventures.run(packed, 7, trial, 1), list(played_scenes(adventure, 7, trial))
        each.append(tally)
        assert [at for at, scene in enumerate(tally.scenes) if scene.reached] == [s.number for s in played]
        assert tally.victories == (played[-1].then == "victory")
        assert tally.endings[0].rounds == sum(scene.end.round for scene in played if scene.end)
        stops = [(tally.scenes[s.number].heroes, s.entered) for s in played] + [
            (tally.heroes, played[-1].left)
        ]
        for counted, carried in stops:
            assert [(*own.left, own.dead, own.uses) for own in counted] == [
                (own.standing.hp, own.standing.dead, own.standing.left) for own in carried
            ]
    assert adventures.run(packed, 7, 0, 3) == merge(merge(*each[:2]), each[2])


@pytest.mark.parametrize(
    ("hp", "rest", "left", "dice"),
    [
        (10, "short", 40, 1),  # Four dice of 7.5; a fifth would be partly wasted.
        (40, "short", 40, 5),
        (0, "short", 38, 0),
        (3, "long", 44, 5),
        (3, {"days": 1}, 44, 5),
        (3, {"percent": 50}, 25, 5),
    ],
)
def test_a_rest_heals(hp, rest, left, dice):
    ran = result(day([hero(hp=hp), hero(name="Bo")], {"rest": rest}, RAT))
    assert (ran.heroes[0].left.mean, ran.heroes[0].uses["Hit dice"]) == (left, dice)
    assert ran.hit_dice_spent == ran.scenes[0].hit_dice_spent == 5 - dice


def test_each_rest_refills_its_own():
    pools = {
        "Ki": {"size": 3, "spent": 3, "per": "rest"},
        "Rage": {"size": 2, "spent": 2, "per": "day"},
        "hit dice": {"size": 5, "spent": 5},
    }
    ran = result(day([hero(pools=pools)], {"rest": "short"}, {"rest": "long"}, {"rest": {"days": 3}}, RAT))
    assert [list(scene.heroes[0].uses.values()) for scene in ran.scenes] == [
        [0, 0, 0],
        [3, 0, 0],
        [3, 2, 2],
        [3, 2, 5],
    ]


def killer(damage, **more):
    blow = {"name": "Blow", "damage": damage, "tags": ["unerring"], "uses": 1, **more}
    return {"foes": [creature("Ogre", 0, 1, initiative=50, attacks=[blow], tactics={"target": "weakest"})]}


def test_the_dead_stay_dead_and_die_once():
    adventure = day([hero(hp=20), hero(name="Bo")], killer(100), {"rest": "long"}, RAT)
    ran = result(adventure)
    assert (ran.win_rate, ran.any_died_rate, [each.dead_rate for each in ran.heroes]) == (1, 1, [1, 0])
    assert [scene.any_died_rate for scene in ran.scenes] == [1, 0, 0]
    assert "Ada dead" in adventure_trial(adventure, 1, 0).scenes[-1].text


def test_the_fallen_wake_before_the_next_fight():
    ran = result(day([hero(hp=20), hero(name="Bo", initiative=30)], killer(20), RAT))
    assert (ran.scenes[0].heroes[0].fell_rate, ran.scenes[1].heroes[0].standing_rate) == (1, 1)
    assert ran.heroes[0].left.p90 == 1


@pytest.mark.parametrize(("terms", "lives"), [({}, True), ({"beaten_heroes": "die"}, False)])
def test_a_beaten_party_is_spared_if_the_day_goes_on(terms, lives):
    ran = result(day([hero()], killer(44) | {"if_lost": "S1"} | terms, RAT))
    assert (ran.scenes[0].win_rate, ran.win_rate, ran.any_died_rate) == (0, lives, not lives)


def test_a_lowered_maximum_lasts_until_a_long_rest():
    drain = killer(1, abilities=[{"on": "hit", "do": {"damage": 20, "drain": True}}])
    ran = result(day([hero()], drain, {"rest": {"percent": 100}}, {"rest": "long"}, RAT))
    assert [scene.heroes[0].left.mean for scene in ran.scenes] == [44, 23, 24, 44]


def test_slots_are_shared_among_the_fights_of_a_day():
    fight = {"foes": [creature("Lump", 0, 100, count=4)]}
    wizard = hero(slots=[3])
    wizard["attacks"].append(BOLT)
    ran = result(day([wizard], fight, fight, {"rest": "short"}, fight, {"rest": "long"}, fight))
    assert [scene.slots_spent for scene in ran.scenes] == [1, 1, 0, 1, 0, 3]
    assert "In all they spend 6.0 spell slots." in ran.verdict.text
    lavish = result(day([wizard | {"tactics": {"thrift": 0}}], fight, fight))
    assert [scene.slots_spent for scene in lavish.scenes] == [3, 0]


def test_what_is_no_fight_is_refused():
    with pytest.raises(Invalid, match=r"scenes\[0\].stakes.*fights and rests"):
        day([hero()], RAT | {"stakes": "advantage"})
    with pytest.raises(Invalid, match=r"scenes\[0\].rest.*belong to the d20"):
        day([{"name": "Ada"}], {"rest": "short"}, {"foes": [{"name": "Rat"}]})
