"""Bounds `meta`, so that it stays small and is hashed alike by everyone who reads the log."""

import msgspec

from upperhand.schemas import limits
from upperhand.schemas.base import Metadata
from upperhand.schemas.errors import Invalid

# Beyond this, JavaScript and RFC 8785 lose digits.
LARGEST_EXACT = 2**53 - 1


def checked_meta(meta: Metadata, field: str) -> Metadata:
    if (size := len(msgspec.json.encode(meta))) > limits.META_BYTES:
        raise Invalid(
            f"this is {size:,} bytes of JSON, and the limit is {limits.META_BYTES:,}; keep less", field=field
        )
    _check(meta, field, 1)
    return meta


def _check(value: object, field: str, depth: int) -> None:
    if isinstance(value, int | float) and not abs(value) <= LARGEST_EXACT:
        raise Invalid(f"JSON keeps numbers exact up to {LARGEST_EXACT:,}; write it as text", field=field)
    if isinstance(value, dict | list) and depth > limits.META_DEPTH:
        raise Invalid(f"meta nests at most {limits.META_DEPTH} levels deep; flatten it", field=field)
    if isinstance(value, dict):
        for key, member in value.items():
            _check(member, f"{field}.{key}", depth + 1)
    elif isinstance(value, list):
        for index, member in enumerate(value):
            _check(member, f"{field}[{index}]", depth + 1)
