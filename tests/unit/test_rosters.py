import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.contests import EXAMPLES
from tests.support.rosters import ROSTER, ROWS, as_csv, as_xlsx, npcs
from upperhand.formats.reading.tables import write_csv
from upperhand.formats.rosters import read_roster
from upperhand.schemas.errors import Invalid, Refusal, TooLarge, Unreadable
from upperhand.schemas.setup.sheets import Attack, Power, Sheet
from upperhand.schemas.setup.worlds import Group, World

HEADER, *BODY = ROWS
LONG_HEADER = ["Name ", "Strength", "body skill", "Constitution (BE)", "ARMOUR", "Defence", "Attack"]
LONG_HEADER += ["Attack_Skill", "Damage:", "Skills"]


def clean():
    return read_roster(ROSTER.encode()).characters


def one(column, cell):
    return read_roster(as_csv([["name", column], ["Orc", cell]])).characters[0]


def faults_in(data, **options):
    with pytest.raises(Invalid) as refusal:
        read_roster(data, **options)
    return {fault.field: fault.detail for fault in refusal.value.errors}


def test_a_row_is_a_sheet():
    knight, orc, _, ogre = clean()
    assert knight == Sheet(
        name="Knight",
        attributes={"BP": 10, "BS": 11, "BE": 14},
        armor=1,
        defense="Shield",
        skills={"Sword": 3, "Shield": 2},
        attacks=(Attack(name="Longsword", skill="Sword", damage=5, dice="1d8+1"),),
    )
    assert orc.defense is None
    assert ogre.attacks == (Attack(name="Club", skill="Club", damage=6),)


