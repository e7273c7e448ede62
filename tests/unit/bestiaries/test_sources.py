"""One invented monster in every format, and what each format has of its own."""

import json
import re

import pytest
import yaml

from tests.support.bestiaries import blows_of, routine_of, sheets_in
from tests.support.rosters import as_csv
from upperhand.formats.rosters import read_roster
from upperhand.formats.rosters.d20.files import found_in
from upperhand.schemas.errors import Refusal

TABLE = as_csv(
    [
        ["Monster", "Armor Class", "Hit Points", "STR", "DEX", "CON", "INT", "WIS", "CHA", "Actions"],
        [
            *("Fen Stalker", "14 (natural)", "30 (4d10+8)", "17 (+3)", "13", "14", "5", "12", "7"),
            "Multiattack: bite + 2 claws. Bite: +5 to hit, 5ft, 1d8+3 piercing + 2 (1d4) acid. "
            "Claw: +5 to hit, 5ft, 1d6+3 slashing.",
        ],
    ]
)
BLOCK = """Fen Stalker
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 30 (4d10 + 8)
Speed 30 ft., swim 30 ft.
STR DEX CON INT WIS CHA
17 (+3) 13 (+1) 14 (+2) 5 (\u22123) 12 (+1) 7 (\u22122)
Challenge 2 (450 XP)
Actions
Multiattack. The stalker makes three attacks: one with its bite
and two with its claws.
Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target.
Hit: 7 (1d8 + 3) piercing damage plus 2 (1d4) acid damage.
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) slashing damage.
"""
MARKDOWN = """> ## Fen Stalker
> *Large monstrosity, unaligned*
> ___
> - **Armor Class** 14 (natural armor)
> - **Hit Points** 30 (4d10 + 8)
> |STR|DEX|CON|INT|WIS|CHA|
> |:---:|:---:|:---:|:---:|:---:|:---:|
> |17 (+3)|13 (+1)|14 (+2)|5 (-3)|12 (+1)|7 (-2)|
> ### Actions
> ***Multiattack.*** The stalker makes one bite attack and two claw attacks.
> ***Bite.*** *Melee Weapon Attack:* +5 to hit, reach 5 ft. *Hit:* 7 (1d8 + 3) piercing plus 2 (1d4) acid.
> ***Claw.*** *Melee Weapon Attack:* +5 to hit, reach 5 ft. *Hit:* 6 (1d6 + 3) slashing damage.
"""
REVISED = """Fen Stalker\r
Large Monstrosity, Unaligned\r
AC 14\tInitiative +1 (11)\r
HP 30 (4d10 + 8)\r
MOD SAVE MOD SAVE MOD SAVE\r
Str 17 +3 +3 Dex 13 +1 +1 Con 14 +2 +2\r
Int 5 -3 -3 Wis 12 +1 +1 Cha 7 -2 -2\r
Multiattack. The stalker makes one Bite attack and two Claw attacks.\r
Bite. Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3) Piercing damage plus 2 (1d4) Acid damage.\r
Claw. Melee Attack Roll: +5. Hit: 6 (1d6 + 3) Slashing damage.\r
"""
WEB_PAGE = BLOCK.replace("STR DEX CON INT WIS CHA\n", "").replace(
    "17 (+3) 13 (+1) 14 (+2) 5 (\u22123) 12 (+1) 7 (\u22122)",
    "STR\n17 (+3)\nDEX\n13 (+1)\nCON\n14 (+2)\nINT\n5 (-3)\nWIS\n12 (+1)\nCHA\n7 (-2)",
)
OLDER = """Fen Stalker CR 2
XP 600
N Large magical beast
Init +1; Senses darkvision 60 ft.
DEFENSE
AC 14, touch 10, flat-footed 13
hp 30 (4d10+8)
Melee bite +5 (1d8+3/19-20 plus 1d4 acid), 2 claw +5 (1d6+3)
Str 17, Dex 13, Con 14, Int 5, Wis 12, Cha 7
"""
SCORES = dict(zip(["str", "dex", "con", "int", "wis", "cha"], [17, 13, 14, 5, 12, 7], strict=True))


