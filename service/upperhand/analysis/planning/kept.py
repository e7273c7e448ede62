"""The plan of a job that stays until it is deleted, unlike a question."""

from typing import Any, ClassVar, Self

from upperhand.analysis.planning.plans import Count, JobPlan, Result
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.simulations import SimulationSummary
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

Summary = SimulationSummary | StudySummary


class KeptPlan(JobPlan[Count, Result], kw_only=True):
    """A list shows its `summary`, which is made from the small `record` that is stored beside the plan."""

    seed: int
    trials: int
    warnings: list[str] = []
    choices: list[str] = []

    record_type: ClassVar[Any]
    summary_type: ClassVar[Any]

    @property
    def subject(self) -> Setup | ResolvedSetup | Adventure:
        raise NotImplementedError

    @property
    def record(self) -> Any:
        raise NotImplementedError

    @staticmethod
    def summary(entry: Entry, record: Any, progress: Progress) -> Summary:
        raise NotImplementedError

    def shown(self, entry: Entry, record: Any, progress: Progress, result: Result | None) -> Any:
        """The job as a client sees it. Until it is done, `result` is an estimate or None."""
        raise NotImplementedError

    def as_sent(self, request: Any) -> Self:
        """For a plan that keeps its request as it was before stored sheets were written out."""
        return self
