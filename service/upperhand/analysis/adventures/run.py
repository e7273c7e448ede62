"""The plan of an adventure's run, and how its request and its job become what a client sees."""

from collections.abc import Generator

from msgspec.structs import asdict

from upperhand.analysis.adventures.results import adventure_result
from upperhand.analysis.counting.precision import until_precise
from upperhand.analysis.planning.plans import Cell, JobPlan, Stage, StartingPoint
from upperhand.analysis.simulations.simulation import imprecision, summary_of, trials_for
from upperhand.analysis.study.sizes import check_subject_work, size_of
from upperhand.analysis.study.subjects import checked, warnings_of
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.jobs.adventure_runs import AdventureRequest, AdventureResult, AdventureRun
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.simulations import MINUTES_PER_EXCHANGE, SimulationRecord
from upperhand.schemas.jobs.tally import AdventureTally
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure


class AdventurePlan(JobPlan[AdventureTally, AdventureResult], kw_only=True):
    """With a `precision`, `trials` is the most to play.

    It keeps the adventure as written: resolved, it would hold the party and the world once for each scene.
    """

    adventure: Adventure
    seed: int
    trials: int
    precision: float | None = None
    minutes_per_exchange: float = MINUTES_PER_EXCHANGE

    tag = "adventure"
    count_type = AdventureTally
    result_type = AdventureResult

    @property
    def resolved(self) -> ResolvedAdventure:
        return resolve_adventure(self.adventure)

    def stages(self) -> Generator[Stage[AdventureTally], list[AdventureTally], AdventureResult]:
        resolved = self.resolved
        cell = Cell(StartingPoint(resolved), self.seed, details=True)
        if self.precision is None:
            (tally,) = yield Stage(cells=1, trials=self.trials, cell=lambda _: cell)
        else:
            tally = yield from until_precise(cell, self.precision, self.trials)
        return adventure_result(resolved, tally, self.minutes_per_exchange)

    def result(self, tally: AdventureTally) -> AdventureResult:
        return adventure_result(self.resolved, tally, self.minutes_per_exchange)


def prepare_adventure(request: AdventureRequest, spare_seed: int) -> tuple[AdventurePlan, SimulationRecord]:
    """Check a request whose adventure names nothing stored. `spare_seed` serves if it has no seed."""
    adventure, precision = request.adventure, request.precision
    resolved = checked(adventure)
    seed = spare_seed if request.seed is None else request.seed
    trials = trials_for(request.trials, precision)
    check_subject_work(1, trials, resolved, "precision" if precision and not request.trials else "trials")
    record = SimulationRecord(
        seed=seed,
        trials=trials,
        precision=precision,
        rules_version=adventure.rules_version,
        warnings=warnings_of(adventure, resolved),
    )
    size = size_of(resolved, trials)
    plan = AdventurePlan(
        expected_bytes=size.full + size.result,
        adventure=adventure,
        seed=seed,
        trials=trials,
        precision=precision,
        minutes_per_exchange=request.minutes_per_exchange,
    )
    return plan, record


def run_of(
    entry: Entry, record: SimulationRecord, progress: Progress, estimates: AdventureResult | None = None
) -> AdventureRun:
    """`estimates` are the `result` once the job is done, and `partial` before."""
    done = progress.status == "done"
    warnings = list(record.warnings)
    if estimates and estimates.verdict.warning:
        warnings.append(estimates.verdict.warning)
    if estimates and done and record.precision:
        warnings += imprecision([estimates], record.precision, record.trials)
    return AdventureRun(
        **asdict(summary_of(entry, record, progress)),
        warnings=warnings,
        result=estimates if done else None,
        partial=None if done else estimates,
    )
