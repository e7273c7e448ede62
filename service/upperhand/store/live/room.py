"""A contest's share of its workspace's storage, so that no table's tokens can fill it for the others."""

from upperhand.schemas.access import Caller
from upperhand.store.access.holders import CONTEST, TOKEN
from upperhand.store.core import quota, settings
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import StorageFull
from upperhand.store.live.contests import CONTESTS, events_key

FORKS_SECONDS = 24 * 3600
# A log is measured at every so many events, and for any step that is large.
EVENTS_BETWEEN_CHECKS = 256
LARGE_STEP_BYTES = 8 * 2**10


def is_check_due(version: int, sealed: list[bytes]) -> bool:
    """`version` is the contest's after the step."""
    return version % EVENTS_BETWEEN_CHECKS < len(sealed) or sum(map(len, sealed)) > LARGE_STEP_BYTES


async def require_room_to_play(redis: AsyncRedis, caller: Caller, contest_id: str) -> None:
    """Players stop short of the GM, who can then still bring the contest to its end."""
    most = (CONTEST if caller.is_gm else TOKEN).part_of(quota.workspace_bytes())
    if await quota.size_of(redis, events_key(caller.workspace, contest_id)) > most:
        raise StorageFull(
            f"a {caller.role} token may take a contest's log to {most / 2**20:,.0f} MiB, and this one is "
            f"longer; end it and start another, or raise {settings.WORKSPACE_MIB.variable}"
        )


async def take_room_to_fork(redis: AsyncRedis, workspace: str, contest_id: str, size: int) -> None:
    """Count a fork of `size` bytes against what this contest's tokens may fork in a day."""
    key, most = CONTESTS.key(workspace, contest_id, "forked"), CONTEST.part_of(quota.workspace_bytes())
    if await _count(redis, key, size) > most:
        await _count(redis, key, -size)
        raise StorageFull(
            f"one contest's tokens may fork {most / 2**20:,.0f} MiB in a day, and this would be more; "
            f"use a workspace key, or raise {settings.WORKSPACE_MIB.variable}"
        )


async def _count(redis: AsyncRedis, key: str, size: int) -> int:
    async with redis.pipeline() as writes:
        writes.incrby(key, size)
        writes.expire(key, FORKS_SECONDS, nx=True)
        return int((await writes.execute())[0])
