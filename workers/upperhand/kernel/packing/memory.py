"""Lays records out in memory, so that they can point at each other."""

from collections.abc import Iterable
from ctypes import addressof, c_char
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upperhand.kernel.layout import LINE_BYTES, LINE_WORDS, WORD_BYTES, Cell, Record

Words = NDArray[np.int64]
Layout = type[Record]

# The blocks: cells that each trial starts afresh, what lasts through a run, and room that starts as zeros.
CHANGING, LASTING, ROOM = range(3)
_BLOCK_SHIFT = 56
_OFFSET = (1 << _BLOCK_SHIFT) - 1


class Place(int):
    """Where a record will be: its block in the top byte, and below that how many bytes into it."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return True

    def after(self, size: int) -> "Place":
        return Place(self + size)


Fields = dict[str, int]


class Image(NamedTuple):
    """The blocks in their order, without the room. The words at `links` are addresses from the start.

    Each of `extents` is so many records in a row, for a build that checks bounds.
    """

    words: Words
    links: Words
    starts: tuple[int, ...]
    extents: list[tuple[Place, Layout, int]]

    def index_of(self, place: Place) -> int:
        return self.starts[place >> _BLOCK_SHIFT] + (place & _OFFSET) // WORD_BYTES

    def load(self) -> Words:
        """A private copy, which starts a line, and whose addresses are real."""
        room = np.zeros(self.starts[-1] + LINE_WORDS, np.int64)
        spare = -(address := address_of(room)) % LINE_BYTES
        words = room[spare // WORD_BYTES :]
        words[: len(self.words)] = self.words
        words[self.links] += address + spare
        return words

    def is_like(self, other: "Image") -> bool:
        return (
            self.starts == other.starts
            and np.array_equal(self.words, other.words)
            and np.array_equal(self.links, other.links)
        )


def address_of(words: Words) -> int:
    """As `words.ctypes.data`, in a quarter of the time."""
    return addressof(c_char.from_buffer(words))  # type: ignore[arg-type]


class Memory:
    def __init__(self) -> None:
        self._blocks: tuple[list[int], list[int]] = ([], [])
        self._room_bytes = 0
        # Every field that is other than 0 in some record.
        self.used: set[str] = set()
        self._extents: list[tuple[Place, Layout, int]] = []

    def start_line(self, block: int = LASTING) -> None:
        """What is added next starts a line."""
        if rest := -len(self._blocks[block]) % LINE_WORDS:
            self.add_list([0] * rest, block)

    def changing_lines(self) -> list[Place]:
        """The lines of the changing block, to which nothing may be added after this."""
        self.start_line(CHANGING)
        return [Place(WORD_BYTES * word) for word in range(0, len(self._blocks[CHANGING]), LINE_WORDS)]

    def add_list(self, values: Iterable[int], block: int = LASTING) -> Place:
        # Even an empty list has an address of its own.
        cells = list(values) or [0]
        place = self._add_extent(block, Cell, len(cells))
        self._blocks[block].extend(cells)
        return place

    def add(self, layout: Layout, fields: Fields, block: int = LASTING) -> Place:
        """A new record. A field that is left out is 0."""
        return self.add_rows(layout, [fields], block)

    def add_rows(self, layout: Layout, rows: list[Fields], block: int = LASTING) -> Place:
        """New records in a row. Returns the first."""
        place, size = self._add_extent(block, layout, len(rows)), layout.BYTES
        self._blocks[block].extend([0] * (len(rows) * size // WORD_BYTES))
        for index, fields in enumerate(rows):
            self.fill(place + index * size, layout, fields)
        return place

    def add_room(self, records: int, layout: Layout = Cell, *, is_aligned: bool = False) -> Place:
        """Zeros that cost nothing until they are written to."""
        self._room_bytes += -self._room_bytes % LINE_BYTES * is_aligned
        place, records = Place(ROOM << _BLOCK_SHIFT | self._room_bytes), max(records, 1)
        self._extents.append((place, layout, records))
        self._room_bytes += records * layout.BYTES
        return place

    def fill(self, place: int, layout: Layout, fields: Fields) -> None:
        block, start = self._blocks[place >> _BLOCK_SHIFT], (place & _OFFSET) // WORD_BYTES
        index_of, use = layout.INDEXES, self.used.add
        for name, value in fields.items():
            block[start + index_of[name]] = value
            if value:
                use(name)

    def image(self) -> Image:
        self.start_line()
        values = self._blocks[CHANGING] + self._blocks[LASTING]
        starts = (0, len(self._blocks[CHANGING]), len(values), len(values) + self._room_bytes // WORD_BYTES)
        words = np.array(values, np.int64)
        links = np.array([index for index, value in enumerate(values) if type(value) is Place], np.int64)
        places = words[links]
        words[links] = WORD_BYTES * np.array(starts)[places >> _BLOCK_SHIFT] + (places & _OFFSET)
        return Image(words, links, starts, self._extents)

    def _add_extent(self, block: int, layout: Layout, records: int) -> Place:
        place = Place(block << _BLOCK_SHIFT | WORD_BYTES * len(self._blocks[block]))
        self._extents.append((place, layout, records))
        return place
