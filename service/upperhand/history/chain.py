"""The hash chain that links a contest's events."""

import hashlib
import re
from collections.abc import Iterable

import msgspec
import rfc8785
from msgspec.structs import replace

from upperhand.schemas.play.events import ContestStarted, Event

_SORTED = msgspec.json.Encoder(order="sorted")
_BEYOND_THE_BMP = re.compile(b"[\xf0-\xf4]")


def hash_of(previous_hash: str, event: Event) -> str:
    """SHA-256 of the previous hash, then the event less its `hash` and `text` in RFC 8785 form."""
    canonical = _SORTED.encode(replace(event, hash=None, text=None))
    # Sorted JSON is far faster. It differs only in floats, which prices and `meta` alone hold, and in
    # the order of keys beyond the BMP, which the RFC sorts by UTF-16.
    has_floats = b'"meta":{' in canonical or (type(event) is ContestStarted and event.setup.world.prices)
    if has_floats or (not canonical.isascii() and _BEYOND_THE_BMP.search(canonical)):
        canonical = rfc8785.dumps(msgspec.json.decode(canonical))
    return hashlib.sha256(previous_hash.encode() + canonical).hexdigest()


def seal(
    events: Iterable[Event], previous_hash: str, time: str | None = None, by: str | None = None
) -> list[bytes]:
    """Set each event's `time`, `by` and `hash` in place, and return the JSON to store."""
    stored = []
    for event in events:
        event.time, event.by = time, by
        event.hash = previous_hash = hash_of(previous_hash, event)
        stored.append(msgspec.json.encode(event))
    return stored
