"""A request played here, on every core, into the job that a server would answer with."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import asdict

from upperhand.analysis.adventures.run import prepare_adventure, run_of
from upperhand.analysis.simulations.simulation import prepare, simulation_of
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.batches import BatchPlan, Totals
from upperhand.analysis.study.studies import StudyPlan, summary_of
from upperhand.formats.rosters import with_files_read
from upperhand.jobs.local import run_locally
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.jobs.adventure_runs import AdventureRequest, AdventureRun
from upperhand.schemas.jobs.batches import Batch, BatchReport, BatchRequest
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.simulations import Simulation, SimulationRequest
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.store.core.names import now

View = TypeVar("View", bound=StudySummary)
# Takes the trials that are done, and how many there will be.
Show = Callable[[int, int], object]

LOCAL_ID = "local"


def spare_seed() -> int:
    return secrets.randbits(32)


def run_simulation(request: SimulationRequest, show: Show | None = None) -> Simulation:
    plan, record = prepare(request, spare_seed())
    entry = Entry(id=LOCAL_ID, name=plan.setup.name, created=now())
    finished = run_locally(plan, lambda progress: show and show(progress.trials_done, plan.trials))
    return simulation_of(entry, record, finished.progress, finished.result)


def run_adventure(request: AdventureRequest, show: Show | None = None) -> AdventureRun:
    plan, record = prepare_adventure(request, spare_seed())
    entry = Entry(id=LOCAL_ID, name=plan.adventure.name, created=now())
    finished = run_locally(plan, lambda progress: show and show(progress.trials_done, plan.trials))
    return run_of(entry, record, finished.progress, finished.result)


def run_study(
    plan: StudyPlan[Any, Any],
    name: str | None,
    kind: type[View],
    show: Show | None = None,
    on_stage: Callable[[list[Any]], None] | None = None,
) -> View:
    entry, record = Entry(id=LOCAL_ID, name=name, created=now()), plan.record

    def on_progress(progress: Progress) -> None:
        if show:
            show_study(show, summary_of(entry, record, progress))

    finished = run_locally(plan, on_progress, on_stage=on_stage)
    view = plan.view(summary_of(entry, record, finished.progress), finished.result)
    assert isinstance(view, kind)
    return view


def show_study(show: Show, study: StudySummary) -> None:
    if study.progress:
        show(study.trials_done, round(study.trials_done / study.progress))


def batch_plan(request: BatchRequest) -> BatchPlan:
    request, warnings = with_files_read(request)
    return plan_batch(request, spare_seed(), warnings)


def run_batch(request: BatchRequest, show: Show | None = None) -> BatchReport:
    plan = batch_plan(request)
    totals = Totals(plan)
    batch = run_study(plan, (request.adventure or request.contest).name, Batch, show, totals.add)
    return BatchReport(**asdict(batch), matchups=plan.matchups(totals.tallies))
