"""Answers that are stored as well as sent, so that a repeated request gets the same bytes."""

from typing import Generic, TypeVar

import msgspec

Value = TypeVar("Value")


class Encoded(bytes, Generic[Value]):
    """The JSON of a `Value`."""


def encoded(value: Value) -> Encoded[Value]:
    return Encoded(msgspec.json.encode(value))
