"""Converting d20 monsters. All of them are made up here."""

import json

import pytest

import upperhand
from tests.support.rosters import as_csv, converted
from upperhand.formats.rosters import contestants_of, party_file, read_roster, with_files_read
from upperhand.formats.rosters.preview import preview_roster
from upperhand.formats.rosters.writing import roster_csv
from upperhand.schemas.errors import Invalid, Unreadable
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.setup.rosters import RosterFile
from upperhand.schemas.setup.terms import Terms

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")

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
Claw. Melee Attack Roll: +5. Hit: 6 (1d6 + 3) Slashing damage, plus 2 (1d4) Acid if it hid.\r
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


def actor(items, ac=None, key="system"):
    system = {
        "abilities": {name: {"value": score} for name, score in SCORES.items()},
        "attributes": {"ac": ac or {"calc": "natural", "flat": 14}, "hp": {"value": 3, "max": 30}},
        "details": {"cr": 2},
    }
    items = [{"name": name, "type": kind, key: fields} for name, kind, fields in items]
    return json.dumps({"name": "Fen Stalker", "type": "npc", key: system, "items": items}).encode()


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
SOURCES = {
    "table": TABLE,
    "book": BLOCK.encode(),
    "markdown": MARKDOWN.encode(),
    "brewed": ("{{monster,frame\n" + MARKDOWN.replace("> ", "").replace("** ", "** :: ", 2) + "}}")
    .replace("*Hit:*", "*Hit*")
    .encode(),
    "text in a cell": as_csv(
        [
            ["name", "armor_class", "hp", *SCORES, "full_text"],
            ["Fen Stalker", "[{'type': 'natural', 'value': 14}]", "12/30", *SCORES.values(), REVISED],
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
def test_one_monster_is_the_same_sheet_from_any_source(source):
    roster = converted(SOURCES[source])
    [sheet] = roster.characters
    assert (sheet.name, sheet.actions, sheet.defense) == ("Fen Stalker", 3, "Armor Class")
    assert sheet.attributes == {"BP": 13, "BS": 11, "BE": 30, "MS": 7, "MP": 11, "MI": 8}
    assert sheet.skills == {"Armor Class": 2, "Bite": 4, "Claw": 4}
    assert [(each.name, each.dice, each.manual, each.recharge) for each in sheet.attacks] == [
        ("Bite", "1d8+1d4+3", False, 0),
        ("Claw", "1d6+3", False, None),
    ]
    [warning] = roster.warnings
    assert (roster.terms, "criticals" in warning, "spells" in warning) == (Terms(reaction_die=10), True, True)


def fight(roster):
    sides = [{"contestants": [each]} for each in contestants_of(roster)]
    return upperhand.start({"sides": sides, "reaction_die": roster.terms.reaction_die, "seed": 1})


@pytest.mark.parametrize(
    ("bonus", "armor_class", "dexterities"),
    [(5, 14, (13, 7)), (-1, 10, (1, 20)), (11, 19, (30, 10)), (0, 21, (9, 9))],
)
def test_a_face_hits_exactly_when_it_and_the_bonus_reach_the_armor_class(bonus, armor_class, dexterities):
    rows = [["name", "STR", "DEX", "AC", "HP", "to hit", "damage"]]
    rows += [
        ["A", 20, dexterities[0], 10, 50, bonus, "3"],
        ["B", 10, dexterities[1], armor_class, 50, 0, "1"],
    ]
    roster = converted(as_csv(rows))
    for face in range(1, 21):
        contest = fight(roster)
        contest.send({"type": "initiative", "rolls": {"c1": 20, "c2": 1}})
        contest.send({"type": "act", "actor": "c1", "roll": face})
        contest.send({"type": "react", "actor": "c2"})
        lost = 50 - contest.state.contestants[1].attributes["BE"]
        assert lost == (3 if face + bonus >= armor_class else 0), face


def test_a_batch_plays_the_d20_odds_of_a_set_up():
    data = b"name,DEX,HP,AC,to hit,damage\nA,16,40,15,+5,1d6\nB,7,40,12,+2,1d8"
    sides = [{"contestants": [each]} for each in converted(data).characters]
    alone = upperhand.simulate({"sides": sides, "reaction_die": 10}, trials=4_000, seed=1)
    assert [row["hit_rate"] for row in alone.rows("contestants")] == pytest.approx(
        [14 / 20, 8 / 20], abs=0.01
    )
    assert upperhand.batch(data, convert="d20", trials=4_000, seed=1).rows()[0]["wins"] == alone.sides[0].wins


def test_a_converted_monster_never_plays_with_a_rolled_armor_class_unawares():
    [monster] = converted(TABLE).characters
    plain = [{"name": name, "contestants": [{}]} for name in "AB"]
    join = {"type": "join", "side": "B", "contestants": [monster]}
    for played in (
        upperhand.start({"sides": [*plain, {"contestants": [monster]}]}),
        upperhand.batch([monster, {"name": "Orc"}], trials=10),
        upperhand.start({"sides": plain, "stakes": "damage"}).send(join),
    ):
        assert any("reaction_die" in warning for warning in played.warnings)
    assert upperhand.start({"sides": plain, "stakes": "damage", "reaction_die": 10}).send(join).warnings == []


def test_automatic_play_makes_the_printed_routine_in_every_round():
    contest = fight(converted((BLOCK + "\n" + BLOCK.replace("Fen", "Bog")).replace("30 (", "900 (").encode()))
    while contest.state.round < 3:
        contest.send({"type": "auto"})
    actions = [each for each in contest.events() if getattr(each, "attack", None)]
    made = [each.attack.name for each in actions if each.actor == "c1"]
    assert made[:6] == ["Bite", "Claw", "Claw"] * 2


@pytest.mark.parametrize(
    ("damage", "bonus", "dice"),
    [
        ("2-8", "", "2d4"),
        ("1-10", "", "1d10"),
        ("2\u20137", "", "1d6+1"),
        ("1d12", "+3", "1d12+3"),
        ("1d12 + 3", "3", "1d12+3"),
    ],
)
def test_damage_may_be_a_range_or_have_its_bonus_in_another_column(damage, bonus, dice):
    roster = converted(
        as_csv([["name", "AC", "HP", "hit", "dmg", "Dmg mod"], ["Orc", 12, 9, 2, damage, bonus]])
    )
    assert (roster.characters[0].attacks[0].dice, len(roster.warnings)) == (dice, 1)


def test_a_bare_number_of_hit_dice_is_so_many_d8_with_a_warning():
    roster = converted(b"name,AC,Hit Dice\nBear,13,4\nOgre,14,4+1")
    assert [each.attributes["BE"] for each in roster.characters] == [18, 19]
    assert "as many d8: Bear, Ogre" in roster.warnings[0]


def test_abilities_that_may_be_modifiers_or_were_not_found_get_a_warning():
    table = b"name,STR,DEX\nOrc,3,1\nOgre,4,1"
    assert "'STR mod'" in converted(table).warnings[0]
    assert "far below the average" in read_roster(table).warnings[0]
    roster = converted(b"HAG\nA wizened thing.\nAC 14, HP 28, ATK 2 claw +4 (1d8), MV near, S +3, D +2")
    assert (roster.characters[0].name, roster.characters[0].actions) == ("HAG", 2)
    assert "no ability scores" in roster.warnings[0]


@pytest.mark.parametrize(
    ("ac", "armor_class"),
    [
        ({"calcs": ["natural"], "flat": 17}, 17),
        ({"calcs": ["unarmored", "armored"], "flat": 17}, 11),
        ({"calcs": ["unarmored", "armored"], "override": 19}, 19),
        ({"calcs": ["unarmored", "armored", "unarmoredBarb"]}, 13),
        ({"calcs": [], "formulas": [{"formula": "7 + @abilities.dex.mod"}]}, 8),
        ({"calc": "custom", "formula": "12 + @abilities.con.mod"}, 14),
        ({"calc": "flat", "flat": 16}, 16),
    ],
)
def test_foundrys_ways_to_an_armor_class(ac, armor_class):
    assert converted(actor([], ac)).characters[0].skills["Armor Class"] == armor_class - 11 - 1


def test_columns_may_give_the_attack_its_number_and_modifiers_for_scores():
    data = (
        b"Name,STR,DEX,AC,Hit Dice,Attack,Attack Bonus,Damage,Attacks\nOrc,3,-1,6 [13],2d8+2,Axe,+4,1d8-1,2"
    )
    [sheet] = converted(data).characters
    assert (sheet.attributes, sheet.actions) == ({"BP": 13, "BS": 9, "BE": 11}, 2)
    assert (sheet.skills, sheet.attacks[0].dice) == ({"Armor Class": 3, "Axe": 5}, "1d6")


def test_those_who_lose_a_saving_throw_or_have_no_attack_are_named_once():
    breath = "Bite: +3 to hit, 1d6. Breath: DC 13 or 4d6 fire."
    rows = [
        ["name", "AC", "HP", "actions"],
        *([f"Drake {n}", 12, 9, breath] for n in range(40)),
        ["Moss", 5, 2],
    ]
    no_attack, left_out = converted(as_csv(rows)).warnings
    assert no_attack.endswith("improvise one: Moss.")
    assert "weaker than printed: Drake 0, " in left_out
    assert "(40 in all)" in left_out


def test_armor_classes_that_seem_to_descend_get_a_warning():
    assert "read as ascending" in converted(b"name,AC,HP\nOrc,6,5\nKnight,2,9").warnings[0]


def test_a_table_with_a_stat_block_in_a_cell_or_on_its_side_is_still_a_table():
    for data in (as_csv([["name", "HP", "Text"], ["Orc", 7, BLOCK]]), b"Name\tOrc\nAC\t12\nHP\t7\n"):
        assert [(each.name, each.attributes) for each in converted(data).characters] == [("Orc", {"BE": 7})]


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
    ]
    [sheet] = converted(actor(items, {"calc": "default"})).characters
    assert sheet.skills == {"Armor Class": 16 - 11 - 1, "Bow": 4 - 1, "Spit": 7 - 1}
    assert [(each.dice, each.ranged) for each in sheet.attacks] == [("1d8+2", True), ("1d4", False)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"sides": []}', "not an actor"),
        (actor([("Bite", "weapon", old_weapon("1d6 + @scale.x"))]), "cannot be worked out"),
        (b"name,HP,AC\nOrc,many,12", r"row 2, column B \('HP'\)"),
        (b"name,HP,AC\nOrc,12 + 3,12", "is not hit points"),
        (actor([], {"calcs": ["shell"]}), "'shell' cannot be worked out"),
        (b"name,HP,AC\nTitan,4000,12", "the limit is 1,000"),
        (b"Armor Class 12\nHit Points 9", "no name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_converted_is_refused_with_its_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        converted(data)


@pytest.mark.parametrize("source", ["book", "foundry"])
def test_a_stat_block_or_an_actor_points_to_the_conversion(source):
    with pytest.raises(Unreadable, match="--convert d20"):
        read_roster(SOURCES[source])
    assert preview_roster(SOURCES[source]).suggests == "d20"


def test_a_batch_gets_the_terms_of_a_conversion_even_after_it_is_written_back():
    roster = converted(TABLE)
    for file in (
        RosterFile(csv=TABLE.decode(), convert="d20"),
        RosterFile(csv=roster_csv(roster.characters, roster.terms)),
    ):
        request, _ = with_files_read(BatchRequest(roster=file))
        assert (request.contest.reaction_die, request.roster) == (10, contestants_of(roster))


def test_a_party_is_converted_only_if_it_is_d20_too():
    assert [party_file(data, "d20").convert for data in (TABLE, BLOCK.encode(), b"name,BP\nMira,12")] == [
        "d20",
        "d20",
        None,
    ]


@pytest.mark.parametrize("mark", "{[")
def test_a_long_run_of_marks_does_not_stall_the_reading(mark):
    assert converted(f"{BLOCK}Lore. a{mark * 500_000}a".encode()).characters[0].actions == 3


@pytest.mark.parametrize(
    "trait", ["Pack Tactics.", "Damage Resistances cold.", "It has advantage on attack rolls."]
)
def test_those_who_lose_advantage_or_a_resistance_are_named_as_weaker(trait):
    rows = [["name", "AC", "HP", "actions"], ["Wolf", 12, 9, f"{trait} Bite: +3 to hit, 1d6."]]
    assert converted(as_csv(rows)).warnings[-1].endswith("weaker than printed: Wolf.")
