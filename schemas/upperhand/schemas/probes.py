"""The answer of a probe."""

from typing import Literal

from upperhand.schemas.base import Record


class Health(Record):
    """Anything else than `ok` comes as a 503. While `compiling`, some job waits for the kernel."""

    status: Literal["ok"]
    compiling: bool = False
