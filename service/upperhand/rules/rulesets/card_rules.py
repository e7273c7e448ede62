"""The `cards` ruleset: levels, powers, wound tracks and a deck."""

from collections.abc import Mapping

from msgspec.structs import replace

from upperhand.rules import arithmetic, names
from upperhand.rules.luck import cards
from upperhand.rules.names import path
from upperhand.rules.rulesets.base import NEXT_ROLL, AnySheet, Rules, Spell
from upperhand.rules.rulesets.fields import refuse_foreign
from upperhand.rules.setup.qualities import (
    choose_track,
    quality_level,
    refuse_powers_as_qualities,
    track_size,
)
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import ResolvedSetup, Setup, Tactics
from upperhand.schemas.setup.sheets import Power, PowerTerms, Sheet
from upperhand.schemas.setup.worlds import World

_DICE_TERMS = ("reputation", "effort_from", "die_choice", "max_effort", "damage_dice", "reaction_die")


class CardRules(Rules):
    name = "cards"
    usual_world = World(ruleset="cards")
    usual_order = "opposed"
    built_in_traits = (cards.DEFAULT_SKILL, *cards.ALWAYS_QUALITIES)
    has_qualities = draws_cards = deals_margin = True

    def resolve_world(self, world: World, field: str) -> World:
        powers = names.respell(
            world.powers,
            names.Spellings([cards.DEFAULT_SKILL, *names.twins(world.powers)]),
            path(field, "powers"),
        )
        for name, terms in powers.items():
            at = path(field, f"powers.{name}")
            if names.find(name, cards.ALWAYS_QUALITIES):
                raise Invalid(f"{name} is always a quality; give the power another name", field=at)
            if terms.kind is not None and world.power_kinds is not None:
                kind = names.choose(terms.kind, world.power_kinds, "among power_kinds", f"{at}.kind")
                powers[name] = replace(terms, kind=kind)
        _check_schools(world, powers, field)
        highest = world.max_power_level
        if highest is not None:
            highest = cards.level_of(highest, path(field, "max_power_level"))
        return replace(world, powers=powers, max_power_level=highest)

    def resolve_terms(self, setup: Setup, terms: ResolvedSetup) -> ResolvedSetup:
        refuse_foreign(setup, "cards", "", dice=_DICE_TERMS)
        if setup.effort != "off":
            refuse_foreign(setup, "cards", "", dice=("effort",))
        return replace(terms, harms=choose_track(setup.harms or terms.harms, "harms"))

    def resolve_traits(self, sheet: AnySheet, world: World, field: str, spell: Spell) -> AnySheet:
        qualities = {
            name: cards.level_of(level, path(field, f"qualities.{name}"))
            for name, level in names.respell(sheet.qualities, spell, path(field, "qualities")).items()
        }
        powers = {}
        for name, written in names.respell(sheet.powers, spell, path(field, "powers")).items():
            at = path(field, f"powers.{name}")
            if name in cards.ALWAYS_QUALITIES:
                raise Invalid(f"{name} is always a quality; list it under qualities", field=at)
            power = written if isinstance(written, Power) else Power(level=written)
            _refuse_covers(power, at)
            powers[name] = replace(power, level=cards.level_of(power.level, at))
        sheet = replace(sheet, qualities=qualities, powers=powers)
        refuse_powers_as_qualities(sheet, [*powers, *world.powers], field)
        wounds = names.respell(sheet.wounds, choose_track, path(field, "wounds"))
        for track, count in wounds.items():
            if count > (size := track_size(sheet, track)):
                raise Invalid(
                    f"the track holds {size}; give at most that", field=path(field, f"wounds.{track}")
                )
        return replace(sheet, wounds=wounds)

    def resolve_harmed(self, name: str, world: World, field: str, spell: Spell) -> str:
        return names.choose(name, (*cards.TRACK_QUALITIES, NEXT_ROLL), "a wound track", field)

    def resolve_tactics(self, tactics: Tactics, setup: ResolvedSetup, field: str) -> Tactics:
        return tactics

    def check_modifier(self, modifier: int, field: str) -> None:
        cards.check_modifier(modifier, field)

    def choose_tiring(self, world: World, name: str, field: str) -> str:
        return choose_track(name, field)

    def starting_traits(self, sheet: Sheet) -> dict[str, int]:
        """The room left on each wound track."""
        return {track: size - sheet.wounds.get(track, 0) for track, size in self.unhurt_traits(sheet).items()}

    def unhurt_traits(self, sheet: Sheet) -> dict[str, int]:
        return {track: track_size(sheet, track) for track in cards.TRACK_QUALITIES}

    def vitals(self, world: World) -> list[str]:
        return list(cards.TRACK_QUALITIES)

    def damage_path(self, world: World, trait: str) -> tuple[str, ...]:
        return (trait,)

    def is_physical(self, world: World, trait: str) -> bool:
        return trait == "body"

    def die(self, tactics: Tactics) -> None:
        return None

    def wound_penalty(self, sheet: Sheet, traits: Mapping[str, int]) -> int:
        body, mind = track_size(sheet, "body"), track_size(sheet, "mind")
        return arithmetic.wound_penalty(traits["body"], body, traits["mind"], mind)

    def initiative_parts(self, world: World, sheet: Sheet, traits: Mapping[str, int]) -> dict[str, int]:
        return {
            "level": quality_level(sheet, cards.INITIATIVE_SKILL),
            "wounds": -self.wound_penalty(sheet, traits),
        }


def _check_schools(world: World, powers: Mapping[str, PowerTerms], field: str) -> None:
    if world.drawbacks:
        _refuse_covers(world.drawbacks, path(field, "drawbacks"))
    taken = set(map(names.loose, (*powers, cards.DEFAULT_SKILL, *cards.ALWAYS_QUALITIES)))
    for name, terms in powers.items():
        for spell in terms.covers or ():
            if names.loose(spell) in taken:
                raise Invalid(
                    f"{spell} is already a power, a quality or the spell of a school; keep it in one place",
                    field=path(field, f"powers.{name}.covers"),
                )
            taken.add(names.loose(spell))


def _refuse_covers(terms: PowerTerms, field: str) -> None:
    if terms.covers is not None:
        raise Invalid("only a world's power is a school; move this to world.powers", field=f"{field}.covers")
