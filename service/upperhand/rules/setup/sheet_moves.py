"""Checks the attacks and aids of a sheet, and the conditions that they carry."""

from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.outside_d20 import Holder, own_pool, resolve_rows, with_own_names
from upperhand.rules.d20.sheets import moves as d20_moves
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL, AnySheet, Spell
from upperhand.rules.rulesets.fields import D20_ATTACK, D20_CONDITION, D20_MOVE, first_given
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Abilities, Ability, Aid, Attack, Condition, Move, Sheet
from upperhand.schemas.setup.worlds import World

AnyMove = TypeVar("AnyMove", bound=Move)

_NOT_OF_PLOYS = ("damage", "dice", "harms", "reputation", "kind", "targets")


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


def with_abilities(sheet: AnySheet, world: World, field: str) -> AnySheet:
    """`sheet` has its moves and its pools resolved, so that abilities and moves can name them."""

    def spending(move: AnyMove, at: str) -> AnyMove:
        spend = move.spend and own_pool(sheet, move.spend, f"{at}.spend")
        return replace(move, spend=spend, abilities=with_own_names(sheet, move.abilities, f"{at}.abilities"))

    at = path(field, "abilities")
    return replace(
        sheet,
        abilities=with_own_names(sheet, _rows(sheet.abilities, "sheet", world, at), at),
        attacks=tuple(spending(each, path(field, f"attacks[{n}]")) for n, each in enumerate(sheet.attacks)),
        aids=tuple(spending(each, path(field, f"aids[{n}]")) for n, each in enumerate(sheet.aids)),
    )


def _rows(written: Abilities, holder: Holder, world: World, field: str) -> tuple[Ability, ...]:
    return resolve_rows(written, holder, field, lambda given, at: resolve_condition(given, world, at))


def resolve_condition(condition: Condition, world: World, field: str) -> Condition:
    """It may be a mere marker."""
    if rules_of(world).has_stat_blocks:
        return d20_moves.resolve_condition(condition, field)
    refuse_foreign(condition, rules_of(world).name, field, d20=D20_CONDITION)
    rules_of(world).check_modifier(condition.modifier, f"{field}.modifier")
    if condition.ends and condition.rounds == 0:
        raise Invalid("with ends, this counts turns; give 1 or more", field=f"{field}.rounds")
    return replace(
        condition,
        name=names.tidy(condition.name, f"{field}.name"),
        abilities=_rows(condition.abilities, "condition", world, f"{field}.abilities"),
    )


def resolve_conditions(written: tuple[Condition, ...], world: World, field: str) -> tuple[Condition, ...]:
    """Conditions that someone gets together, and from nobody."""
    resolved: dict[str, Condition] = {}
    for index, condition in enumerate(written):
        if names.loose(condition.name) in resolved:
            raise Invalid(f"{condition.name} is listed twice; keep one", field=f"{field}[{index}].name")
        if condition.ends in ("source_turn_start", "source_turn_end"):
            raise Invalid(
                f"no contestant gives {condition.name}; use own_turn_start or own_turn_end",
                field=f"{field}[{index}].ends",
            )
        resolved[names.loose(condition.name)] = resolve_condition(condition, world, f"{field}[{index}]")
    return tuple(resolved.values())


def _move(move: AnyMove, world: World, field: str, spell: Spell) -> AnyMove:
    refuse_foreign(move, rules_of(world).name, field, dice=("dice", "tax"), d20=D20_MOVE)
    if move.per == "rest":
        raise Invalid("a short rest belongs to the d20 ruleset; use contest or day", field=f"{field}.per")
    if move.uses is None and (move.spent or move.per == "day"):
        name = "spent" if move.spent else "per"
        raise Invalid(
            "this counts uses, and the move has none; give uses, or remove it", field=f"{field}.{name}"
        )
    if move.spent > (move.uses or 0):
        raise Invalid(f"the move has {move.uses} uses; give at most that", field=f"{field}.spent")
    if move.cost is not None and move.spend is None:
        raise Invalid("this is paid from a pool; name one as spend, or remove it", field=f"{field}.cost")
    holder: Holder = "attack" if isinstance(move, Attack) else "aid"
    return replace(
        move,
        cost=1 if move.spend and move.cost is None else move.cost,
        abilities=_rows(move.abilities, holder, world, f"{field}.abilities"),
        name=names.tidy(move.name, f"{field}.name"),
        skill=move.skill and spell(move.skill, f"{field}.skill"),
    )


def _with_dice(move: AnyMove, amount: str, world: World, field: str) -> AnyMove:
    """Dice that are written in place of the points are the move's dice."""
    written = getattr(move, amount)
    if not isinstance(written, str):
        return move
    if move.dice is not None or not rules_of(world).rolls_dice:
        raise Invalid(f"expected a whole number, not {written!r}", field=f"{field}.{amount}")
    moved: dict[str, Any] = {amount: None, "dice": dice.parse(written, f"{field}.{amount}").text}
    return replace(move, **moved)


def _attack(attack: Attack, world: World, field: str, spell: Spell) -> Attack:
    refuse_foreign(attack, rules_of(world).name, field, dice=("dice", "manual", "reputation"), d20=D20_ATTACK)
    if attack.ploy is not None and (name := first_given(attack, _NOT_OF_PLOYS)):
        raise Invalid("a ploy harms nobody, and has one target; remove this", field=f"{field}.{name}")
    attack = _with_dice(attack, "damage", world, field)
    if attack.reputation and (attack.against or attack.harms):
        raise Invalid(
            "a reputation is always against ME and harms it; remove this",
            field=f"{field}.{'against' if attack.against else 'harms'}",
        )
    thrown, points = None, attack.points
    if attack.dice is not None:
        thrown = dice.substitute(attack.dice, attack.points, world.dice, f"{field}.dice")
        points = thrown.worth
    elif points is None and attack.inflicts is None and attack.ploy is None:
        if not (rules_of(world).deals_margin or attack.reputation):
            raise Invalid("an attack needs points; give damage or dice", field=f"{field}.damage")
        points = 0
    return replace(
        _move(attack, world, field, spell),
        damage=points,
        kind=attack.kind and names.tidy(attack.kind, f"{field}.kind"),
        dice=thrown.text if thrown else None,
        against=attack.against and spell(attack.against, f"{field}.against"),
        harms=attack.harms and _harmed(attack.harms, world, f"{field}.harms", spell),
        inflicts=attack.inflicts and resolve_condition(attack.inflicts, world, f"{field}.inflicts"),
    )


def _aid(aid: Aid, world: World, field: str, spell: Spell) -> Aid:
    aid = _move(_with_dice(aid, "heals", world, field), world, field, spell)
    thrown = None if aid.dice is None else dice.substitute(aid.dice, aid.points, world.dice, f"{field}.dice")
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
