"""The terms that new input has where neither it nor its world names them."""

from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules.rulesets import rules_of
from upperhand.schemas.setup.terms import Stakes, Terms
from upperhand.schemas.setup.worlds import World

AnyTerms = TypeVar("AnyTerms", bound=Terms)


def usual_terms(world: World, in_force: Terms, stakes: Stakes) -> dict[str, Any]:
    """`in_force` are the terms as written, with the world's."""
    usual: dict[str, Any] = {}
    if rules_of(world).rolls_dice:
        usual |= {"reputation": "ruling", "effort_from": "ruling"}
        if in_force.die is None:
            usual["die_choice"] = "ruling"
    if stakes == "advantage":
        usual["teamwork"] = "together"
    return usual


def with_usual_terms(written: AnyTerms, world: World, in_force: Terms, stakes: Stakes) -> AnyTerms:
    usual = usual_terms(world, in_force, stakes)
    return replace(
        written, **{name: value for name, value in usual.items() if getattr(in_force, name) is None}
    )


def with_everyday_skills(world: World) -> World:
    return world if world.everyday_skills is not None else replace(world, everyday_skills=True)
