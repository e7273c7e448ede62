"""One object for each ruleset, holding the rules in which they differ."""

from typing import Protocol

from upperhand.rules.names import path
from upperhand.rules.rulesets.base import Rules
from upperhand.rules.rulesets.card_rules import CardRules
from upperhand.rules.rulesets.d20_rules import D20Rules
from upperhand.rules.rulesets.dice_rules import DiceRules
from upperhand.rules.rulesets.fields import refuse_foreign
from upperhand.schemas.base import Ruleset

__all__ = ["CARDS", "D20", "DICE", "Rules", "path", "refuse_foreign", "rules_of"]

DICE, CARDS, D20 = DiceRules(), CardRules(), D20Rules()
_BY_NAME: dict[object, Rules] = {None: DICE, DICE.name: DICE, CARDS.name: CARDS, D20.name: D20}


class HasRuleset(Protocol):
    @property
    def ruleset(self) -> Ruleset | None: ...


def rules_of(holder: HasRuleset | Ruleset | None) -> Rules:
    """The rules of a set-up, a world or a character, or those of that name. By default, `dice`."""
    return _BY_NAME[getattr(holder, "ruleset", holder)]