TABLES = {
    "plain": ROWS,
    "long headings": [LONG_HEADER, *BODY],
    "title and blank rows": [["My NPCs"], [], ["name", "Ada"], HEADER, [""] * 10, *BODY, []],
    "columns reversed": [row[::-1] for row in ROWS],
    "empty first column": [["", *row] for row in ROWS],
    "decimals": [HEADER, *([f"{cell}.0" if cell.isdecimal() else cell for cell in row] for row in BODY)],
    "decimal commas": [
        HEADER,
        *([f"{cell},0" if cell.isdecimal() else cell for cell in row] for row in BODY),
    ],
    "padded": [[f" {cell}\u00a0" for cell in row] for row in ROWS],
    "dashes for blanks": [[cell or "-" for cell in row] for row in ROWS],
    "header repeated": [HEADER, *BODY[:2], HEADER, *BODY[2:]],
}
SAVINGS = {
    "commas": as_csv,
    "semicolons and a BOM": lambda rows: as_csv(rows, ";", "utf-8-sig"),
    "tabs in UTF-16": lambda rows: as_csv(rows, "\t", "utf-16"),
    "xlsx": as_xlsx,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("table", TABLES)
def test_a_roster_reads_the_same_however_it_is_laid_out_and_saved(table, saving):
    roster = read_roster(SAVINGS[saving](TABLES[table]))
    assert (roster.characters, roster.warnings) == (clean(), [])


def test_a_column_that_is_not_used_is_named_in_a_warning():
    roster = read_roster(as_csv([[*HEADER, "Notes", "Wisdum"], *([*row, "a; b, c", "3"] for row in BODY)]))
    assert roster.characters == clean()
    assert roster.warnings == [
        "The column K ('Notes') is not used.",
        "The column L ('Wisdum') is not used; did you mean 'Wisdom'?",
    ]


def test_remarks_and_totals_are_left_out_with_a_warning():
    roster = read_roster(as_csv([HEADER, ["# humanoids"], *BODY, ["Total", "46", "41"]]))
    assert (roster.characters, roster.rows) == (clean(), [3, 4, 5, 6])
    assert "left out: 2, 7" in roster.warnings[0]


def test_a_bare_name_and_a_shared_name_are_kept_with_a_warning():
    roster = read_roster(as_csv([HEADER, BODY[1], BODY[1], ["Peasant"]]))
    assert [sheet.name for sheet in roster.characters] == ["Orc", "Orc", "Peasant"]
    assert ["'Peasant'" in roster.warnings[0], "'Orc'" in roster.warnings[1]] == [True, True]


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_every_bad_cell_is_named_by_row_and_column_at_once(save):
    rows = [
        ["NPCs"],
        ["name", "BE", "damage", "skills"],
        ["Orc", "14.5", "1d7", "Axe"],
        ["", "none", "#REF!"],
    ]
    faults = faults_in(save(rows))
    assert set(faults) == {
        "row 3, column B ('BE')",
        "row 3, column C ('damage')",
        "row 3, column D ('skills')",
        "row 4, column A ('name')",
        "row 4, column B ('BE')",
        "row 4, column C ('damage')",
    }
    assert "d7" in faults["row 3, column C ('damage')"]


@pytest.mark.parametrize(
    "cell",
    [
        "Battle axe +4; Dodge -1",
        "Battle axe 4, Dodge \u22121",
        "Battle axe: 4\nDodge: -1;",
        "Battle axe (+4); Dodge (-1)",
        "Battle axe+4; Dodge-1",
        "+4 Battle axe; -1 Dodge",
        "Battle axe = 4.0; Dodge -1",
    ],
)
def test_skills_are_read_as_people_type_them(cell):
    assert one("skills", cell).skills == {"Battle axe": 4, "Dodge": -1}


@pytest.mark.parametrize(
    "cell",
    ["Sword +3 Shield +2", "Sword 3 Shield 2", "Sword", "Sword +1.5", "Axe 1; axe 2", "BS +2", "Axe - 2"],
)
def test_skills_that_could_be_misread_are_refused(cell):
    assert list(faults_in(as_csv([["name", "skills"], ["Orc", cell]]))) == ["row 2, column B ('skills')"]


def test_qualities_and_powers_make_a_cards_roster():
    roster = read_roster((EXAMPLES / "cards-roster.csv").read_bytes())
    witch = roster.characters[0]
    assert (roster.ruleset, witch.qualities) == ("cards", {"Will": 6, "Endurance": 5})
    assert witch.powers == {"Firebolt": Power(level=7, kind="magic", uses=4, tax=1, backfire=3)}
    assert one("powers", "Flight (poor); Mind blast: 5 (3 uses)").powers == {
        "Flight": Power(level=3),
        "Mind blast": Power(level=5, uses=3),
    }


@pytest.mark.parametrize("cell", ["Sword Good Will Poor", "Sword Grate", "Sword +2", "Sword 0"])
def test_qualities_that_could_be_misread_are_refused(cell):
    assert list(faults_in(as_csv([["name", "qualities"], ["Orc", cell]]))) == [
        "row 2, column B ('qualities')"
    ]


def test_a_column_of_the_other_ruleset_is_refused():
    assert list(faults_in(b"name,BP,qualities\nOrc,12,Will Good")) == ["row 2, column B ('BP')"]


def test_a_worlds_own_attributes_may_be_columns():
    world = World(groups={"Magic": Group(("AP", "AE"), "AE")})
    assert read_roster(b"name,ap\nMage,15", world=world).characters[0].attributes == {"AP": 15}


def test_an_unquoted_separator_in_a_cell_is_refused_rather_than_losing_a_skill():
    assert "more cells than the header" in faults_in(ROSTER.replace(",", ";").encode())["row 2"]


def test_two_columns_for_one_thing_are_refused():
    with pytest.raises(Invalid, match="already gives BP"):
        read_roster(b"name,BP,Strength\nOrc,1,2")


def test_a_formula_with_no_saved_value_is_not_taken_for_a_blank():
    assert "formula" in faults_in(as_xlsx([["name", "BE"], ["Orc", "=7*2"]]))["row 2, column B ('BE')"]


def test_a_cell_merged_downwards_holds_for_all_its_rows():
    rows = [["name", "armor"], ["Orc", "2"], ["Ogre"], ["Elf"]]
    data = as_xlsx(rows, lambda workbook: workbook.active.merge_cells("B2:B3"))
    assert [sheet.armor for sheet in read_roster(data).characters] == [2, 2, 0]


def test_the_worksheet_with_the_roster_is_found_and_another_may_be_named():
    def add_sheets(workbook):
        workbook.create_sheet("Read me", 0).append(["Nothing here"])
        pets = workbook.create_sheet("Pets")
        pets.append(["name", "BE"])
        pets.append(["Dog", 4])

    data = as_xlsx(ROWS, add_sheets)
    assert read_roster(data).characters == clean()
    assert "not 'Pets'" in read_roster(data).warnings[0]
    assert read_roster(data, sheet="pets").characters == [Sheet(name="Dog", attributes={"BE": 4})]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"BP,BS\n1,2", "no header has a 'name' column"),
        (b'name,BE\nOrc,1\n"Ogre,2\nElf,3\n', "row 3 is not CSV"),
        (b"\xd0\xcf\x11\xe0 old", "xls"),
        (b"PK\x03\x04 cut short", "damaged"),
        (bytes(range(256)), "not UTF-8 text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_unreadable_with_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_roster(data)


def test_a_roster_past_the_row_limit_is_refused():
    with pytest.raises(TooLarge, match="5,001 characters"):
        read_roster(npcs(5_001).encode())


def with_worksheet_grown(padding):
    bomb = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(as_xlsx(ROWS))) as plain,
        zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        for name in plain.namelist():
            out.writestr(name, plain.read(name) + (padding if "sheet1" in name else b""))
    return bomb.getvalue()


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    with pytest.raises(TooLarge, match="unpacks to"):
        read_roster(with_worksheet_grown(b" " * 20_000_000))


