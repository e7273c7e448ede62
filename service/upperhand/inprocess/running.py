"""A request played here, on every core, into the job that a server would answer with."""

from collections.abc import Callable
from math import inf
from typing import Any

from msgspec.structs import asdict

from upperhand.analysis.kinds import Kind
from upperhand.analysis.planning.kept import KeptPlan, Summary
from upperhand.analysis.study.batches import BatchPlan, Totals
from upperhand.jobs.local import run_locally
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.jobs.batches import BatchReport
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.simulations import SimulationSummary
from upperhand.store.core.names import now

# Takes the trials that are done, and how many there will be.
Show = Callable[[int, int], object]
# Takes a kind of job and its request, and gives the job when it is done.
Runner = Callable[[Kind[Any, Any, Any], Any], Any]

LOCAL_ID = "local"


def run(kind: Kind[Any, Any, Any], request: object, show: Show | None, *, most_matchups: float = inf) -> Any:
    """A batch comes with its match-ups, which a server gives a page at a time, unless it has too many."""
    plan = kind.plan(request)
    if not isinstance(plan, BatchPlan):
        return _play(plan, show)
    if plan.grid.kind != "sweep" and plan.grid.size > most_matchups:
        return BatchReport(**asdict(_play(plan, show)), matchups=[])
    totals = Totals(plan)
    return BatchReport(**asdict(_play(plan, show, totals.add)), matchups=plan.matchups(totals.tallies))


def show_progress(show: Show, job: Summary) -> None:
    if isinstance(job, SimulationSummary):
        show(job.trials_done, job.trials)
    elif job.progress:
        show(job.trials_done, round(job.trials_done / job.progress))


def _play(
    plan: KeptPlan[Any, Any], show: Show | None, on_stage: Callable[[list[Any]], None] | None = None
) -> Any:
    entry, record = Entry(id=LOCAL_ID, name=plan.subject.name, created=now()), plan.record

    def on_progress(progress: Progress) -> None:
        if show:
            show_progress(show, plan.summary(entry, record, progress))

    finished = run_locally(plan, on_progress, on_stage=on_stage)
    return plan.shown(entry, record, finished.progress, finished.result)
