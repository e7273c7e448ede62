"""How the kernel is compiled, and where the result is kept."""

import hashlib
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

from upperhand.rules import arithmetic
from upperhand.rules.luck import cards, chance

Function = TypeVar("Function", bound=Callable[..., object])

# Nothing is allocated or raised in the loop, so it needs neither reference counts nor division checks.
_BARE = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def cache_dir() -> Path:
    """Named after every source that is compiled in: numba itself notices edits to one file only."""
    rules = (Path(inspect.getfile(module)) for module in (arithmetic, cards, chance))
    sources = b"".join(path.read_bytes() for path in (*sorted(Path(__file__).parent.glob("*.py")), *rules))
    root = os.environ.get("UPPERHAND_CACHE_DIR") or platformdirs.user_cache_dir("upperhand")
    return Path(root, "kernel", hashlib.sha256(sources).hexdigest()[:16])


def inlined(function: Function) -> Function:
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_BARE)(function))


def entry_point(function: Function) -> Function:
    """Callable from Python, free of the GIL, and cached."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_dir())
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, **_BARE)(function))
    finally:
        numba.config.CACHE_DIR = usual


for _, _rule in inspect.getmembers(arithmetic, inspect.isfunction):
    register_jitable(forceinline=True, **_BARE)(_rule)
