"""The plan of a simulation, and how its request and its job become what a client sees."""

from collections.abc import Generator, Sequence
from typing import Any, ClassVar, TypeVar

from msgspec.structs import asdict, replace

from upperhand.analysis.counting.precision import AnyTally, enough_trials, until_precise
from upperhand.analysis.planning.kept import KeptPlan
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.simulations.results import result_of
from upperhand.analysis.study.plan import inside_contest
from upperhand.analysis.study.sizes import check_subject_work, size_of
from upperhand.analysis.study.subjects import Resolved
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas import limits
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import NotFound
from upperhand.schemas.jobs.adventure_runs import AdventureRequest, AdventureResult
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.simulations import (
    DEFAULT_TRIALS,
    MINUTES_PER_EXCHANGE,
    SideResult,
    Simulation,
    SimulationRecord,
    SimulationRequest,
    SimulationResult,
    SimulationSummary,
)
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.setup.setups import ResolvedSetup

Estimates = TypeVar("Estimates", bound=SimulationResult | AdventureResult)


class RunPlan(KeptPlan[AnyTally, Estimates], kw_only=True):
    """Many trials of one set-up or adventure. With a `precision`, `trials` is the most to play."""

    precision: float | None = None
    minutes_per_exchange: float = MINUTES_PER_EXCHANGE

    record_type = SimulationRecord
    summary_type = SimulationSummary
    view_type: ClassVar[Any]

    def cell(self) -> Cell:
        raise NotImplementedError

    def result(self, tally: AnyTally) -> Estimates:
        raise NotImplementedError

    def stages(self) -> Generator[Stage[AnyTally], list[AnyTally], Estimates]:
        cell = self.cell()
        if self.precision is None:
            (tally,) = yield Stage(cells=1, trials=self.trials, cell=lambda _: cell)
        else:
            tally = yield from until_precise(cell, self.precision, self.trials)
        return self.result(tally)

    @property
    def record(self) -> SimulationRecord:
        return SimulationRecord(
            seed=self.seed,
            trials=self.trials,
            precision=self.precision,
            rules_version=self.subject.rules_version,
            warnings=self.warnings,
        )

    @staticmethod
    def summary(entry: Entry, record: SimulationRecord, progress: Progress) -> SimulationSummary:
        return SimulationSummary(
            id=entry.id,
            name=entry.name,
            created=entry.created,
            status=progress.status,
            seed=record.seed,
            trials=record.trials,
            trials_done=progress.trials_done,
            precision=record.precision,
            rules_version=record.rules_version,
            error=progress.error,
        )

    def shown(
        self, entry: Entry, record: SimulationRecord, progress: Progress, result: Estimates | None
    ) -> Any:
        done = progress.status == "done"
        warnings = list(record.warnings)
        if result and result.verdict.warning:
            warnings.append(result.verdict.warning)
        if result and done and record.precision:
            warnings += _imprecision(result, record.precision, record.trials)
        return self.view_type(
            **asdict(self.summary(entry, record, progress)),
            warnings=warnings,
            choices=self.choices,
            result=result if done else None,
            partial=None if done else result,
        )


class SimulationPlan(RunPlan[Tally, SimulationResult], kw_only=True):
    """Only a stored plan can be without `details`: those of the trials already counted are unknown."""

    setup: ResolvedSetup
    details: bool = False

    tag = "simulation"
    result_type = SimulationResult
    view_type = Simulation

    @property
    def subject(self) -> ResolvedSetup:
        return self.setup

    def cell(self) -> Cell:
        return Cell(StartingPoint(self.setup), self.seed, self.details)

    def result(self, tally: Tally) -> SimulationResult:
        return result_of(self.setup, tally, self.minutes_per_exchange)


def plan_simulation(request: SimulationRequest, spare_seed: int) -> SimulationPlan:
    with inside_contest():
        setup = replace(resolve(request.contest), seed=None)
    fields = run_fields(request, setup, spare_seed)
    return SimulationPlan(setup=setup, details=True, warnings=warnings_for(request.contest, setup), **fields)


def run_fields(
    request: SimulationRequest | AdventureRequest, resolved: Resolved, spare_seed: int
) -> dict[str, Any]:
    """Those of a `RunPlan`, once its size is checked."""
    precision = request.precision
    trials = request.trials or (min(enough_trials(precision), limits.TRIALS) if precision else DEFAULT_TRIALS)
    size = size_of(resolved, trials)
    check_subject_work(1, trials, resolved, "precision" if precision and not request.trials else "trials")
    return {
        "seed": spare_seed if request.seed is None else request.seed,
        "trials": trials,
        "precision": precision,
        "minutes_per_exchange": request.minutes_per_exchange,
        "expected_bytes": size.full + size.result,
    }


def check_trial(number: int, trials: int, field: str = "trial") -> None:
    if not 0 <= number < trials:
        raise NotFound(f"there is no trial {number}; they run from 0 to {trials - 1}", field=field)


def _imprecision(result: SimulationResult | AdventureResult, precision: float, trials: int) -> list[str]:
    rates: Sequence[SideResult | AdventureResult] = (
        result.sides if isinstance(result, SimulationResult) else [result]
    )
    reached = max(abs(end - side.win_rate) for side in rates for end in side.interval)
    if reached <= precision:
        return []
    return [
        f"All {trials:,} trials were played, and gave a precision of {reached:.2g} where {precision:g} was "
        "asked. Raise trials, or leave it out."
    ]
