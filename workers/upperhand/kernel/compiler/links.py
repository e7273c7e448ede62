"""Lets compiled code follow plain Python records and lists, as `packing.graph` lays them out.

A record is the address of its fields, a word for each, and None is 0. A list is the address of its length,
its room and its items.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from upperhand.kernel.packing.graph import FIRST_ITEM, LENGTH, ROOM, Shape, fields_of

_WORD = ir.IntType(64)
_POINTER = _WORD.as_pointer()


class Link(types.Type):  # type: ignore[misc]
    def __init__(self, kind: type) -> None:
        self.kind = kind
        super().__init__(f"{kind.__module__}.{kind.__name__}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.none else None


class Listing(types.IterableType):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"list of {item}")

    @property
    def iterator_type(self) -> "Walk":
        return Walk(self)


class Walk(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        super().__init__(f"walk over {listing}", listing.item)


@register_model(Link)
@register_model(Listing)
class _Address(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _POINTER)


@register_model(Walk)
class _WalkModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, [("listing", kind.listing), ("index", types.EphemeralPointer(types.int64))]
        )


def _type_of(shape: Shape) -> Any:
    if isinstance(shape, tuple):
        return Listing(_type_of(shape[0]))
    return {int: types.int64, bool: types.boolean}.get(shape) or Link(shape)


@cache
def _fields(kind: type) -> dict[str, tuple[int, Any]]:
    return {name: (index, _type_of(shape)) for index, (name, shape) in enumerate(fields_of(kind))}


def _named(instruction: Any, name: str) -> Any:
    """Tells the optimiser that words of different names are different words."""
    add = instruction.module.add_metadata
    kind = add([name, add(["records"]), _WORD(0)])
    instruction.set_metadata("tbaa", add([kind, kind, _WORD(0)]))
    return instruction


def _load(builder: Any, start: Any, index: Any, kind: Any, name: str) -> Any:
    place = builder.gep(start, [index], inbounds=True)
    if isinstance(kind, Link | Listing):
        return _named(builder.load(builder.bitcast(place, _POINTER.as_pointer())), name)
    value = _named(builder.load(place), name)
    return builder.icmp_signed("!=", value, _WORD(0)) if kind == types.boolean else value


def _store(builder: Any, start: Any, index: Any, value: Any, name: str) -> None:
    value = builder.zext(value, _WORD) if isinstance(value.type, ir.IntType) else value
    place = builder.bitcast(builder.gep(start, [index], inbounds=True), value.type.as_pointer())
    _named(builder.store(value, place), name)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Link

    def generic_resolve(self, link: Link, name: str) -> Any:
        return _fields(link.kind).get(name, (0, None))[1]


@lower_getattr_generic(Link)
def _get(context: Any, builder: Any, link: Link, record: Any, name: str) -> Any:
    index, kind = _fields(link.kind)[name]
    return _load(builder, record, _WORD(index), kind, name)


@lower_setattr_generic(Link)
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    index, kind = _fields(signature.args[0].kind)[name]
    _store(builder, values[0], _WORD(index), context.cast(builder, values[1], signature.args[1], kind), name)


@lower_cast(types.NoneType, Link)
def _nothing(context: Any, builder: Any, source: Any, link: Link, value: Any) -> Any:
    return _POINTER(None)


@lower_builtin(operator.is_, Link, types.Any)
def _is(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    other = context.cast(builder, values[1], signature.args[1], signature.args[0])
    return builder.icmp_unsigned("==", values[0], other)


class _Items:
    """One list, in the code that is being written."""

    def __init__(self, builder: Any, listing: Listing, start: Any) -> None:
        self.builder, self.item, self.start = builder, listing.item, start

    def length(self, word: int = LENGTH) -> Any:
        return _load(self.builder, self.start, _WORD(word), types.int64, f"word {word} of {self.item}")

    def resize(self, length: Any) -> None:
        _store(self.builder, self.start, _WORD(LENGTH), length, f"word {LENGTH} of {self.item}")

    def get(self, index: Any) -> Any:
        place = self.builder.add(index, _WORD(FIRST_ITEM))
        return _load(self.builder, self.start, place, self.item, f"item of {self.item}")

    def put(self, index: Any, value: Any) -> None:
        _store(
            self.builder,
            self.start,
            self.builder.add(index, _WORD(FIRST_ITEM)),
            value,
            f"item of {self.item}",
        )


def _of_lists(key: object, *others: Any) -> Callable[[Callable[..., Any]], None]:
    """Registers the code of an operation. Its further arguments are an index, an item, or both."""

    def register(write: Callable[..., Any]) -> None:
        @lower_builtin(key, Listing, *[types.Any] * len(others))
        def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            items = _Items(builder, signature.args[0], values[0])
            wanted = [items.item if each is None else each for each in others]
            cast = map(context.cast, [builder] * len(others), values[1:], signature.args[1:], wanted)
            result = write(items, *cast)
            return context.get_dummy_value() if result is None else result

    return register


def _append(items: _Items, value: Any) -> None:
    length, builder = items.length(), items.builder
    # The steps keep within each list's room. This only keeps a fault of theirs inside the list.
    with builder.if_then(builder.icmp_signed("<", length, items.length(ROOM)), likely=True):
        items.put(length, value)
        items.resize(builder.add(length, _WORD(1)))


def _pop(items: _Items, index: Any = None) -> Any:
    builder = items.builder
    last = builder.sub(items.length(), _WORD(1))
    value = items.get(last if index is None else index)
    if index is not None:
        with cgutils.for_range(builder, last, start=index) as loop:
            items.put(loop.index, items.get(builder.add(loop.index, _WORD(1))))
    items.resize(last)
    return value


_of_lists(len)(_Items.length)
_of_lists(bool)(lambda items: items.builder.icmp_signed("!=", items.length(), _WORD(0)))
_of_lists(operator.getitem, types.int64)(_Items.get)
_of_lists(operator.setitem, types.int64, None)(_Items.put)
_of_lists("listing.append", None)(_append)
_of_lists("listing.clear")(lambda items: items.resize(_WORD(0)))
_of_lists("listing.pop")(_pop)
_of_lists("listing.pop", types.int64)(_pop)


def _typed(function: object, result: Callable[[Listing], Any]) -> None:
    def typer(listing: Any, index: Any = None, value: Any = None) -> Any:
        if not isinstance(listing, Listing):
            return None
        return result(listing)(listing, *(types.unliteral(each) for each in (index, value) if each))

    type_callable(function)(lambda context: typer)


_typed(len, lambda _: types.int64)
_typed(bool, lambda _: types.boolean)
_typed(operator.getitem, lambda listing: listing.item)
_typed(operator.setitem, lambda _: types.void)


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]
    key = Listing

    @bound_function("listing.append")
    def resolve_append(self, listing: Listing, arguments: Any, named: Any) -> Any:
        return types.void(listing.item)

    @bound_function("listing.clear")
    def resolve_clear(self, listing: Listing, arguments: Any, named: Any) -> Any:
        return types.void()

    @bound_function("listing.pop")
    def resolve_pop(self, listing: Listing, arguments: Any, named: Any) -> Any:
        return listing.item(*[types.int64] * len(arguments))


@lower_builtin("getiter", Listing)
def _begin(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    walk = context.make_helper(builder, signature.return_type)
    walk.listing, walk.index = values[0], cgutils.alloca_once_value(builder, _WORD(0))
    return walk._getvalue()


@lower_builtin("iternext", Walk)
@iternext_impl(RefType.UNTRACKED)
def _step(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    walk = context.make_helper(builder, signature.args[0], values[0])
    items, index = _Items(builder, signature.args[0].listing, walk.listing), builder.load(walk.index)
    result.set_valid(builder.icmp_signed("<", index, items.length()))
    with builder.if_then(result.is_valid()):
        result.yield_(items.get(index))
        builder.store(builder.add(index, _WORD(1)), walk.index)


def reader_of(kind: type) -> Any:
    """What compiled code calls to take an address for a record of this kind."""

    def at(typing_context: Any, address: Any) -> Any:
        return Link(kind)(types.int64), lambda context, builder, signature, values: builder.inttoptr(
            values[0], _POINTER
        )

    return intrinsic(at)
