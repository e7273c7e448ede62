"""A trial's random numbers: `rules.luck.chance.TrialChance` in machine words."""

from upperhand.kernel.compiler.machine import folded_product, wrapping_product, wrapping_sum
from upperhand.kernel.layout import Byte
from upperhand.kernel.records import Field, Fighter, Move
from upperhand.rules.arithmetic import pick
from upperhand.rules.luck import chance

# Each word holds two purposes: the first in its high half, the next in its low half.
ORDER_WORD = chance.HALVES["initiative"] // 2
ROLLS_WORD = chance.HALVES["action"] // 2
SECOND_ROLLS_WORD = chance.HALVES["action_again"] // 2
TARGET_WORD = chance.HALVES["target"] // 2
FIRST_HANDFUL = chance.HALVES["damage"]
USUAL_FACES = 20


def signed(number: int) -> int:
    """The low 64 bits, as the kernel holds them."""
    return (number + 2**63) % 2**64 - 2**63


STRIDE, TWIST = signed(chance.STRIDE), signed(chance.TWIST)


def advance(stream: int, places: int) -> int:
    return wrapping_sum(stream, wrapping_product(places, STRIDE))


def word(stream: int, place: int) -> int:
    state = advance(stream, place)
    return folded_product(state, state ^ TWIST)


def high(drawn: int) -> int:
    return (drawn >> 32) & 0xFFFFFFFF


def low(drawn: int) -> int:
    return drawn & 0xFFFFFFFF


def thrown(totals: int, outcomes: int, fraction: int) -> int:
    """The total of a handful of dice, or a card, looked up by its outcome."""
    # The sum makes a word of the byte.
    return Byte.at(totals, pick(fraction, outcomes)).value + 0


def shown_by(field: Field, roller: Fighter | Move, fraction: int) -> int:
    """The die or card of a move, or of a fighter's initiative. A d20 needs no table, which spares a wait."""
    if field.draws_cards or field.has_other_dice:
        return thrown(roller.die, roller.die_outcomes, fraction)
    return 1 + pick(fraction, USUAL_FACES)
