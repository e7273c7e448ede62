"""A d20 sheet, worded as a stat block."""

import pytest

from tests.support.d20 import creature, fight
from upperhand.formats.telling.abilities import vocabulary_of
from upperhand.formats.telling.printing import printout_of
from upperhand.rules.campaign.setting import world_for

CLASSES = [each.name for each in vocabulary_of(world_for("d20", None)).classes]


def resolved(sheet):
    return fight(sheet, creature("Rat", 10, 1, 0, 1)).sides[0].contestants[0]


def sections_of(sheet):
    sections = printout_of(sheet).sections
    return {each.title: {line.name: line.text for line in each.lines} for each in sections}


def test_moves_are_worded_under_the_part_of_the_turn_that_they_take():
    prone = {"save": "STR", "dc": 14, "inflicts": {"name": "prone"}}
    tail = {"name": "Tail", "to_hit": 4, "damage": 3, "takes": "none", "legendary": 2, **prone}
    mend = {
        "name": "Mend",
        "heals": "1d4",
        "to": "self",
        "takes": "bonus",
        "uses": 2,
        "spent": 1,
        "per": "day",
    }
    eel = creature("Eel", 15, 95, 7, "2d8+4 piercing", multiattack=2, attacks=[tail], aids=[mend])
    assert sections_of(resolved(eel)) == {
        "Actions": {
            "Multiattack": "2 \N{MULTIPLICATION SIGN} Strike.",
            "Strike": "Melee, +7 to hit. 2d8+4 piercing damage.",
        },
        "Bonus actions": {"Mend (1 of 2 a day)": "For themselves. Heals 1d4."},
        "Legendary actions (3 a round)": {
            "Tail (costs 2)": "Melee, +4 to hit. 3 damage. "
            "When they hit, if a STR save fails at DC 14, give prone."
        },
    }


@pytest.mark.parametrize("name", CLASSES)
def test_every_move_of_a_class_is_printed(name):
    sheet = resolved({"class": name, "level": 20})
    lines = {name: text for each in sections_of(sheet).values() for name, text in each.items()}
    assert {move.name for move in (*sheet.attacks, *sheet.aids)} <= {each.split(" (")[0] for each in lines}
    assert not [text for text in lines.values() if "None" in text or "False" in text]
