"""JSON into structs, for every request body and file."""

import json
from functools import cache
from typing import Any, NoReturn, TypeVar, overload

import msgspec

from upperhand.formats.reading.coercion import conform, quoted
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid, Unreadable

T = TypeVar("T")

TOO_DEEP = f"nested more than {limits.NESTING_DEPTH} levels deep, which is the limit; flatten it"

_MENDS_BY_CHARACTER = {
    **dict.fromkeys("/#", "JSON has no comments"),
    **dict.fromkeys("'\u2018\u2019\u201c\u201d\u201e", 'put text in straight double quotes (")'),
    "`": "remove the Markdown fence around it",
    "+": 'leave out the plus sign, or put the number in quotes ("+3")',
    "\u00a0": "replace the no-break space with a plain one",
}


@overload
def decode_json(data: bytes, kind: type[T]) -> T: ...
@overload
def decode_json(data: bytes, kind: Any) -> Any: ...
def decode_json(data: bytes, kind: Any) -> Any:
    """Read JSON as `kind`, or raise `Unreadable` or `Invalid`."""
    # First, since msgspec would keep the last of two equal keys.
    raw = parse_json(data)
    try:
        return _decoder(kind).decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return convert(raw, kind)


@overload
def convert(raw: object, kind: type[T]) -> T: ...
@overload
def convert(raw: object, kind: Any) -> Any: ...
def convert(raw: object, kind: Any) -> Any:
    """Read plain dicts, lists and scalars as `kind`, or raise `Unreadable` or `Invalid`."""
    _check_text_and_depth(raw, 1)
    try:
        return _decoder(kind).decode(msgspec.json.encode(conform(raw, _shape(kind), "")))
    except msgspec.ValidationError as error:
        # What `conform` leaves to msgspec: patterns, dates and a struct's own checks.
        cause, _, path = str(error).partition(" - at `$")
        raise Invalid(cause, field=path.strip(".`") or None) from None


def parse_json(data: bytes) -> object:
    """JSON as plain values. A key given twice in one object is refused."""
    try:
        return _PLAIN.decode(data.decode(json.detect_encoding(data), "surrogatepass"))
    except json.JSONDecodeError as error:
        raise Unreadable(_syntax_message(error)) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"line {line} is not UTF-8 text; save or send it as UTF-8") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except ValueError:
        raise Unreadable("a number has thousands of digits; shorten it") from None


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


@cache
def _shape(kind: Any) -> msgspec.inspect.Type:
    return msgspec.inspect.type_info(kind)


def refuse_repeated_fields(data: bytes) -> None:
    """Of an object too large for `parse_json`. What its fields hold is not read."""
    seen: set[str] = set()

    def note(_: type, key: str) -> object:
        if key in seen:
            raise _given_twice(key)
        seen.add(key)
        return _Key()

    msgspec.json.decode(data, type=dict[_Key, msgspec.Raw], dec_hook=note)


class _Key:
    """A type that msgspec does not know, so that it shows each key to a hook."""


def _unique_pairs(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members: dict[str, object] = {}
    for key, value in pairs:
        if key in members:
            raise _given_twice(key)
        members[key] = value
    return members


def _given_twice(key: str) -> Invalid:
    return Invalid(f"{quoted(key)} is given twice in one object; keep one", code="duplicate_key")


def _refuse_constant(word: str) -> NoReturn:
    raise Unreadable(f"{word} is not JSON; write a finite number")


_PLAIN = json.JSONDecoder(object_pairs_hook=_unique_pairs, parse_constant=_refuse_constant)


def _syntax_message(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "there is nothing to read; expected JSON"
    found = error.doc[error.pos : error.pos + 1]
    before = error.doc[: error.pos].rstrip()
    if found in ("}", "]") and before.endswith(","):
        mend = "remove the comma before the closing bracket"
    elif not found:
        mend = "the text ends before its last bracket is closed"
    else:
        mend = _MENDS_BY_CHARACTER.get(found, error.msg[0].lower() + error.msg[1:].removesuffix(" at"))
    return f"broken JSON at line {error.lineno}, column {error.colno}: {mend}"


def _check_text_and_depth(value: object, depth: int) -> None:
    if isinstance(value, str):
        try:
            value.encode()
        except UnicodeEncodeError:
            detail = f"{quoted(value)} holds half of a surrogate pair; write the whole character"
            raise Unreadable(detail) from None
    elif isinstance(value, dict | list | tuple):
        if depth > limits.NESTING_DEPTH:
            raise Unreadable(TOO_DEEP)
        for member in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_text_and_depth(member, depth + 1)
