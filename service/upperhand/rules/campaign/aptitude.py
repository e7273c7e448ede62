"""What a sheet brings to one roll outside a contest. The world and the sheet are resolved ones."""

from typing import NamedTuple

from upperhand.rules.arithmetic import affordable_effort, attribute_modifier, card_adjustment
from upperhand.rules.luck import cards
from upperhand.rules.play.powers import power_on, taxed_track, with_world_drawbacks
from upperhand.rules.play.traits import starting_traits
from upperhand.rules.rulesets import path, rules_of
from upperhand.rules.setup.attributes import (
    choose_attribute,
    controlling_attribute,
    endurance_of,
    untrained_bonus,
)
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.sheets import Power, Sheet
from upperhand.schemas.worlds import World


class Aptitude(NamedTuple):
    """A skill in `dice`: its bonus, and its controlling attribute with that attribute's value."""

    bonus: int
    attribute: str
    value: int

    @property
    def modifier(self) -> int:
        return attribute_modifier(self.value)

    @property
    def useless(self) -> bool:
        return self.value == 0


class Payer(NamedTuple):
    """The attribute that pays for effort, and the most that it can pay."""

    attribute: str
    most: int


def aptitude_for(world: World, sheet: Sheet, skill: str, attribute: str | None = None) -> Aptitude:
    """`attribute` stands in for the controlling one, as MI does for a reputation."""
    attribute = attribute or controlling_attribute(world, skill)
    bonus = sheet.skills.get(skill, untrained_bonus(world, skill))
    return Aptitude(bonus, attribute, sheet.attributes[attribute])


def payer_for(
    world: World, sheet: Sheet, aptitude: Aptitude, named: str | None, effort: int, field: str
) -> Payer:
    """Who pays for effort on this roll. Declared `effort` that it cannot pay is refused."""
    attribute = endurance_of(world, aptitude.attribute)
    if named is not None:
        attribute = choose_attribute(world, named, path(field, "effort_from"))
    value = sheet.attributes[attribute]
    most = affordable_effort(limits.POINTS, value, 1)
    if effort > most:
        raise Invalid(
            f"{attribute} is {value}, and effort never takes it below 1; spend at most {most}, "
            "or name another attribute in effort_from",
            field=path(field, "effort"),
        )
    return Payer(attribute, most)


def power_in_force(world: World, sheet: Sheet, name: str) -> Power | None:
    """The sheet's power of that name, with the world's drawbacks."""
    power = power_on(sheet, name)
    return power and with_world_drawbacks(world, name, power)


def power_obstacle(world: World, sheet: Sheet, skill: str) -> str | None:
    """Why `skill` cannot be drawn with; None if it can, or is no power. Wind-up counts only in rounds."""
    power = power_in_force(world, sheet, skill)
    if power is None:
        return f"{skill} is a power that is not on the sheet" if skill in world.powers else None
    if power.uses is not None and power.spent >= power.uses:
        return f"{skill} has no uses left today"
    if power.tax and power.tax >= starting_traits(world, sheet)[taxed_track(power)]:
        return f"the tax of {skill} would fill the {taxed_track(power)} track"
    return None


def cost_of_drawing(
    world: World, sheet: Sheet, skill: str, field: str
) -> tuple[dict[str, int], dict[str, int]]:
    """The fatigue, and the daily use, that one draw with `skill` costs. An unusable power is refused."""
    if obstacle := power_obstacle(world, sheet, skill):
        raise Invalid(f"{obstacle}; use something else", field=field)
    power = power_in_force(world, sheet, skill)
    if power is None:
        return {}, {}
    return {taxed_track(power): power.tax} if power.tax else {}, {} if power.uses is None else {skill: 1}


def level_in(sheet: Sheet, skill: str) -> int:
    power = power_on(sheet, skill)
    return int(power.level) if power else quality_level(sheet, skill)


def adjustment_for(world: World, sheet: Sheet, modifier: int, hindrance: int, field: str) -> int:
    """The adjustment to a draw, wounds included. `field` is that of the modifier."""
    cards.check_modifier(modifier, field)
    penalty = rules_of(world).wound_penalty(sheet, starting_traits(world, sheet))
    return card_adjustment(modifier, hindrance, penalty)
