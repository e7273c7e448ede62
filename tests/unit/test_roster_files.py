"""Rosters as game masters really keep them. The files are in tests/fixtures/rosters."""

import random
from pathlib import Path

import msgspec
import pytest

from tests.support.contests import EXAMPLES
from tests.support.rosters import as_csv, as_xlsx
from upperhand.formats.reading.files import read_setup
from upperhand.formats.rosters import contestants_of, read_roster
from upperhand.formats.rosters.preview import preview_roster
from upperhand.formats.rosters.writing import roster_csv
from upperhand.schemas.errors import Invalid, Unreadable
from upperhand.schemas.setup.setups import Contestant, PlanLine, Tactics, When
from upperhand.schemas.setup.sheets import Aid, Attack, Condition, Sheet
from upperhand.schemas.setup.terms import Terms

FILES = Path(__file__).parents[1] / "fixtures" / "rosters"


def read(name, **options):
    return read_roster((FILES / f"{name}.csv").read_bytes(), **options)


def attributes(roster):
    return {sheet.name: sheet.attributes for sheet in roster.characters}


def one(column, cell):
    return contestants_of(read_roster(as_csv([["name", column], ["Orc", cell]]), columns={"B": column}))[0]


def test_the_six_short_headings_are_attributes_in_dice_and_hit_points_point_to_d20():
    roster = read("short-headings", ruleset="dice")
    assert attributes(roster)["Marsh Giant"] == {"BP": 22, "BS": 9, "BE": 20}
    [warning] = roster.warnings
    assert all(words in warning for words in ("'HP'", "'AC'", "--convert d20"))
    assert attributes(read_roster(b"Name,Int,Wis,Cha\nSage,17,15,8")) == {
        "Sage": {"MS": 17, "MP": 15, "MI": 8}
    }


def test_a_wide_table_gets_one_warning_for_each_cause():
    header = ["name", "BP", "HP", *(f"Lore {number}" for number in range(170)), "Wisdum", "Charsma"]
    roster = read_roster(as_csv([header, *([f"Orc {row}", "12", "7"] for row in range(30))]))
    assert len(roster.warnings) == 3
    assert "did you mean 'Wisdom', 'Charisma'?" in roster.warnings[2]


def test_a_file_that_yields_no_trait_says_so_first():
    assert read("npc-cell-taken-as-header").warnings[0].startswith("No column gave any trait")


def test_monster_and_creature_are_name_headings_that_yield_to_name():
    assert attributes(read("monster-heading")) == {"Warden": {"BP": 12}}
    assert attributes(read_roster(b"Creature,Name,STR,BP\nundead,Odo,3,12")) == {"Odo": {"BP": 12}}


def test_a_data_row_is_never_the_header():
    assert list(attributes(read("npc-cell-taken-as-header"))) == ["warden", "ferryman", "Mira"]
    for rows in (b"who,speed,kind\nwarden,1,npc\nMira,3,pc", b"who,kind\nwarden,npc\nMira,pc"):
        with pytest.raises(Unreadable, match="--column A=name"):
            read_roster(rows)


@pytest.mark.parametrize("corner", ["Name", "", "Stat"])
def test_a_table_with_a_column_for_each_character_is_turned(corner):
    data = (FILES / "one-column-each.csv").read_text().replace("Name", corner).encode()
    assert attributes(read_roster(data)) == {
        "Mira": {"BP": 12, "BS": 11, "BE": 15},
        "Odo": {"BP": 9, "BS": 14, "BE": 10},
    }
    with pytest.raises(Invalid, match=r"column C, row 3 \('BS'\)"):
        read_roster(data.replace(b"14", b"x"))


def test_a_note_in_the_margin_is_a_warning_as_in_a_workbook():
    rows = [["name", "BP"], ["Warden", "12", "", "owes the party a favour"], ["Odo", "9"]]
    assert read("margin-note") == read_roster(as_xlsx(rows)) == read_roster(as_csv(rows))
    assert read("margin-note").warnings == ["The column D is not used."]


def test_a_score_may_have_its_modifier():
    assert attributes(read("score-with-modifier")) == {"Bog Lurker": {"BP": 14, "BS": 12}}


@pytest.mark.parametrize(
    ("cell", "read_as"),
    [
        ("5 (1d6+2)", "1d6+2"),
        ("1d6+1 piercing", "1d6+1"),
        ("7 (1d8 + 3) slashing damage plus 2 (1d4) fire", "1d8+1d4+3"),
        ("2d6 (7)", "2d6"),
        ("4 cold", 4),
    ],
)
def test_damage_is_read_as_printed(cell, read_as):
    [attack] = one("damage", cell).attacks
    assert (attack.dice or attack.damage) == read_as


