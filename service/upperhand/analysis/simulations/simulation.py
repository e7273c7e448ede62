"""The plan of a simulation, and how its request and its job become what a client sees."""

from collections.abc import Generator, Sequence

from msgspec.structs import asdict, replace

from upperhand.analysis.counting.precision import enough_trials, until_precise
from upperhand.analysis.planning.plans import Cell, JobPlan, Stage, StartingPoint, check_work
from upperhand.analysis.simulations.results import result_of
from upperhand.analysis.study.sizes import size_of
from upperhand.analysis.study.studies import inside_contest
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas import limits
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import NotFound
from upperhand.schemas.jobs.adventure_runs import AdventureResult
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


class SimulationPlan(JobPlan[Tally, SimulationResult], kw_only=True):
    """With a `precision`, `trials` is the most to play. A plan that 0.1.0 stored has no `details`."""

    setup: ResolvedSetup
    seed: int
    trials: int
    precision: float | None = None
    details: bool = False
    minutes_per_exchange: float = MINUTES_PER_EXCHANGE

    tag = "simulation"
    result_type = SimulationResult

    def stages(self) -> Generator[Stage[Tally], list[Tally], SimulationResult]:
        cell = Cell(StartingPoint(self.setup), self.seed, self.details)
        if self.precision is None:
            (tally,) = yield Stage(cells=1, trials=self.trials, cell=lambda _: cell)
        else:
            tally = yield from until_precise(cell, self.precision, self.trials)
        return self.result(tally)

    def result(self, tally: Tally) -> SimulationResult:
        return result_of(self.setup, tally, self.minutes_per_exchange)


def prepare(request: SimulationRequest, spare_seed: int) -> tuple[SimulationPlan, SimulationRecord]:
    """Check a request whose set-up names nothing stored. `spare_seed` serves if it has no seed."""
    with inside_contest():
        setup = replace(resolve(request.contest), seed=None)
    seed = spare_seed if request.seed is None else request.seed
    precision = request.precision
    trials = trials_for(request.trials, precision)
    seats = sum(len(side.contestants) for side in setup.sides)
    check_work(trials, seats, setup.max_rounds, "precision" if precision and not request.trials else "trials")
    record = SimulationRecord(
        seed=seed,
        trials=trials,
        precision=precision,
        rules_version=setup.rules_version,
        warnings=warnings_for(request.contest, setup),
    )
    size = size_of(setup, trials)
    plan = SimulationPlan(
        expected_bytes=size.full + size.result,
        setup=setup,
        seed=seed,
        trials=trials,
        precision=precision,
        details=True,
        minutes_per_exchange=request.minutes_per_exchange,
    )
    return plan, record


def trials_for(asked: int | None, precision: float | None) -> int:
    return asked or (min(enough_trials(precision), limits.TRIALS) if precision else DEFAULT_TRIALS)


def summary_of(entry: Entry, record: SimulationRecord, progress: Progress) -> SimulationSummary:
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


def simulation_of(
    entry: Entry, record: SimulationRecord, progress: Progress, estimates: SimulationResult | None = None
) -> Simulation:
    """`estimates` are the `result` once the job is done, and `partial` before."""
    done = progress.status == "done"
    warnings = list(record.warnings)
    if estimates and estimates.verdict.warning:
        warnings.append(estimates.verdict.warning)
    if estimates and done and record.precision:
        warnings += imprecision(estimates.sides, record.precision, record.trials)
    return Simulation(
        **asdict(summary_of(entry, record, progress)),
        warnings=warnings,
        result=estimates if done else None,
        partial=None if done else estimates,
    )


def trial_count(record: SimulationRecord, progress: Progress) -> int:
    """How many trials a simulation has: fewer than were asked for, if it stopped early."""
    return progress.trials_done if progress.status == "done" else record.trials


def check_trial(number: int, trials: int, field: str = "trial") -> None:
    if not 0 <= number < trials:
        raise NotFound(f"there is no trial {number}; they run from 0 to {trials - 1}", field=field)


def imprecision(rates: Sequence[SideResult | AdventureResult], precision: float, trials: int) -> list[str]:
    reached = max(abs(end - side.win_rate) for side in rates for end in side.interval)
    if reached <= precision:
        return []
    return [
        f"All {trials:,} trials were played, and gave a precision of {reached:.2g} where {precision:g} was "
        "asked. Raise trials, or leave it out."
    ]
