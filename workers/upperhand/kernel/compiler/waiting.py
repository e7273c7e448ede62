"""Whether this process waits for a build to be compiled. Asking imports nothing heavy."""

from collections.abc import Iterator
from contextlib import contextmanager

_awaited: list[str] = []


def is_compiling() -> bool:
    return bool(_awaited)


@contextmanager
def awaiting(build_name: str) -> Iterator[None]:
    _awaited.append(build_name)
    try:
        yield
    finally:
        _awaited.remove(build_name)
