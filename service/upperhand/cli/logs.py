"""Reading an exported log in the shell."""

from collections.abc import Iterator
from typing import IO

from upperhand.history.audit import Audited, audit
from upperhand.history.exports import open_log
from upperhand.schemas.errors import TooLarge

FILE_BYTES = 2**30


def audited(file: IO[bytes]) -> Iterator[Audited]:
    """The steps of an export, each once it is found sound."""
    data = file.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise TooLarge(f"the file is over {FILE_BYTES:,} bytes, which no export is; check its name")
    return audit(open_log(data))
