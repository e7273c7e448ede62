"""Loading the kernel, which is most of the time that a small run in the shell takes."""

import gc
import os
from functools import cache
from importlib import import_module

# Loading makes several hundred thousand lasting objects, which the collector would otherwise walk again and
# again, and once more at exit.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


@cache
def warm_up() -> None:
    """Import numba, and compile the kernel or load it from its cache."""
    # No linear algebra is done here, and the threads that numpy starts for it spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        import_module("upperhand.kernel.engine").load()
        gc.freeze()
    finally:
        gc.set_threshold(*usual)
