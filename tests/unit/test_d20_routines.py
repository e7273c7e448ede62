"""Which attacks a converted d20 monster makes in a round, and how often."""

import pytest

from tests.support.rosters import as_csv, converted
from upperhand.formats.rosters import read_roster


def with_actions(text):
    return converted(as_csv([["name", "AC", "HP", "actions"], ["Orc", 12, 9, text]])).characters[0]


@pytest.mark.parametrize(
    ("multiattack", "actions", "first"),
    [
        ("The orc makes two melee attacks.", 2, "Axe"),
        ("The orc makes three sling attacks or two axe attacks.", 3, "Sling"),
        (
            "The orc can use its Roar. It then makes two attacks, using Axe or Sling in any combination.",
            2,
            "Axe",
        ),
        ("The orc attacks twice with its sling.", 2, "Sling"),
        ("The orc makes as many attacks as it has heads.", 1, "Axe"),
    ],
)
def test_a_multiattack_becomes_actions(multiattack, actions, first):
    sheet = with_actions(
        f"Multiattack. {multiattack}\nAxe. Melee Weapon Attack: +4 to hit. Hit: 5 (1d8 + 1) damage, or "
        "6 (1d10 + 1) damage with two hands.\nSling. Ranged Weapon Attack: +2 to hit. Hit: 2 (1d4) damage."
    )
    assert (sheet.actions, sheet.attacks[0].name) == (actions, first)
    assert {each.name: (each.dice, each.ranged) for each in sheet.attacks} == {
        "Axe": ("1d8+1", False),
        "Sling": ("1d4", True),
    }


@pytest.mark.parametrize(
    ("multiattack", "routine"),
    [
        ("It makes four attacks with its tendrils, and makes one attack with its bite.", ["Bite"]),
        (
            "It makes two claw attacks. If it is hungry, it can also make a bite attack.",
            ["Claw", "Claw 2", "Bite"],
        ),
        ("It makes one Bite or Tendril attack and two Claw attacks.", ["Bite", "Claw", "Claw"]),
        ("It makes one bite and one claw attack, or it makes two tendril and one claw.", ["Bite", "Claw"]),
    ],
)
def test_a_routine_counts_only_attacks_that_wound_and_all_of_those(multiattack, routine):
    sheet = with_actions(
        f"Multiattack. {multiattack}\nTendril. Melee Weapon Attack: +4 to hit. Hit: The target is held.\n"
        "Bite. Melee Weapon Attack: +4 to hit. Hit: 5 (1d8 + 1).\nClaw. Melee Attack Roll: +4. Hit: 2 (1d4)."
    )
    once = [each.name for each in sheet.attacks if each.recharge == 0]
    assert once + [sheet.attacks[len(once)].name] * (sheet.actions - len(once)) == routine


def test_iterative_attacks_keep_their_own_bonuses():
    sheet = with_actions("longsword +11/+6 melee (1d8+4/19-20) or bow +8 ranged (1d8)")
    assert [(sheet.skills[each.skill], each.recharge) for each in sheet.attacks] == [
        (11, 0),
        (6, None),
        (8, None),
    ]
    assert sheet.actions == 2


@pytest.mark.parametrize("name", ["Claw x2", "Claw (x2)", "Claw (2)", "2 claws", "2x Claw", "Claw \u00d7 2"])
def test_a_count_in_an_attack_s_name_is_so_many_actions(name):
    in_columns = [["Name", "HP", "AC", "Attack", "To hit", "Damage"], ["Troll", 84, 15, name, "+7", "2d6+4"]]
    worded = [["Name", "HP", "AC", "Actions"], ["Troll", 84, 15, f"{name}: +7 to hit, 2d6+4"]]
    for table in (in_columns, worded):
        (troll,) = read_roster(as_csv(table), convert="d20").characters
        assert (troll.actions, [each.name.title()[:5].rstrip("s") for each in troll.attacks]) == (2, ["Claw"])


def test_a_bow_in_a_column_is_ranged_and_attacks_that_nothing_joins_are_warned_of():
    table = [
        ["Name", "HP", "AC", "Attack", "To hit", "Damage", "Attack 2", "To hit 2", "Damage 2"],
        ["Archer", 11, 12, "Light crossbow", "+3", "1d8+1", "", "", ""],
        ["Bear", 59, 13, "Elbow", "+7", "1d10+5", "Claws", "+7", "2d8+5"],
        ["Cat", 9, 12, "Claw/bite", "+2", "1d4", "", "", ""],
    ]
    roster = read_roster(as_csv(table), convert="d20")
    assert [each.attacks[0].ranged for each in roster.characters] == [True, False, False]
    assert any("no multiattack" in each and each.endswith(": Bear, Cat.") for each in roster.warnings)


def archer_with(attacks):
    header = ["name", "AC", "HP", "attack", "to hit", "damage", "# Attacks"]
    return converted(as_csv([header, ["Archer", 13, 16, "Longbow", "+4", "1d8+2", attacks]]))


@pytest.mark.parametrize(
    "cell", ["2", "2.0", "x2", "2x", "Two", "2 (bow)", "2/round", "2 attacks", "2, or 1 melee", "2 longbows"]
)
def test_the_number_of_attacks_is_read_as_people_type_it(cell):
    roster = archer_with(cell)
    assert (roster.characters[0].actions, len(roster.warnings)) == (2, 1)


@pytest.mark.parametrize(
    ("cell", "warned"),
    [("1", False), ("x1", False), ("1 bow", False), ("1-2", True), ("3/2", True), ("150", True)],
)
def test_a_number_of_attacks_that_is_not_understood_is_warned_of(cell, warned):
    roster = archer_with(cell)
    assert roster.characters[0].actions == 1
    assert any("so they attack once: Archer" in each for each in roster.warnings) == warned
