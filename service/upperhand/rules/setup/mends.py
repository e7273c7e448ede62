"""Making edits in what a user wrote."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from upperhand.schemas.setup.reviews import Edit, Path

Written = TypeVar("Written", bound=msgspec.Struct)


def field_at(path: Path) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def mended(written: Written, edits: Iterable[Edit]) -> Written:
    plain = _plain(written)
    for edit in edits:
        *way, last = edit.path
        holder = plain
        for step in way:
            holder = holder[step] if isinstance(step, int) else holder.setdefault(step, {})
        if edit.value is None:
            holder.pop(last, None)
        else:
            holder[last] = _plain(edit.value)
    return msgspec.convert(plain, type(written))


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
