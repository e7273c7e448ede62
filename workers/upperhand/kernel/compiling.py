"""How the kernel is compiled, and where the result is kept."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
import platformdirs
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import register_jitable

from upperhand.rules import arithmetic
from upperhand.rules.luck import cards, chance

Function = TypeVar("Function", bound=Callable[..., object])

# Nothing is allocated or raised in the loop, so it needs neither reference counts nor division checks.
_BARE = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def cache_dir() -> Path:
    """Named after every source that is compiled in: numba itself notices edits to one file only."""
    rules = (Path(inspect.getfile(module)) for module in (arithmetic, cards, chance))
    sources = b"".join(path.read_bytes() for path in (*sorted(Path(__file__).parent.glob("*.py")), *rules))
    root = os.environ.get("UPPERHAND_CACHE_DIR") or platformdirs.user_cache_dir("upperhand")
    return Path(root, "kernel", hashlib.sha256(sources).hexdigest()[:16])


class _CacheByHash(UserProvidedCacheLocator):  # type: ignore[misc]
    """Leaves the source's own folder out of the path, so that equal copies share what one has compiled."""

    def get_cache_path(self) -> str:
        return str(cache_dir())

    @classmethod
    def from_function(cls, function: object, source: str) -> "_CacheByHash":
        return cls(function, source)


def inlined(function: Function) -> Function:
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_BARE)(function))


def entry_point(function: Function) -> Function:
    """Callable from Python, free of the GIL, and cached."""
    usual = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_CacheByHash.__name__}"
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, **_BARE)(function))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual


for _, _rule in inspect.getmembers(arithmetic, inspect.isfunction):
    register_jitable(forceinline=True, **_BARE)(_rule)
