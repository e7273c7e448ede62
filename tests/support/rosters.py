"""Rosters for tests and benchmarks."""

import csv
import io
import random

import openpyxl

from tests.support.contests import EXAMPLES

ROSTER = (EXAMPLES / "roster.csv").read_text()
ROWS = list(csv.reader(io.StringIO(ROSTER)))


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, change=lambda workbook: None):
    """Numbers are stored as numbers. `change` may edit the workbook before it is saved."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append([int(cell) if str(cell).isdecimal() else cell or None for cell in row])
    change(workbook)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def npcs(count, seed=1):
    """A roster of `count` varied fighters, as CSV text."""
    pick = random.Random(seed)
    rows = [
        [
            f"NPC {number}",
            *(pick.randint(*span) for span in ((9, 14), (8, 13), (8, 20), (0, 1))),
            *("Dodge", "Weapon", "Melee", pick.choice(["1d6", "1d8", "1d8+1", "1d12", "2d6", "5"])),
            f"Melee {pick.randint(0, 4):+}; Dodge {pick.randint(0, 2):+}",
        ]
        for number in range(1, count + 1)
    ]
    return as_csv([ROWS[0], *rows]).decode()
