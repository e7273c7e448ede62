"""Checks the moves, conditions and abilities of a d20 sheet."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities import checking
from upperhand.rules.abilities.rows import listed, written_out
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.usual import standard_conditions
from upperhand.rules.rulesets.fields import refuse_foreign
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.abilities import Tests
from upperhand.schemas.setup.sheets import Abilities, Ability, Aid, Attack, Condition, Effects, Move

AnyMove = TypeVar("AnyMove", bound=Move)
RECHARGE_DIE = 6
# What `upcast` may be in place of dice.
ONE_MORE_TARGET = "target"


def resolve_abilities(written: Abilities, field: str) -> tuple[Ability, ...]:
    rows = checking.resolve_abilities(written, field, resolve_condition, is_d20=True)
    return tuple(_with_dice(row, f"{field}[{index}].do") for index, row in enumerate(rows))


def _with_dice(row: Ability, field: str) -> Ability:
    do = row.do

    def dice(written: str | int | None, name: str, kind: str | None = None) -> str | int | None:
        if written is None or (written == notation.DEALT and name != "add"):
            return written
        return notation.spelled(written, f"{field}.{name}", kind)

    if do.damage == notation.DEALT:
        dice(0, "kind", do.kind)
    gain = {name: notation.spelled(points, f"{field}.gain.{name}") for name, points in do.gain.items()}
    spelled = replace(
        do,
        add=dice(do.add, "add"),
        damage=dice(do.damage, "damage", do.kind),
        kind=do.kind if do.damage == notation.DEALT else None,
        heal=dice(do.heal, "heal"),
        gain=gain,
    )
    return replace(row, do=spelled)


def resolve_condition(condition: Condition, field: str) -> Condition:
    """One that has the name of one of the SRD's is that one, and may add to it."""
    standard = standard_conditions()
    if (condition.save is None) != (condition.dc is None):
        raise Invalid("a repeated save needs both save and dc; give the other", field=field)
    counts_as = (
        names.choose(name, standard, "a condition of the SRD", f"{field}.counts_as")
        for name in listed(condition.counts_as)
    )
    name = names.find(condition.name, standard) or names.tidy(condition.name, f"{field}.name")
    resolved = replace(
        condition,
        name=name,
        counts_as=tuple(dict.fromkeys(counts_as)),
        abilities=resolve_abilities(condition.abilities, f"{field}.abilities"),
    )
    is_bare = resolved == Condition(
        name=name, rounds=resolved.rounds, ends=resolved.ends, save=resolved.save, dc=resolved.dc
    )
    if is_bare and name not in standard and (meant := _slip_for(name)):
        raise Invalid(f"{name!r} would do nothing; did you mean {meant!r}?", field=f"{field}.name")
    return resolved


def _slip_for(name: str) -> str | None:
    """A marker may have any name, but one that begins like a condition of the SRD is taken for a slip."""
    near = names.nearest(name, standard_conditions())
    return near if near and " " not in name and names.fold(name)[:3] == near[:3] else None


def _move(move: AnyMove, field: str) -> AnyMove:
    refuse_foreign(move, "d20", field, dice=("skill", "dice", "tax"))
    if move.recharge is not None and not 1 <= move.recharge <= RECHARGE_DIE:
        raise Invalid(
            "in d20 this is the lowest face of a d6 that recharges it; give 1 to 6", field=f"{field}.recharge"
        )
    if move.recharge and move.uses is not None:
        raise Invalid("a move that recharges has one use at a time; remove this", field=f"{field}.uses")
    if move.uses is None and move.per != "contest":
        raise Invalid(
            "this counts uses, and the move has none; give uses, or remove it", field=f"{field}.per"
        )
    if move.spent > (move.uses or bool(move.recharge)):
        raise Invalid(f"the move has {move.uses or 0} uses; give at most that", field=f"{field}.spent")
    if move.cost is not None and move.spend is None:
        raise Invalid("this is paid from a pool; name it as spend, or remove this", field=f"{field}.cost")
    for name, is_given in (("slot", move.slot), ("upcast", move.upcast)):
        if is_given and not move.level:
            raise Invalid(
                "this belongs to a spell of level 1 or more; give its level", field=f"{field}.{name}"
            )
    caught = move.area and notation.foes_caught(move.area, f"{field}.area")
    is_dice = move.upcast is not None and move.upcast != ONE_MORE_TARGET
    if is_dice and len(notation.terms_of(move.upcast or 0, f"{field}.upcast")) > 1:
        raise Invalid("give dice of one size, such as 1d6, or target", field=f"{field}.upcast")
    tests = Ability(on="hit", if_=move.only_if or Tests(), do=Effects(slay=True))
    if tests.if_.dc or tests.if_.chance is not None:
        raise Invalid(
            "this is known before the move is made, so it rolls nothing; use an ability",
            field=f"{field}.only_if",
        )
    rows = resolve_abilities(move.abilities, f"{field}.abilities")
    return replace(
        move,
        name=names.tidy(move.name, f"{field}.name"),
        targets=caught if caught and move.targets == 1 else move.targets,
        upcast=str(notation.spelled(move.upcast or 0, field)) if is_dice else move.upcast,
        only_if=move.only_if and resolve_abilities((tests,), f"{field}.only_if")[0].if_,
        abilities=tuple(
            replace(row, do=replace(row.do, inflict=_given(move, row.do.inflict, field))) for row in rows
        ),
        grants=_given(move, move.grants, f"{field}.grants"),
        tags=tuple(listed(move.tags)),
    )