@pytest.mark.parametrize("cell", ["1d6 + STR", "1d6 twice", "1d6 or 1d8", "1d6 x2", "1d4 per level"])
def test_words_that_change_the_damage_are_not_dropped(cell):
    with pytest.raises(Invalid, match="not dice"):
        one("damage", cell)


def test_dice_with_no_worth_are_refused_with_the_nearest():
    with pytest.raises(Invalid) as refusal:
        read("damage-as-printed")
    assert [fault.detail.partition("; ")[2] for fault in refusal.value.errors] == [
        "the nearest legal damage is 1, or with dice 1d4",
        "the nearest legal damage is 2, or with dice 1d4",
    ]


def test_a_range_is_refused_with_the_dice_that_give_it():
    with pytest.raises(Invalid, match="a range, not dice; the nearest legal damage is 2d4"):
        one("damage", "2-8")


def test_two_apostrophes_are_one_skill():
    roster = read("apostrophe")
    [archer] = roster.characters
    assert (archer.skills[archer.attacks[0].skill], roster.warnings) == (6, [])


def test_an_attack_named_as_a_skill_is_said_to_roll_it_and_that_can_be_written_in():
    roster = read("attack-named-as-skill")
    assert (roster.warnings, roster.choices) == ([], ["Warden's Sword rolls Sword."])
    mended = read("attack-named-as-skill", mend=True)
    assert ([each.attacks[0].skill for each in mended.characters], mended.warnings) == (["Sword", None], [])


def test_columns_of_level_words_are_qualities():
    roster = read("level-columns")
    assert (roster.ruleset, roster.warnings) == ("cards", [])
    assert roster.characters[0].qualities == {"Strength": 5, "Will": 3, "Sword": 5}
    assert read_roster(b"name,Strength,Will\nMammoth,100,good", "cards").characters[0].qualities == {
        "Strength": 100,
        "Will": 5,
    }


def test_good_and_poor_beside_attributes_are_a_remark():
    roster = read_roster(b"name,BP,Morale,Rank,Actions\nOrc,12,Good,Captain,Shouts a lot")
    assert (roster.ruleset, roster.characters) == ("dice", [Sheet(name="Orc", attributes={"BP": 12})])
    assert [heading in " ".join(roster.warnings) for heading in ("Morale", "Rank", "Actions")] == [True] * 3


@pytest.mark.parametrize("data", [(FILES / "fudge-words.csv").read_bytes(), b"name,Sword,Will\nA,Great,Poor"])
def test_fudges_own_words_tell_of_fudge(data):
    assert read_roster(data) == read_roster(data, convert="fudge")


def test_fudges_ladder_is_mapped_rung_for_rung():
    assert read("fudge-words", convert="fudge").characters[0].qualities == {
        "Sword": 6,
        "Will": 4,
        "Speed": 3,
        "Strength": 7,
    }
    [sheet] = read_roster(b"name,Will,skills\nA,Poor,Bow Terrible; Axe +1", convert="fudge").characters
    assert sheet.qualities == {"Will": 2, "Bow": 1, "Axe": 5}


def test_the_gm_says_which_column_is_which():
    data = b"Bestiary\nFoe,Might,Strength,Blade\nOrc,13,strong,3\n"
    roster = read_roster(data, columns={"foe": "name", "column B": "BP", "Strength": "ignore", "D": "skill"})
    assert (roster.characters, roster.warnings) == (
        [Sheet(name="Orc", attributes={"BP": 13}, skills={"Blade": 3})],
        [],
    )
    assert attributes(read_roster(b"Orc;13\nElf;8", columns={"A": "name", "B": "BP"})) == {
        "Orc": {"BP": 13},
        "Elf": {"BP": 8},
    }


@pytest.mark.parametrize(
    ("columns", "cause"), [({"Mite": "BP"}, "no column is 'Mite'"), ({"B": "luck"}, "cannot mean")]
)
def test_a_column_or_a_meaning_that_does_not_exist_is_refused(columns, cause):
    with pytest.raises(Invalid, match=cause):
        read_roster(b"name,Might\nOrc,13", columns=columns)


def test_a_preview_shows_the_columns_of_a_file_that_is_refused():
    preview = preview_roster(b"Foe,STR,HP\nOrc,13,15\nElf,8,7")
    assert [(each.key, each.heading, each.meaning, each.samples) for each in preview.columns] == [
        ("column A", "Foe", "ignore", ["Orc", "Elf"]),
        ("column B", "STR", "STR", ["13", "8"]),
        ("column C", "HP", "hit points", ["15", "7"]),
    ]
    assert (preview.roster, "'name' column" in preview.refusal) == (None, True)


