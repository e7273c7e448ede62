"""Stored records, each wrapped with the version of its format."""

from typing import TypeVar

import msgspec

from upperhand.schemas.base import FORMAT_VERSION
from upperhand.schemas.errors import Unavailable
from upperhand.store.core import upgrades

Value = TypeVar("Value")


class _Envelope(msgspec.Struct):
    format: int
    value: msgspec.Raw


_ENVELOPES = msgspec.json.Decoder(_Envelope)


def pack(value: object) -> bytes:
    return msgspec.json.encode({"format": FORMAT_VERSION, "value": value})


def unpack(data: bytes | str, kind: type[Value]) -> Value:
    envelope = _ENVELOPES.decode(data)
    check_format(envelope.format)
    return msgspec.json.decode(upgrades.record(envelope.value, kind), type=kind)


def check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise Unavailable(
            f"this was stored in format {version}, and this release reads up to {FORMAT_VERSION}; "
            "upgrade Upperhand",
            code="newer_format",
        )
