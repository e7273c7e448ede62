"""Tables of d20 creatures: how they are told from our own, their cells, and writing them back."""

import pytest

import upperhand
from tests.support.bestiaries import FIXTURES, blows_of, routine_of, sheets_in
from tests.support.rosters import as_csv
from upperhand.formats.rosters import contestants_of, read_roster
from upperhand.formats.rosters.starter import starter_roster
from upperhand.formats.rosters.writing import roster_csv
from upperhand.schemas.errors import Invalid

pytestmark = pytest.mark.filterwarnings("ignore::upperhand.SetupWarning")


@pytest.mark.parametrize(
    ("table", "ruleset"),
    [
        ("name,hp,ac\nOrc,9,12", "d20"),
        ("name,HP,attack,damage\nOrc,9,Axe,1d8", "d20"),
        ("Name\tOrc\nAC\t12\nHP\t7\n", "d20"),
        ("name,class,level\nMira,Wizard,5", "d20"),
        ("name,class\nMira,wizard 5", "d20"),
        ("name,class,level,STR\nMira,Noble,5,12", "dice"),
        ("name,class,level,BP\nMira,Wizard,5,12", "dice"),
        ("name,BE,HP\nOrc,9,9", "dice"),
        ("name,HP,skills\nOrc,9,Axe +2", "dice"),
        ("name,HP,Sword\nOrc,9,Good", "cards"),
        ("name,Sword\nOrc,Superb", "cards"),
    ],
)
def test_the_columns_tell_the_ruleset(table, ruleset):
    assert read_roster(table.encode()).ruleset == ruleset


def test_a_hero_s_columns_replace_those_of_the_build():
    mira, tor = sheets_in("name,class,level,hp,ac\nMira,wizard,5,,\nTor,fighter,3,20/31,19")
    assert (mira.build, "Fireball" in blows_of(mira)) == ("level 5 wizard", True)
    assert (tor.hp, tor.max_hp, tor.ac) == (20, 31, 19)


@pytest.mark.parametrize(
    ("damage", "bonus", "dice"),
    [
        ("2-8", "", "2d4"),
        ("2\u20137", "", "1d6+1"),
        ("1d12", "+3", "1d12+3"),
        ("1d12 + 3", "3", "1d12+3"),
        ("1d6 fire", "+2", "1d6+2 fire"),
        ("1d8-1", "", "1d8-1"),
        ("5 (1d6+2) piercing plus 1d4 fire", "", "1d6+2 piercing + 1d4 fire"),
    ],
)
def test_damage_is_read_as_it_is_printed(damage, bonus, dice):
    [orc] = sheets_in(
        as_csv([["name", "AC", "HP", "hit", "dmg", "Dmg mod"], ["Orc", 12, 9, 2, damage, bonus]])
    )
    assert blows_of(orc) == {"Attack": (2, dice)}


@pytest.mark.parametrize(
    ("attack", "count"),
    [
        *((name, "") for name in ("Claw x2", "Claw (2)", "2 claws", "Claw \u00d7 2")),
        *(
            ("Claw", cell)
            for cell in ("2", "2.0", "x2", "Two", "2 (claw)", "2/round", "2 attacks", "2 claws")
        ),
    ],
)
def test_the_number_of_attacks_is_read_as_people_type_it(attack, count):
    header = ["name", "AC", "HP", "attack", "to hit", "damage", "# Attacks"]
    assert len(routine_of(sheets_in(as_csv([header, ["Cat", 13, 16, attack, "+4", "1d8+2", count]]))[0])) == 2


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("name,AC,HP,STR,DEX\nOrc,12,9,3,1\nOgre,12,9,4,1", "'STR mod'"),
        ("name,AC,HP\nOrc,6,5\nKnight,2,9", "read as ascending"),
        (
            "name,HP,AC,attack,hit,damage,attack 2,to hit 2,damage 2\nBear,9,9,Bite,1,1d4,Paw,1,1d6",
            "no multiattack",
        ),
        ("name,HP,DEX\nOrc,5,14", "no armor class"),
        ("name,HP,AC,Loot\nOrc,5,14,Gold", "('Loot') is not used"),
    ],
)
def test_what_is_assumed_is_said(table, words):
    assert any(words in each for each in read_roster(table.encode()).warnings)


def test_a_roster_that_is_written_out_reads_back_the_same():
    files = [each.read_bytes() for each in sorted((FIXTURES / "bestiaries").iterdir())]
    party = b"name,class,level,rank,tactics\n=Mira,wizard,5,front,target weakest"
    for roster in (starter_roster(), *map(read_roster, (*files, party))):
        assert contestants_of(read_roster(roster_csv(contestants_of(roster)).encode())) == contestants_of(
            roster
        )


def test_a_plain_creature_is_written_in_columns_alone():
    table = "name,hit points,armor class,STR,attack,to hit,damage\r\nOrc,15,13,16,Axe,5,1d12+3 slashing\r\n"
    assert roster_csv(read_roster(table.encode()).characters) == table


def test_a_party_of_another_ruleset_is_refused():
    with pytest.raises(Invalid, match="d20 sheets cannot meet those of dice"):
        upperhand.batch(b"name,hp,ac\nOrc,9,12", party=b"name,BP\nMira,12")


def test_the_starter_monsters_are_whole_and_rank_about_as_their_challenges_do():
    roster = starter_roster()
    assert (len(roster.characters), roster.warnings) == (31, [])
    ranked = [each.name for each in upperhand.batch(roster, trials=20, seed=1).ranking]
    assert max(abs(30 - ranked.index(each.name) - place) for place, each in enumerate(roster.characters)) <= 8
