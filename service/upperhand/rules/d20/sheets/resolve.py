"""Checks a d20 sheet and spells it out. Resolving the result again changes nothing."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.heroes import ranked, with_build, with_training
from upperhand.rules.d20.sheets.moves import every_row, resolve_abilities, resolve_aid, resolve_attack
from upperhand.rules.d20.sheets.spells import highest_slot, with_spells
from upperhand.rules.d20.sheets.usual import USUAL_MOVES, standard_conditions
from upperhand.rules.d20.words import SCORES, SLOTS, TEMPORARY
from upperhand.rules.names import path
from upperhand.rules.rulesets.base import AnySheet
from upperhand.rules.rulesets.fields import refuse_foreign
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Move, Pool, Sheet

USUAL_LEGENDARY_ACTIONS = 3
_LONG_NAMES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
_SCORE_NAMES = dict(zip((*SCORES, *_LONG_NAMES), SCORES * 2, strict=True))
_COUNTED = re.compile(
    r"(?:([0-9]{1,2})\s*[x\u00d7]?\s+)?(.+?)(?:\s*\(?[x\u00d7]\s*([0-9]{1,2})\)?)?", re.IGNORECASE
)


def resolve_sheet(sheet: AnySheet, field: str) -> AnySheet:
    refuse_foreign(
        sheet, "d20", field, dice=("attributes", "skills", "defense"), cards=("qualities", "powers", "wounds")
    )
    if sheet.armor or sheet.actions > 1:
        name, instead = ("armor", "ac") if sheet.armor else ("actions", "multiattack")
        raise Invalid(
            f"this belongs to the dice and cards rulesets; in d20 use {instead}", field=path(field, name)
        )
    sheet, kit = with_build(_with_score_names(sheet, field), field)
    sheet = _with_moves(with_spells(_with_numbers(sheet, field), field), field)
    if kit:
        sheet = with_training(sheet, kit, any(map(_is_plain, sheet.attacks)))
    conditions = (
        names.choose(name, standard_conditions(), "a condition", path(field, "condition_immunities"))
        for name in sheet.condition_immunities
    )
    has_legends = any(move.legendary for move in (*sheet.attacks, *sheet.aids))
    sheet = replace(
        sheet,
        name=sheet.name and names.tidy(sheet.name, path(field, "name")),
        resistances=notation.defences(sheet.resistances, path(field, "resistances")),
        immunities=notation.defences(sheet.immunities, path(field, "immunities")),
        vulnerabilities=notation.defences(sheet.vulnerabilities, path(field, "vulnerabilities")),
        condition_immunities=tuple(dict.fromkeys(conditions)),
        abilities=resolve_abilities(sheet.abilities, path(field, "abilities")),
        legendary_actions=sheet.legendary_actions or (USUAL_LEGENDARY_ACTIONS if has_legends else None),
        pools=_pools(sheet, field),
        slots=(),
    )
    _check_references(sheet, field)
    return ranked(replace(sheet, multiattack=_routines(sheet, path(field, "multiattack"))))


def _with_score_names(sheet: AnySheet, field: str) -> AnySheet:
    def score(name: str, at: str) -> str:
        return _SCORE_NAMES[names.choose(name, _SCORE_NAMES, "a score", at)]

    return replace(
        sheet,
        scores=names.respell(sheet.scores, score, path(field, "scores")),
        saves=names.respell(sheet.saves, score, path(field, "saves")),
    )


def _with_numbers(sheet: AnySheet, field: str) -> AnySheet:
    hit_dice = sheet.hit_dice and str(notation.spelled(sheet.hit_dice, path(field, "hit_dice")))
    full = sheet.max_hp or (max(1, int(notation.mean_of(hit_dice))) if hit_dice else None)
    hp = full if sheet.hp is None else sheet.hp
    for name, value in (("hp", hp), ("ac", sheet.ac)):
        if value is None:
            raise Invalid(
                f"a d20 sheet needs {name}; give it, or a class and a level", field=path(field, name)
            )
    if sheet.dead and hp:
        raise Invalid("the dead have no hit points; give hp as 0, and max_hp", field=path(field, "dead"))
    if sheet.max_hp is not None and (hp or 0) > sheet.max_hp:
        raise Invalid(f"they enter with {hp} hit points; give at least that", field=path(field, "max_hp"))
    return replace(
        sheet,
        hp=hp,
        challenge=sheet.challenge and notation.challenge_of(sheet.challenge, path(field, "challenge")),
        hit_dice=hit_dice,
        scores=dict.fromkeys(SCORES, 10) | sheet.scores,
    )


def _with_moves(sheet: AnySheet, field: str) -> AnySheet:
    """`Claw x2` is a Claw, and two of them in the Multiattack."""
    attacks = [
        resolve_attack(each, path(field, f"attacks[{index}]")) for index, each in enumerate(sheet.attacks)
    ]
    aids = [resolve_aid(each, path(field, f"aids[{index}]")) for index, each in enumerate(sheet.aids)]
    counted = [_counted(each.name) for each in attacks]
    if not sheet.multiattack and any(count > 1 for _, count in counted):
        plain = [each.name for each in attacks if _is_plain(each) and not each.ranged]
        routine = (
            each.name
            for each, (_, count) in zip(attacks, counted, strict=True)
            if count > 1 or each.name in plain
        )
        sheet = replace(sheet, multiattack=tuple(routine))
        attacks = [replace(each, name=name) for each, (name, _) in zip(attacks, counted, strict=True)]
    taken: set[str] = set()
    for listed, moves in (("attacks", attacks), ("aids", aids)):
        for index, move in enumerate(moves):
            if names.loose(move.name) in taken:
                at = path(field, f"{listed}[{index}].name")
                raise Invalid(f"another move is named {move.name!r}; give each its own name", field=at)
            taken.add(names.loose(move.name))
    return replace(sheet, attacks=tuple(attacks), aids=tuple(aids))


def _counted(text: str) -> tuple[str, int]:
    found = _COUNTED.fullmatch(text.strip())
    return (found[2], int(found[1] or found[3] or 1)) if found else (text, 1)


def _is_plain(move: Move) -> bool:
    is_limited = move.uses is not None or move.recharge or move.spend or move.level is not None
    return move.takes == "action" and not is_limited and getattr(move, "to_hit", None) is not None


def _pools(sheet: Sheet, field: str) -> dict[str, int | Pool]:
    slots = {
        name: Pool(size=count, per="day") for name, count in zip(SLOTS, sheet.slots, strict=False) if count
    }
    spell = names.Spellings((*SLOTS, TEMPORARY))
    pools: dict[str, int | Pool] = dict(slots)
    for name, written in names.respell(sheet.pools, spell, path(field, "pools")).items():
        pools[name] = pool = written if isinstance(written, Pool) else Pool(size=written)
        if pool.spent > pool.size:
            raise Invalid(
                f"the pool holds {pool.size}; give at most that", field=path(field, f"pools.{name}.spent")
            )
    return pools


def _check_references(sheet: Sheet, field: str) -> None:
    """The rows of a condition are its holder's, so they may name what another sheet has."""
    moves = (*sheet.attacks, *sheet.aids)
    own = written_out((*sheet.abilities, *(row for move in moves for row in move.abilities)))
    for name in (*(each.spend for each in moves), *(row.spend for row in own)):
        if name is not None:
            names.choose(name, sheet.pools, "a pool of this sheet", path(field, "pools"))
    for row in own:
        if row.do.use:
            names.choose(
                row.do.use,
                (*(move.name for move in moves), *USUAL_MOVES),
                "a move of this sheet",
                path(field, "abilities"),
            )
    highest = highest_slot(sheet)
    for move in moves:
        if move.slot and (move.level or 0) > highest:
            raise Invalid(
                f"{move.name} needs a slot of level {move.level}; give one", field=path(field, "slots")
            )
    if sum(1 for _ in every_row((sheet, *moves))) > limits.ABILITIES_PER_SHEET:
        raise Invalid(
            f"a sheet has at most {limits.ABILITIES_PER_SHEET} abilities in all; use fewer",
            field=path(field, "abilities"),
        )


