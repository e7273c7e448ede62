"""Submitting, reading and stopping a job of any kind."""

import asyncio
from dataclasses import dataclass
from typing import Any, Generic

from msgspec.structs import replace

from upperhand.analysis.kinds import Asked, Kind, Plan, View
from upperhand.analysis.planning.kept import Summary
from upperhand.schemas.base import RULES_VERSIONS, Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.jobs.common import OVER, Progress
from upperhand.store.core.catalogue import new_entry
from upperhand.store.work import jobs
from upperhand.store.work.estimates import read_estimate
from upperhand.store.work.job_records import Job
from upperhand.store.work.workers import why_waiting
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.context import CallContext
from upperhand.usecases.jobs.requests import filled_in


@dataclass(frozen=True)
class Jobs(Generic[Asked, Plan, View]):
    """The stored jobs of one kind."""

    kind: Kind[Asked, Plan, View]

    @property
    def _catalogue(self) -> jobs.JobCatalogue:
        return jobs.JobCatalogue(self.kind.name)

    def job(self, call: CallContext, job_id: str) -> Job:
        return self._catalogue.job(call.workspace, job_id)

    async def submit(self, call: CallContext, request: Any) -> Encoded[View]:
        filled, reminders = await filled_in(call, request)
        plan = (await asyncio.to_thread(self.kind.plan, filled)).as_sent(request)
        plan = replace(plan, warnings=[*reminders, *plan.warnings])
        entry = new_entry(request.name or plan.subject.name)
        answer = encoded(await self._noting_no_worker(call, plan.shown(entry, plan.record, Progress(), None)))
        await self._catalogue.submit(
            call.redis, call.workspace, entry, plan, plan.record, once=call.once, answer=answer
        )
        return answer

    async def page(self, call: CallContext, listing: Listing) -> Page[Summary]:
        kind = self.kind.plan_type
        page = await self._catalogue.overviews(call.redis, call.workspace, listing, kind.record_type)
        return Page([kind.summary(*overview) for overview in page.items], page.next)

    async def open(self, call: CallContext, job_id: str, wait: float = 0) -> tuple[Plan, Progress]:
        job = self.job(call, job_id)
        progress = await jobs.wait_for(call.redis, job, wait)
        return await jobs.read_plan(call.redis, job, self.kind.plan_type), progress

    async def read(self, call: CallContext, job_id: str, wait: float = 0, *, partial: bool = True) -> View:
        job, result = self.job(call, job_id), None
        plan, progress = await self.open(call, job_id, wait)
        entry = await self._catalogue.entry(call.redis, call.workspace, job_id)
        record = await jobs.read_record(call.redis, job, plan.record_type)
        if partial and progress.status != "done":
            progress, result = await read_estimate(call.redis, job, plan, progress)
        if progress.status == "done":
            result = await jobs.read_result(call.redis, job, plan.result_type)
        return await self._noting_no_worker(call, plan.shown(entry, record, progress, result))

    async def replayable(self, call: CallContext, job_id: str) -> tuple[Plan, int]:
        """A run's plan, and its trials: fewer than were asked for, if it stopped early."""
        record = await jobs.read_record(call.redis, self.job(call, job_id), self.kind.plan_type.record_type)
        if record.rules_version not in RULES_VERSIONS:
            raise WrongMoment(
                f"this was simulated under rules version {record.rules_version}, which this server does not "
                "play; upgrade Upperhand, or simulate it again",
                code="other_rules",
            )
        plan, progress = await self.open(call, job_id)
        return plan, progress.trials_done if progress.status == "done" else plan.trials

    async def cancel(self, call: CallContext, job_id: str) -> View:
        await jobs.cancel(call.redis, self.job(call, job_id))
        return await self.read(call, job_id)

    async def delete(self, call: CallContext, job_id: str) -> None:
        await self._catalogue.delete(call.redis, call.workspace, job_id)

    async def _noting_no_worker(self, call: CallContext, shown: Any) -> View:
        if shown.status not in OVER and (cause := await why_waiting(call.redis)):
            shown = replace(shown, warnings=[*shown.warnings, cause])
        assert isinstance(shown, self.kind.view_type)
        return shown
