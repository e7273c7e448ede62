"""A contestant's traits in play: what they start at, and how damage runs through them."""

from collections.abc import Mapping

from upperhand.rules.luck import cards
from upperhand.rules.setup.attributes import controlling_attribute, endurance_of, endurances, untrained_bonus
from upperhand.rules.setup.sheets import track_size
from upperhand.schemas.sheets import Sheet
from upperhand.schemas.worlds import World


def starting_traits(world: World, sheet: Sheet) -> dict[str, int]:
    """Attributes and skills; in `cards`, the room left on each wound track."""
    if world.ruleset == "dice":
        return sheet.attributes | sheet.skills
    return {track: track_size(sheet, track) - sheet.wounds.get(track, 0) for track in cards.TRACK_QUALITIES}


def vitals(world: World) -> list[str]:
    """The traits that put someone out when they reach 0."""
    return endurances(world) if world.ruleset == "dice" else list(cards.TRACK_QUALITIES)


def is_down(world: World, traits: Mapping[str, int]) -> bool:
    return any(traits[vital] == 0 for vital in vitals(world))


def starts_out(world: World, sheet: Sheet) -> bool:
    return is_down(world, starting_traits(world, sheet))


def value_of(world: World, traits: Mapping[str, int], trait: str) -> int:
    return traits[trait] if trait in traits else untrained_bonus(world, trait)


def damage_path(world: World, trait: str) -> tuple[str, ...]:
    """Damage runs from a skill to its attribute, and from there to the group's endurance."""
    if world.ruleset == "cards":
        return (trait,)
    attribute = controlling_attribute(world, trait)
    return tuple(dict.fromkeys((trait, attribute, endurance_of(world, attribute))))


def losses(world: World, traits: Mapping[str, int], trait: str, points: int) -> dict[str, int]:
    """The points really lost, by trait, when `points` of damage land on `trait`."""
    lost = {}
    for each in damage_path(world, trait):
        if (taken := min(points, value_of(world, traits, each))) > 0:
            lost[each] = taken
            points -= taken
    return lost


def after_losses(world: World, traits: Mapping[str, int], lost: Mapping[str, int]) -> dict[str, int]:
    return {**traits, **{trait: value_of(world, traits, trait) - points for trait, points in lost.items()}}