def _routines(sheet: Sheet, field: str) -> str | tuple[tuple[str, ...], ...]:
    """A pool's name, or lists of steps. Each step is a move, or several with `or` between them."""
    written, plain = sheet.multiattack, [each.name for each in sheet.attacks if _is_plain(each)]
    if isinstance(written, str) and (pool := names.find(written, sheet.pools)):
        return pool
    if isinstance(written, int):
        if not plain:
            raise Invalid("the sheet has no plain attack to repeat; add one, or remove this", field=field)
        written = ((" or ".join(plain),) * written,) if written > 1 else ()
    elif isinstance(written, str):
        written = (tuple(re.split(r",|\+| and ", written)),)
    elif all(isinstance(each, str) for each in written):
        written = (tuple(map(str, written)),) if written else ()
    routines = tuple(
        tuple(_steps(sheet, (each,) if isinstance(each, str) else each, field)) for each in written
    )
    if len(routines) > limits.ROUTINES or any(len(each) > limits.ROUTINE_STEPS for each in routines):
        most = f"{limits.ROUTINES} routines of {limits.ROUTINE_STEPS} attacks"
        raise Invalid(f"a Multiattack has at most {most}; use fewer", field=field)
    return tuple(each for each in routines if each)


def _steps(sheet: Sheet, written: tuple[str, ...], field: str) -> Iterator[str]:
    known = [move.name for move in (*sheet.attacks, *sheet.aids)]
    for text in written:
        step, count = (
            (text, 1) if all(names.find(each, known) for each in choices_of(text, known)) else _counted(text)
        )
        chosen = (
            names.find(each.removesuffix("s"), known)
            or names.choose(each, known, "a move of this sheet", field)
            if not names.find(each, known)
            else names.choose(each, known, "a move", field)
            for each in choices_of(step, known)
        )
        yield from [" or ".join(chosen)] * count


def choices_of(step: str, known: list[str]) -> list[str]:
    return [step] if names.find(step, known) else step.split(" or ")