def actor(items, ac=None, key="system", kind="npc", **more):
    system = {
        "abilities": {name: {"value": score} for name, score in SCORES.items()},
        "attributes": {"ac": ac or {"calc": "natural", "flat": 14}, "hp": {"value": 3, "max": 30}},
        "details": {"cr": 2},
    } | more
    items = [{"name": name, "type": sort, key: fields} for name, sort, fields in items]
    return json.dumps({"name": "Fen Stalker", "type": kind, key: system, "items": items}).encode()


def weapon(size, *parts, **attack):
    activity = {"type": "attack", "attack": attack, "damage": {"includeBase": True, "parts": parts}}
    return {"damage": {"base": {"number": 1, "denomination": size}}, "activities": {"a": activity}}


def old_weapon(*formulas):
    return {
        "actionType": "mwak",
        "attackBonus": 0,
        "damage": {"parts": [[each, "acid"] for each in formulas]},
    }


ROUTINE = "<p>It makes three attacks: one with its [[/item .x]]{bite} and two with its claws.</p>"
MULTIATTACK = ("Multiattack", "feat", {"description": {"value": ROUTINE}})
FOUNDRY = actor(
    [
        ("Bite", "weapon", weapon(8, {"number": 1, "denomination": 4})),
        ("Claw", "weapon", weapon(6)),
        MULTIATTACK,
    ]
)
OLD_ITEMS = [
    ("Bite", "weapon", old_weapon("1d8 + @mod", "1d4")),
    ("Claw", "weapon", old_weapon("1d6+@mod")),
    MULTIATTACK,
]
ACTIONS = [
    line.split(". ", 1) for line in BLOCK.replace("\nand", " and").replace("\nHit:", " Hit:").splitlines()[9:]
]
LONG = dict(
    zip(
        ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"],
        SCORES.values(),
        strict=True,
    )
)
DESCRIBED = [{"name": name, "desc": text} for name, text in ACTIONS]
BITS = {
    "name": "Fen Stalker",
    "armor_class": [{"type": "natural", "value": 14}],
    "hit_points": 30,
    **LONG,
    "actions": DESCRIBED,
}
IMPROVED = {
    "Name": "Fen Stalker",
    "Type": "Large monstrosity, unaligned",
    "HP": {"Value": 30, "Notes": "(4d10+8)"},
    "AC": {"Value": 14},
    "Abilities": {name.title(): score for name, score in SCORES.items()},
    "Actions": [{"Name": name, "Content": text} for name, text in ACTIONS],
}
TAGGED = "{@atk mw} {@hit 5} to hit, reach 5 ft., one target. {@h}"
TOOLS = {
    "name": "Fen Stalker",
    "size": ["L"],
    "ac": [{"ac": 14, "from": ["natural armor"]}],
    "hp": {"average": 30, "formula": "4d10 + 8"},
    **SCORES,
    "action": [
        {"name": "Multiattack", "entries": [ACTIONS[0][1]]},
        {
            "name": "Bite",
            "entries": [TAGGED + "7 ({@damage 1d8 + 3}) piercing damage plus 2 ({@damage 1d4}) acid damage."],
        },
        {"name": "Claw", "entries": [TAGGED + "6 ({@damage 1d6 + 3}) slashing damage."]},
    ],
}
FANTASY = yaml.safe_dump(
    {"name": "Fen Stalker", "ac": 14, "hp": 30, "stats": [*SCORES.values()], "actions": DESCRIBED}
)
CLUB = "<monster><name>Fen Stalker</name><ac>14 (hide)</ac><hp>30 (4d10+8)</hp>{}{}</monster>".format(
    "".join(f"<{name}>{score}</{name}>" for name, score in SCORES.items()),
    "".join(f"<action><name>{name}</name><text>{text}</text></action>" for name, text in ACTIONS),
)
SOURCES = {
    "5e-bits": json.dumps([BITS]),
    "open5e": json.dumps({"count": 1, "results": [BITS | {"armor_class": 14, "reactions": None}]}),
    "improved initiative": json.dumps([IMPROVED]),
    "improved initiative's export": json.dumps({"ImprovedInitiative.Creatures.a1": json.dumps(IMPROVED)}),
    "5etools": json.dumps({"_meta": {}, "monster": [TOOLS]}),
    "fantasy statblocks": f"# A note\n\n```statblock\n{FANTASY}```\n",
    "front matter": f"---\n{FANTASY}---\nIt lives in the fens.\n",
    "fight club": CLUB,
    "revised brew": REVISED.replace("-3 -3", "|--3|--3|").replace("Claw. ", "\\column\n**Claw.** "),
    "foundry as yaml": yaml.safe_dump(json.loads(FOUNDRY)),
    "pdf": BLOCK.replace("piercing", "pier-\ncing")
    .replace("Attack: +5", "Attack:\n+5")
    .replace(" ", "\t\u00a0"),
    "obsidian": MARKDOWN.replace("(1d6 + 3)", "(`dice: 1d6+3|avg`)").replace("Large", "[[Sizes|Large]]"),
    "table": TABLE,
    "book": BLOCK.encode(),
    "markdown": MARKDOWN.encode(),
    "brewed": ("{{monster,frame\n" + MARKDOWN.replace("> ", "").replace("** ", "** :: ", 2) + "}}")
    .replace("*Hit:*", "*Hit*")
    .encode(),
    "text in a cell": as_csv(
        [
            ["name", "armor_class", "hp", *SCORES, "full_text"],
            ["Fen Stalker", "[{'type': 'natural', 'value': 14}]", "30/30", *SCORES.values(), REVISED],
        ]
    ),
    "a column an action": as_csv(
        [
            ["name", "AC", "HD", *SCORES, "Action 1", "Action 2", "Action 3"],
            ["Fen Stalker", 14, "(4d10+8)", *SCORES.values(), *REVISED.split("\r\n")[7:10]],
        ]
    ),
    "revised": REVISED.encode("utf-16"),
    "web page": WEB_PAGE.encode(),
    "older": OLDER.encode(),
    "foundry": FOUNDRY,
    "old foundry": actor(OLD_ITEMS, key="data"),
}


