"""Raising a trait. Nothing else is lowered, and neither the budget nor the starting cap applies."""

from typing import Literal

from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.campaign.cost import kind_objection
from upperhand.rules.campaign.travel import dormant_in, own_name, unhurt_in
from upperhand.rules.luck import cards
from upperhand.rules.play.powers import with_world_drawbacks
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import short_name, untrained_bonus
from upperhand.rules.setup.qualities import quality_level
from upperhand.rules.setup.sheets import TraitNames, traits_named
from upperhand.schemas import limits
from upperhand.schemas.campaign.character_events import CharacterGrew
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Power, PowerTerms
from upperhand.schemas.setup.worlds import World

Kind = Literal["attribute", "skill", "quality", "power"]


def grow(
    character: Character, world: World, trait: str, points: int, terms: PowerTerms | None
) -> CharacterGrew:
    """The event that raises `trait`. One that is new to the sheet starts from what everyone has."""
    if dormant := names.find(short_name(trait), dormant_in(character, world)):
        raise Invalid(f"this world lacks {dormant}; raise it in one that has it", field="trait")
    here = TraitNames(world, [unhurt_in(character, world)])(trait, "trait")
    own = own_name(character, here)
    kind, value = _standing(character, world, own, here, terms)
    if terms is not None and (kind != "power" or value):
        raise Invalid("only a power that is new to the sheet takes terms; remove them", field="power")
    if value + points > limits.POINTS:
        raise Invalid(
            f"{own} is {value}, and the limit is {limits.POINTS}; add {limits.POINTS - value} at most",
            field="points",
        )
    if kind == "power" and not value:
        terms = _new_power(character, world, here, terms or PowerTerms())
    return CharacterGrew(seq=0, kind=kind, trait=own, points=points, to=value + points, power=terms)


def refuse_new_trait(character: Character, world: World, trait: str, field: str = "trait") -> None:
    sheet = character.unhurt
    on_sheet = (*sheet.attributes, *sheet.qualities, *sheet.powers, *traits_named(sheet))
    known = list(dict.fromkeys((*on_sheet, *rules_of(world).built_in_traits, *world.skills, *world.powers)))
    if not (names.find(trait, known) or names.find(short_name(trait), known)):
        refusal = names.unknown(trait, known, f"a trait of {character.name}", field)
        refusal.code = "new_trait"
        raise refusal


def _standing(
    character: Character, world: World, own: str, here: str, terms: PowerTerms | None
) -> tuple[Kind, int]:
    sheet = character.unhurt
    if own in sheet.attributes:
        return "attribute", sheet.attributes[own]
    if rules_of(character).has_attributes:
        return "skill", sheet.skills.get(own, untrained_bonus(world, here))
    if isinstance(power := sheet.powers.get(own), Power):
        return "power", int(power.level)
    if names.find(own, cards.TRACK_QUALITIES) and own not in sheet.qualities:
        raise Invalid(f"{own} is a wound track; raise Endurance for body, or Will for mind", field="trait")
    is_quality = own in sheet.qualities or own in cards.ALWAYS_QUALITIES
    if not is_quality and (terms is not None or here in world.powers):
        return "power", 0
    return "quality", quality_level(sheet, own)


def _new_power(character: Character, world: World, name: str, terms: PowerTerms) -> PowerTerms:
    """The terms to write on the sheet, if the world allows one more power of this kind."""
    power = Power(level=1, **asdict(terms))
    if objection := kind_objection(world, name, power):
        raise Invalid(objection, field="power.kind")
    held = len(unhurt_in(character, world).powers)
    if world.max_powers is not None and held >= world.max_powers:
        raise Invalid(
            f"{character.name} has {held} power(s), and this world allows {world.max_powers}; "
            "raise one of those",
            field="trait",
        )
    return replace(terms, kind=with_world_drawbacks(world, name, power).kind)
