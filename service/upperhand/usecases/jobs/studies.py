"""Submitting, reading and stopping a study, of whatever kind."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from msgspec.structs import replace

from upperhand.analysis.study.knobs import list_knobs
from upperhand.analysis.study.studies import StudyPlan, summary_of
from upperhand.analysis.study.subjects import HasSubject, Subject, as_fields, subject_of
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.jobs.common import OVER, Progress
from upperhand.schemas.jobs.simulations import SimulationSummary
from upperhand.schemas.jobs.studies import KnobList, KnobsRequest, StudyRecord, StudySummary
from upperhand.schemas.setup.setups import Setup
from upperhand.store.core.catalogue import new_entry
from upperhand.store.library.inline import inline_adventure, inline_setup
from upperhand.store.work import jobs
from upperhand.store.work.job_records import Job
from upperhand.store.work.workers import why_waiting
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.campaign.pending_wounds import uncarried_notices
from upperhand.usecases.context import CallContext

AnyPlan = TypeVar("AnyPlan", bound=StudyPlan[Any, Any])
View = TypeVar("View", bound=StudySummary)
Result = TypeVar("Result")


class OneContestRequest(HasSubject, Protocol):
    @property
    def name(self) -> str | None: ...


Asked = TypeVar("Asked", bound=OneContestRequest)


@dataclass(frozen=True)
class Studies(Generic[AnyPlan, View]):
    """One kind of study: where it is kept, its plan, and what a client sees of it."""

    catalogue: jobs.JobCatalogue
    plan_type: type[AnyPlan]
    view_type: type[View]

    def job(self, call: CallContext, study_id: str) -> Job:
        return self.catalogue.job(call.workspace, study_id)

    async def submit(self, call: CallContext, name: str | None, plan: AnyPlan) -> Encoded[View]:
        entry = new_entry(name)
        answer = encoded(await self._view(call, plan, summary_of(entry, plan.record, Progress()), None))
        await self.catalogue.submit(
            call.redis, call.workspace, entry, plan, plan.record, once=call.once, answer=answer
        )
        return answer

    async def plan_and_submit(
        self, call: CallContext, request: Asked, planner: Callable[[Asked, int], AnyPlan]
    ) -> Encoded[View]:
        """For a study of one subject. `planner` gets the request, stored sheets written out, and a seed."""
        subject = await written_out(call, subject_of(request))
        sent: Any = request
        plan = await asyncio.to_thread(planner, replace(sent, **as_fields(subject)), secrets.randbits(32))
        reminders = [each.text for each in await uncarried_notices(call, subject)]
        plan = replace(plan, warnings=[*reminders, *plan.warnings])
        return await self.submit(call, request.name or subject.name, plan)

    async def page(self, call: CallContext, listing: Listing) -> Page[StudySummary]:
        page = await self.catalogue.overviews(call.redis, call.workspace, listing, StudyRecord)
        return Page([summary_of(*overview) for overview in page.items], page.next)

    async def open(self, call: CallContext, study_id: str, wait: float = 0) -> tuple[AnyPlan, Progress]:
        job = self.job(call, study_id)
        progress = await jobs.wait_for(call.redis, job, wait)
        return await jobs.read_plan(call.redis, job, self.plan_type), progress

    async def read(self, call: CallContext, study_id: str, wait: float = 0, *, partial: bool = True) -> View:
        job = self.job(call, study_id)
        plan, progress = await self.open(call, study_id, wait)
        entry = await self.catalogue.entry(call.redis, call.workspace, study_id)
        record = await jobs.read_record(call.redis, job, StudyRecord)
        if progress.status == "done":
            result = await jobs.read_result(call.redis, job, plan.result_type)
        else:
            result = await self.estimate(call, job, plan, progress) if partial else None
        return await self._view(call, plan, summary_of(entry, record, progress), result)

    async def estimate(self, call: CallContext, job: Job, plan: AnyPlan, progress: Progress) -> object:
        """The result so far, for a kind of study that has one."""
        return None

    async def cancel(self, call: CallContext, study_id: str) -> View:
        await jobs.cancel(call.redis, self.job(call, study_id))
        return await self.read(call, study_id)

    async def delete(self, call: CallContext, study_id: str) -> None:
        await self.catalogue.delete(call.redis, call.workspace, study_id)

    async def _view(self, call: CallContext, plan: AnyPlan, summary: StudySummary, result: object) -> View:
        if summary.status not in OVER and (cause := await why_waiting(call.redis)):
            plan = replace(plan, warnings=[*plan.warnings, cause])
        view = plan.view(summary, result)
        assert isinstance(view, self.view_type)
        return view


async def written_out(call: CallContext, subject: Subject) -> Subject:
    """With copies of the stored world and characters that it names."""
    if isinstance(subject, Setup):
        return await inline_setup(call.redis, call.workspace, subject, "contest")
    return await inline_adventure(call.redis, call.workspace, subject, "adventure")


async def knobs(call: CallContext, request: KnobsRequest) -> KnobList:
    return await asyncio.to_thread(list_knobs, await written_out(call, subject_of(request)))


def finished(study: StudySummary | SimulationSummary, result: Result | None) -> Result:
    if result is None:
        raise WrongMoment(f"the status is {study.status}, and only what is done has a table; wait for that")
    return result
