"""A roster's names are read exactly, or a warning names the code page that was taken."""

import pytest

from tests.support.rosters import ROSTER
from upperhand.formats.reading.tables import read_text
from upperhand.formats.rosters import read_roster

CODE_PAGES = {"Zoë": "cp1252", "Þórr": "cp1252", "Łucja": "cp1250", "Jiří": "cp1250", "Рыцарь": "cp1251"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", [*CODE_PAGES, "IRMÃ”", "Ã©", "龍", "a\x1b[31m", "+AGE-"])
def test_unicode_is_never_rewritten(name, encoding):
    text = f"name,BP\n{name},12\n"
    assert read_text(text.encode(encoding)) == (text, [])
    assert not name.isprintable() or read_roster(text.encode(encoding)).characters[0].name == name


def saved(name, encoding):
    return read_roster(f"name,BP\r\nOrc,11\r\n{name},12\r\n".encode(encoding))


WESTERN = "José Zoë Þórr Ka\u2019thra Agnès Nazgûl Dúnedain Åsa Cœur “Red” Smaug… IRMÃ Müller"


@pytest.mark.parametrize("name", WESTERN.split())
def test_what_excel_saves_on_windows_is_read_and_its_code_page_is_named(name):
    roster = saved(name, "cp1252")
    assert roster.characters == saved(name, "utf-8").characters
    assert "read as Windows-1252" in roster.warnings[0]


@pytest.mark.parametrize(("name", "encoding"), CODE_PAGES.items())
def test_no_code_page_is_read_with_no_word(name, encoding):
    assert "read as Windows-1252; if a letter looks wrong" in saved(name, encoding).warnings[0]


def test_a_letter_at_the_end_of_a_long_file_counts():
    text = "name,notes\n" + f"Orc,{'x' * 300}\n" * 1000 + "José,\n"
    assert read_text(text.encode()) == (text, [])
    assert read_text(text.encode("cp1252"))[0] == text


def test_a_stat_block_names_its_code_page_too():
    block = "José\nArmor Class 12\nHit Points 9\n".encode("cp1252")
    roster = read_roster(block, convert="d20")
    assert roster.characters[0].name == "José"
    assert any("Windows-1252" in warning for warning in roster.warnings)


def test_a_file_in_a_code_page_is_read_if_its_letters_are_plain():
    assert read_roster(ROSTER.encode("cp1252")) == read_roster(ROSTER.encode())
