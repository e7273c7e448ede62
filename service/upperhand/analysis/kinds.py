"""Every kind of job that can be submitted, described once for the API, the library and the shell."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from upperhand.analysis.adventures.run import AdventurePlan, plan_adventure
from upperhand.analysis.coaching.coaching import CoachingPlan, plan_coaching
from upperhand.analysis.planning.kept import KeptPlan, Summary
from upperhand.analysis.proposing.plan import ProposalPlan
from upperhand.analysis.proposing.requests import plan_proposal
from upperhand.analysis.simulations.simulation import SimulationPlan, plan_simulation
from upperhand.analysis.study.balancing import BalancePlan, plan_balance
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.batches import BatchPlan
from upperhand.analysis.study.subjects import request_as_meant
from upperhand.analysis.study.weighing import WeighingPlan, plan_weighing
from upperhand.formats import study_tables
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.jobs.adventure_runs import AdventureRequest, AdventureRun
from upperhand.schemas.jobs.balances import Balance, BalanceRequest
from upperhand.schemas.jobs.batches import Batch, BatchRequest
from upperhand.schemas.jobs.coachings import Coaching, CoachingRequest
from upperhand.schemas.jobs.proposals import Proposal, ProposalRequest
from upperhand.schemas.jobs.simulations import Simulation, SimulationRequest
from upperhand.schemas.jobs.weighings import Weighing, WeighingRequest

Asked = TypeVar("Asked")
Plan = TypeVar("Plan", bound=KeptPlan[Any, Any])
View = TypeVar("View", bound=Summary)


@dataclass(frozen=True)
class Kind(Generic[Asked, Plan, View]):
    """`planner` checks a request that names nothing stored, and is given a seed in case it has none.

    `table` gives the CSV of a job that is done.
    """

    plural: str
    request_type: type[Asked]
    planner: Callable[[Asked, int], Plan]
    plan_type: type[Plan]
    view_type: type[View]
    table: Callable[[Any], str] | None = None

    @property
    def name(self) -> str:
        return self.plan_type.tag

    @property
    def path(self) -> str:
        return f"/v1/{self.plural}"

    def plan(self, request: Asked) -> Plan:
        """A plan keeps its subject as it was meant, and so is played the same by every release."""
        read, choices = request_as_meant(request)
        plan = self.planner(read, secrets.randbits(32)).as_sent(request)
        return replace(plan, choices=[*choices, *plan.choices])

    def csv(self, job: View) -> str:
        assert self.table, "only a kind that has a table offers one"
        if job.status != "done":
            raise WrongMoment(f"the status is {job.status}, and only what is done has a table; wait for that")
        return self.table(job)


SIMULATION = Kind(
    "simulations",
    SimulationRequest,
    plan_simulation,
    SimulationPlan,
    Simulation,
    lambda job: study_tables.simulation_csv(job.result),
)
ADVENTURE = Kind(
    "adventures",
    AdventureRequest,
    plan_adventure,
    AdventurePlan,
    AdventureRun,
    lambda job: study_tables.adventure_csv(job.result),
)
BALANCE = Kind(
    "balances",
    BalanceRequest,
    plan_balance,
    BalancePlan,
    Balance,
    lambda job: study_tables.balance_csv(job.knob, job.result, job.measure),
)
WEIGHING = Kind(
    "weighings",
    WeighingRequest,
    plan_weighing,
    WeighingPlan,
    Weighing,
    lambda job: study_tables.weighing_csv(job.result),
)
COACHING = Kind("coachings", CoachingRequest, plan_coaching, CoachingPlan, Coaching)
PROPOSAL = Kind(
    "proposals",
    ProposalRequest,
    plan_proposal,
    ProposalPlan,
    Proposal,
    lambda job: study_tables.proposal_csv(job.result),
)
# Its table is of its match-ups, which are no part of its result.
BATCH = Kind("batches", BatchRequest, plan_batch, BatchPlan, Batch)
