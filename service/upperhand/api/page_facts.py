"""The script that tells the page the rules' names and limits. `page/core/facts.d.ts` gives its types."""

from typing import get_args

import msgspec

from upperhand.formats.telling.abilities import ENDS
from upperhand.rules.abilities.vocabulary import ON_ATTACKS
from upperhand.rules.d20.sheets.usual import standard_conditions
from upperhand.rules.d20.words import DAMAGE_KINDS, SCORES
from upperhand.rules.luck import cards, dice
from upperhand.rules.rulesets.dice_rules import USUAL_MAX_IMPROVISE
from upperhand.rules.rulesets.dice_worlds import ROLES
from upperhand.rules.rulesets.fields import D20_SIGNS
from upperhand.rules.setup.attributes import LONG_NAMES
from upperhand.schemas import limits
from upperhand.schemas.jobs.studies import KNOB_VALUES
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.stat_blocks import Size

FACTS = {
    "ATTRIBUTE_NAMES": LONG_NAMES,
    "ATTRIBUTE_ROLES": ROLES,
    "CONTESTANTS": limits.CONTESTANTS,
    "D20_SIGNS": [name.rstrip("_") for name in D20_SIGNS],
    "DAMAGE_KINDS": DAMAGE_KINDS,
    "KNOB_VALUES": KNOB_VALUES,
    "LEVELS": cards.LEVELS,
    "NAME_CHARS": limits.NAME_CHARS,
    "ON_ATTACKS": ON_ATTACKS,
    "SCORES": SCORES,
    "SHEET_KEYS": Sheet.__struct_encode_fields__,
    "SIZES": get_args(Size),
    "SRD_CONDITIONS": list(standard_conditions()),
    "TURN_EDGES": ENDS,
    "USUAL_DIE": dice.USUAL_DIE,
    "USUAL_MAX_IMPROVISE": USUAL_MAX_IMPROVISE,
}


def script() -> bytes:
    return b"".join(
        b"export const %s = %s;\n" % (name.encode(), msgspec.json.encode(fact))
        for name, fact in FACTS.items()
    )
