"""When each contest's time runs out. That is kept beside the log, and written in the same commit."""

from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from upperhand.schemas.base import Record
from upperhand.schemas.play.state import TurnClock
from upperhand.store.core import names
from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import AsyncRedis

# Every running clock of every workspace, scored by when it is next to be looked at.
RUNNING_KEY = f"{names.PREFIX}:clocks"


class Clock(Record, kw_only=True):
    """Running, it `runs_out` at that Unix time. Paused, it has so many seconds `left`."""

    runs_out: float | None = None
    left: float | None = None


def shown(terms: TurnClock, clock: Clock | None) -> TurnClock:
    if clock and clock.runs_out:
        moment = datetime.fromtimestamp(clock.runs_out, UTC)
        return replace(terms, runs_out=moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"))
    if terms.paused:
        return replace(terms, seconds_left=clock.left if clock else terms.seconds)
    return terms


def scheduling(workspace: str, contest_id: str, clock: Clock | None) -> RedisCommand:
    member = f"{workspace}/{contest_id}"
    if clock and clock.runs_out:
        return "ZADD", RUNNING_KEY, str(clock.runs_out), member
    return "ZREM", RUNNING_KEY, member


async def due(redis: AsyncRedis, now: float, most: int) -> list[tuple[str, str]]:
    """The workspaces and ids of contests whose time has run out, the longest overdue first."""
    members: Any = await redis.zrangebyscore(RUNNING_KEY, "-inf", now, 0, most)
    return [(parts[0], parts[2]) for parts in (each.decode().rpartition("/") for each in members)]
