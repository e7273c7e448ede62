"""The files that a command reads and writes."""

from pathlib import Path
from typing import BinaryIO

import click
import msgspec

from upperhand.schemas import limits

OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def read_file(file: BinaryIO) -> bytes:
    """At most one byte past the limit, which is enough to be refused."""
    return file.read(limits.BODY_BYTES + 1)


def read_roster(file: BinaryIO) -> bytes:
    return file.read(limits.ROSTER_BYTES + 1)


def check_output(out: Path | None, option: str, *inputs: BinaryIO | None) -> None:
    """Refuse, before the work is done, a file that cannot or should not be written."""
    if out is None:
        return
    if not out.parent.is_dir():
        raise click.BadParameter(f"the folder {str(out.parent)!r} does not exist", param_hint=option)
    if out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise click.BadParameter(
            "workbooks are not written; name a .csv file, which opens alike", param_hint=option
        )
    if any(file and Path(file.name).resolve() == out.resolve() for file in inputs):
        raise click.BadParameter("that would overwrite the input; name another file", param_hint=option)


def write_output(out: Path, content: bytes) -> None:
    try:
        out.write_bytes(content)
    except OSError as error:
        raise click.FileError(str(out), error.strerror) from error


def as_json_file(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
