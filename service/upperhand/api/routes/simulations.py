"""Simulations: submit, follow, cancel, and open any of their trials."""

from upperhand.analysis.kinds import SIMULATION
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.jobs import job_routes
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.simulations import (
    TrialLog,
    TrialMatch,
    TrialPaging,
    TrialQuery,
)
from upperhand.usecases.contests.replays import Index, trial_page
from upperhand.usecases.jobs import simulations

EXAMPLE = {
    "contest": {
        "name": "Knight against orc",
        "sides": [
            {"name": name, "contestants": [{"name": name, "attacks": [{"name": weapon, "dice": dice}]}]}
            for name, weapon, dice in (("Knight", "Longsword", "1d8+1"), ("Orc", "Battle axe", "1d12"))
        ],
    },
    "trials": 100_000,
    "seed": 7,
}


@route("GET", "/v1/simulations/{simulation_id}/trials")
async def find_trials(call: Call, simulation_id: str, query: TrialQuery) -> Page[TrialMatch]:
    """Find trials by how they ended, lowest number first.

    One page looks through a bounded number of trials, so it may be empty and still have a `next`.
    """
    return await simulations.find_trials(call, simulation_id, query)


@route("GET", "/v1/simulations/{simulation_id}/trials/{trial}")
async def get_trial(call: Call, simulation_id: str, trial: Index, query: TrialPaging) -> Encoded[TrialLog]:
    """Read one trial, numbered from 0, as a page of its events and its final state."""
    return await trial_page(*await simulations.simulated_trial(call, simulation_id, trial), query)


COMMON = job_routes(
    SIMULATION,
    __name__,
    "a simulation",
    {"duel": EXAMPLE},
    create="Queue many trials of one set-up.\n\n"
    "The result depends on the set-up, the seed and the number of trials alone. With `precision`, it "
    "stops\n"
    "once every side's 95 % interval is within that of its win rate.",
    stream="Follow a simulation as server-sent events: all of it at each change, until it is over.",
    csv="Download a row for each contestant, of a simulation that is done.",
    cancel="Stop a simulation, and keep its estimates in `partial`. One that is over stays as it is.",
)
ROUTES = [*COMMON.values(), find_trials, get_trial]
