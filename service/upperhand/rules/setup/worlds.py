"""Checks a world and spells it out."""

from msgspec.structs import replace

from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid
from upperhand.schemas.worlds import World

_DICE_FIELDS = ("groups", "roles", "skills", "dice")
_CARDS_FIELDS = ("power_kinds", "powers", "drawbacks", "max_powers", "max_power_level", "power_costs")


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
    return rules_of(ruleset).resolve_world(replace(world, ruleset=ruleset), field)
