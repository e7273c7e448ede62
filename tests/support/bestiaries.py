"""Reading d20 rosters, and what their sheets come to once they are resolved."""

from pathlib import Path

from upperhand.formats.rosters import read_roster
from upperhand.rules.d20.sheets.resolve import resolve_sheet

FIXTURES = Path(__file__).parents[1] / "fixtures"


def sheets_in(data):
    return [
        resolve_sheet(each, "")
        for each in read_roster(data.encode() if isinstance(data, str) else data).characters
    ]


def blows_of(sheet):
    return {each.name: (each.to_hit, each.damage) for each in sheet.attacks}


def routine_of(sheet):
    return sorted(sheet.multiattack[0]) if sheet.multiattack else []
