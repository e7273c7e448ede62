"""What a caller may give: a path, a dict or a struct. Each is checked as the API would check it."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, runtime_checkable

import msgspec
from msgspec.structs import replace

from upperhand.formats.reading.decoding import convert
from upperhand.formats.reading.subjects import read_either
from upperhand.formats.rosters import is_setup_file
from upperhand.inprocess.errors import SetupWarning
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.batches import BatchSetup
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Contestant, Setup

T = TypeVar("T")
AnySetup = TypeVar("AnySetup", bound=Setup)

FilePath = str | os.PathLike[str]
Fields = Mapping[str, Any] | msgspec.Struct
Source = FilePath | bytes | Fields


@runtime_checkable
class Frame(Protocol):
    """A pandas `DataFrame`."""

    def to_csv(self, *, index: bool) -> str: ...


def table_bytes(source: FilePath | bytes | Frame) -> bytes:
    if not isinstance(source, Frame):
        return file_bytes(source, limits.ROSTER_BYTES)
    # An index with a name is a column, such as the characters' names.
    return source.to_csv(index=bool(getattr(getattr(source, "index", None), "name", None))).encode()


def file_bytes(source: FilePath | bytes, most: int = limits.BODY_BYTES) -> bytes:
    """At most one byte past the limit, which is enough to be refused."""
    if isinstance(source, bytes):
        return source
    with Path(source).open("rb") as file:
        return file.read(most + 1)


def subject_of(source: Source, kind: type[AnySetup]) -> AnySetup | Adventure:
    if type(source) in (kind, Adventure):
        # Not as a file: with its defaults spelt out it may be longer than the one that it came from.
        return (
            convert(plain(source), Adventure)
            if isinstance(source, Adventure)
            else convert(plain(source), kind)
        )
    if isinstance(source, str | os.PathLike):
        return read_either(file_bytes(source), os.fspath(source), kind)
    if isinstance(source, bytes):
        return read_either(source, "the set-up", kind)
    return read_either(msgspec.json.encode(plain(source)), "the set-up.json", kind)


def party_in(data: bytes, filename: str) -> tuple[Sequence[Contestant], BatchSetup] | None:
    """A set-up's first side and its terms. None for a roster."""
    if not is_setup_file(data, filename):
        return None
    written = read_either(data, filename, BatchSetup)
    if isinstance(written, Adventure) or not written.sides:
        raise Invalid("that file has no side to be the party; give a set-up or a roster", field="party")
    return written.sides[0].contestants, replace(written, name=None, sides=())


def either_field(subject: Setup | Adventure) -> dict[str, Setup | Adventure]:
    return {"adventure" if isinstance(subject, Adventure) else "contest": subject}


def checked(kind: type[T], fields: Mapping[str, object]) -> T:
    return convert(plain(fields), kind)


def plain(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_builtin)


def warn(texts: Iterable[str], calls_below: int = 0) -> None:
    """Shown at the line that called a public function. That calls this, or is so many calls above."""
    for text in texts:
        warnings.warn(text, SetupWarning, stacklevel=3 + calls_below)


def _builtin(value: Any) -> object:
    if hasattr(value, "tolist"):  # A number or a column of numpy or pandas.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise Invalid(f"a {type(value).__name__} cannot be read; use dicts, lists, text and numbers")
