"""The exported log as a file: writing one, and reading one that cannot be trusted."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any

import msgspec
import rfc8785
from msgspec import Meta, Raw, Struct

from upperhand.formats.reading.coercion import quoted
from upperhand.formats.reading.decoding import parse_json, refuse_repeated_fields
from upperhand.history.chain import hash_of
from upperhand.schemas import limits
from upperhand.schemas.base import FORMAT_VERSION, RULES_VERSIONS, Name, Request
from upperhand.schemas.errors import Invalid, Unreadable
from upperhand.schemas.play.events import ContestStarted, Event

EVENT_BYTES = 16 * 2**20
TIME_CHARS = 40
CAUSE_CHARS = 400
# A file with more commas than this is first held to having a hash in every event, which bounds their number.
FEW_COMMAS = 1_000_000

SEPARATOR = b",\n"
CLOSING = b"\n]}\n"

_NOT_AN_EXPORT = "give the file that an `export` route answers with"
_ABSENT = object()
# Not strict, because some programs write 5 back as 5.0.
_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event, strict=False)


class BadLog(Invalid):
    """Names the first event that is not what it should be."""

    code = "bad_log"

    def __init__(self, seq: int, cause: str) -> None:
        cause = cause if len(cause) <= CAUSE_CHARS else f"{cause[:CAUSE_CHARS]}..."
        super().__init__(f"event {seq} {cause}; export the contest again, and leave the file unchanged")
        self.field = f"events[{seq - 1}]"
        self.seq = seq


class LogFile(Request, kw_only=True):
    """An export whose events have not been read yet."""

    format_version: int
    rules_version: int
    id: Annotated[str, Meta(max_length=limits.NAME_CHARS)] | None = None
    name: Name | None = None
    idempotency_key: str | int | None = None
    events: list[Raw]


class _Versions(Struct):
    format_version: Annotated[int, Meta(ge=1, le=2**53)]
    rules_version: Annotated[int, Meta(ge=1, le=2**53)] = 1


class _Hashed(Struct, gc=False):
    hash: Annotated[str, Meta(min_length=64)]


class _AllHashed(Struct):
    events: list[_Hashed]


def opening(source_id: str, rules_version: int = 1, name: str | None = None) -> bytes:
    """An export is this, its events with `SEPARATOR` between them, and `CLOSING`: one event a line."""
    header = {"format_version": FORMAT_VERSION, "rules_version": rules_version, "id": source_id}
    return msgspec.json.encode(header | {"name": name} if name else header)[:-1] + b',"events":[\n'


def open_log(data: bytes) -> LogFile:
    """Check all about a file but its events."""
    try:
        encoding = json.detect_encoding(data)
        # As text, a log with one emoji would take four times its length.
        text = data if encoding == "utf-8" else data.decode(encoding).encode()
        _check_versions(msgspec.json.decode(text, type=_Versions, strict=False))
        if text.count(b",") > FEW_COMMAS:
            msgspec.json.decode(text, type=_AllHashed)
        log = msgspec.json.decode(text, type=LogFile, strict=False)
        refuse_repeated_fields(text)
    except msgspec.ValidationError as error:
        if place := re.search(r"`\$\.events\[(\d+)\]", str(error)):
            raise BadLog(int(place[1]) + 1, "has no hash") from None
        raise Invalid(f"this is not an export: {str(error)[:CAUSE_CHARS]}; {_NOT_AN_EXPORT}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise Unreadable(f"this is not whole JSON ({cause}); {_NOT_AN_EXPORT}") from None
    if not log.events:
        raise BadLog(1, "is missing: the log is empty")
    return log


def _check_versions(versions: _Versions) -> None:
    if versions.format_version > FORMAT_VERSION:
        raise Invalid(
            f"this log is in a newer format, version {versions.format_version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade Upperhand",
            field="format_version",
            code="newer_format",
        )
    if versions.rules_version not in RULES_VERSIONS:
        raise Invalid(
            f"this log was played under rules version {versions.rules_version}, and this release plays "
            f"{', '.join(map(str, RULES_VERSIONS))}; use a release that plays those rules",
            field="rules_version",
            code="other_rules",
        )


def chained_events(log: LogFile) -> Iterator[Event]:
    """The events, less their `text`, up to the first that is malformed, out of place or off the chain."""
    previous_hash, stamp = "", None
    for seq, raw in enumerate(log.events, 1):
        event = read_event(raw, seq)
        if event.seq != seq:
            raise BadLog(seq, f"is missing: event {quoted(event.seq)} stands in its place")
        if type(event) is ContestStarted and event.rules_version != log.rules_version:
            raise BadLog(
                seq, f"has rules version {event.rules_version}, and the file says {log.rules_version}"
            )
        if (event.time, event.by) != stamp:
            _check_stamp(event)
            stamp = event.time, event.by
        try:
            previous_hash = hash_of(previous_hash, event)
        except rfc8785.CanonicalizationError:
            raise BadLog(seq, "holds a number that is too large to hash") from None
        if event.hash != previous_hash:
            raise BadLog(seq, "breaks the chain: its hash is not that of its content and the hash before it")
        yield event


def read_event(raw: Raw, seq: int) -> Event:
    """An event that holds all that was written, and nothing else, so that its hash covers the file."""
    if len(raw) > EVENT_BYTES:
        raise BadLog(seq, f"is larger than {EVENT_BYTES:,} bytes")
    written = bytes(raw)
    try:
        event = _EVENTS.decode(written)
        read = msgspec.json.encode(event)
        found = None if read == written else difference(written, read)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadLog(seq, f"is malformed: {error}") from None
    if found:
        raise BadLog(seq, f"is malformed: {found[0]} is {found[1]}, where an export has {found[2]}")
    event.text = None
    return event


def difference(one: bytes, other: bytes) -> tuple[str, str, str] | None:
    """Where two events in JSON first differ, `text` apart: the path, and what each has there."""
    left: Any = parse_json(one)
    right = msgspec.json.decode(other)
    return _difference(left | {"text": None}, right | {"text": None}, "")


def _difference(left: object, right: object, path: str) -> tuple[str, str, str] | None:
    if left == right:
        return None
    if isinstance(left, dict) and isinstance(right, dict):
        key = next(key for key in left | right if left.get(key, _ABSENT) != right.get(key, _ABSENT))
        name = key if key.isidentifier() and len(key) <= limits.NAME_CHARS else quoted(key)
        return _difference(left.get(key, _ABSENT), right.get(key, _ABSENT), f"{path}.{name}")
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return path[1:], f"a list of {len(left)}", f"a list of {len(right)}"
        index = next(index for index, item in enumerate(left) if item != right[index])
        return _difference(left[index], right[index], f"{path}[{index}]")
    return (
        path[1:],
        "absent" if left is _ABSENT else quoted(left),
        "none" if right is _ABSENT else quoted(right),
    )


def _check_stamp(event: Event) -> None:
    """No rule gives `time` and `by`, so they can only be held to their form."""
    if event.by is not None and not (len(event.by) <= limits.NAME_CHARS and event.by.isprintable()):
        raise BadLog(event.seq, f"is malformed: by is {quoted(event.by)}, which is no author")
    if event.time is not None and not _is_time(event.time):
        raise BadLog(event.seq, f"is malformed: time is {quoted(event.time)}, which is no RFC 3339 time")


def _is_time(text: str) -> bool:
    try:
        return len(text) <= TIME_CHARS and bool(msgspec.convert(text, datetime))
    except msgspec.ValidationError:
        return False
