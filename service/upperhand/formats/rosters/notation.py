"""Moves, conditions, plans and terms in one cell: `Breath 6d6 (targets all, recharge 2); Bite 1d8`.

The words in brackets are the fields of a set-up, so whatever a set-up gains, a cell can say.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from upperhand.formats.dice.printed import without_averages
from upperhand.formats.reading.coercion import nearest, quoted
from upperhand.formats.reading.decoding import convert, parse_json
from upperhand.formats.rosters import cells
from upperhand.schemas.errors import Invalid, Unreadable
from upperhand.schemas.setup.setups import PlanLine, When
from upperhand.schemas.setup.sheets import Aid, Attack, Condition
from upperhand.schemas.setup.worlds import World

T = TypeVar("T")
AnyMove = TypeVar("AnyMove", Attack, Aid)

BRACKETS_DEEP = 3

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf'{_QUOTED}|[();,\n]|[^"();,\n]+|"')
_QUOTED_FIRST = re.compile(rf"({_QUOTED})(.*)")
_DICE_START = re.compile(r"(?<= )\d*[dw]\d", re.IGNORECASE)
_NUMBER_LAST = re.compile(r"(?<= )\d+(?: [^\W\d]+){0,2}$")
_BONUS = re.compile(r"(?:^| )[+-] ?\d")
_PLAIN = re.compile(r"[^\W\d_]+(?:[ '\u2019-][^\W\d_]+)*|[\dd+]+")
_CONDITION_FIELDS = ("inflicts", "grants")
_PLAN_FIELDS = ("target", *When.__struct_fields__)


class _Item(NamedTuple):
    """Some words, and the items in the brackets after them."""

    words: list[str]
    inner: list["_Item"]

    @property
    def head(self) -> str:
        return cells.tidy("".join(self.words))


def moves_in(cell: str, kind: type[AnyMove], world: World) -> tuple[AnyMove, ...]:
    """`Bite 1d8+2 (skill Jaws)`. The amount is an attack's damage, or what an aid heals."""
    moves = []
    for item in _items(without_averages(cell) if "(" in cell else cell):
        name, amount = _name_and_amount(item.head)
        fields = {"name": name, **_fields(item.inner, kind.__struct_fields__)}
        if amount:
            points, dice = cells.damage_in(amount, world)
            fields = {"damage" if kind is Attack else "heals": points, "dice": dice} | fields
        moves.append(convert(fields, kind))
    return tuple(moves)


def conditions_in(cell: str) -> tuple[Condition, ...]:
    """`Blessed (rounds 3, modifier +1)`"""
    return tuple(convert(_condition(item.head, item.inner), Condition) for item in _items(cell))


def plan_in(cell: str) -> tuple[PlanLine, ...]:
    """`flee (self at most 20); Breath (foes at least 3); Bite (target weakest)`"""
    lines = []
    for item in _items(cell):
        when = _fields(item.inner, _PLAN_FIELDS)
        does = {"flee": True} if item.head.casefold() == "flee" else {"use": _text(item.head)}
        lines.append(convert({**does, "target": when.pop("target", None), "when": when}, PlanLine))
    return tuple(lines)


def fields_in(cell: str, kind: type[T]) -> T:
    """`target weakest; effort 2; effort from (BE, ME)`"""
    return convert(_fields(_items(cell), [field.name for field in msgspec.structs.fields(kind)]), kind)  # type: ignore[arg-type]


def moves_text(moves: Iterable[Attack | Aid]) -> str:
    written = []
    for move in moves:
        fields = msgspec.to_builtins(move)
        points = fields.pop("damage" if isinstance(move, Attack) else "heals", None)
        amount = fields.pop("dice", points)
        written.append(_item_text(move.name, fields, "" if amount is None else f" {amount}"))
    return "; ".join(written)


def conditions_text(conditions: Iterable[Condition]) -> str:
    return "; ".join(_item_text(each.name, msgspec.to_builtins(each)) for each in conditions)


def plan_text(plan: Iterable[PlanLine]) -> str:
    return "; ".join(
        _item_text(line.use or "flee", {"target": line.target, **msgspec.to_builtins(line.when)})
        for line in plan
    )


def fields_text(fields: Mapping[str, Any], separator: str = "; ") -> str:
    return separator.join(_field_text(key, value) for key, value in fields.items() if value is not None)


