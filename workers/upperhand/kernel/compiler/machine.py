"""The few machine operations that numba has no words for."""

from collections.abc import Callable
from functools import cache
from typing import Any, NewType

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from upperhand.kernel.layout import LANES, WORD_BYTES, Record

# `LANES` words, held in the processor's vector registers.
Lanes = NewType("Lanes", object)

_WORD, _DOUBLE_WORD = ir.IntType(64), ir.IntType(128)
_LANES = ir.VectorType(_WORD, LANES)
_LANE_NUMBERS = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LANES)


@cache
def reader_of(layout: np.dtype[np.void]) -> Any:
    """What compiled code calls in place of a record's `at`."""
    record = numba.from_dtype(layout)

    def at(typing_context: Any, *arguments: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address, *index = cgutils.unpack_tuple(builder, values[0])
            first = builder.inttoptr(address, context.get_value_type(record))
            return builder.gep(first, index) if index else first

        return record(types.StarArgTuple([types.int64] * len(arguments))), generate

    return intrinsic(at)


def _extreme(comparison: str) -> Any:
    """`min` or `max` of two words. numba compiles its own anew in each process."""

    def of(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.select(builder.icmp_signed(comparison, *arguments), *arguments)

        return types.int64(types.int64, types.int64), generate

    return intrinsic(of)


lesser, greater = _extreme("<"), _extreme(">")


def _floor_of(typing_context: Any, number: Any, divisor: Any) -> Any:
    """`//` by a number above 0. numba's own takes three branches, for signs and for 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sign = builder.ashr(arguments[0], _WORD(63))
        return builder.xor(builder.udiv(builder.xor(arguments[0], sign), arguments[1]), sign)

    return types.int64(types.int64, types.int64), generate


floor_of = intrinsic(_floor_of)


def _address_of(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], _WORD)

    return types.int64(record), generate


def _move_bytes(typing_context: Any, to: Any, source: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        ends = (builder.inttoptr(address, cgutils.voidptr_t) for address in arguments[:2])
        cgutils.raw_memmove(builder, *ends, arguments[2], 1)

    return types.void(types.int64, types.int64, types.int64), generate


def _close_up(typing_context: Any, start: Any, gone: Any) -> Any:
    """Of `LANES` rising values at once, each from `gone` on takes the value of the next."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        here, behind = (
            builder.inttoptr(builder.add(arguments[0], _WORD(offset)), _LANES.as_pointer())
            for offset in (0, WORD_BYTES)
        )
        own, following = (builder.load(each, align=WORD_BYTES) for each in (here, behind))
        # Or only the lanes that change are stored, and whoever reads one next has a long wait.
        _fence(builder)
        stays = builder.icmp_signed("<", own, _in_every_lane(builder, arguments[1]))
        builder.store(builder.select(stays, own, following), here, align=WORD_BYTES)

    return types.void(types.int64, types.int64), generate


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_LANES(None), value, _WORD(0))
    return builder.shuffle_vector(first, first, _LANE_NUMBERS(None))


def _lanes_at(typing_context: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], _LANES.as_pointer()), align=WORD_BYTES)

    return _LanesType()(types.int64), generate


def _shifted_in(typing_context: Any, lanes: Any, value: Any) -> Any:
    """Without the first value, and with this one last."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        onward = _LANE_NUMBERS(list(range(1, LANES + 1)))
        return builder.shuffle_vector(arguments[0], _in_every_lane(builder, arguments[1]), onward)

    return lanes(lanes, types.int64), generate


def _count_greater(typing_context: Any, lanes: Any, own: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_greater = builder.icmp_signed(">", arguments[0], _in_every_lane(builder, arguments[1]))
        return builder.ctpop(builder.zext(builder.bitcast(is_greater, ir.IntType(LANES)), _WORD))

    return types.int64(lanes, types.int64), generate


def _fence(builder: Any) -> None:
    """No instruction, but the compiler knows nothing of memory beyond it."""
    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)


def _keep_rolled(typing_context: Any) -> Any:
    """Stops a loop from being unrolled or vectorised, which for a few turns costs more than the loop."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _fence(builder)

    return types.void(), generate


def _wrapping_sum(typing_context: Any, first: Any, second: Any) -> Any:
    """numba's own sums must not overflow."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(*arguments)

    return types.int64(types.int64, types.int64), generate


def _wrapping_product(typing_context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.mul(*arguments)

    return types.int64(types.int64, types.int64), generate


def _folded_product(typing_context: Any, first: Any, second: Any) -> Any:
    """The two halves of an unsigned 128-bit product, one xor the other."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.mul(*(builder.zext(factor, _DOUBLE_WORD) for factor in arguments))
        return builder.trunc(builder.xor(product, builder.lshr(product, _DOUBLE_WORD(64))), _WORD)

    return types.int64(types.int64, types.int64), generate


address_of: Callable[[Record], int] = intrinsic(_address_of)
move_bytes: Callable[[int, int, int], None] = intrinsic(_move_bytes)
close_up: Callable[[int, int], None] = intrinsic(_close_up)
lanes_at: Callable[[int], Lanes] = intrinsic(_lanes_at)
shifted_in: Callable[[Lanes, int], Lanes] = intrinsic(_shifted_in)
count_greater: Callable[[Lanes, int], int] = intrinsic(_count_greater)
keep_rolled: Callable[[], None] = intrinsic(_keep_rolled)
wrapping_sum: Callable[[int, int], int] = intrinsic(_wrapping_sum)
wrapping_product: Callable[[int, int], int] = intrinsic(_wrapping_product)
folded_product: Callable[[int, int], int] = intrinsic(_folded_product)
