"""Lays plain Python records and lists out in memory, with all that they point to."""

from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, ClassVar, NamedTuple, Union, get_args, get_origin, get_type_hints

import numpy as np

from upperhand.kernel.layout import LINE_WORDS, WORD_BYTES
from upperhand.kernel.packing.memory import Image
from upperhand.rules.d20.records import Room, Scratch, Spare

# `int`, `bool`, a record's class, or in a tuple the shape of a list's items.
Shape = type | tuple["Shape"]
# The words of a list.
LENGTH, ROOM, FIRST_ITEM = range(3)


class Graph(NamedTuple):
    """The first `changing` words are those that play changes. `indexes` goes by the `id` of an object."""

    image: Image
    changing: int
    indexes: dict[int, int]


@cache
def fields_of(kind: type) -> list[tuple[str, Shape]]:
    """Those that compiled code can read."""
    hints = get_type_hints(kind, localns={"Table": str})
    return [(name, shape) for name, hint in hints.items() if (shape := _shape(hint))]


def _shape(hint: Any) -> Shape | None:
    origin, arguments = get_origin(hint), [each for each in get_args(hint) if each is not NoneType]
    if origin in (Union, UnionType):
        return _shape(arguments[0])
    if origin in (list, Room, Spare):
        item = _shape(arguments[0])
        return item and (item,)
    is_record = origin is not ClassVar and hasattr(hint, "__slots__") and hint is not Any
    return hint if hint in (int, bool) or (isinstance(hint, type) and is_record) else None


class _Plan(NamedTuple):
    values: Any
    size: int
    links: list[tuple[int, Shape]]
    changes: bool


@cache
def _plan(kind: type) -> _Plan:
    fields = fields_of(kind)
    links = [(index, shape) for index, (_, shape) in enumerate(fields) if shape not in (int, bool)]
    names = [name for name, _ in fields]
    values = attrgetter(*names) if len(names) > 1 else lambda record: [getattr(record, names[0])]
    return _Plan(values, len(names), links, getattr(kind, "changes", False))


def lay_out(root: object) -> Graph:
    # Until both blocks are whole, a place in the lasting one is written as its complement.
    changing: list[Any] = []
    lasting: list[Any] = [0] * FIRST_ITEM
    places: dict[int, int] = {}
    links: list[tuple[int, int]] = []
    waiting: list[tuple[Any, Shape, int]] = []

    def add(values: Any, changes: bool) -> int:
        block = changing if changes else lasting
        block += values
        return len(block) - len(values) if changes else ~(len(block) - len(values))

    def after(place: int, words: int) -> int:
        return place + words if place >= 0 else place - words

    def place_of(value: Any, shape: Shape) -> int:
        if not isinstance(shape, tuple):
            plan = _plan(shape)
            values = list(plan.values(value))
            place = add(values, plan.changes)
            for index, inner in plan.links:
                (changing if plan.changes else lasting)[index - plan.size] = 0
                if values[index] is not None:
                    waiting.append((values[index], inner, after(place, index)))
            return place
        is_flat = shape[0] in (int, bool)
        if isinstance(value, Spare):
            place = add([value.count, value.count] + [0] * value.count, False)
            for index in () if is_flat else range(value.count):
                if index in value:
                    waiting.append((value[index], shape[0], after(place, FIRST_ITEM + index)))
                else:
                    links.append((after(place, FIRST_ITEM + index), add([0] * _plan(shape[0]).size, False)))
            return place
        room = value.room if isinstance(value, Room) else len(value)
        if not room:
            return ~0
        items = [*value, *[0] * (room - len(value))] if is_flat else [0] * room
        place = add([len(value), room, *items], isinstance(value, Room) and not isinstance(value, Scratch))
        if not is_flat:
            waiting.extend(
                (item, shape[0], after(place, FIRST_ITEM + index)) for index, item in enumerate(value)
            )
        return place

    places[id(root)] = place_of(root, type(root))
    for value, shape, field in waiting:
        if id(value) not in places:
            places[id(value)] = place_of(value, shape)
        links.append((field, places[id(value)]))
    size = len(changing) + -len(changing) % LINE_WORDS
    words = np.array([*changing, *[0] * (size - len(changing)), *lasting], np.int64)
    ends = np.array(links, np.int64)
    fields, targets = np.where(ends < 0, size + ~ends, ends).T
    words[fields] = WORD_BYTES * targets
    indexes = {key: place if place >= 0 else size + ~place for key, place in places.items()}
    # Room for a copy of what changes follows the records.
    return Graph(Image(words, fields, (0, size, len(words), len(words) + size), []), size, indexes)
