"""Who is told that they cannot harm whom."""

import msgspec

from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas.setup.setups import Setup

GOLEM = {"name": "Golem", "immunities": ["fire"], "attacks": [{"name": "Slam", "to_hit": 5, "damage": "1d8"}]}
IMPS = [
    {"name": f"Imp {n}", "attacks": [{"name": "Spark", "to_hit": 3, "damage": "1d4 fire"}]} for n in "ABCDEFG"
]


def told(*sides):
    written = [{"contestants": [{"ac": 12, "hp": 20, **each} for each in side]} for side in sides]
    setup = msgspec.convert({"ruleset": "d20", "sides": written}, Setup)
    return [text.partition(".")[0] for text in warnings_for(setup, resolve(setup)) if "immune" in text]


def test_in_a_fight_each_who_cannot_harm_a_foe_is_named():
    assert told([GOLEM], IMPS) == [
        f"Golem is immune to all the damage that {imp['name']} can deal" for imp in IMPS
    ]


def test_in_a_bestiary_one_warning_stands_for_many():
    assert told([GOLEM], *([imp] for imp in IMPS)) == [
        "Golem is immune to all the damage that Imp A can deal, and it is so with other pairs"
    ]
