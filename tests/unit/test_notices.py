"""Set-ups that are legal but silently do nothing: each is warned of, and its mend silences it."""

import random

import pytest

from tests.support.contests import example
from tests.support.generate_fights import any_adventure, any_whole_fight
from tests.support.rules import two_sides
from upperhand.formats.reading.decoding import convert
from upperhand.rules.notices.review import review
from upperhand.rules.setup.mends import mended
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import MOST_NOTICES, warnings_for
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

DAGGER, MAUL = {"name": "Dagger", "dice": "1d4"}, {"name": "Maul", "dice": "2d8"}
ARMED, CARDS = {"attacks": [MAUL]}, {"ruleset": "cards"}
POTION = {"name": "Potion", "heals": 4, "uses": 1}
LISTED = {"tactics": {"attacks": "listed"}}
ANN = "sides[0].contestants[0]"


def read(written):
    return convert(written, Adventure if "scenes" in written else Setup)


def planning(*lines, **sheet):
    return two_sides(ARMED | sheet | {"tactics": {"plan": list(lines)}}, ARMED)


def when(**tests):
    return {"use": "Maul", "when": tests}


def with_ally(sheet):
    setup = two_sides(sheet, ARMED)
    setup["sides"][0]["contestants"].append({"name": "Cy"} | ARMED)
    return setup


MENDED = [
    (two_sides(ARMED | {"skills": {"Whittling": 2}}), f"{ANN}.attacks[0].skill", "Ann's Whittling"),
    (two_sides({"attacks": [DAGGER]}, {"armor": 4}), f"{ANN}.attacks[0].damage", "at most 4 against 4"),
    (
        two_sides({"attacks": [{"damage": 1}]}, {"armor": 50}, **CARDS),
        f"{ANN}.attacks[0].damage",
        "armor of Bob",
    ),
    (two_sides({"attacks": [DAGGER, MAUL]} | LISTED), f"{ANN}.attacks[1]", "never reaches Ann's Maul"),
    (planning({"use": "Maul"}, aids=[POTION]), f"{ANN}.aids[0]", "never reaches Ann's Potion"),
    (
        planning({"use": "Maul"}, {"flee": True, "when": {"self_at_most": 9}}),
        f"{ANN}.tactics.plan[1]",
        "Line 2",
    ),
    (two_sides(ARMED | {"aids": [{"heals": 3}]}), f"{ANN}.aids[0].uses", "stalemates"),
    (planning(when(target_is="Bobb")), f"{ANN}.tactics.plan[0].when.target_is", "Did you mean Bob?"),
    (
        planning(when(target_has="Cursd"), conditions=[{"name": "Cursed", "modifier": -1}]),
        f"{ANN}.tactics.plan[0].when.target_has",
        "Cursed?",
    ),
    (with_ally(ARMED | {"rank": "back"}), f"{ANN}.rank", "no ranged attack"),
    (
        two_sides(ARMED | {"defense": "Armor Class", "skills": {"Armor Class": 4}}),
        "reaction_die",
        "set reaction_die to 10",
    ),
    (
        two_sides(ARMED | {"tactics": {"effort_from": ["BI"]}}, effort_from="endurance"),
        f"{ANN}.tactics.effort_from",
        "ignored",
    ),
]
UNMENDED = [
    (
        two_sides({"skills": {"Axe": 1, "Lore": 2}, "attacks": [MAUL | {"skill": "Axe"}]}),
        f"{ANN}.skills",
        "Lore",
    ),
    (
        two_sides({"attributes": {"BP": 5}, "attacks": [DAGGER]}),
        f"{ANN}.attacks[0].damage",
        "never deal damage",
    ),
    (two_sides({"attacks": [MAUL, DAGGER]} | LISTED), f"{ANN}.attacks[1]", "never reaches Ann's Dagger"),
    (two_sides({"attacks": [MAUL | {"tax": 10}]}), f"{ANN}.attacks[0].tax", "BE below 1"),
    (two_sides({"attacks": [MAUL | {"uses": 0}]}), f"{ANN}.attacks[0].uses", "0 uses"),
    (
        two_sides({"attacks": [{"skill": "Fire"}]}, {"powers": {"Fire": 4}, "defense": "Fire"}, **CARDS),
        f"{ANN}.attacks[0].skill",
        "which they lack",
    ),
    (planning(when(out="Dragon")), f"{ANN}.tactics.plan[0].when.out", "nobody has that name"),
    (planning(when(target_is="Ann")), f"{ANN}.tactics.plan[0].when.target_is", "an ally"),
    (planning(when(foes_at_least=2)), f"{ANN}.tactics.plan[0].when.foes_at_least", "against 1"),
    (planning(when(from_round=101)), f"{ANN}.tactics.plan[0].when.from_round", "after the last"),
    (
        planning({"flee": True, "when": {"target_at_most": 5}}),
        f"{ANN}.tactics.plan[0].when.target_at_most",
        "flees",
    ),
    (two_sides(ARMED | {"aids": [{"cures": "Poison"}]}), f"{ANN}.aids[0].cures", "nothing here gives"),
    (two_sides(ARMED | {"aids": [POTION | {"to": "others"}]}), f"{ANN}.aids[0].to", "no ally"),
    (with_ally(ARMED | {"arrives": 101}), f"{ANN}.arrives", "after the last"),
    (two_sides(ARMED | {"rank": "back"}), f"{ANN}.rank", "nobody covers"),
    (two_sides(ARMED | {"tactics": {"effort": 2}}, effort="off"), f"{ANN}.tactics.effort", "effort is off"),
]


