"""Small files that name one long thing many times are refused, within a cap on memory."""

import io
import subprocess
import sys
import zipfile

import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tests.support.rosters import as_xlsx

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")

CAPPED_SHELL = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from upperhand.cli.main import main
main()
"""
LONG = "x" * 100_000
SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"


def shell(command, file, data):
    file.write_bytes(data)
    argv = [sys.executable, "-c", CAPPED_SHELL, command, file]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


YAML = {
    "value": (f"a: &a {LONG}\nb: [{'*a,' * 10_000}]", "expands to over 2,097,152 bytes"),
    "key": (f"a: &a {LONG}\nb: [{'{*a : 1},' * 10_000}]", "expands to over 2,097,152 bytes"),
    "merge": (f"a: &a {{n: {LONG}}}\nb: [{'{<<: *a},' * 10_000}]", "expands to over 2,097,152 bytes"),
    "tag prefix": (f"%TAG ! {LONG}\n---\n[{'!a b,' * 20_000}]", "is not read"),
}


@pytest.mark.parametrize("kind", YAML)
def test_yaml(kind, tmp_path):
    text, cause = YAML[kind]
    assert cause in shell("simulate", tmp_path / "a.yaml", text.encode())


def workbook(*edits):
    """A good roster, with each (part, old, new) replaced."""
    good = zipfile.ZipFile(io.BytesIO(as_xlsx([["name", "BP"], ["Orc", 12]])))
    parts = {name: good.read(name).decode() for name in good.namelist()}
    parts[STRINGS] = f'<sst xmlns="{SHEET_MAIN_NS}"></sst>'
    listed = (
        "[Content_Types].xml",
        "</Types>",
        f'<Override PartName="/{STRINGS}" ContentType="{SHARED_STRINGS}"/></Types>',
    )
    for part, old, new in (listed, *edits):
        assert old in parts[part]
        parts[part] = parts[part].replace(old, new, 1)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def rows(xml):
    return SHEET, "</sheetData>", f"{xml}</sheetData>"


LONG_STRING = (STRINGS, "</sst>", f"<si><t>{LONG}</t></si></sst>")
ITS_CELL = '<c t="s"><v>0</v></c>'
ID = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" r:id="rId1"'
WORKBOOKS = {
    "shared string": ([LONG_STRING, rows(f"<row>{ITS_CELL * 100}</row>" * 100)], "cells hold over"),
    "merged cell": (
        [
            LONG_STRING,
            rows(f"<row>{ITS_CELL}</row>" + "<row><c><v>1</v></c></row>" * 900),
            (SHEET, "</sheetData>", '</sheetData><mergeCells><mergeCell ref="A3:A900"/></mergeCells>'),
        ],
        "cells hold over",
    ),
    "entity": (
        [(SHEET, "<worksheet", f'<!DOCTYPE w [<!ENTITY a "{LONG}">]><worksheet'), rows("&a;" * 10_000)],
        "document type",
    ),
    "default attribute": (
        [
            (SHEET, "<worksheet", f'<!DOCTYPE w [<!ATTLIST a b CDATA "{LONG}">]><worksheet'),
            rows("<a/>" * 10_000),
        ],
        "document type",
    ),
    "namespace": ([rows(f'<a xmlns="{LONG}">{"".join(f"<a{n}/>" for n in range(10_000))}</a>')], "namespace"),
    "number format": ([(STYLES, "<fonts", f'<numFmt formatCode="{LONG}"/><fonts')], "number format"),
    "worksheet": (
        [("xl/workbook.xml", "</sheets>", f'<sheet name="a" sheetId="2" {ID}/>' * 1_000 + "</sheets>")],
        "over and over",
    ),
}


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_a_workbook(kind, tmp_path):
    edits, cause = WORKBOOKS[kind]
    assert cause in shell("roster", tmp_path / "a.xlsx", workbook(*edits))


def test_a_shared_formula_is_not_written_out(tmp_path):
    first = f'<c r="C3"><f t="shared" si="0" ref="C3:ZZZ3">"{LONG}"</f></c>'
    others = '<c t="str"><f t="shared" si="0"/></c>' * 10_000
    data = workbook(rows(f"<row>{first}{others}</row>".replace('r="C3"', 'r="C3" t="str"')))
    assert "Orc" in shell("roster", tmp_path / "a.xlsx", data)
