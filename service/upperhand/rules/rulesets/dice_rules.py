"""The `dice` ruleset: attributes, skills, effort and opposed rolls."""

from collections.abc import Mapping

from msgspec.structs import replace

from upperhand.rules import arithmetic, names
from upperhand.rules.luck import cards, dice
from upperhand.rules.names import path
from upperhand.rules.rulesets import dice_worlds
from upperhand.rules.rulesets.base import AnySheet, Rules, Spell
from upperhand.rules.setup.attributes import (
    all_attributes,
    belongs_to_body,
    choose_attribute,
    controlling_attribute,
    endurance_of,
    endurances,
    find_attribute,
    short_name,
)
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Strike
from upperhand.schemas.setup.setups import ResolvedSetup, Setup, Tactics
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

USUAL_MAX_IMPROVISE = 4


class DiceRules(Rules):
    name = "dice"
    usual_world = dice_worlds.USUAL_WORLD
    usual_order = "initiative"
    has_attributes = has_effort = rolls_dice = True

    def resolve_world(self, world: World, field: str) -> World:
        return dice_worlds.resolve_dice_world(world, field)

    def resolve_terms(self, setup: Setup, terms: ResolvedSetup) -> ResolvedSetup:
        vital = short_name(setup.harms or terms.harms)
        return replace(
            terms,
            effort=setup.effort or "before",
            harms=names.choose(vital, endurances(terms.world), "an endurance attribute", "harms"),
            die=None if setup.die is None else dice.die_for_roll(setup.die, terms.world.dice, "die").text,
            reaction_die=None
            if setup.reaction_die is None
            else dice.die_for_roll(setup.reaction_die, terms.world.dice, "reaction_die").text,
            damage_cap=setup.damage_cap or "none",
            max_improvise=USUAL_MAX_IMPROVISE if setup.max_improvise is None else setup.max_improvise,
        )

    def resolve_traits(self, sheet: AnySheet, world: World, field: str, spell: Spell) -> AnySheet:
        given = names.respell(
            sheet.attributes, lambda name, at: choose_attribute(world, name, at), path(field, "attributes")
        )
        attributes = dict.fromkeys(all_attributes(world), arithmetic.AVERAGE_ATTRIBUTE) | given
        skills = names.respell(sheet.skills, spell, path(field, "skills"))
        for name in skills:
            if name in attributes:
                raise Invalid(
                    f"{name} is an attribute, and has no bonus; give its value under attributes",
                    field=path(field, "skills"),
                )
        at = path(field, "skill_attributes")
        placed = {
            skill: choose_attribute(world, name, f"{at}.{skill}")
            for skill, name in names.respell(sheet.skill_attributes, spell, at).items()
        }
        if own := next((name for name in placed if name in attributes), None):
            raise Invalid(f"{own} is an attribute, which controls itself; remove it here", field=at)
        return replace(sheet, attributes=attributes, skills=skills, skill_attributes=placed)

    def resolve_harmed(self, name: str, world: World, field: str, spell: Spell) -> str:
        if names.find(name, cards.TRACK_QUALITIES) and not find_attribute(world, name):
            raise Invalid(
                f"{name!r} is a wound track of the cards ruleset; name an attribute or a skill", field=field
            )
        return spell(name, field)

    def resolve_tactics(self, tactics: Tactics, setup: ResolvedSetup, field: str) -> Tactics:
        written = dice.USUAL_DIE if tactics.die is None else tactics.die
        die = dice.die_for_roll(written, setup.world.dice, f"{field}.die")
        most = setup.max_improvise or 0
        payers = (
            choose_attribute(setup.world, name, f"{field}.effort_from[{index}]")
            for index, name in enumerate(tactics.effort_from)
        )
        effort_from = tuple(dict.fromkeys(payers))
        return replace(
            tactics,
            effort_from=() if setup.effort_from == "endurance" else effort_from,
            die=setup.die or die.text,
            effort=min(
                tactics.effort or 0, arithmetic.NO_CAP if setup.max_effort is None else setup.max_effort
            ),
            reserve=tactics.reserve or 1,
            improvise=most if tactics.improvise is None else min(tactics.improvise, most),
        )

    def choose_tiring(self, world: World, name: str, field: str) -> str:
        return choose_attribute(world, name, field)

    def starting_traits(self, sheet: Sheet) -> dict[str, int]:
        return sheet.attributes | sheet.skills

    def unhurt_traits(self, sheet: Sheet) -> dict[str, int]:
        return self.starting_traits(sheet)

    def vitals(self, world: World) -> list[str]:
        return endurances(world)

    def damage_path(self, world: World, trait: str) -> tuple[str, ...]:
        """From a skill to its attribute, and from there to the group's endurance."""
        attribute = controlling_attribute(world, trait)
        endurance = endurance_of(world, attribute)
        return (trait,) if trait == endurance else tuple(dict.fromkeys((trait, attribute, endurance)))

    def is_physical(self, world: World, trait: str) -> bool:
        return belongs_to_body(world, trait)

    def bare_strike(self, vital: str, points: int) -> Strike:
        return Strike(kind="unpaid", harms=vital, points=points, manual=True)

    def initiative_parts(self, world: World, sheet: Sheet, traits: Mapping[str, int]) -> dict[str, int]:
        return {"attribute": arithmetic.attribute_modifier(traits[world.roles["BS"]])}