@pytest.mark.parametrize("source", SOURCES)
def test_one_monster_is_the_same_from_any_source(source):
    [sheet] = sheets_in(SOURCES[source])
    assert (sheet.name, sheet.ac, sheet.hp, sheet.unplayed) == ("Fen Stalker", 14, 30, ())
    assert [*sheet.scores.values()] == [*SCORES.values()]
    dice = {
        name: (bonus, re.sub("[a-z]{2,}| ", "", damage)) for name, (bonus, damage) in blows_of(sheet).items()
    }
    assert dice == {"Bite": (5, "1d8+3+1d4"), "Claw": (5, "1d6+3")}
    assert routine_of(sheet) == ["Bite", "Claw", "Claw"]


def block_in(text):
    [found] = found_in(text if isinstance(text, str) else text.decode())
    return found.read().block


def test_a_page_keeps_lists_and_choices_with_their_entry_wherever_it_breaks_its_lines():
    block = block_in(
        "Hag\nMedium fey, evil\nArmor Class 12 (15 with mage armor)\nHit Points 40\n"
        "Saving Throws Con +4,\nWis +3\n"
        "Damage Resistances cold; slashing from\nnonmagical attacks\nChallenge 1/2 (100 XP)\n"
        "Innate Spellcasting. Her spellcasting ability is\nCharisma (spell save DC 12). She knows these:\n"
        "At will: light,\nmage hand\n1/day each: sleep\n"
        "Aura of Rot. Foes lose 5\nHit Points. They reek.\nActions\n"
        "Breaths (Recharge 5-6). She uses one of the following breaths.\n"
        "Cold Breath. It chills.\nHot Breath. It burns.\n"
        "Legendary Actions\nShe can take 2 legendary actions.\nCantrip. She casts a cantrip.\n"
        "## Hags in the wild\nLore. None."
    )
    assert (block.ac, block.saves, block.challenge, block.legendary_uses) == (
        15,
        {"CON": 4, "WIS": 3},
        "1/2",
        2,
    )
    assert block.resistances == "cold; slashing from nonmagical attacks"
    lines = {
        each.name: each.text.count("\n") for each in (*block.traits, *block.actions, *block.legendary_actions)
    }
    assert lines == {"Innate Spellcasting": 2, "Aura of Rot": 0, "Breaths (Recharge 5-6)": 2, "Cantrip": 0}


