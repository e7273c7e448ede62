"""Checks a character sheet against its world and spells it out. `world` is always a resolved one."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.outside_d20 import resolve_pools
from upperhand.rules.d20.sheets import resolve as stat_blocks
from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.rulesets.base import AnySheet
from upperhand.rules.rulesets.fields import D20_SHEET, D20_SIGNS, first_given
from upperhand.rules.setup.attributes import find_attribute
from upperhand.rules.setup.sheet_moves import resolve_moves, with_abilities
from upperhand.schemas.base import Ruleset
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World


class TraitNames:
    """Gives an attribute its short name, and any other trait the spelling in which it was first met."""

    def __init__(self, world: World, sheets: Iterable[Sheet] = (), also: Iterable[str] = ()) -> None:
        self._world = world
        # The spellings that have been asked for, in order.
        self.given: dict[str, str] = {}
        built_in = rules_of(world).built_in_traits
        named = (name for sheet in sheets for name in traits_named(sheet))
        self._spell = names.Spellings(dict.fromkeys([*built_in, *world.skills, *world.powers, *also, *named]))

    def keep(self, known: Iterable[str]) -> None:
        self._spell.keep(known)

    def __call__(self, name: str, field: str) -> str:
        if attribute := find_attribute(self._world, name):
            return attribute
        spelling = self.given[name] = self._spell(name, field)
        return spelling

    def would_give(self, twins: Iterable[str], given: Mapping[str, str]) -> bool:
        """Meet a sheet's names again, and say whether they are spelled as they were the other time."""
        self.keep(twins)
        return all(self._spell(name, "") == spelling for name, spelling in given.items())


def traits_named(sheet: Sheet) -> Iterator[str]:
    yield from (*sheet.skills, *sheet.qualities, *sheet.powers, *sheet.skill_attributes)
    used = (name for attack in sheet.attacks for name in (attack.skill, attack.against, attack.harms))
    yield from (name for name in (sheet.defense, *used, *(aid.skill for aid in sheet.aids)) if name)


def twins_on(sheet: Sheet) -> list[str]:
    return names.twins((*sheet.skills, *sheet.qualities, *sheet.powers))


def evident_ruleset(sheets: Iterable[Sheet]) -> Ruleset:
    """For sheets that come with no word of their ruleset."""
    return "d20" if any(first_given(sheet, D20_SIGNS) for sheet in sheets) else "dice"


def resolve_sheet(sheet: AnySheet, world: World, field: str, spell: TraitNames | None = None) -> AnySheet:
    """The sheet with every attribute, levels as numbers, powers as `Power`, and attacks with their points."""
    rules = rules_of(world)
    if rules.has_stat_blocks:
        return stat_blocks.resolve_sheet(sheet, field)
    spell = spell or TraitNames(world)
    refuse_foreign(
        sheet,
        rules.name,
        field,
        dice=("attributes", "skills", "skill_attributes"),
        cards=("qualities", "powers", "wounds"),
        d20=D20_SHEET,
    )
    spell.keep(twins_on(sheet))
    sheet = rules.resolve_traits(sheet, world, field, spell)
    attacks, aids = resolve_moves(sheet, world, field, spell)
    sheet = replace(
        sheet,
        name=sheet.name and names.tidy(sheet.name, path(field, "name")),
        defense=sheet.defense and spell(sheet.defense, path(field, "defense")),
        attacks=attacks,
        aids=aids,
        pools=resolve_pools(sheet, path(field, "pools")),
    )
    return with_abilities(sheet, world, field)
