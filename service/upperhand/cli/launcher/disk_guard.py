"""Keeps the private Redis alive on a full disk, by making it refuse writes as it does when out of memory."""

import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import redis

from upperhand.store.core.connection import SyncRedis
from upperhand.store.core.disk import has_room, reserve_bytes

log = logging.getLogger(__name__)

BALLAST_BYTES = 4 * 2**20
BALLAST_SLICES = 16


class DiskGuard:
    """`hold_writes` tells Redis to refuse writes, or to take them again.

    Another program can take the reserve too. So a ballast file holds some space, and gives it up a slice at a
    time, for Redis to note deletes in.
    """

    def __init__(self, folder: Path, ballast: Path, hold_writes: Callable[[bool], None]) -> None:
        self._folder, self._ballast, self._hold_writes = folder, ballast, hold_writes
        self._slice = min(BALLAST_BYTES, reserve_bytes(folder) // 2) // BALLAST_SLICES
        self._full: bool | None = None

    def look(self) -> None:
        full = not has_room(self._folder)
        if full and shutil.disk_usage(self._folder).free < self._slice // 2:
            self._shed_ballast()
        if full == self._full:
            return
        self._hold_writes(full)
        if full:
            log.error(
                "The disk is full: less than %s MiB is free under %s. Writes are refused until more is.",
                f"{reserve_bytes(self._folder) / 2**20:,.0f}",
                self._folder,
            )
        else:
            self._load_ballast()
            if self._full:
                log.warning("The disk has room again, and writes are taken.")
        self._full = full

    def reclaim(self, client: SyncRedis) -> None:
        """The append-only file shrinks only in a rewrite, which is no larger than the data is in memory."""
        if self._full:
            with suppress(redis.RedisError):
                info = client.info()
                if info["used_memory_dataset"] < min(
                    info["aof_current_size"], shutil.disk_usage(self._folder).free
                ):
                    client.bgrewriteaof()

    def _load_ballast(self) -> None:
        with suppress(OSError):
            size = self._slice * BALLAST_SLICES
            if not self._ballast.exists() or self._ballast.stat().st_size < size:
                # Random, since some file systems compress.
                self._ballast.write_bytes(os.urandom(size))

    def _shed_ballast(self) -> None:
        with suppress(OSError):
            os.truncate(self._ballast, max(0, self._ballast.stat().st_size - self._slice))
