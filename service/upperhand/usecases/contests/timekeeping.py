"""Sends `timeout` to each contest whose clock has run out.

Every API process does. The command names the version that it saw, so only one of them gets it in.
"""

import asyncio
import logging
import time

from redis.exceptions import RedisError

from upperhand.schemas.access import Caller
from upperhand.schemas.commands import Timeout
from upperhand.schemas.errors import NotFound, Refusal
from upperhand.store.core.commit import commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.live import clocks
from upperhand.store.live.contests import CONTESTS
from upperhand.store.live.heads import Heads
from upperhand.usecases.contests.play import run_command
from upperhand.usecases.context import DirectCall

LOOK_SECONDS = 0.25
CONTESTS_PER_LOOK = 100
# So that a contest that is full, or whose workspace is, holds up no other.
RETRY_SECONDS = 30

log = logging.getLogger(__name__)


async def keep_time(redis: AsyncRedis, heads: Heads) -> None:
    while True:
        try:
            for workspace, contest_id in await clocks.due(redis, time.time(), CONTESTS_PER_LOOK):
                caller = Caller(id="clock", workspace=workspace, role="gm", read_only=False)
                await _time_out(DirectCall(redis, caller, heads), contest_id)
        except (RedisError, Refusal) as error:
            log.debug("The clocks could not be read, and will be read again: %s", error)
        await asyncio.sleep(LOOK_SECONDS)


async def _time_out(call: DirectCall, contest_id: str) -> None:
    redis, workspace, seen = call.redis, call.workspace, ""
    try:
        head = await call.contests.head(workspace, contest_id)
        seen = head.hash
        if head.clock and head.clock.runs_out and head.clock.runs_out <= time.time():
            await run_command(call, contest_id, Timeout(expected_version=head.contest.version))
        return
    except RedisError:
        raise
    except NotFound:
        later = None
    except Exception as error:
        if isinstance(error, Refusal) and error.code == "stale_version":
            return
        log.warning("Time ran out in contest %s, and tactics could not move: %r", contest_id, error)
        later = clocks.Clock(runs_out=time.time() + RETRY_SECONDS)
    is_unchanged = ("GET", CONTESTS.key(workspace, contest_id, "head")), seen
    await commit(redis, [clocks.scheduling(workspace, contest_id, later)], expect=[is_unchanged], frees=True)
