"""The generators of the agreement tests write every field that can change how a fight goes."""

import random

import msgspec
from msgspec import inspect

from tests.support.generate_abilities import any_able_fight
from tests.support.generate_d20 import any_d20_fight
from tests.support.generate_fights import any_adventure, any_whole_fight
from tests.support.generate_social import any_social_adventure, any_social_contest
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

# These name, price or limit what may be written, or are gone once a set-up is resolved.
NO_PART_IN_PLAY = {
    *("Adventure.name", "Adventure.rules_version", "Setup.name", "Setup.rules_version", "Setup.seed"),
    *(
        "Contestant.character",
        "Contestant.id",
        "PowerTerms.kind",
        "Side.goal",
        "SideTerms.goal",
        "Terms.advantage_name",
    ),
    *("World.name", "World.ruleset", "World.dice", "World.power_kinds", "World.max_powers"),
    *("World.max_power_level", "World.power_costs", "World.budget", "World.max_refund", "World.prices"),
    *("StatBlock.build", "StatBlock.challenge", "StatBlock.unplayed", "StatBlock.class_", "StatBlock.level"),
    *("StatBlock.spells", "StatBlock.casts_with", "StatBlock.caster_level", "StatBlock.spell_dc"),
    *(
        "StatBlock.spell_attack",
        "Spell.name",
        "Spell.at_will",
        "Spell.uses",
        "Spell.level",
        "Spell.legendary",
    ),
    *("Spell.recharge", "Spell.spend", "Spell.takes", "Contestant.roster", "World.everyday_skills"),
    *("Contestant.meta", "Contestant.unseen", "Setup.meta", "Setup.turn_seconds", "Scene.foes_name"),
    "HouseTerms.die_choice",
}
# The agreement tests of `test_meant`, `test_tracked_games` and `d20/test_days` write these themselves.
AGREED_ELSEWHERE = {
    *("Tactics.attacks", "Sheet.skill_attributes", "Contestant.group_initiative", "HouseTerms.beaten_heroes"),
}


def fields_of(kind, seen):
    """Each field that a request of this type can hold at any depth, as (its owner, its name)."""
    if isinstance(kind, inspect.StructType) and kind.cls not in seen:
        seen.add(kind.cls)
        for field in kind.fields:
            yield owner(kind.cls, field.name), field.name
            yield from fields_of(field.type, seen)
    for name in ("type", "item_type", "value_type"):
        yield from fields_of(getattr(kind, name), seen) if hasattr(kind, name) else ()
    for each in getattr(kind, "types", ()):
        yield from fields_of(each, seen)


def owner(struct, name):
    return next(
        each for each in reversed(struct.__mro__) if name in vars(each).get("__annotations__", ())
    ).__name__


def fields_set(value):
    """Those that are not at their default."""
    if isinstance(value, msgspec.Struct):
        for field in msgspec.structs.fields(value):
            given = getattr(value, field.name)
            if given != field.default and given not in ({}, []):
                yield owner(type(value), field.name), field.name
                yield from fields_set(given)
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from fields_set(each)


def test_every_field_is_generated():
    written = set()
    for kind, generator, count in (
        (Setup, any_whole_fight, 60),
        (Setup, any_able_fight, 20),
        (Setup, any_social_contest, 10),
        (Setup, any_d20_fight, 150),
        (Adventure, any_social_adventure, 10),
        (Adventure, any_adventure, 25),
    ):
        for number in range(count):
            written.update(fields_set(msgspec.convert(generator(random.Random(number)), kind)))
    known = set(fields_of(inspect.type_info(list[Setup] | Adventure), set()))
    missing = {f"{struct}.{name}" for struct, name in known - written if struct not in ("Prices", "Caps")}
    assert missing == NO_PART_IN_PLAY | AGREED_ELSEWHERE
