"""Checks the groups, roles and skills of a `dice` world."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.names import path
from upperhand.rules.setup.attributes import (
    USUAL_GROUPS,
    choose_attribute,
    endurances,
    find_attribute,
    short_name,
)
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.worlds import Group, World

ROLES = ("BP", "BS", "BE", "MI", "ME")


USUAL_WORLD = World(ruleset="dice", groups=USUAL_GROUPS, roles={role: role for role in ROLES})


def resolve_dice_world(world: World, field: str) -> World:
    roles = names.respell(
        world.roles,
        lambda name, at: names.choose(short_name(name), ROLES, "a role", at),
        path(field, "roles"),
    )
    world = replace(world, groups=_groups(world, roles, path(field, "groups")))
    world = replace(world, roles=_roles(world, roles, path(field, "roles")))
    for size in world.dice or ():
        if size not in dice.SIZES:
            raise Invalid(f"a d{size} has no worth; list 4, 6, 8, 10, 12 or 20", field=path(field, "dice"))
    skills = names.respell(world.skills, names.Spellings(names.twins(world.skills)), path(field, "skills"))
    for name, skill in skills.items():
        at = path(field, f"skills.{name}")
        if find_attribute(world, name):
            raise Invalid(f"{name!r} is an attribute, which controls itself; remove it here", field=at)
        if skill.attribute is not None:
            skills[name] = replace(
                skill, attribute=choose_attribute(world, skill.attribute, f"{at}.attribute")
            )
    return replace(world, skills=skills)


def _groups(world: World, roles: dict[str, str], field: str) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    taken: list[str] = []
    for name, group in names.respell(world.groups, names.Spellings(), field).items():
        at = f"{field}.{name}"
        attributes = tuple(short_name(names.tidy(each, f"{at}.attributes")) for each in group.attributes)
        for attribute in attributes:
            if names.find(attribute, taken):
                raise Invalid(f"{attribute} is listed twice; keep it in one group", field=f"{at}.attributes")
            taken.append(attribute)
        endurance = names.choose(short_name(group.endurance), attributes, "in this group", f"{at}.endurance")
        groups[name] = Group(attributes, endurance)
    # A usual group stays unless the world takes over its name, its attributes or its roles.
    kept = {
        name: usual
        for name, usual in USUAL_GROUPS.items()
        if not names.find(name, groups) and not set(usual.attributes) & {*taken, *roles}
    }
    if len(kept | groups) > limits.GROUPS_PER_WORLD:
        raise Invalid(
            f"a world has at most {limits.GROUPS_PER_WORLD} groups, Body and Mind included; use fewer",
            field=field,
        )
    return kept | groups


def _roles(world: World, given: dict[str, str], field: str) -> dict[str, str]:
    roles = {}
    for role in ROLES:
        if role not in given and not find_attribute(world, role):
            raise Invalid(f"no attribute plays the part of {role}; name one here", field=f"{field}.{role}")
        roles[role] = choose_attribute(world, given.get(role, role), f"{field}.{role}")
    for role in ("BE", "ME"):
        names.choose(roles[role], endurances(world), "an endurance attribute", f"{field}.{role}")
    return roles
