"""Whether a Redis is fit to hold the data, and why it takes no writes."""

from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from upperhand.schemas.errors import Invalid, Unavailable
from upperhand.store.core import names
from upperhand.store.core.connection import AsyncRedis, SyncRedis, is_full
from upperhand.store.core.disk import disk_full, disk_refusal
from upperhand.store.core.scripts import Script

# Scripts with flags came with version 7.
OLDEST_MAJOR_VERSION = 7
# A write is on disk before it is acknowledged, and a full Redis refuses writes instead of forgetting.
SAFE_SETTINGS = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
# A Redis that syncs once a second may happen to have synced one write, but not so many in a row.
SYNC_PROBES = 4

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


def require_supported(redis: SyncRedis) -> None:
    """Refuse an old Redis, and a cluster. HELLO tells of both, and no ACL can forbid it."""
    try:
        reply: Any = redis.execute_command("HELLO")  # type: ignore[no-untyped-call]
        hello = dict(zip(reply[::2], reply[1::2], strict=True))
        version, mode = hello[b"version"].decode(), hello[b"mode"].decode()
    except ResponseError:  # HELLO came with version 6.
        version, mode = str(_info(redis).get("redis_version", OLDEST_MAJOR_VERSION)), "standalone"
    if int(version.partition(".")[0]) < OLDEST_MAJOR_VERSION:
        detail = f"this Redis is version {version}; upgrade it to {OLDEST_MAJOR_VERSION} or later"
        raise Invalid(detail, field="UPPERHAND_REDIS_URL")
    if mode != "standalone":
        detail = f"this Redis runs in {mode} mode, which Upperhand cannot use; name a single primary"
        raise Invalid(detail, field="UPPERHAND_REDIS_URL")


def durability_settings(redis: SyncRedis) -> dict[str, str]:
    """Its values for the `SAFE_SETTINGS`, as far as it shows them. A usual ACL forbids INFO and CONFIG."""
    info, found = _info(redis), dict[Any, Any]()
    if "aof_enabled" in info:
        found["appendonly"] = "yes" if info["aof_enabled"] else "no"
    if "maxmemory_policy" in info:
        found["maxmemory-policy"] = info["maxmemory_policy"]
    with suppress(ResponseError):
        found |= redis.config_get(*SAFE_SETTINGS)
    return found if "appendfsync" in found else _observed_settings(redis) | found


def _observed_settings(redis: SyncRedis) -> dict[str, str]:
    """Write, and ask whether that is on disk yet. Empty if Redis is full, or older than 7.2."""
    try:
        for _ in range(SYNC_PROBES):
            redis.set(f"{names.PREFIX}:sync-probe", "", ex=1)
            # In a transaction, WAITAOF answers at once.
            asking: Any = redis.pipeline()
            [(is_synced, _replicas)] = asking.waitaof(1, 0, 0).execute()
            if not is_synced:
                return {"appendonly": "yes", "appendfsync": "everysec or no"}
    except ResponseError as error:
        return {"appendonly": "no"} if "appendonly is disabled" in str(error) else {}
    return {"appendonly": "yes", "appendfsync": "always"}


def memory_mib(redis: SyncRedis) -> int:
    """Its `maxmemory`, or 0 if it has none or hides it."""
    return int(_info(redis).get("maxmemory", 0)) // 2**20


def _info(redis: SyncRedis) -> dict[str, Any]:
    """Empty for a user who may not ask."""
    with suppress(ResponseError):
        return dict(redis.info())
    return {}
