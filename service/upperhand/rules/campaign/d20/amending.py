"""Changing a `d20` character's sheet, and gaining levels. What is lost or spent stays so."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.campaign.d20.standing import made_whole, spent_renamed
from upperhand.rules.d20.between import full_hp
from upperhand.rules.d20.sheets.classes import CLASSES
from upperhand.rules.d20.sheets.resolve import resolve_sheet
from upperhand.rules.rulesets.fields import first_given
from upperhand.schemas import limits
from upperhand.schemas.campaign.character_commands import Amend
from upperhand.schemas.campaign.character_events import CharacterAmended, Gear
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Sheet

_INSTEAD = {
    "defense": "ac",
    "armor": "ac",
    "actions": "a sheet with a multiattack",
    "abilities": "a sheet",
    "pools": "a sheet",
}
_MOST = {"attacks": limits.ATTACKS_PER_SHEET, "aids": limits.AIDS_PER_SHEET}


def origin_of(written: Sheet) -> Sheet | None:
    """What a later level is built from. Hit points rise by as much as the class's do."""
    if written.class_ is None:
        return None
    return replace(written, build=None, hp=None, max_hp=None, hit_dice=None, dead=False, pools={})


def class_and_level(sheet: Sheet) -> tuple[str, int] | None:
    match (sheet.build or "").split():
        case ["level", level, name, *_] if name in CLASSES and level in map(str, range(1, 21)):
            return name, int(level)
    return None


def amend(character: Character, command: Amend) -> CharacterAmended:
    if foreign := first_given(command, tuple(_INSTEAD)):
        raise Invalid(f"this belongs to dice and cards; in d20 give {_INSTEAD[foreign]}", field=foreign)
    before = sheet = character.unhurt
    written = character.written
    if command.sheet:
        sheet = resolve_sheet(replace(command.sheet, name=command.sheet.name or before.name), "sheet")
        if sheet != made_whole(sheet) or not sheet.hp:
            raise Invalid(
                "give the sheet as it is when they are whole; for the rest, use hurt", field="sheet"
            )
        written = origin_of(command.sheet) or written
    if command.level:
        sheet = _at_level(sheet, written, command.level)
    most = command.max_hp or full_hp(sheet)
    sheet = replace(
        _with_moves(sheet, command),
        name=command.name or sheet.name,
        ac=sheet.ac if command.ac is None else command.ac,
        hp=most,
        max_hp=before.max_hp and most,
    )
    sheet = made_whole(resolve_sheet(sheet, ""))
    if sheet == before:
        raise Invalid(
            "nothing would change; give a name, a level, ac, max_hp, moves or a sheet", field="name"
        )
    return CharacterAmended(
        seq=0,
        name=sheet.name if sheet.name != before.name else None,
        sheet=sheet,
        written=written if written != character.written else None,
        was=Gear(name=before.name, sheet=before),
        spent=spent_renamed(character, sheet),
    )


def _with_moves(sheet: Sheet, command: Amend) -> Sheet:
    known = [move.name for move in (*sheet.attacks, *sheet.aids)]
    removed = {
        names.choose(name, known, f"a move of {sheet.name}", f"remove[{index}]")
        for index, name in enumerate(command.remove)
    }
    moves: dict[str, Any] = {}
    for kind, most in _MOST.items():
        whole, some = getattr(command, kind), getattr(command, f"set_{kind}")
        if whole is not None and some:
            raise Invalid(f"{kind} replaces them all; give one of the two", field=f"set_{kind}")
        new = {names.loose(move.name): move for move in some}
        if len(new) < len(some):
            raise Invalid("a move is given twice; give each its own name", field=f"set_{kind}")
        old = {names.loose(move.name): move for move in getattr(sheet, kind) if move.name not in removed}
        moves[kind] = tuple((old | new).values()) if whole is None else whole
        if len(moves[kind]) > most:
            raise Invalid(f"a sheet holds at most {most} {kind}; remove one", field=f"set_{kind}")
    return replace(_loosened(sheet), **moves)


def _loosened(sheet: Sheet) -> Sheet:
    """A Multiattack of any plain attacks as a number again, so that a new weapon has its part in it."""
    routines = sheet.multiattack
    if isinstance(routines, tuple) and routines:
        with suppress(Invalid):
            loose = replace(sheet, multiattack=len(routines[0]))
            return loose if resolve_sheet(loose, "").multiattack == routines else sheet
    return sheet


def _at_level(sheet: Sheet, written: Sheet | None, level: int) -> Sheet:
    """The build of the new level, but for whatever has been amended since it was last built."""
    built = class_and_level(sheet)
    if built is None:
        raise Invalid(
            f"{sheet.name} was not made from a class; give the new numbers as max_hp, moves or a sheet",
            field="level",
        )
    old, new = (
        made_whole(resolve_sheet(replace(written or Sheet(), class_=built[0], level=each), ""))
        for each in (built[1], level)
    )
    old, sheet, new = map(_loosened, (old, sheet, new))
    merged = {
        name: _merged(getattr(old, name), own, getattr(new, name)) for name, own in asdict(sheet).items()
    }
    most = min(limits.POINTS, max(1, full_hp(sheet) + full_hp(new) - full_hp(old)))
    merged.update(name=sheet.name, build=new.build, hit_dice=new.hit_dice, hp=most, max_hp=most)
    return resolve_sheet(Sheet(**merged), "")


def _merged(old: Any, own: Any, new: Any) -> Any:
    if own == old:
        return new
    if isinstance(own, Mapping):
        kept = {key: own.get(key) if own.get(key) != old.get(key) else new.get(key) for key in (*new, *own)}
        return {key: value for key, value in kept.items() if value is not None}
    if all(
        isinstance(items, tuple) and all(hasattr(each, "name") for each in items) for items in (old, own, new)
    ):
        return tuple(_merged(*map(_by_name, (old, own, new))).values())
    return own


def _by_name(items: Sequence[Any]) -> dict[tuple[str, int], Any]:
    """A trait may be several rows of one name."""
    called = [each.name for each in items]
    return {(each.name, called[:index].count(each.name)): each for index, each in enumerate(items)}
