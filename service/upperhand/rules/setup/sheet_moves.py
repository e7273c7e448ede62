"""Checks the attacks and aids of a sheet, and the conditions that they carry."""

from typing import TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL, Spell
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Aid, Attack, Condition, Move, Sheet
from upperhand.schemas.setup.worlds import World

AnyMove = TypeVar("AnyMove", bound=Move)


def resolve_moves(
    sheet: Sheet, world: World, field: str, spell: Spell
) -> tuple[tuple[Attack, ...], tuple[Aid, ...]]:
    """Commands, plans and logs tell moves apart by name, so no two share one."""
    taken: set[str] = set()
    attacks, aids = [], []
    for index, written in enumerate(sheet.attacks):
        attack = _attack(written, world, path(field, f"attacks[{index}]"), spell)
        while names.fold(attack.name) in taken:
            attack = replace(attack, name=f"{index + 1}. {attack.name}"[: limits.NAME_CHARS])
        taken.add(names.fold(attack.name))
        attacks.append(attack)
    for index, aid in enumerate(sheet.aids):
        at = path(field, f"aids[{index}]")
        if names.fold(aid.name) in taken:
            raise Invalid(f"another move is named {aid.name!r}; give each its own name", field=f"{at}.name")
        taken.add(names.fold(aid.name))
        aids.append(_aid(aid, world, at, spell))
    return tuple(attacks), tuple(aids)


def resolve_condition(condition: Condition, world: World, field: str) -> Condition:
    if not (condition.modifier or condition.armor or condition.stuns or condition.damage != condition.heals):
        raise Invalid(
            f"{condition.name} does nothing; give it a modifier, armor, damage, heals or stuns", field=field
        )
    rules_of(world).check_modifier(condition.modifier, f"{field}.modifier")
    return replace(condition, name=names.tidy(condition.name, f"{field}.name"))


def resolve_conditions(written: tuple[Condition, ...], world: World, field: str) -> tuple[Condition, ...]:
    """Conditions that someone gets together."""
    resolved: dict[str, Condition] = {}
    for index, condition in enumerate(written):
        if names.loose(condition.name) in resolved:
            raise Invalid(f"{condition.name} is listed twice; keep one", field=f"{field}[{index}].name")
        resolved[names.loose(condition.name)] = resolve_condition(condition, world, f"{field}[{index}]")
    return tuple(resolved.values())


def _move(move: AnyMove, world: World, field: str, spell: Spell) -> AnyMove:
    refuse_foreign(move, rules_of(world).name, field, dice=("dice", "tax"))
    if move.uses is None and (move.spent or move.per == "day"):
        name = "spent" if move.spent else "per"
        raise Invalid(
            "this counts uses, and the move has none; give uses, or remove it", field=f"{field}.{name}"
        )
    if move.spent > (move.uses or 0):
        raise Invalid(f"the move has {move.uses} uses; give at most that", field=f"{field}.spent")
    return replace(
        move,
        name=names.tidy(move.name, f"{field}.name"),
        skill=move.skill and spell(move.skill, f"{field}.skill"),
    )


def _attack(attack: Attack, world: World, field: str, spell: Spell) -> Attack:
    refuse_foreign(attack, rules_of(world).name, field, dice=("dice", "manual", "reputation"))
    if attack.reputation and (attack.against or attack.harms):
        raise Invalid(
            "a reputation is always against ME and harms it; remove this",
            field=f"{field}.{'against' if attack.against else 'harms'}",
        )
    thrown, points = None, attack.damage
    if attack.dice is not None:
        thrown = dice.substitute(attack.dice, attack.damage, world.dice, f"{field}.dice")
        points = thrown.worth
    elif points is None and attack.inflicts is None:
        if not (rules_of(world).deals_margin or attack.reputation):
            raise Invalid("an attack needs points; give damage or dice", field=f"{field}.damage")
        points = 0
    return replace(
        _move(attack, world, field, spell),
        damage=points,
        dice=thrown.text if thrown else None,
        against=attack.against and spell(attack.against, f"{field}.against"),
        harms=attack.harms and _harmed(attack.harms, world, f"{field}.harms", spell),
        inflicts=attack.inflicts and resolve_condition(attack.inflicts, world, f"{field}.inflicts"),
    )


def _aid(aid: Aid, world: World, field: str, spell: Spell) -> Aid:
    aid = _move(aid, world, field, spell)
    thrown = None if aid.dice is None else dice.substitute(aid.dice, aid.heals, world.dice, f"{field}.dice")
    heals = thrown.worth if thrown else aid.heals
    if aid.revives and not heals:
        raise Invalid("only healing revives; give heals, or remove this", field=f"{field}.revives")
    if not (heals or aid.cures or aid.grants):
        raise Invalid(f"{aid.name} does nothing; give it heals, cures or grants", field=field)
    if aid.difficulty and aid.skill is None:
        raise Invalid(
            "an aid with no skill always works; give a skill, or remove this", field=f"{field}.difficulty"
        )
    rules_of(world).check_modifier(aid.difficulty, f"{field}.difficulty")
    return replace(
        aid,
        heals=heals,
        dice=thrown.text if thrown else None,
        cures=aid.cures and names.tidy(aid.cures, f"{field}.cures"),
        grants=aid.grants and resolve_condition(aid.grants, world, f"{field}.grants"),
    )


def _harmed(name: str, world: World, field: str, spell: Spell) -> str:
    if names.find(name, (NEXT_ROLL, "next roll")):
        return NEXT_ROLL
    return rules_of(world).resolve_harmed(name, world, field, spell)
