"""Settles a contest's terms: its own, else its world's, else its ruleset's."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup.sheets import TraitNames
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import ResolvedSetup, Setup
from upperhand.schemas.setup.terms import HouseTerms, Terms
from upperhand.schemas.setup.worlds import World

LONG_CONTEST_ROUNDS = 100

AnyTerms = TypeVar("AnyTerms", bound=Terms)


def with_defaults(terms: AnyTerms, defaults: Terms | None) -> AnyTerms:
    """`terms`, with what they leave out taken from `defaults`. A lead comes only where it can count."""
    if defaults is None:
        return terms
    taken = {
        name: getattr(defaults, name) for name in Terms.__struct_fields__ if getattr(terms, name) is None
    }
    if terms.stakes == "damage":
        taken.pop("lead", None)
    return replace(terms, **taken)


def resolve_terms(
    written: Setup, world: World, *, has_attacks: bool, on_sheets: Iterable[str] = ()
) -> ResolvedSetup:
    """Everything but the sides.

    `world` is resolved. The sheets' spelling of the skill wins, as state shows that.
    """
    rules, usual = rules_of(world), world.terms or Terms()
    stakes = (
        written.stakes or usual.stakes or ("damage" if has_attacks or rules.has_stat_blocks else "advantage")
    )
    setup = with_defaults(
        replace(written, stakes=stakes) if written.stakes or not usual.stakes else written, usual
    )
    refuse_foreign(setup, rules.name, "", dice=("die", "damage_cap", "max_improvise"), d20=("hit_points",))
    if setup.order == "fixed" and not rules.has_stat_blocks:
        raise Invalid("this order belongs to the d20 ruleset; use initiative", field="order")
    if setup.lead is not None and stakes == "damage":
        raise Invalid(
            "a lead counts only under advantage stakes; remove it, or set those stakes", field="lead"
        )
    skill = setup.skill and TraitNames(world, also=on_sheets)(setup.skill, "skill")
    house: dict[str, Any] = {name: getattr(setup, name) for name in HouseTerms.__struct_fields__}
    terms = ResolvedSetup(
        **house,
        name=setup.name and names.tidy(setup.name, "name"),
        ruleset=rules.name,
        stakes=stakes,
        order=setup.order or rules.usual_order,
        effort="off",
        skill=skill or world.roles.get("BS", cards.DEFAULT_SKILL),
        harms=world.roles.get("BE", "body"),
        max_rounds=setup.max_rounds or (LONG_CONTEST_ROUNDS if stakes == "damage" or setup.lead else 1),
        lead=setup.lead,
        seed=setup.seed,
        rules_version=setup.rules_version,
        world=world,
        sides=(),
    )
    return rules.resolve_terms(setup, terms)
