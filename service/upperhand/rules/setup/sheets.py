"""Checks a character sheet against its world and spells it out. `world` is always a resolved one."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL, AnySheet
from upperhand.rules.setup.attributes import find_attribute
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.sheets import Attack, Sheet
from upperhand.schemas.worlds import World


class TraitNames:
    """Gives an attribute its short name, and any other trait the spelling in which it was first met."""

    def __init__(self, world: World, sheets: Iterable[Sheet] = (), also: Iterable[str] = ()) -> None:
        self._world = world
        built_in = rules_of(world).built_in_traits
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
    rules = rules_of(world)
    refuse_foreign(
        sheet, rules.name, field, dice=("attributes", "skills"), cards=("qualities", "powers", "wounds")
    )
    sheet = rules.resolve_traits(sheet, world, field, spell)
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
    elif attack.damage is None and not rules_of(world).deals_margin and not attack.reputation:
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
    return rules_of(world).resolve_harmed(name, world, field, spell)
