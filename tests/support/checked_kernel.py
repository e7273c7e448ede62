"""The kernel's test build: its source run uncompiled, with every read and write checked, and a trace."""

from bisect import bisect_right
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import NamedTuple

from upperhand.kernel import engine
from upperhand.kernel.compiled import exchange, loop
from upperhand.kernel.compiled.draws import signed
from upperhand.kernel.compiler import machine
from upperhand.kernel.layout import LANES, LINE_BYTES, WORD_BYTES, Byte, Cell, Record
from upperhand.kernel.reading import tally_of


class OutOfBounds(AssertionError):
    pass


class Exchange(NamedTuple):
    """One line of a trace. `left` is what the target has once it is settled."""

    round: int
    actor: int
    target: int
    margin: int
    left: int


class CheckedMemory:
    """A word can be reached only as the field that it was packed as, or from within its own list."""

    def __init__(self, packed, words):
        self.words, self.base = memoryview(words), words.ctypes.data
        self.constants = packed.build.constants
        self.tables = {table.ctypes.data: dict(enumerate(table.tolist())) for table in packed.tables}
        extents = sorted(packed.image.extents, key=lambda extent: extent[0])
        self.starts = [packed.image.index_of(place) for place, _, _ in extents]
        self.extents = [(layout.NAMES, count * len(layout.NAMES)) for _, layout, count in extents]

    def locate(self, address):
        """The word's index, its extent's number, and its field."""
        index, odd = divmod(address - self.base, WORD_BYTES)
        number = bisect_right(self.starts, index) - 1
        names, length = self.extents[number]
        if odd or not 0 <= index - self.starts[number] < length:
            raise OutOfBounds(f"word {index} is in no record")
        return index, number, names[(index - self.starts[number]) % len(names)]

    def index(self, address, name):
        index, _, found = self.locate(address)
        if found != name and (name, found) != ("value", "left"):
            raise OutOfBounds(f"word {index} is a {found}, and was taken for a {name}")
        return index

    def in_list(self, start, offset):
        if self.locate(start)[1] != self.locate(start + offset)[1]:
            raise OutOfBounds(f"{offset} bytes from its start is outside the list")
        return start + offset

    def record_type(self, layout):
        """What stands in for a record's class."""
        if layout is Byte:
            return SimpleNamespace(at=lambda start, index: SimpleNamespace(value=self.tables[start][index]))

        def field(name, offset):
            def read(record):
                return self.constants.get(name, self.words[self.index(record.address + offset, name)])

            def write(record, value):
                assert self.constants.get(name, value) == value, f"this build takes {name} to be constant"
                self.words[self.index(record.address + offset, name)] = value

            return property(read, write)

        def start(record, address, index=None):
            record.address = address if index is None else self.in_list(address, index * layout.BYTES)

        fields = {name: field(name, offset) for name, (_, offset) in layout.DTYPE.fields.items()}
        made = type(layout.__name__, (), {"__slots__": ("address",), "__init__": start, **fields})
        return SimpleNamespace(at=made, BYTES=layout.BYTES)

    def move_bytes(self, to, source, count):
        if count > LINE_BYTES:
            for address in (to, source):
                self.in_list(address, count - WORD_BYTES)
        to, source = (self.locate(address)[0] for address in (to, source))
        length = count // WORD_BYTES
        self.words[to : to + length] = self.words[source : source + length]

    def operations(self):
        """What stands in for each of `kernel.compiler.machine`, and for the records' classes."""
        record_type = cache(self.record_type)
        item = record_type(Cell).at

        def close_up(start, gone):
            values = [item(start, lane).value for lane in range(LANES + 1)]
            for lane in range(LANES):
                item(start, lane).value = values[lane + (values[lane] >= gone)]

        def folded_product(first, second):
            product = (first % 2**64) * (second % 2**64)
            return signed(product ^ product >> 64)

        return {
            Record: record_type,
            "address_of": lambda record: record.address,
            "move_bytes": self.move_bytes,
            "close_up": close_up,
            "lanes_at": lambda start: [item(start, lane).value for lane in range(LANES)],
            "shifted_in": lambda lanes, value: [*lanes[1:], value],
            "count_greater": lambda lanes, own: sum(each > own for each in lanes),
            "keep_rolled": lambda: None,
            "wrapping_sum": lambda first, second: signed(first + second),
            "wrapping_product": lambda first, second: signed(first * second),
            "folded_product": folded_product,
        }


def rebound(function, stand_ins, copies):
    """`function`, calling stand-ins for the machine's operations, as do all the steps that it calls."""
    if function not in copies:
        scope = dict(function.__globals__)
        copies[function] = FunctionType(function.__code__, scope)
        for name in function.__code__.co_names:
            value = scope.get(name)
            if name in stand_ins and value is getattr(machine, name):
                scope[name] = stand_ins[name]
            elif isinstance(value, type) and issubclass(value, Record):
                scope[name] = stand_ins[Record](value)
            elif isinstance(value, FunctionType):
                scope[name] = rebound(value, stand_ins, copies)
    return copies[function]


def run_checked(packed, seed, first, count=1):
    """The tally that `engine.run` gives with details, and the trace of every exchange."""
    words = packed.image.load()
    address = engine.ask(packed, words, seed, first, count, {})
    stand_ins, trace, copies = CheckedMemory(packed, words).operations(), [], {}
    settle = rebound(exchange.settle, stand_ins, copies)

    def traced(field, actor, target, action, reaction, margin, *rest):
        settle(field, actor, target, action, reaction, margin, *rest)
        trace.append(Exchange(field.round, actor.seat, target.seat, margin, target.left))

    copies[exchange.settle] = traced
    rebound(loop.play_trials, stand_ins, copies)(address)
    return tally_of(packed, words, count, details=True), trace
