"""Checks a world and spells it out."""

from msgspec.structs import replace

from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.rulesets.fields import within
from upperhand.rules.setup.terms import resolve_terms
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Setup
from upperhand.schemas.setup.worlds import World

_DICE_FIELDS = ("groups", "roles", "skills", "everyday_skills", "dice")
_CARDS_FIELDS = ("power_kinds", "powers", "drawbacks", "max_powers", "max_power_level", "power_costs", "deck")


def resolve_world(world: World | None, ruleset: Ruleset, field: str = "world") -> World:
    """The world with its groups and roles explicit, and each name in one spelling."""
    if world is None:
        return rules_of(ruleset).usual_world
    if world.ruleset not in (None, ruleset):
        raise Invalid(
            f"the world is for {world.ruleset}, but the ruleset here is {ruleset}; make them agree",
            field=path(field, "ruleset"),
        )
    refuse_foreign(world, ruleset, field, dice=_DICE_FIELDS, cards=_CARDS_FIELDS)
    world = rules_of(ruleset).resolve_world(replace(world, ruleset=ruleset), field)
    if world.terms:
        with within(path(field, "terms")):
            resolve_terms(Setup(sides=()), world, evident="advantage" if world.terms.lead else "damage")
    return world
