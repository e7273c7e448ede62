"""Changing a stored character's name, gear and abilities. What this world hides or flattens is kept."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.outside_d20 import resolve_pools
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.campaign import pools
from upperhand.rules.campaign.renaming import renamed_moves, renamed_pools, respelled
from upperhand.rules.campaign.travel import unhurt_in
from upperhand.rules.rulesets import path
from upperhand.rules.rulesets.fields import within
from upperhand.rules.setup.admission import check_reputation
from upperhand.rules.setup.sheet_moves import with_abilities
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas import limits
from upperhand.schemas.campaign.character_commands import Amend
from upperhand.schemas.campaign.character_events import CharacterAmended, Gear
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Move, Sheet
from upperhand.schemas.setup.worlds import World

AnyMove = TypeVar("AnyMove", bound=Move)

_PLAIN_FIELDS = ("name", "defense", "armor", "actions")
_MOST = {"attacks": limits.ATTACKS_PER_SHEET, "aids": limits.AIDS_PER_SHEET}


def amend(character: Character, world: World, command: Amend) -> CharacterAmended:
    if replace(command, expected_version=None, reason=None) == Amend():
        raise Invalid(
            "nothing would change; give a name, a defense, armor, actions, moves, abilities or pools",
            field="name",
        )
    stored, seen = character.unhurt, unhurt_in(character, world)
    named = resolve_sheet(replace(seen, name=command.name, defense=command.defense or None), world, "")
    given = Gear(
        name=named.name,
        defense=named.defense or command.defense,
        armor=command.armor,
        actions=command.actions,
    )
    changes: dict[str, Any] = {field: getattr(given, field) for field in _PLAIN_FIELDS}
    if command.pools is not None:
        changes["pools"] = resolve_pools(replace(seen, pools=command.pools), "pools")
        seen = replace(seen, pools=changes["pools"])
    known = [move.name for move in (*stored.attacks, *stored.aids)]
    removed = {
        names.choose(name, known, f"a move of {character.name}", f"remove[{index}]")
        for index, name in enumerate(command.remove)
    }
    if command.abilities is not None:
        # Those that use a dormant attack stay, unless the attack is given others.
        shown = {
            None,
            *(each.name for each in seen.attacks),
            *removed,
            *(row.do.use for row in written_out(command.abilities)),
        }
        dormant = (row for row in written_out(stored.abilities) if row.do.use not in shown)
        changes["abilities"] = (*command.abilities, *dormant)
    for kind in _MOST:
        moves = _moves(kind, stored, seen, world, command, removed)
        is_given = getattr(command, kind) is not None or moves != getattr(stored, kind)
        changes[kind] = moves if is_given else None
    changes = {field: value for field, value in changes.items() if value is not None}
    after = replace(stored, **changes)
    _refuse_twins(after, command)
    fresh = without_spent_uses(with_abilities(after, world, ""))
    changes |= {field: getattr(fresh, field) for field in (*_MOST, "abilities", "pools") if field in changes}
    was: dict[str, Any] = {field: getattr(stored, field) for field in changes}
    return CharacterAmended(
        seq=0,
        **changes,
        was=Gear(**was),
        moves_spent=_spent_changes(character.moves_spent, after, renamed_moves(stored, after)),
        pools_spent=pools.changes_to(after, character.pools_spent, renamed=renamed_pools(stored, after)),
    )


def without_spent_uses(sheet: Sheet) -> Sheet:
    """As it is kept. The character counts today's uses, and what is gone from pools, apart from the sheet."""

    def fresh(move: AnyMove) -> AnyMove:
        return replace(move, spent=0) if move.per == "day" else move

    sheet = pools.with_spent(sheet, {})
    return replace(sheet, attacks=tuple(map(fresh, sheet.attacks)), aids=tuple(map(fresh, sheet.aids)))


def check_reputations(sheet: Sheet, field: str) -> None:
    """Refuse now an attack for which every contest would refuse the character."""
    for index, attack in enumerate(sheet.attacks):
        if attack.reputation and attack.skill:
            check_reputation(sheet, attack.skill, path(field, f"attacks[{index}].skill"))


def _moves(
    kind: str, stored: Sheet, seen: Sheet, world: World, command: Amend, removed: set[str]
) -> tuple[Move, ...]:
    whole, some = getattr(command, kind), getattr(command, f"set_{kind}")
    if whole is not None and some:
        raise Invalid(f"{kind} replaces them all; give one of the two", field=f"set_{kind}")
    field = kind if whole is not None else f"set_{kind}"
    _refuse_repeats(some, field)
    given: Sequence[Move] = some if whole is None else whole
    # One that this world hides or flattens may be given as it is stored, to say where it stands.
    foreign = [move for move in getattr(stored, kind) if move not in getattr(seen, kind)]
    places = [index for index, move in enumerate(given) if move not in foreign]
    written: dict[str, Any] = {"attacks": (), "aids": (), kind: tuple(given[index] for index in places)}

    def as_given(inner: str) -> str:
        return field + re.sub(r"^\[(\d+)", lambda at: f"[{places[int(at[1])]}", inner.removeprefix(kind))

    with within(as_given):
        resolved = resolve_sheet(replace(seen, abilities=(), **written), world, "")
        check_reputations(resolved, "")
    by_place = dict(zip(places, getattr(resolved, kind), strict=True))
    listed = [by_place.get(index, move) for index, move in enumerate(given)]
    _refuse_repeats(listed, field)
    old: dict[str, Move] = {names.fold(move.name): move for move in getattr(stored, kind)}
    here: dict[str, Move] = {names.fold(move.name): move for move in getattr(seen, kind)}
    new: dict[str, Move] = {}
    for move in listed:
        key = names.fold(move.name)
        # One that comes back as this world shows it was not meant to change.
        is_as_shown = key in here and replace(move, spent=here[key].spent) == here[key]
        new[key] = replace(old[key], spent=move.spent) if is_as_shown else move
    dormant = {key: move for key, move in old.items() if key not in here and key not in new}
    merged = old | new if whole is None else new | dormant
    moves = tuple(move for key, move in merged.items() if key in new or move.name not in removed)
    if len(moves) > _MOST[kind]:
        raise Invalid(
            f"a sheet holds at most {_MOST[kind]} {kind}, with those unused in this world; remove one",
            field=field,
        )
    return moves


def _refuse_repeats(moves: Sequence[Move], field: str) -> None:
    met: set[str] = set()
    for index, move in enumerate(moves):
        if names.fold(move.name) in met:
            raise Invalid(
                f"{move.name} is given twice; give each its own name", field=f"{field}[{index}].name"
            )
        met.add(names.fold(move.name))


def _refuse_twins(sheet: Sheet, command: Amend) -> None:
    attacks = {names.fold(attack.name) for attack in sheet.attacks}
    for aid in sheet.aids:
        if names.fold(aid.name) in attacks:
            field = next(
                each for each in ("set_aids", "aids", "set_attacks", "attacks") if getattr(command, each)
            )
            raise Invalid(f"{aid.name} would be both an attack and an aid; rename one", field=field)


def _spent_changes(before: Mapping[str, int], sheet: Sheet, renamed: Mapping[str, str]) -> dict[str, int]:
    """Today's uses stay spent, as far as the move still has them, unless it says how many are."""
    spent = respelled(before, renamed)
    after = {
        move.name: move.spent or min(spent.get(names.find(move.name, spent) or "", 0), move.uses or 0)
        for move in (*sheet.attacks, *sheet.aids)
        if move.per == "day"
    }
    return {
        name: change for name in (*before, *after) if (change := after.get(name, 0) - before.get(name, 0))
    }
