"""A trial's random numbers: `rules.chance.TrialChance` in machine words."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from upperhand.kernel.compiling import inlined
from upperhand.kernel.tables import Table
from upperhand.rules.arithmetic import pick
from upperhand.rules.chance import HALVES, PLACES_PER_SEAT, STRIDE, TWIST

# Each word holds two purposes: the first in its high half, the next in its low half.
ORDER_WORD = HALVES["initiative"] // 2
ROLLS_WORD = HALVES["action"] // 2
TARGET_WORD = HALVES["target"] // 2
FIRST_HANDFUL = HALVES["damage"]

_WORD, _DOUBLE_WORD = ir.IntType(64), ir.IntType(128)


def _advance(typing_context: Any, key: Any, places: Any) -> Any:
    """The key of the same stream, so many places on. Unlike numba's own sums, this one may wrap."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(arguments[0], builder.mul(arguments[1], _WORD(STRIDE)))

    return types.int64(types.int64, types.int64), generate


def _bits(typing_context: Any, key: Any) -> Any:
    """The word where a stream now stands. It takes a 128-bit product, which numba has no type for."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = (arguments[0], builder.xor(arguments[0], _WORD(TWIST)))
        product = builder.mul(*(builder.zext(factor, _DOUBLE_WORD) for factor in factors))
        return builder.trunc(builder.xor(product, builder.lshr(product, _DOUBLE_WORD(64))), _WORD)

    return types.int64(types.int64), generate


advance, bits = intrinsic(_advance), intrinsic(_bits)


@inlined
def turn_stream(round_stream: int, seat: int) -> int:
    stream: int = advance(round_stream, seat * PLACES_PER_SEAT)
    return stream


@inlined
def word(stream: int, place: int) -> int:
    drawn: int = bits(advance(stream, place))
    return drawn


@inlined
def high(drawn: int) -> int:
    return (drawn >> 32) & 0xFFFFFFFF


@inlined
def low(drawn: int) -> int:
    return drawn & 0xFFFFFFFF


@inlined
def thrown(sums: Table, offset: int, outcomes: int, fraction: int) -> int:
    """The total of a handful of dice, or a card, looked up by its outcome."""
    total: int = sums[offset + low(pick(fraction, outcomes))]
    return total
