"""What a sheet brings to one roll outside a contest. The world and the sheet are resolved ones."""

from typing import NamedTuple

from upperhand.rules.arithmetic import affordable_effort, attribute_modifier, card_adjustment
from upperhand.rules.campaign.setting import terms_of
from upperhand.rules.luck import cards, dice
from upperhand.rules.play.powers import power_on, taxed_track, with_world_drawbacks
from upperhand.rules.play.traits import starting_traits
from upperhand.rules.rulesets import path, rules_of
from upperhand.rules.setup.admission import check_reputation, refuse_if_reputation_is_off
from upperhand.rules.setup.attributes import (
    attribute_of,
    choose_attribute,
    endurance_of,
    untrained_bonus,
)
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Power, Sheet
from upperhand.schemas.setup.worlds import World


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
    attribute = attribute or attribute_of(world, sheet, skill)
    bonus = sheet.skills.get(skill, untrained_bonus(world, skill))
    return Aptitude(bonus, attribute, sheet.attributes[attribute])


def payer_for(
    world: World,
    sheet: Sheet,
    aptitude: Aptitude,
    named: str | None,
    effort: int,
    field: str,
    usual: str | None = None,
) -> Payer:
    """Who pays for effort on this roll.

    Declared `effort` that it cannot pay, or the terms forbid, is refused. The `usual` payer is by default the
    endurance attribute of the skill's group.
    """
    terms, at = terms_of(world), path(field, "effort")
    attribute = usual = usual or endurance_of(world, aptitude.attribute)
    if named is not None:
        attribute = choose_attribute(world, named, path(field, "effort_from"))
    if attribute != usual and terms.effort_from == "endurance":
        raise Invalid(
            f"the terms let only {usual} pay for this; leave it out", field=path(field, "effort_from")
        )
    allowed = 0 if terms.effort == "off" else limits.POINTS if terms.max_effort is None else terms.max_effort
    if effort > allowed:
        raise Invalid(f"the terms allow {allowed} effort on one roll; spend at most that", field=at)
    value = sheet.attributes[attribute]
    most = affordable_effort(allowed, value, 1)
    if effort > most:
        other = "" if terms.effort_from == "endurance" else ", or name another attribute in effort_from"
        raise Invalid(
            f"{attribute} is {value}, and effort never takes it below 1; spend at most {most}{other}",
            field=at,
        )
    return Payer(attribute, most)


def die_for(world: World, written: str | int | None, field: str, *, reacts: bool = False) -> dice.Dice:
    """The die that is written, if the world's terms bind the roll to no other."""
    terms = terms_of(world)
    bound = (reacts and terms.reaction_die) or terms.die
    if written is None:
        return dice.parse(bound or dice.USUAL_DIE)
    die = dice.die_for_roll(written, world.dice, field)
    if bound and not die.same_as(dice.parse(bound)):
        raise Invalid(f"the world's terms bind this roll to {bound}; roll that", field=field)
    return die


def reputation_in(world: World, sheet: Sheet, skill: str, field: str) -> Aptitude:
    """A skill's bonus on MI. `field` is that of the skill."""
    refuse_if_reputation_is_off(terms_of(world), "reputation")
    check_reputation(sheet, skill, field)
    return aptitude_for(world, sheet, skill, world.roles["MI"])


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