def _given(move: Move, condition: Condition | None, field: str) -> Condition | None:
    """What a spell of concentration gives needs that, unless it ends at the next edge of a turn anyway."""
    if condition is None:
        return None
    resolved = resolve_condition(condition, field)
    is_brief = resolved.name == "prone" or (resolved.ends is not None and (resolved.rounds or 1) <= 1)
    return replace(resolved, concentration=True) if move.concentration and not is_brief else resolved


def resolve_attack(attack: Attack, field: str) -> Attack:
    """An attack roll with a save beside it is written out as the roll, and a row for the save."""
    refuse_foreign(attack, "d20", field, dice=("against", "manual", "harms", "reputation"))
    if (attack.save is None) != (attack.dc is None):
        raise Invalid("a saving throw needs both save and dc; give the other", field=field)
    is_sure = "unerring" in listed(attack.tags)
    if attack.to_hit is None and attack.save is None and not is_sure:
        raise Invalid(
            "an attack needs to_hit, or save and dc; for one that always hits, give it the tag unerring",
            field=f"{field}.to_hit",
        )
    if attack.damage is None and not (attack.inflicts or attack.abilities or attack.grants):
        raise Invalid(
            f"{attack.name} does nothing; give it damage, inflicts or abilities", field=f"{field}.damage"
        )
    if attack.times > 1 and (attack.targets != 1 or attack.area):
        raise Invalid(
            "each of several rays picks one target; remove targets and area", field=f"{field}.times"
        )
    inflicts = _given(attack, attack.inflicts, f"{field}.inflicts")
    if attack.to_hit is not None and attack.save:
        if inflicts is None:
            raise Invalid(
                "this save would be against nothing; give inflicts, or write its damage as an ability",
                field=f"{field}.save",
            )
        rider = Ability(on="hit", if_=Tests(fails=attack.save, dc=attack.dc), do=Effects(inflict=inflicts))
        attack, inflicts = replace(attack, save=None, dc=None, abilities=(rider, *attack.abilities)), None
    damage = (
        None if attack.damage is None else notation.spelled(attack.damage, f"{field}.damage", attack.kind)
    )
    return replace(_move(attack, field), damage=damage, kind=None, inflicts=inflicts)


def resolve_aid(aid: Aid, field: str) -> Aid:
    if aid.difficulty:
        raise Invalid("an aid needs no check in d20; remove this", field=f"{field}.difficulty")
    if aid.heals is None and not (aid.cures or aid.grants or aid.abilities):
        raise Invalid(f"{aid.name} does nothing; give it heals, cures, grants or abilities", field=field)
    heals = None if aid.heals is None else notation.spelled(aid.heals, f"{field}.heals")
    return replace(_move(aid, field), heals=heals)


def every_row(holders: Iterable[Any]) -> Iterator[Ability]:
    """Those of sheets, moves and conditions, and of every condition that those may give."""
    for holder in filter(None, holders):
        rows = written_out(holder.abilities)
        yield from rows
        given = (getattr(holder, name, None) for name in ("inflicts", "grants"))
        yield from every_row((*given, *(row.do.inflict for row in rows)))