def _items(cell: str) -> list[_Item]:
    levels = [[_Item([], [])]]
    for token in _TOKEN.findall(cell):
        if token == "(":
            if len(levels) > BRACKETS_DEEP:
                raise Invalid(f"brackets go at most {BRACKETS_DEEP} deep; remove some")
            levels.append([_Item([], [])])
        elif token == ")":
            if len(levels) == 1:
                raise Invalid("a bracket is closed that was never opened; remove it")
            inner = levels.pop()
            levels[-1][-1].inner.extend(each for each in inner if each.head)
        elif token in ";,\n":
            levels[-1].append(_Item([], []))
        else:
            levels[-1][-1].words.append(token)
    if len(levels) > 1:
        raise Invalid("a bracket is never closed; close it")
    return [item for item in levels[0] if item.head or item.inner]


def _text(written: str) -> str:
    if not re.fullmatch(_QUOTED, written):
        return written
    try:
        return str(parse_json(written.encode()))
    except Unreadable:
        raise Invalid(f"{quoted(written)} has a stray backslash; write two for one") from None


def _name_and_amount(head: str) -> tuple[str, str]:
    if match := _QUOTED_FIRST.fullmatch(head):
        return _text(match[1]), match[2].strip()
    amount = _DICE_START.search(head) or _NUMBER_LAST.search(head)
    name, rest = (head[: amount.start()].rstrip(" :"), head[amount.start() :]) if amount else (head, "")
    if _BONUS.search(name):
        raise Invalid(
            f"{quoted(head)} has a bonus, which belongs under skills; write 'Bite 1d6 (skill Bite)'"
        )
    if not name or name[0].isdecimal():
        raise Invalid(f"{quoted(head)} does not start with a name; write 'Bite 1d6; Claw 1d4'")
    return name, rest


def _condition(head: str, inner: list[_Item]) -> dict[str, object]:
    if not inner:
        raise Invalid(f"{quoted(head)} needs its effect in brackets, such as '(rounds 2, modifier -1)'")
    return {"name": _text(head), **_fields(inner, Condition.__struct_fields__)}


def _fields(items: list[_Item], known: Iterable[str]) -> dict[str, object]:
    spellings = {name.replace("_", " "): name for name in sorted(known, key=len, reverse=True)}
    fields: dict[str, object] = {}
    for item in items:
        key, value = _key_and_value(item.head, spellings)
        if key in fields:
            raise Invalid(f"{key} is given twice; keep one")
        if key in _CONDITION_FIELDS:
            fields[key] = _condition(value, item.inner)
        else:
            fields[key] = [_text(each.head) for each in item.inner] or _text(value) or True
    return fields


def _key_and_value(head: str, spellings: Mapping[str, str]) -> tuple[str, str]:
    """`uses 3` or `3 uses`. A word alone is a flag, which `not` turns off."""
    spaced = head.replace("_", " ")
    for spelling, key in spellings.items():
        if match := re.fullmatch(rf"(?i){spelling}(?:[ :=]+(.*))?|(\d+|not?) {spelling}", spaced):
            return key, head[slice(*match.span(1))] if match[1] else (match[2] or "").casefold().rstrip("t")
    guess = nearest(spaced.partition(" ")[0], spellings)
    mend = f"did you mean {guess!r}?" if guess else f"use {', '.join(sorted(spellings))}"
    raise Invalid(f"{quoted(head)} is not known here; {mend}")


def _word(value: object) -> str:
    return (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and not _PLAIN.fullmatch(value)
        else str(value)
    )


def _item_text(name: str, fields: Mapping[str, Any], amount: str = "") -> str:
    inner = fields_text({key: value for key, value in fields.items() if key != "name"}, ", ")
    return _word(name) + amount + (f" ({inner})" if inner else "")


def _field_text(key: str, value: Any) -> str:
    spelling = key.replace("_", " ")
    if isinstance(value, bool):
        return spelling if value else f"not {spelling}"
    if isinstance(value, dict):
        return f"{spelling} {_item_text(value['name'], value)}"
    if isinstance(value, list | tuple):
        return f"{spelling} ({', '.join(map(_word, value))})"
    return f"{spelling} {_word(value)}"
