"""Keeps Python's collector out of the way while numba is loaded or compiles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# numba makes several hundred thousand lasting objects, which the collector would otherwise walk again and
# again.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