def test_the_usage_and_the_spells_of_a_record_are_worded():
    usage = {"type": "recharge on roll", "dice": "1d6", "min_value": 5}
    assert (
        block_in(json.dumps(BITS | {"actions": [{"name": "Spit", "usage": usage}]})).actions[0].name
        == "Spit (Recharge 5-6)"
    )
    lone = {"name": "Spells", "spellcasting": {"spells": [{"usage": {"type": "per day", "times": 1}}]}}
    assert block_in(json.dumps(BITS | {"special_abilities": [lone]})).traits[0].name == "Spells (1/Day)"
    casting = {
        "headerEntries": ["DC."],
        "daily": {"2e": ["{@spell sleep|X}"]},
        "spells": {"1": {"slots": 3, "spells": ["{@spell bless}"]}},
    }
    [trait] = block_in(json.dumps(TOOLS | {"spellcasting": [casting]})).traits
    assert trait.text == "DC.\n2/day each: sleep\n1st level (3 slots): bless"


@pytest.mark.parametrize(
    ("text", "numbers", "routine"),
    [
        (
            "Bog Ape: AC 6 [13], HD 4 (18hp), Att 2 \u00d7 claw (1d4), THAC0 16 [+3], MV 120'",
            (13, 18, 3, "1d4"),
            2,
        ),
        ("Bog Ape: AC 6; MV 12; HD 4; hp 18; #AT 2; D 1-4", (13, 18, 4, "1d4"), 2),
        ("Bog Ape\nA wet thing.\nAC 13, HP 18, ATK 2 claw +4 (1d4), MV near", (13, 18, 4, "1d4"), 2),
        (
            "Bog Ape Creature 1\nAC 13; Fort +7\nHP 18\nMelee [one-action] fist +9 [+4/-1], Damage 1d4 fire",
            (13, 18, 9, "1d4 fire"),
            0,
        ),
        (
            "Bog Ape\nHit Dice: 4d8 (18 hp)\nArmor Class: 13\nFull Attack: club +11/+6 melee (1d4/19-20)",
            (13, 18, 11, "1d4"),
            2,
        ),
    ],
)
def test_older_games_give_their_armor_class_hit_points_and_attacks(text, numbers, routine):
    [sheet] = sheets_in(text)
    assert (sheet.name, sheet.ac, sheet.hp, *next(iter(blows_of(sheet).values()))) == ("Bog Ape", *numbers)
    assert len(routine_of(sheet)) == routine


def test_what_else_an_older_block_prints_is_named():
    [sheet] = sheets_in(
        OLDER.replace("(1d6+3)", "(1d6+3 plus grab)") + "Special Attacks rend (2 claws)\nDR 5/magic"
    )
    assert set(sheet.unplayed) == {"Claw: grab", "Special Attacks rend (2 claws)", "DR 5/magic"}


@pytest.mark.parametrize(
    ("ac", "armor_class"),
    [
        ({"calcs": ["natural"], "flat": 17}, 17),
        ({"calcs": ["unarmored", "armored"], "flat": 17}, 11),
        ({"calcs": ["unarmored", "armored"], "override": 19}, 19),
        ({"calcs": ["unarmored", "armored", "unarmoredBarb"]}, 13),
        ({"calcs": [], "formulas": [{"formula": "7 + @abilities.dex.mod"}]}, 8),
        ({"calc": "custom", "formula": "12 + @abilities.con.mod"}, 14),
        ({"calc": "flat", "flat": 5}, 5),
    ],
)
def test_foundrys_ways_to_an_armor_class(ac, armor_class):
    assert sheets_in(actor([], ac))[0].ac == armor_class


