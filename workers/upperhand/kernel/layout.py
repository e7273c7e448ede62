"""How a record is laid out: a class lists its fields, and each takes one word of 64 bits.

Following an address takes one instruction where indexing a table takes four, and that halves the loop.
Compiled functions return a record's address, never the record, which numba would copy.
"""

from inspect import get_annotations
from typing import ClassVar, Self

import numpy as np

WORD_BYTES = 8
# So many words are compared at once, so some lists have that much room to spare.
LANES = 16
# What a trial has changed is put back in lines of so many words.
LINE_WORDS = 8
LINE_BYTES = LINE_WORDS * WORD_BYTES

# Where another record, or the first of a list, lies. It is 0 if there is none.
Address = int
# 0 or 1.
Flag = int


class Record:
    """Its fields lie in the order of its annotations, after those of the classes that it extends.

    A record `in_lines` is filled up to whole lines, so that each starts a line of the processor's cache.
    """

    NAMES: ClassVar[tuple[str, ...]] = ()
    INDEXES: ClassVar[dict[str, int]]
    BYTES: ClassVar[int]
    DTYPE: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls, *, in_lines: bool = False, word: type[np.integer] = np.int64) -> None:
        names = [name for each in cls.__mro__[::-1] if each is not Record for name in get_annotations(each)]
        cls.NAMES = (*names, *(f"unused_{index}" for index in range(-len(names) % LINE_WORDS * in_lines)))
        cls.INDEXES = {name: index for index, name in enumerate(cls.NAMES)}
        cls.DTYPE = np.dtype([(name, word) for name in cls.NAMES])
        cls.BYTES = cls.DTYPE.itemsize

    @classmethod
    def at(cls, address: Address, index: int = 0) -> Self:
        """The record at an address, or one of the list that starts there."""
        raise TypeError("only compiled code can follow an address")


class Cell(Record):
    """A trait, a counter, or one item of a list."""

    value: int


class Byte(Record, word=np.uint8):
    value: int
