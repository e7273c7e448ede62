"""Checks a character sheet against its world and spells it out. `world` is always a resolved one."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.luck import cards, dice
from upperhand.rules.rulesets import path, refuse_foreign
from upperhand.rules.setup.attributes import all_attributes, choose_attribute, find_attribute
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.sheets import Attack, Power, Sheet
from upperhand.schemas.worlds import World

NEXT_ROLL = "next_roll"

AnySheet = TypeVar("AnySheet", bound=Sheet)


class TraitNames:
    """Gives an attribute its short name, and any other trait the spelling in which it was first met."""

    def __init__(self, world: World, sheets: Iterable[Sheet] = (), also: Iterable[str] = ()) -> None:
        self._world = world
        built_in = (cards.DEFAULT_SKILL, *cards.ALWAYS_QUALITIES) if world.ruleset == "cards" else ()
        named = (name for sheet in sheets for name in traits_named(sheet))
        self._spell = names.Spellings(dict.fromkeys([*built_in, *world.skills, *world.powers, *also, *named]))

    def __call__(self, name: str, field: str) -> str:
        return find_attribute(self._world, name) or self._spell(name, field)


def traits_named(sheet: Sheet) -> Iterator[str]:
    yield from (*sheet.skills, *sheet.qualities, *sheet.powers)
    used = (name for attack in sheet.attacks for name in (attack.skill, attack.against, attack.harms))
    yield from (name for name in (sheet.defense, *used) if name)


def resolve_sheet(sheet: AnySheet, world: World, field: str, spell: TraitNames | None = None) -> AnySheet:
    """The sheet with every attribute, levels as numbers, powers as `Power`, and attacks with their points."""
    spell = spell or TraitNames(world)
    ruleset = world.ruleset or "dice"
    refuse_foreign(
        sheet, ruleset, field, dice=("attributes", "skills"), cards=("qualities", "powers", "wounds")
    )
    sheet = (_dice_traits if ruleset == "dice" else _card_traits)(sheet, world, field, spell)
    attacks: list[Attack] = []
    for index, written in enumerate(sheet.attacks):
        attack = _attack(written, world, path(field, f"attacks[{index}]"), spell)
        # Commands and logs tell attacks apart by name.
        while names.find(attack.name, (earlier.name for earlier in attacks)):
            attack = replace(attack, name=f"{index + 1}. {attack.name}"[: limits.NAME_CHARS])
        attacks.append(attack)
    return replace(
        sheet,
        name=sheet.name and names.tidy(sheet.name, path(field, "name")),
        defense=sheet.defense and spell(sheet.defense, path(field, "defense")),
        attacks=tuple(attacks),
    )


def quality_level(sheet: Sheet, name: str) -> int:
    return int(sheet.qualities.get(name, cards.AVERAGE))


def track_size(sheet: Sheet, track: str) -> int:
    return 2 * quality_level(sheet, cards.TRACK_QUALITIES[track])


def powers_of(sheet: Sheet) -> dict[str, Power]:
    """The powers of a resolved sheet."""
    return {name: power for name, power in sheet.powers.items() if isinstance(power, Power)}


def choose_track(name: str, field: str) -> str:
    return names.choose(name, cards.TRACK_QUALITIES, "a wound track", field)


def _dice_traits(sheet: AnySheet, world: World, field: str, spell: TraitNames) -> AnySheet:
    given = names.respell(
        sheet.attributes, lambda name, at: choose_attribute(world, name, at), path(field, "attributes")
    )
    attributes = dict.fromkeys(all_attributes(world), AVERAGE_ATTRIBUTE) | given
    skills = names.respell(sheet.skills, spell, path(field, "skills"))
    for name in skills:
        if name in attributes:
            raise Invalid(
                f"{name} is an attribute, and has no bonus; give its value under attributes",
                field=path(field, "skills"),
            )
    return replace(sheet, attributes=attributes, skills=skills)


def _card_traits(sheet: AnySheet, world: World, field: str, spell: TraitNames) -> AnySheet:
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
        powers[name] = replace(power, level=cards.level_of(power.level, at))
    sheet = replace(sheet, qualities=qualities, powers=powers)
    refuse_powers_as_qualities(sheet, [*powers, *world.powers], field)
    wounds = names.respell(sheet.wounds, choose_track, path(field, "wounds"))
    for track, count in wounds.items():
        if count > (size := track_size(sheet, track)):
            raise Invalid(f"the track holds {size}; give at most that", field=path(field, f"wounds.{track}"))
    return replace(sheet, wounds=wounds)


def refuse_powers_as_qualities(sheet: Sheet, powers: Iterable[str], field: str) -> None:
    for name in powers:
        if name in sheet.qualities:
            raise Invalid(
                f"{name} is both a power and a quality; make it one or the other everywhere",
                field=path(field, f"qualities.{name}"),
            )


def _attack(attack: Attack, world: World, field: str, spell: TraitNames) -> Attack:
    refuse_foreign(attack, world.ruleset or "dice", field, dice=("dice", "manual", "reputation"))
    if attack.reputation and (attack.against or attack.harms):
        raise Invalid(
            "a reputation is always against ME and harms it; remove this",
            field=f"{field}.{'against' if attack.against else 'harms'}",
        )
    thrown = None
    if attack.dice is not None:
        thrown = dice.substitute(attack.dice, attack.damage, world.dice, f"{field}.dice")
    elif attack.damage is None and world.ruleset == "dice" and not attack.reputation:
        raise Invalid("an attack needs points; give damage or dice", field=f"{field}.damage")
    return replace(
        attack,
        name=names.tidy(attack.name, f"{field}.name"),
        damage=thrown.worth if thrown else attack.damage or 0,
        dice=thrown.text if thrown else None,
        skill=attack.skill and spell(attack.skill, f"{field}.skill"),
        against=attack.against and spell(attack.against, f"{field}.against"),
        harms=attack.harms and _harmed(attack.harms, world, f"{field}.harms", spell),
    )


def _harmed(name: str, world: World, field: str, spell: TraitNames) -> str:
    if names.find(name, (NEXT_ROLL, "next roll")):
        return NEXT_ROLL
    if world.ruleset == "cards":
        return names.choose(name, (*cards.TRACK_QUALITIES, NEXT_ROLL), "a wound track", field)
    if names.find(name, cards.TRACK_QUALITIES) and not find_attribute(world, name):
        raise Invalid(
            f"{name!r} is a wound track of the cards ruleset; name an attribute or a skill", field=field
        )
    return spell(name, field)
