"""Attributes, their groups, and the skills that they control. `world` is always a resolved one."""

from upperhand.rules import names
from upperhand.rules.setup.everyday import natural_attribute
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import Group, World

USUAL_GROUPS = {
    "Body": Group(("BP", "BS", "BE", "BI"), "BE"),
    "Mind": Group(("MP", "MS", "ME", "MI"), "ME"),
}
LONG_NAMES = {
    "BP": ("Strength", "Body Power"),
    "BS": ("Dexterity", "Body Skill"),
    "BE": ("Constitution", "Body Endurance"),
    "BI": ("Beauty", "Body Influence"),
    "MP": ("Wisdom", "Mental Power", "Mind Power"),
    "MS": ("Intelligence", "Mental Skill", "Mind Skill"),
    "ME": ("Temper", "Mental Endurance", "Mind Endurance"),
    "MI": ("Charisma", "Mental Influence", "Mind Influence"),
}
_SHORT_NAMES = {names.fold(name): short for short, long in LONG_NAMES.items() for name in (short, *long)}


def short_name(name: str) -> str:
    """BP for Strength or body power; any other name as it is."""
    return _SHORT_NAMES.get(names.fold(name), name)


def all_attributes(world: World) -> list[str]:
    return [attribute for group in world.groups.values() for attribute in group.attributes]


def endurances(world: World) -> list[str]:
    return [group.endurance for group in world.groups.values()]


def find_attribute(world: World, name: str) -> str | None:
    known = all_attributes(world)
    return name if name in known else names.find(short_name(name), known)


def choose_attribute(world: World, name: str, field: str) -> str:
    """The attribute that `name` means, or a refusal that lists them."""
    found = find_attribute(world, name)
    if found is None:
        known = all_attributes(world)
        everyday = [LONG_NAMES[attribute][0] for attribute in known if attribute in LONG_NAMES]
        raise names.unknown(name, known + everyday, "an attribute", field)
    return found


def controlling_attribute(world: World, skill: str) -> str:
    """An attribute controls itself; a skill that neither the world nor everyday use places falls to BS."""
    for group in world.groups.values():
        if skill in group.attributes:
            return skill
    placed = world.skills.get(skill)
    if placed and placed.attribute:
        return placed.attribute
    natural = natural_attribute(skill) if world.everyday_skills else None
    return (natural and (world.roles.get(natural) or find_attribute(world, natural))) or world.roles["BS"]


def attribute_of(world: World, sheet: Sheet, skill: str) -> str:
    """The attribute that this sheet rolls a skill with."""
    return sheet.skill_attributes.get(skill) or controlling_attribute(world, skill)


def endurance_of(world: World, attribute: str) -> str:
    for group in world.groups.values():
        if attribute in group.attributes:
            return group.endurance
    raise ValueError(f"{attribute} is in no group")


def untrained_bonus(world: World, skill: str) -> int:
    placed = world.skills.get(skill)
    return placed.untrained if placed and not placed.common else 0


def belongs_to_body(world: World, trait: str) -> bool:
    return endurance_of(world, controlling_attribute(world, trait)) == world.roles["BE"]
