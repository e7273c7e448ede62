"""The ruleset and the world that a request means."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid
from upperhand.schemas.worlds import World


def world_for(ruleset: Ruleset | None, world: World | str | None) -> World:
    """The resolved world. With no ruleset given it is the world's own, and failing that `dice`."""
    if isinstance(world, str):
        raise Invalid("a stored world lives on a server; write the world here", field="world")
    return resolve_world(world, ruleset or (world and world.ruleset) or "dice")


def checked_world(world: World) -> World:
    """A world that stands alone, as written, with the ruleset that its fields imply.

    One with only a name and a budget implies none, and serves both.
    """
    about_powers = (world.power_kinds, world.drawbacks, world.max_powers, world.max_power_level)
    implied: Ruleset | None = None
    if world.groups or world.roles or world.skills or world.dice is not None:
        implied = "dice"
    elif world.powers or world.power_costs or any(field is not None for field in about_powers):
        implied = "cards"
    ruleset = world.ruleset or implied
    resolve_world(world, ruleset or "dice", field="")
    return replace(world, ruleset=ruleset, name=world.name and names.tidy(world.name, "name"))
