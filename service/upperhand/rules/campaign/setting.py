"""The ruleset and the world that a request means."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.campaign.prices import DICE_PRICES, check_prices
from upperhand.rules.meaning.terms import with_everyday_skills
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.sheets import evident_ruleset
from upperhand.rules.setup.terms import resolve_terms
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.prices import Prices
from upperhand.schemas.setup.setups import ResolvedSetup, Setup
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.terms import Terms
from upperhand.schemas.setup.worlds import World

_DICE_TERMS = (
    "die", "damage_cap", "max_improvise", "reputation", "effort_from", "max_effort",
    "damage_dice", "reaction_die", "die_choice",
)  # fmt: skip


def world_for(ruleset: Ruleset | None, world: World | str | None, *sheets: Sheet) -> World:
    """The resolved world. With no ruleset given it is the world's own, and failing that the sheets'."""
    if isinstance(world, str):
        raise Invalid("a stored world lives on a server; write the world here", field="world")
    resolved = resolve_world(world, ruleset or (world and world.ruleset) or evident_ruleset(sheets))
    check_prices(resolved, "world")
    return with_everyday_skills(resolved) if rules_of(resolved).has_attributes else resolved


def terms_of(world: World) -> ResolvedSetup:
    """The terms of a roll outside a contest: the resolved world's, with the usual ones filled in."""
    return resolve_terms(Setup(sides=()), world, evident="advantage")


def checked_world(world: World) -> World:
    """A world that stands alone, as written, with the ruleset that its fields imply.

    One with only a name and a budget implies none, and serves both.
    """
    prices, terms = world.prices or Prices(), world.terms or Terms()
    of_dice: list[object] = [world.dice, world.everyday_skills, prices.caps.attribute, prices.caps.skill]
    of_dice += [
        *(getattr(prices, name) for name in DICE_PRICES),
        *(getattr(terms, name) for name in _DICE_TERMS),
    ]
    of_cards: list[object] = [
        world.power_kinds,
        world.drawbacks,
        world.max_powers,
        world.max_power_level,
        world.deck,
    ]
    of_cards += [prices.quality, prices.caps.quality]
    implied: Ruleset | None = None
    if world.groups or world.roles or world.skills or any(field is not None for field in of_dice):
        implied = "dice"
    elif world.powers or world.power_costs or any(field is not None for field in of_cards):
        implied = "cards"
    ruleset = world.ruleset or implied
    check_prices(resolve_world(world, ruleset or "dice", field=""), "")
    return replace(world, ruleset=ruleset, name=world.name and names.tidy(world.name, "name"))