def test_a_row_holds_several_attacks_aids_and_how_it_takes_part():
    rows = [
        ["name", "attack", "damage", "attack 2", "damage 2", "attacks", "aids", "actions", "rank", "plan"],
        ["Drake", "Bite", "1d8", "Claw", "3"],
    ]
    rows[1] += [
        "Breath 7 (2d6) (targets all, recharge 2, ranged, inflicts Burning (rounds 2, damage 3))",
        "Lick wounds 1d4 (2 uses, per day, to self)",
        *("2", "Back", "flee (self at most 20); Breath (foes at least 3, target weakest)"),
    ]
    roster = read_roster(as_csv(rows))
    burning = Condition(name="Burning", rounds=2, damage=3)
    assert contestants_of(roster)[0] == Contestant(
        name="Drake",
        attacks=(
            Attack(name="Bite", damage=4, dice="1d8"),
            Attack(name="Claw", damage=3),
            Attack(
                name="Breath", damage=6, dice="2d6", targets="all", recharge=2, ranged=True, inflicts=burning
            ),
        ),
        aids=(Aid(name="Lick wounds", heals=2, dice="1d4", uses=2, per="day", to="self"),),
        actions=2,
        rank="back",
        tactics=Tactics(
            plan=(
                PlanLine(flee=True, when=When(self_at_most=20)),
                PlanLine(use="Breath", target="weakest", when=When(foes_at_least=3)),
            )
        ),
    )


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("attacks", "Bite 1d6 (targts 2)", "did you mean 'targets'"),
        ("attacks", "Bite +4 1d6", "belongs under skills"),
        ("attacks", "Bite 1d6 (ranged", "never closed"),
        ("attacks", "; ".join(f"Bite {n}d4" for n in range(1, 50)), "the limit is 48"),
        ("aids", "Pray", "does nothing"),
        ("plan", "Breath", "not one of the row's moves"),
        ("actions", "9", "the limit is 8"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_move_is_refused_at_its_column(column, cell, cause):
    with pytest.raises(Invalid, match=f"row 2, column B .*{cause}"):
        one(column, cell)


def test_any_text_in_a_cell_of_moves_is_read_or_refused():
    pick = random.Random(1)
    words = [
        "Bite",
        "1d6",
        "(",
        ")",
        ",",
        ";",
        '"',
        "\\",
        "uses",
        "2",
        "inflicts",
        "not",
        "flee",
        "target",
        "{",
    ]
    for _ in range(300):
        column = pick.choice(["attacks", "aids", "plan", "tactics", "conditions", "terms", "extras"])
        try:
            assert one(column, " ".join(pick.choices(words, k=pick.randint(1, 6)))).name == "Orc"
        except Invalid as refusal:
            assert refusal.code == "bad_roster"  # noqa: PT017


@pytest.mark.parametrize("example", ["dragon", "rooftop", "witch-hunt", "bridge-ambush"])
def test_written_contestants_read_back_as_the_same_fight(example):
    from upperhand.rules.setup.resolve import resolve

    setup = read_setup((EXAMPLES / f"{example}.json").read_bytes(), "a.json")
    sides = []
    for side in setup.sides:
        roster = read_roster(roster_csv(side.contestants).encode(), setup.ruleset, setup.world)
        sides.append(msgspec.structs.replace(side, contestants=contestants_of(roster)))
    assert resolve(msgspec.structs.replace(setup, sides=tuple(sides))) == resolve(setup)


def test_awkward_names_and_the_terms_survive_writing_and_stay_text():
    sheet = Sheet(
        name="=Orc()", skills={"Axe, 2": 3}, defense="-x", attacks=(Attack(name='a "b" (c); 2', damage=3),)
    )
    text = roster_csv([sheet], Terms(reaction_die=10))
    roster = read_roster(text.encode())
    assert (roster.characters, roster.terms) == ([sheet], Terms(reaction_die=10))
    assert text.splitlines()[1].startswith("'=Orc()")


def test_an_empty_field_of_a_set_up_takes_its_default():
    setup = read_setup(
        b'name: ""\nsides:\n- contestants:\n  - {name: "", armor: "", attributes: {BS: , BP: 12}}', "a.yaml"
    )
    assert (setup.name, setup.sides[0].contestants) == (None, (Contestant(attributes={"BP": 12}),))


@pytest.mark.parametrize("data", [b'// my fight\n{"sides": []}', b'\xef\xbb\xbf{"sides": [] /* none */\n}'])
def test_json_with_a_comment_is_not_called_yaml(data):
    with pytest.raises(Unreadable, match=r"broken JSON.*no comments"):
        read_setup(data, "the file")