def test_foundrys_armor_and_bonuses_are_worked_out():
    items = [
        (
            "Scale",
            "equipment",
            {"equipped": True, "type": {"value": "medium"}, "armor": {"value": 14, "dex": 0}},
        ),
        ("Shield", "equipment", {"equipped": True, "type": {"value": "shield"}, "armor": {"value": 2}}),
        ("Spare", "equipment", {"equipped": False, "type": {"value": "heavy"}, "armor": {"value": 18}}),
        ("Bow", "weapon", weapon(8, type={"value": "ranged"}) | {"magicalBonus": 1}),
        ("Spit", "weapon", weapon(4, flat=True, bonus="7", ability="none")),
        ("Odd", "weapon", old_weapon("1d6 + @scale.x")),
    ]
    [sheet] = sheets_in(actor(items, {"calc": "default"}))
    assert (sheet.ac, blows_of(sheet)) == (16, {"Bow": (4, "1d8+2"), "Spit": (7, "1d4")})
    assert ([bool(each.ranged) for each in sheet.attacks], sheet.unplayed[0][:16]) == (
        [True, False],
        "Odd: the formula",
    )


def test_a_hero_of_foundry_keeps_their_attacks_spells_and_class():
    axe = ("Axe", "weapon", weapon(8))
    [brawler] = sheets_in(actor([axe, ("Two Extra Attacks", "feat", {})], kind="character"))
    assert (brawler.hero, routine_of(brawler)) == (True, ["Axe"] * 3)
    spells = [
        (name, "spell", {"level": 3, "method": "spell", "prepared": ready})
        for name, ready in (("Fireball", 1), ("Lightning Bolt", 0))
    ]
    wizard = ("Wizard", "class", {"levels": 5, "spellcasting": {"ability": "int", "progression": "full"}})
    [caster] = sheets_in(actor([axe, wizard, *spells], kind="character"))
    assert (caster.build, [*blows_of(caster)], caster.pools["Slot 3"].size) == (
        "level 5 wizard",
        ["Axe", "Fireball"],
        2,
    )


def test_a_creature_that_cannot_be_read_is_named_and_stops_no_other():
    listed = [json.loads(actor([], {"calcs": ["shell"]})), BITS, {"name": "Twin", "_copy": {}}, 7]
    roster = read_roster(json.dumps(listed).encode())
    assert (roster.rows, [each.field for each in roster.unread]) == (
        [2],
        ["creature 1 ('Fen Stalker')", "creature 3 ('Twin')", "creature 4"],
    )
    assert roster.warnings[0].startswith("Creature 1 ('Fen Stalker') is left out: the armor class 'shell'")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            json.dumps({"spells": [{"name": "Zap"}] * 30_000}, indent=1),
            "JSON holds no creature.*5e-bits, Open5e",
        ),
        ("<?xml version='1.0'?><compendium><item/></compendium>", "XML holds no creature"),
        ("<compendium><monster>", "broken XML"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
        ('[{"name": "Orc",', "broken JSON"),
        ("Once upon a time", "no format that is known.*Fight Club"),
        ("name,HP,AC\nOrc,many,12", r"row 2 \('Orc'\), column B \('HP'\)"),
        ("name,HP,AC\nTitan,4000,12", "1,?000"),
        ("Armor Class 12\nHit Points 9", "no name"),
        (json.dumps([{"name": "Rat", "ac": 1}] * 5_001), "5,001 characters"),
    ],
    ids=range(10),
)
def test_a_refusal_names_the_true_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_roster(data.encode())


@pytest.mark.parametrize("mark", ["{", "[", "<", "_", "(", "`", "{@", "a ", "+1 ", "Aa. "])
def test_a_long_run_of_marks_does_not_stall_the_reading(mark):
    assert sheets_in(f"{BLOCK}# Lore\na{mark * 200_000}a")[0].hp == 30
