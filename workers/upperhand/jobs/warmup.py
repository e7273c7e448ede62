"""Loading the kernel, which is most of the time that a small run in the shell takes."""

import gc
import os
from functools import cache
from importlib import import_module

from upperhand.kernel.compiler.collecting import OBJECTS_BETWEEN_COLLECTIONS, seldom_collecting

__all__ = ["OBJECTS_BETWEEN_COLLECTIONS", "warm_up", "warm_up_worker"]


@cache
def warm_up(*, may_compile: bool = True) -> None:
    """Import numba, and load the kernel's plainest build. Any other is loaded when a set-up first needs it.

    Whoever has a set-up in hand may not need that build, and so should not wait for it to compile.
    """
    # No linear algebra is done here, and the threads that numpy starts for it spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with seldom_collecting():
        engine = import_module("upperhand.kernel.engine")
        if may_compile or engine.is_compiled(engine.PLAINEST):
            engine.load()
        # Or all of it would be walked once more at exit.
        gc.freeze()


def warm_up_worker() -> None:
    """Load what is compiled. If the plainest build is not, it compiles while the worker takes jobs."""
    warm_up(may_compile=False)
    import_module("upperhand.jobs.loading").prepare_builds()
