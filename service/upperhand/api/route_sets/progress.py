"""A simulation's progress, or an adventure's, as server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable

from upperhand.api.access.auth import refuse_if_revoked
from upperhand.api.http import sse
from upperhand.api.http.routing import Call
from upperhand.schemas.jobs.common import OVER
from upperhand.schemas.jobs.simulations import SimulationSummary
from upperhand.store.work import jobs
from upperhand.store.work.job_records import Job

STREAM_SECONDS = 0.25
# Only the last message has an id, so a client that sends one back has had it all.
LAST_MESSAGE_ID = 1

Reader = Callable[[Call, str], Awaitable[SimulationSummary]]


async def progress_stream(call: Call, job: Job, read: Reader) -> sse.EventStream | None:
    progress = await jobs.read_progress(call.redis, job)
    if progress.over and sse.last_event_id(call) == LAST_MESSAGE_ID:
        return None
    return sse.EventStream(call, _updates(call, job, read))


async def _updates(call: Call, job: Job, read: Reader) -> AsyncGenerator[bytes, None]:
    while True:
        shown = await read(call, job.id)
        await refuse_if_revoked(call.redis, call.caller, call.bearer)
        if shown.status in OVER:
            yield sse.message(shown, LAST_MESSAGE_ID)
            return
        yield sse.message(shown)
        await asyncio.sleep(STREAM_SECONDS)
        async for progress in jobs.follow(call.redis, job):
            await refuse_if_revoked(call.redis, call.caller, call.bearer)
            if (progress.status, progress.trials_done) != (shown.status, shown.trials_done):
                break
