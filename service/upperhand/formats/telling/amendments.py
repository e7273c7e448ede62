"""What an amendment changed on a sheet, with the values."""

from collections.abc import Iterator, Sequence

import msgspec

from upperhand.formats.telling.wording import joined
from upperhand.rules.abilities.survey import labelled, pools_of
from upperhand.schemas.campaign.character_events import CharacterAmended
from upperhand.schemas.setup.sheets import Abilities, Move, Pool, Sheet


def amendment(event: CharacterAmended) -> str:
    """Such as `changes armor from 1 to 3 and gains Bow (damage 3, dice 1d6)`."""
    return joined(list(_clauses(event))) or "is left as they were"


def _clauses(event: CharacterAmended) -> Iterator[str]:
    """An event with no `was` does not say what was there before."""
    if event.sheet and event.was and event.was.sheet:
        yield from _stat_block_changes(event.was.sheet, event.sheet)
        return
    for field in ("name", "defense", "armor", "actions"):
        new, old = getattr(event, field), event.was and getattr(event.was, field)
        if new is not None and event.was is None:
            yield f"changes {field} to {new}"
        elif new is not None and _shown(new) != _shown(old):
            yield f"changes {field} from {_shown(old)} to {_shown(new)}"
    for kind in ("attacks", "aids"):
        if (moves := getattr(event, kind)) is not None and event.was is None:
            yield f"changes {kind} to {joined([_move(each) for each in moves]) or 'none'}"
        elif moves is not None:
            yield from _move_changes(kind, getattr(event.was, kind) or (), moves)
    for field in ("abilities", "pools"):
        if event.was and getattr(event, field) not in (None, getattr(event.was, field)):
            before, after = (_listed(getattr(each, field)) for each in (event.was, event))
            yield f"changes {field}" + f" from {before} to {after}" * (before != after)


def _listed(given: Abilities | dict[str, int | Pool]) -> str:
    if isinstance(given, dict):
        named = [f"{name} {pool.size}" for name, pool in pools_of(Sheet(pools=given)).items()]
    else:
        named = list(dict.fromkeys(label for label, _ in labelled(given)))
    return joined(named) or "none"


def _stat_block_changes(before: Sheet, after: Sheet) -> Iterator[str]:
    """A level changes much, so moves and the rest are only named."""
    if after.build and after.build != before.build:
        yield f"becomes a {after.build}"
    for field in ("name", "hp", "ac"):
        if (old := getattr(before, field)) != (new := getattr(after, field)):
            yield f"changes {field} from {old} to {new}"
    had, has = ({move.name: move for move in (*each.attacks, *each.aids)} for each in (before, after))
    was, now = (msgspec.to_builtins(each) for each in (before, after))
    told = ("name", "build", "hp", "max_hp", "ac", "attacks", "aids")
    fields = [name for name in was | now if name not in told and was.get(name) != now.get(name)]
    for verb, listed in (
        ("gains", [name for name in has if name not in had]),
        ("loses", [name for name in had if name not in has]),
        ("changes", [name for name in has if had.get(name, has[name]) != has[name]]),
        ("has new", [name.replace("_", " ") for name in fields]),
    ):
        if listed:
            yield f"{verb} {', '.join(listed)}"


def _move_changes(kind: str, before: Sequence[Move], after: Sequence[Move]) -> Iterator[str]:
    old = {move.name: move for move in before}
    for move in after:
        if (was := old.pop(move.name, None)) is None:
            yield f"gains {_move(move)}"
        elif was != move:
            yield f"changes {_move(was)} to {_move(move)}"
    yield from (f"loses {_move(move)}" for move in old.values())
    order = [move.name for move in after]
    kept = [move.name for move in before if move.name in order]
    if kept != [name for name in order if name in kept]:
        yield f"puts their {kind} in the order {joined(order)}"


def _move(move: Move) -> str:
    fields = msgspec.to_builtins(move)
    terms = [_term(field, value) for field, value in fields.items() if field != "name"]
    return f"{move.name} ({', '.join(terms)})" if terms else move.name


def _term(field: str, value: object) -> str:
    if isinstance(value, dict):
        return f"{field} {value['name']}"
    return {True: field, False: f"not {field}"}[value] if isinstance(value, bool) else f"{field} {value}"


def _shown(value: object) -> str:
    return "none" if value in (None, "") else str(value)
