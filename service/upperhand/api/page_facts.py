"""The script that tells the page the rules' names and limits. `page/core/facts.d.ts` gives its types."""

import msgspec

from upperhand.rules.luck import cards, dice
from upperhand.rules.rulesets.dice_rules import USUAL_MAX_IMPROVISE
from upperhand.rules.rulesets.dice_worlds import ROLES
from upperhand.rules.setup.attributes import LONG_NAMES
from upperhand.schemas import limits
from upperhand.schemas.jobs.studies import KNOB_VALUES
from upperhand.schemas.setup.sheets import Sheet

FACTS = {
    "ATTRIBUTE_NAMES": LONG_NAMES,
    "ATTRIBUTE_ROLES": ROLES,
    "CONTESTANTS": limits.CONTESTANTS,
    "KNOB_VALUES": KNOB_VALUES,
    "LEVELS": cards.LEVELS,
    "NAME_CHARS": limits.NAME_CHARS,
    "SHEET_KEYS": Sheet.__struct_encode_fields__,
    "USUAL_DIE": dice.USUAL_DIE,
    "USUAL_MAX_IMPROVISE": USUAL_MAX_IMPROVISE,
}


def script() -> bytes:
    return b"".join(
        b"export const %s = %s;\n" % (name.encode(), msgspec.json.encode(fact))
        for name, fact in FACTS.items()
    )
