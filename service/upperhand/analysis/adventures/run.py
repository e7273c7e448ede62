"""The plan of an adventure's run."""

from upperhand.analysis.adventures.results import adventure_result
from upperhand.analysis.planning.plans import Cell, StartingPoint
from upperhand.analysis.simulations.simulation import RunPlan, run_fields
from upperhand.analysis.study.subjects import checked, warnings_of
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.schemas.jobs.adventure_runs import AdventureRequest, AdventureResult, AdventureRun
from upperhand.schemas.jobs.tally import AdventureTally
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure


class AdventurePlan(RunPlan[AdventureTally, AdventureResult], kw_only=True):
    """It keeps the adventure as written: resolved, it would hold the party and the world for each scene."""

    adventure: Adventure

    tag = "adventure"
    count_type = AdventureTally
    result_type = AdventureResult
    view_type = AdventureRun

    @property
    def subject(self) -> Adventure:
        return self.adventure

    @property
    def resolved(self) -> ResolvedAdventure:
        return resolve_adventure(self.adventure)

    def cell(self) -> Cell:
        return Cell(StartingPoint(self.resolved), self.seed, details=True)

    def result(self, tally: AdventureTally) -> AdventureResult:
        return adventure_result(self.resolved, tally, self.minutes_per_exchange)


def plan_adventure(request: AdventureRequest, spare_seed: int) -> AdventurePlan:
    adventure, resolved = request.adventure, checked(request.adventure)
    fields = run_fields(request, resolved, spare_seed)
    return AdventurePlan(adventure=adventure, warnings=warnings_of(adventure, resolved), **fields)
