"""A roster's names are read exactly, or the file is refused."""

import pytest

from tests.support.rosters import ROSTER
from upperhand.formats.reading.tables import read_text
from upperhand.formats.rosters import read_roster
from upperhand.schemas.errors import Unreadable

CODE_PAGES = {"Zoë": "cp1252", "Þórr": "cp1252", "Łucja": "cp1250", "Jiří": "cp1250", "Рыцарь": "cp1251"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", [*CODE_PAGES, "IRMÃ”", "Ã©", "龍"])
def test_unicode_is_never_rewritten(name, encoding):
    text = f"name,BP\n{name},12\n"
    assert read_text(text.encode(encoding)) == text
    assert read_roster(text.encode(encoding)).characters[0].name == name


@pytest.mark.parametrize(("name", "encoding"), CODE_PAGES.items())
def test_a_code_page_is_not_guessed(name, encoding):
    with pytest.raises(Unreadable, match=r'line 3 is not UTF-8.*"CSV UTF-8"'):
        read_roster(f"name,BP\r\nOrc,11\r\n{name},12\r\n".encode(encoding))


def test_a_file_in_a_code_page_is_read_if_its_letters_are_plain():
    assert read_roster(ROSTER.encode("cp1252")) == read_roster(ROSTER.encode())