def test_a_file_with_too_much_to_parse_is_refused_before_it_is_parsed():
    with pytest.raises(TooLarge, match="XML tags"):
        read_roster(with_worksheet_grown(b"<c/>" * 300_000))
    with pytest.raises(TooLarge, match="lines"):
        read_roster(b"name\n" + b"a\n" * 2_000_000)
    with pytest.raises(TooLarge, match="20,000 rows"):
        read_roster(b"name\n" + b"a\n" * 30_000)


def test_a_zip_bomb_that_lies_about_its_size_is_refused():
    bomb = with_worksheet_grown(b" " * 20_000_000)
    size = max(member.file_size for member in zipfile.ZipFile(io.BytesIO(bomb)).infolist())
    with pytest.raises(Unreadable, match="damaged"):
        read_roster(bomb.replace(size.to_bytes(4, "little"), (4_000).to_bytes(4, "little")))


def test_a_few_cells_that_span_a_vast_sheet_are_refused():
    def spread(workbook):
        for row in range(10, 200):
            workbook.active.cell(row, 16_384, "x")

    with pytest.raises(TooLarge, match="spans over"):
        read_roster(as_xlsx(ROWS, spread))


@settings(max_examples=150)
@given(st.sampled_from([*HEADER, "qualities", "powers"][1:]), st.text('Ad4 +-;:(),.="²', max_size=12))
def test_any_cell_is_either_read_or_refused(column, cell):
    try:
        sheet = one(column, cell)
    except Refusal:
        return
    assert sheet.name == "Orc"


def test_text_that_starts_like_a_formula_stays_text_and_numbers_stay_numbers():
    assert write_csv([["=1+1", " @a", "-x", -0.5, "Orc"]]) == "'=1+1,' @a,'-x,-0.5,Orc\r\n"


@pytest.mark.parametrize("column", ["defense", "attack skill"])
@pytest.mark.parametrize("cell", ["2", "+3", "-1", "14.0", "Sword +3", "Sword+3", "Sword (-1)", "+3 Sword"])
def test_a_number_where_a_skill_is_named_is_refused(column, cell):
    [(place, detail)] = faults_in(as_csv([["name", column, "damage"], ["Orc", cell, "4"]])).items()
    assert place == f"row 2, column B ('{column}')"
    assert "not a skill's name" in detail


@pytest.mark.parametrize("name", ["2H Sword", "AK-47", "Hand-to-hand"])
def test_a_skills_name_may_hold_digits_and_hyphens(name):
    assert one("defense", name).defense == name


@pytest.mark.parametrize(("meant", "typed"), [("Shield", "Sheild"), ("Sword", "Swrod")])
def test_a_rolled_skill_that_is_nearly_one_of_the_rows_own_is_refused(meant, typed):
    [detail] = faults_in(ROSTER.replace(f",{meant},", f",{typed},").encode()).values()
    assert f"'{typed}' is nearly '{meant}'" in detail


@pytest.mark.parametrize("column", ["BE", "armor"])
@pytest.mark.parametrize("cell", ["1.000", "1,000"])
def test_a_number_that_may_be_one_or_a_thousand_is_refused(column, cell):
    [detail] = faults_in(as_csv([["name", column], ["Titan", cell]])).values()
    assert "no separator" in detail


def test_a_bow_that_strength_changes_and_a_count_in_a_name_are_read_as_meant():
    table = b"name,BP,attack,attack skill,damage,skills\n"
    table += b"Pip,8,Shortbow,Bow,1d8,Bow 3\nCat,8,Claw x2,Paw,2,Paw 1\n"
    assert read_roster(table).choices == [
        "Pip's Shortbow is ranged and gains nothing from strength.",
        "Cat's Claw x2 is 2 attacks, so they have 2 actions.",
    ]
