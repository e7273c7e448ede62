"""Writes a class and a level out as a sheet. What the sheet already says stands in place of the build's."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.d20.sheets import notation, spells
from upperhand.rules.d20.sheets.classes import CLASSES, Class, Kit
from upperhand.rules.d20.sheets.usual import modifier_of
from upperhand.rules.d20.words import SCORES, SLOTS
from upperhand.rules.names import path
from upperhand.rules.rulesets.base import AnySheet
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Ability, Aid, Attack, Pool, Sheet
from upperhand.schemas.setup.stat_blocks import Spell
from upperhand.schemas.setup.vocabulary import KnownClass

HIGHEST_LEVEL = HIGHEST_SCORE = 20


def known_classes() -> tuple[KnownClass, ...]:
    return tuple(
        KnownClass(
            name=name, subclass=each.subclass, hit_die=each.hit_die, rank="back" if each.is_back else "front"
        )
        for name, each in CLASSES.items()
    )


def with_build(sheet: AnySheet, field: str) -> tuple[AnySheet, Kit | None]:
    """`sheet` has its scores and saves spelled out. The kit is for `with_training`."""
    if sheet.class_ is None:
        if sheet.level is None:
            return sheet, None
        if sheet.ac is None:
            raise Invalid("a level needs a class; give one, or hp and ac", field=path(field, "class"))
        label, caster_level = sheet.build or f"level {sheet.level}", sheet.caster_level or sheet.level
        return replace(sheet, level=None, hero=True, build=label, caster_level=caster_level), None
    name, level = class_and_level(sheet, field)
    scores = (
        _scores(CLASSES[name], level, 4 * (name == "barbarian" and level == HIGHEST_LEVEL)) | sheet.scores
    )
    kit = Kit(level, {score: modifier_of(value) for score, value in scores.items()})
    kit.saves = {score: kit.mod[score] + kit.proficiency for score in CLASSES[name].saves.split()}
    swung = (each for each in sheet.attacks if each.to_hit is not None and not each.ranged)
    kit.wielded = msgspec.to_builtins(next(swung, None))
    CLASSES[name].equip(kit)
    built = replace(
        _with_hit_points(_with_kit(sheet, kit), kit, CLASSES[name].hit_die),
        class_=None,
        level=None,
        name=sheet.name or name.title(),
        build=sheet.build or f"level {level} {name}",
        hero=True,
        scores=scores,
    )
    return built, kit


def class_and_level(sheet: Sheet, field: str) -> tuple[str, int]:
    """The class may be written with its level, as in `Wizard 5` or `level 5 wizard`."""
    text = names.fold(sheet.class_ or "")
    levels = {int(each) for each in re.findall("[0-9]+", text)} | {sheet.level} - {None}
    bare = re.sub(r"[0-9]+(st|nd|rd|th)?|\b(level|lvl|lv)\b|[(),.-]", " ", text).strip()
    name = names.choose(bare or text, CLASSES, "a class", path(field, "class"))
    level = levels.pop() if len(levels) == 1 else None
    if level is None or not 1 <= level <= HIGHEST_LEVEL:
        raise Invalid(f"a {name} needs one level; give 1 to {HIGHEST_LEVEL}", field=path(field, "level"))
    return name, level


def _scores(build: Class, level: int, beyond: int) -> dict[str, int]:
    scores: dict[str, int] = dict(zip(SCORES, build.scores, strict=True))
    for _ in (rise for rise in build.rises if rise <= level):
        scores[next(each for each in build.raises.split() if scores[each] < HIGHEST_SCORE)] += 2
    return scores | {score: scores[score] + beyond for score in build.raises.split()}


def _with_hit_points(sheet: AnySheet, kit: Kit, die: int) -> AnySheet:
    """The first die is at its highest, and the others at their mean, rounded up."""
    each_level = kit.mod["CON"] + kit.hp_each_level
    full = max(1, die + each_level) + (kit.level - 1) * max(1, die // 2 + 1 + each_level)
    return replace(
        sheet,
        hit_dice=sheet.hit_dice or f"{kit.level}d{die}{kit.level * kit.mod['CON']:+}",
        max_hp=sheet.max_hp or sheet.hp or full,
    )


def _with_kit(sheet: AnySheet, kit: Kit) -> AnySheet:
    """Weapons, spells and slots are replaced as lists, and features one by one, by name."""
    usual = {name: value for name, value in kit.fields.items() if getattr(sheet, name) in (None, ())}
    pools = msgspec.convert(kit.pools, dict[str, Pool])
    kept = {
        name: pool
        for name, pool in pools.items()
        if not names.find(name, sheet.pools) and not (sheet.slots and name in SLOTS)
    }
    attacks = [*([] if sheet.attacks else kit.weapons), *kit.attacks]
    sheet = replace(
        sheet,
        ac=kit.ac if sheet.ac is None else sheet.ac,
        saves=kit.saves | sheet.saves,
        attacks=(*sheet.attacks, *_others(msgspec.convert(attacks, list[Attack]), sheet.attacks)),
        aids=(*sheet.aids, *_others(msgspec.convert(kit.aids, list[Aid]), sheet.aids)),
        abilities=(
            *sheet.abilities,
            *_others(msgspec.convert(kit.abilities, list[Ability]), sheet.abilities),
        ),
        pools=kept | sheet.pools,
        **usual,
    )
    played, highest = spells.grimoire().played, spells.highest_slot(sheet)
    known = [each for each in kit.spells if not isinstance(each, str) or played[each]["level"] <= highest]
    return replace(sheet, spells=sheet.spells or msgspec.convert(known, tuple[str | Spell, ...]))


def _others(built: list[Any], given: Sequence[Any]) -> Iterable[Any]:
    taken = {names.loose(each if isinstance(each, str) else each.name or "") for each in given}
    return (each for each in built if names.loose(each.name) not in taken)


def with_training(sheet: AnySheet, kit: Kit, has_weapon: bool) -> AnySheet:
    """What a class adds to its moves, once they are written out."""
    if kit.extra_attacks and has_weapon and not sheet.multiattack:
        sheet = replace(sheet, multiattack=1 + kit.extra_attacks)
    return replace(sheet, aids=tuple(map(_healing_more, sheet.aids))) if kit.heals_more else sheet


def _healing_more(aid: Aid) -> Aid:
    if not (aid.level and aid.heals):
        return aid
    return replace(aid, heals=notation.spelled(f"{aid.heals}+{2 + aid.level}", "heals"))


def ranked(sheet: AnySheet) -> AnySheet:
    """A build of the back rank stands there, if it has something to do from there and no rank is given."""
    build = CLASSES.get((sheet.build or "").rpartition(" ")[2])
    usual = (each for each in sheet.attacks if each.uses is None and not each.slot and each.targets == 1)
    belongs = build and build.is_back and any(each.ranged or each.save for each in usual)
    if not (belongs and isinstance(sheet, Contestant)):
        return sheet
    # A resolved set-up leaves the front rank unsaid, so the label has to keep it.
    if sheet.rank == "front":
        return replace(sheet, build=f"{sheet.build} in front"[: limits.NAME_CHARS])
    return replace(sheet, rank="back")
