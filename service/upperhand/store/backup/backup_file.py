"""The backup file: gzip around MessagePack records, each preceded by its length.

It holds keys as the arguments of plain commands, so it suits any Redis or Valkey, unlike their own dumps.
"""

import gzip
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from typing import BinaryIO, Literal

import msgspec
from msgspec import Struct

from upperhand.schemas.base import FORMAT_VERSION
from upperhand.schemas.errors import Invalid, Unreadable

MAGIC = b"Upperhand backup\n"
LENGTH_BYTES = 4
RECORD_BYTES = 2**30

Kind = Literal["string", "hash", "set", "zset", "list", "stream"]


class Header(Struct, tag="header"):
    format_version: int
    created: str


class Piece(Struct, tag="piece"):
    """Part of a key. Each row is what follows the key in one write. `expires_ms` is Unix time, or 0."""

    key: bytes
    kind: Kind
    rows: list[list[bytes]]
    expires_ms: int = 0


class Trailer(Struct, tag="trailer"):
    keys: int


def framed(record: Header | Piece | Trailer) -> bytes:
    data = msgspec.msgpack.encode(record)
    return len(data).to_bytes(LENGTH_BYTES) + data


def frames(file: BinaryIO | BufferedIOBase) -> Iterator[Header | Piece | Trailer]:
    decoder: msgspec.msgpack.Decoder[Header | Piece | Trailer] = msgspec.msgpack.Decoder(
        Header | Piece | Trailer
    )
    while length := file.read(LENGTH_BYTES):
        yield decoder.decode(file.read(min(int.from_bytes(length), RECORD_BYTES)))


def write_backup(file: BinaryIO, created: str, pieces: Iterator[Piece]) -> set[bytes]:
    """Returns the keys that were written."""
    keys = set()
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed:
        packed.write(MAGIC + framed(Header(FORMAT_VERSION, created)))
        for piece in pieces:
            keys.add(piece.key)
            packed.write(framed(piece))
        packed.write(framed(Trailer(len(keys))))
    return keys


def read_backup(file: BinaryIO) -> Iterator[Piece]:
    """The pieces in order. Only when this ends without an error is the file known to be whole."""
    keys, trailer = set(), None
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            if packed.read(len(MAGIC)) != MAGIC:
                raise _damaged("it does not begin as one")
            for record in frames(packed):
                if isinstance(record, Header):
                    _check_format(record)
                elif isinstance(record, Trailer):
                    trailer = record
                else:
                    keys.add(record.key)
                    yield record
    except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, UnicodeError) as error:
        raise _damaged(str(error)) from None
    if trailer != Trailer(len(keys)):
        raise _damaged("part of it is missing")


def _check_format(header: Header) -> None:
    if header.format_version > FORMAT_VERSION:
        raise Invalid(
            f"this backup is in a newer format, version {header.format_version}, and this release reads up "
            f"to {FORMAT_VERSION}; upgrade Upperhand",
            code="newer_format",
        )


def _damaged(cause: str) -> Unreadable:
    return Unreadable(f"this is not a whole backup ({cause}); give a file that `upperhand backup` wrote")