@pytest.mark.parametrize(("setup", "field", "naming"), MENDED + UNMENDED)
def test_what_silently_does_nothing_gets_one_warning_that_names_its_field(setup, field, naming):
    written = read(setup)
    [notice] = notices = review(written)
    assert (notice.field, naming in notice.text) == (field, True), notice.text
    assert warnings_for(written, resolve(written)) == [each.text for each in notices]
    assert bool(notice.mend) == ((setup, field, naming) in MENDED)
    if notice.mend:
        assert notice.text not in [each.text for each in review(mended(written, notice.mend.edits))]


@pytest.mark.parametrize(
    "setup",
    [
        *map(example, ("dragon", "rooftop", "barrow", "duel", "witch-hunt", "swordplay", "combat-cooking")),
        two_sides({"attacks": [DAGGER]}, {"armor": 3}),
        two_sides({"skills": {"Cooking": 8}}, {"skills": {"Cooking": 1}}),
        two_sides({"attacks": [DAGGER, MAUL], "skills": {"Maul": 6, "Dodge": 2}}),
        two_sides({"powers": {"Fire": 5}, "attacks": [{"name": "Firebolt"}]}, **CARDS),
        two_sides({"attacks": [DAGGER]}, {"armor": 9}, armor_stops="half"),
        two_sides({"attacks": [DAGGER | {"inflicts": {"name": "Rent", "armor": -2}}]}, {"armor": 5}),
        two_sides({"attacks": [MAUL | {"recharge": 1}, DAGGER]}),
        with_ally({"rank": "back", "attacks": [MAUL, DAGGER | {"ranged": True}]}),
    ],
)
def test_what_works_gets_no_warning(setup):
    assert review(read(setup)) == []


def test_the_mend_for_a_dagger_before_a_maul_is_the_order_and_not_the_armor():
    setup = read(two_sides({"attacks": [DAGGER, MAUL]} | LISTED, {"armor": 6}))
    (mend,) = (each.mend for each in review(setup) if each.mend)
    assert [each.name for each in mended(setup, mend.edits).sides[0].contestants[0].attacks] == [
        "Maul",
        "Dagger",
    ]


def test_a_party_is_judged_over_the_whole_day_and_foes_in_their_scene():
    hero = {"skills": {"Charm": 2, "Lore": 1, "Axe": 1}, "attacks": [MAUL | {"skill": "Axe"}]}
    hero |= {"name": "Ann", "tactics": {"plan": [when(target_is="Troll"), when()]}}
    scenes = [
        {"name": "Gate", "foes": [{"name": "Orc", "skills": {"Whittling": 2}} | ARMED]},
        {"name": "Talk", "stakes": "advantage", "skill": "Charm", "foes": [{"name": "Chief"}]},
        {"name": "Cave", "foes": [{"name": "Troll"} | ARMED]},
    ]
    adventure = read({"party": {"contestants": [hero]}, "scenes": scenes})
    maul, lore = review(adventure)
    assert (lore.field, "Ann's Lore," in lore.text) == ("party.contestants[0].skills", True)
    assert (maul.field, maul.text[:5]) == ("scenes[0].foes[0].attacks[0].skill", "Gate:")
    assert review(mended(adventure, maul.mend.edits)) == [lore]


