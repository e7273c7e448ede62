"""How much memory the private Redis may take."""

import os
from contextlib import suppress
from pathlib import Path

from upperhand.store.core import settings

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def max_memory() -> int:
    """In bytes: half of the machine's or the container's, since a rewrite of its file may double it."""
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            memory = min(memory, int(Path(path).read_text()))
    return settings.REDIS_MIB.value_or(memory // 2 // 2**20) * 2**20
