"""Lays records out in memory, so that they can point at each other."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel.records import WORD_BYTES, Layout

Words = NDArray[np.int64]


class Place(NamedTuple):
    """Where a record will be: so many words into the block that trials change, or into the other."""

    changes: bool
    word: int


Value = int | Place
Fields = dict[str, Value]


class Image(NamedTuple):
    """Both blocks, the changing one first. The words at `links` hold addresses counted from the start."""

    words: Words
    links: Words
    changing_words: int

    def index_of(self, place: Place) -> int:
        return place.word + (0 if place.changes else self.changing_words)

    def load(self) -> Words:
        """A private copy, whose addresses are real."""
        words = self.words.copy()
        words[self.links] += words.ctypes.data
        return words


class Memory:
    def __init__(self) -> None:
        self._blocks: dict[bool, list[Value]] = {True: [], False: []}

    def next_place(self, *, changes: bool = False) -> Place:
        return Place(changes, len(self._blocks[changes]))

    def add_list(self, values: Iterable[Value], *, changes: bool = False) -> Place:
        place = self.next_place(changes=changes)
        self._blocks[changes] += values
        return place

    def add(self, layout: Layout, fields: Fields, *, changes: bool = False) -> Place:
        """A new record. A field that is left out is 0."""
        place = self.add_list([0] * (layout.itemsize // WORD_BYTES), changes=changes)
        self.fill(place, layout, fields)
        return place

    def fill(self, place: Place, layout: Layout, fields: Fields) -> None:
        block, offsets = self._blocks[place.changes], layout.fields
        assert offsets is not None
        for name, value in fields.items():
            block[place.word + offsets[name][1] // WORD_BYTES] = value

    def image(self) -> Image:
        changing_words = len(self._blocks[True])
        numbers: list[int] = []
        links = []
        for value in self._blocks[True] + self._blocks[False]:
            if isinstance(value, Place):
                links.append(len(numbers))
                value = WORD_BYTES * (value.word + (0 if value.changes else changing_words))
            numbers.append(value)
        return Image(np.array(numbers, np.int64), np.array(links, np.int64), changing_words)
