"""The plan of a batch, and its match-ups as a client sees them."""

from collections.abc import Generator, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from upperhand.analysis.adventures.results import adventure_result
from upperhand.analysis.counting.precision import FIRST_LOOK_TRIALS, is_precise
from upperhand.analysis.counting.tallies import as_tally, gist, mean_rounds, merge
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.simulations.results import notable_trials, result_of, side_results
from upperhand.analysis.study.grids import Grid, common_part
from upperhand.analysis.study.plan import StudyPlan, prefixes
from upperhand.analysis.study.rankings import batch_result
from upperhand.analysis.study.subjects import (
    Resolved,
    Subject,
    SubjectTally,
    contests_in,
    judge,
    sides_in,
    tally_type,
)
from upperhand.schemas.errors import NotFound
from upperhand.schemas.jobs.batches import Batch, BatchResult, Matchup, MatchupDetail
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.jobs.tally import AdventureTally, Tally
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import ResolvedSetup


class BatchPlan(StudyPlan[SubjectTally, BatchResult], kw_only=True):
    """With a `precision`, each stage plays on only the match-ups that are not yet precise.

    The first has at most `first_stage` trials, and within it a match-up ends as soon as it is precise.
    The result is the ranking alone. Match-ups are made from the kept tallies a page at a time.
    """

    grid: Grid
    precision: float | None = None
    first_stage: int = FIRST_LOOK_TRIALS

    tag = "batch"
    result_type = BatchResult
    keeps_counts = True

    @property
    def looks(self) -> list[int]:
        return prefixes(self.first_stage if self.precision else self.trials, self.trials, growth=2)

    @property
    def most_stages(self) -> int:
        return len(self.looks)

    @property
    def subject(self) -> Subject:
        return common_part(self.grid)

    @property
    def counted_as(self) -> Any:
        return tally_type(common_part(self.grid))

    def needed_of(self, count: SubjectTally) -> SubjectTally:
        return gist(count)

    def stages(self) -> Generator[Stage[SubjectTally], list[SubjectTally], BatchResult]:
        return Totals(self).stages()

    def view(self, summary: StudySummary, result: BatchResult | None) -> Batch:
        """`result` is the `partial` one until the batch is done."""
        done = summary.status == "done"
        return Batch(
            **asdict(summary),
            kind=self.grid.kind,
            precision=self.precision,
            rows=self.grid.rows,
            columns=self.grid.columns,
            matchup_count=self.grid.size,
            warnings=self.warnings_with(result.warning if result else None),
            result=result if done else None,
            partial=None if done else result,
            of_adventure=isinstance(common_part(self.grid), Adventure),
        )

    def check_index(self, index: int, field: str = "index") -> None:
        if index >= self.grid.size:
            raise NotFound(
                f"there is no match-up {index}; they run from 0 to {self.grid.size - 1}", field=field
            )

    def setup(self, index: int) -> Resolved:
        return self.resolved(self.grid.setup(index))

    def cell(self, index: int) -> Cell:
        return Cell(StartingPoint(self.setup(index)), self.grid.seed(self.seed, index), self.details)

    def matchup(self, index: int, count: SubjectTally) -> Matchup:
        setup, tally = self.setup(index), as_tally(count)
        sides = side_results(sides_in(setup), tally, contests_in(setup)[0])
        row, column = self.grid.place(index)
        return Matchup(
            index=index,
            row=row,
            column=column,
            seed=self.grid.seed(self.seed, index),
            trials=tally.trials,
            sides=sides,
            draws=tally.trials - sum(side.wins for side in sides),
            round_limit=tally.round_limit,
            mean_rounds=mean_rounds(tally),
            notable=notable_trials(tally),
            verdict=judge(setup, count),
        )

    def matchups(self, tallies: Sequence[SubjectTally | None], first: int = 0) -> list[Matchup]:
        """Those that have been played, of the match-ups from `first` on."""
        return [self.matchup(index, tally) for index, tally in enumerate(tallies, first) if tally]

    def detail(self, index: int, tally: SubjectTally | None) -> MatchupDetail:
        written, setup = self.grid.setup(index), self.setup(index)
        seed, trials = self.grid.seed(self.seed, index), tally.trials if tally else 0
        detail = MatchupDetail(index=index, contest=None, seed=seed, trials=trials, result=None)
        if isinstance(setup, ResolvedSetup):
            return replace(
                detail, contest=setup, result=result_of(setup, tally) if isinstance(tally, Tally) else None
            )
        result = adventure_result(setup, tally) if isinstance(tally, AdventureTally) else None
        return replace(detail, adventure=written, adventure_result=result)


class Totals:
    """The tallies of a batch's match-ups, added up stage by stage. `open` are those of the next stage."""

    def __init__(self, plan: BatchPlan) -> None:
        self._plan = plan
        self.tallies: list[SubjectTally | None] = [None] * plan.grid.size
        self.open = list(range(plan.grid.size))

    def add(self, counts: Sequence[SubjectTally | None]) -> None:
        """Take in a stage's counts, which have gaps while it is being played."""
        still_open = []
        for index, count in zip(self.open, counts, strict=True):
            earlier = self.tallies[index]
            total = self.tallies[index] = merge(earlier, count) if earlier and count else earlier or count
            if self._plan.precision and not (total and is_precise(total, self._plan.precision)):
                still_open.append(index)
        self.open = still_open

    def stages(self) -> Generator[Stage[SubjectTally], list[SubjectTally], BatchResult]:
        played = 0
        for size in self._plan.looks:
            if self.open:
                self.add((yield self._stage(played, size)))
                played = size
        result = batch_result(self._plan.grid, self.tallies)
        if not self.open:
            return result
        imprecise = (
            f"{len(self.open):,} match-ups did not reach the precision in {played:,} trials. "
            "Raise trials, or leave it out."
        )
        return replace(result, warning=" ".join(filter(None, (result.warning, imprecise))))

    def _stage(self, first: int, end: int) -> Stage[SubjectTally]:
        indexes, precision = (
            self.open,
            self._plan.precision if first == 0 and end > FIRST_LOOK_TRIALS else None,
        )
        return Stage(len(indexes), end - first, lambda cell: self._plan.cell(indexes[cell]), first, precision)