def test_warnings_are_bounded():
    sides = [{"contestants": [{"attacks": [MAUL, DAGGER]}] * 64}] * 2
    setup = read({"sides": sides})
    assert len(warnings_for(setup, resolve(setup))) == MOST_NOTICES + 1


@pytest.mark.parametrize("generate", [any_whole_fight, any_adventure])
def test_every_mend_gives_what_can_be_played(generate):
    tried = 0
    for seed in range(12):
        written = read(generate(random.Random(seed)))
        try:
            notices = review(written)
        except Invalid:
            continue
        for notice in [each for each in notices if each.mend][:4]:
            after = mended(written, notice.mend.edits)
            assert after != written
            review(after)
            tried += 1
    assert tried > 10


def test_one_who_does_nothing_is_told_of_before_a_skill_that_is_merely_unused():
    archer = {"rank": "back", "skills": {"Maul": 2, "Medicine": 3}, "attacks": [MAUL | {"skill": "Maul"}]}
    assert [each.field for each in review(read(with_ally(archer)))] == [f"{ANN}.rank", f"{ANN}.skills"]


def test_stored_characters_who_start_hurt_or_down_are_named_and_typed_ones_are_not():
    hurt = ARMED | {"attributes": {"BE": 11}, "unhurt": {"BE": 20}}
    assert review(read(two_sides(hurt, ARMED))) == []
    setup = two_sides(hurt | {"character": "a"}, ARMED)
    party = setup["sides"][0]["contestants"]
    party.append(hurt | {"name": "Pip", "character": "b", "attributes": {"BE": 0}})
    day = {"party": {"contestants": party}, "scenes": [{"name": name, "foes": [ARMED]} for name in "AB"]}
    for subject in (setup, day):
        (notice,) = review(read(subject))
        assert "Ann starts with BE 11 of 20, Pip starts down." in notice.text
    (notice,) = review(read(two_sides({"character": "a", "wounds": {"body": 1}}, stakes="damage", **CARDS)))
    assert "Ann starts with body" in notice.text
    potions = [POTION | {"uses": 4, "per": "day", "spent": 3}]
    spent = ARMED | {"character": "a", "attributes": {"BE": 11}, "aids": potions}
    (notice,) = review(read(two_sides(spent, ARMED)))
    assert "Ann starts with 1 of 4 uses of Potion." in notice.text


def test_a_blank_sheet_is_warned_of_only_beside_armed_allies():
    assert [each.code for each in review(read(with_ally({})))] == ["blank_sheet"]
    assert review(read(two_sides({}, ARMED))) == []


def converted(armor_class):
    sheet = {"attributes": {"BS": 11}, "skills": {"Armor Class": armor_class}, "defense": "Armor Class"}
    return read(two_sides(ARMED | sheet, ARMED, reaction_die=10))


def test_a_printed_armor_class_typed_as_the_bonus_is_mended_to_that_armor_class():
    [notice] = review(converted(18))
    assert "+18 is as hard to hit as AC 30" in notice.text
    assert mended(converted(18), notice.mend.edits) == converted(6)


@pytest.mark.parametrize(("armor", "codes"), [(9, []), (15, ["printed_number"])])
def test_armor_as_high_as_a_printed_armor_class_is_warned_of(armor, codes):
    setup = read(two_sides(ARMED | {"armor": armor}, ARMED, armor_stops="half"))
    assert [notice.code for notice in review(setup)] == codes


def test_a_move_that_is_put_first_stays_behind_a_line_that_flees():
    flee = {"flee": True, "when": {"self_at_most": 20}}
    setup = read(planning(flee, {"use": "Maul"}, attacks=[MAUL, DAGGER | {"recharge": 0}]))
    (notice,) = review(setup)
    plan = mended(setup, notice.mend.edits).sides[0].contestants[0].tactics.plan
    assert [line.use for line in plan] == [None, "Dagger", "Maul"]
