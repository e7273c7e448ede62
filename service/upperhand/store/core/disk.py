"""The disk under the private Redis. Redis ends itself when a write does not fit, so writes stop earlier."""

import os
import shutil
import time
from functools import lru_cache
from math import inf
from pathlib import Path

from upperhand.schemas.errors import Unavailable
from upperhand.store.core import settings

# `upperhand serve` tells its children where its Redis keeps its files.
FOLDER_VARIABLE = "UPPERHAND_PRIVATE_REDIS_DIR"
RESERVE_BYTES = 128 * 2**20
SMALL_DISK_SHARE = 10
# Commands that come together share one look at the disk.
LOOK_SECONDS = 0.005


def reserve_bytes(folder: Path | str) -> int:
    """What is kept free, for deletes and for rewriting the append-only file."""
    usual = min(RESERVE_BYTES, shutil.disk_usage(folder).total // SMALL_DISK_SHARE)
    return settings.DISK_RESERVE_MIB.value_or(0) * 2**20 or usual


def has_room(folder: Path | str, size: int = 0) -> bool:
    return shutil.disk_usage(folder).free - size >= reserve_bytes(folder)


def disk_refusal(size: int = 0) -> Unavailable | None:
    """The refusal of `size` more bytes, if they do not fit. The disk of an outside Redis cannot be seen."""
    return disk_full() if size > _spare_bytes(time.monotonic() // LOOK_SECONDS) else None


@lru_cache(maxsize=1)
def _spare_bytes(_moment: float) -> float:
    folder = os.environ.get(FOLDER_VARIABLE)
    return shutil.disk_usage(folder).free - reserve_bytes(folder) if folder else inf


def disk_full() -> Unavailable:
    return Unavailable(
        "the disk that holds the data is full, so nothing new is stored; free some space on it. "
        "Reading and deleting still work",
        code="disk_full",
    )
