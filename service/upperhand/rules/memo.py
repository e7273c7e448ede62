"""Keeps what was worked out from sheets and terms, since a job meets the same ones thousands of times."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Generic, TypeVar

import msgspec

Value = TypeVar("Value")

# What a value is taken to cost however short its key is: a hero given by class has many moves.
LEAST_BYTES = 1_000

# Structs that hold dicts have no hash, so things are told apart by all that they hold.
content_of = msgspec.msgpack.Encoder().encode


def hash_of(inputs: object) -> bytes:
    """Stands for something long that is part of many keys."""
    return blake2b(content_of(inputs), digest_size=16).digest()


class Memo(Generic[Value]):
    """What it gives is shared, and must not be changed. Threads may use one together.

    It forgets everything once its keys take `most_bytes`, which bounds values that grow with their keys.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._values: dict[bytes, Value] = {}

    def of(self, inputs: object, make: Callable[[], Value]) -> Value:
        """`inputs` must be all that `make` depends on."""
        key = content_of(inputs)
        value = self._values.get(key)
        if value is None:
            value = make()
            if self._bytes > self._most_bytes:
                self._values, self._bytes = {}, 0
            self._values[key] = value
            self._bytes += len(key) + LEAST_BYTES
        return value
