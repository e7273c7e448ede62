"""Whether a Redis is fit to hold the data, and why it takes no writes."""

from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from upperhand.schemas.errors import Invalid, Unavailable
from upperhand.store.core.connection import AsyncRedis, SyncRedis, is_full
from upperhand.store.core.disk import disk_full, disk_refusal
from upperhand.store.core.scripts import Script

# Scripts with flags came with version 7.
OLDEST_MAJOR_VERSION = 7
# A write is on disk before it is acknowledged, and a full Redis refuses writes instead of forgetting.
SAFE_SETTINGS = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}

# Declared as a writer, so Redis refuses it whenever it would refuse a commit.
_PROBE = Script("#!lua\nreturn 0")


def lack_of_room(error: BaseException) -> Unavailable | None:
    """The refusal for an error of Redis that means no more room, in memory or on disk."""
    if isinstance(error, ResponseError) and "No space left" in str(error):
        return disk_full()
    if not is_full(error):
        return None
    return disk_refusal() or Unavailable(
        "Redis is out of memory and stored nothing; delete something, or raise its maxmemory",
        code="redis_full",
    )


async def why_full(redis: AsyncRedis) -> Unavailable | None:
    """Asked without writing anything."""
    try:
        await _PROBE(redis, [])
    except ResponseError as error:
        if refusal := lack_of_room(error):
            return refusal
        raise
    return None


def require_version(redis: SyncRedis) -> None:
    version = str(_info(redis).get("redis_version", OLDEST_MAJOR_VERSION))
    if int(version.partition(".")[0]) < OLDEST_MAJOR_VERSION:
        raise Invalid(
            f"this Redis is version {version}; upgrade it to {OLDEST_MAJOR_VERSION} or later",
            field="UPPERHAND_REDIS_URL",
        )


def durability_warning(redis: SyncRedis) -> str | None:
    """Names each setting under which acknowledged events can be lost."""
    info, found = _info(redis), dict[Any, Any]()
    if "aof_enabled" in info:
        found["appendonly"] = "yes" if info["aof_enabled"] else "no"
    if "maxmemory_policy" in info:
        found["maxmemory-policy"] = info["maxmemory_policy"]
    # Hosted services often forbid CONFIG.
    with suppress(ResponseError):
        found |= redis.config_get("appendfsync")
    weak = [name for name, safe in SAFE_SETTINGS.items() if found.get(name, safe) != safe]
    hidden = [name for name in SAFE_SETTINGS if name not in found]
    sentences = []
    if weak:
        has = ", ".join(f"`{name} {found[name]}`" for name in weak)
        sentences.append(f"This Redis can lose contests: it has {has}. Set {_safe(weak)}.")
    if hidden:
        sentences.append(f"This Redis hides some of its settings. See that it has {_safe(hidden)}.")
    return " ".join(sentences) or None


def _safe(names: list[str]) -> str:
    return ", ".join(f"`{name} {SAFE_SETTINGS[name]}`" for name in names)


def _info(redis: SyncRedis) -> dict[str, Any]:
    """Empty for a user who may not ask."""
    with suppress(ResponseError):
        return dict(redis.info())
    return {}
