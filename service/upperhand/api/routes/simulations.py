"""Simulations: submit, follow, cancel, and open any of their trials."""

from litestar import Response

from upperhand.api.http import sse
from upperhand.api.http.downloads import csv_download
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.progress import progress_stream
from upperhand.formats.study_tables import CSV_MEDIA, simulation_csv
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs.common import Waiting
from upperhand.schemas.jobs.simulations import (
    Simulation,
    SimulationRequest,
    SimulationSummary,
    TrialLog,
    TrialMatch,
    TrialPaging,
    TrialQuery,
)
from upperhand.store.work.simulations import SIMULATIONS
from upperhand.usecases.contests.replays import Index, trial_page
from upperhand.usecases.jobs import simulations
from upperhand.usecases.jobs.studies import finished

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


@route("POST", "/v1/simulations", status=202, examples={"duel": EXAMPLE})
async def create_simulation(call: Call, body: SimulationRequest) -> Encoded[Simulation]:
    """Queue many trials of one set-up.

    The result depends on the set-up, the seed and the number of trials alone. With `precision`, it stops
    once every side's 95 % interval is within that of its win rate.
    """
    return await simulations.submit(call, body)


@route("GET", "/v1/simulations")
async def list_simulations(call: Call, query: Listing) -> Page[SimulationSummary]:
    """List simulations, newest first, without their results."""
    return await simulations.page(call, query)


@route("GET", "/v1/simulations/{simulation_id}")
async def get_simulation(call: Call, simulation_id: str, query: Waiting) -> Simulation:
    """Read a simulation. With `wait`, answer as soon as it is over, or after that many seconds."""
    return await simulations.read(call, simulation_id, query.wait)


@route(
    "GET",
    "/v1/simulations/{simulation_id}/stream",
    answer=Simulation,
    media=(sse.MEDIA_TYPE,),
    when_away=sse.come_back_later,
)
async def stream_simulation(call: Call, simulation_id: str) -> sse.EventStream | None:
    """Follow a simulation as server-sent events: all of it at each change, until it is over."""
    return await progress_stream(call, SIMULATIONS.job(call.workspace, simulation_id), simulations.read)


@route("GET", "/v1/simulations/{simulation_id}/csv", media=(CSV_MEDIA,))
async def get_simulation_csv(call: Call, simulation_id: str) -> Response[bytes]:
    """Download a row for each contestant, of a simulation that is done."""
    simulation = await simulations.read(call, simulation_id)
    return csv_download(simulation, simulation_csv(finished(simulation, simulation.result)))


@route("POST", "/v1/simulations/{simulation_id}/cancel")
async def cancel_simulation(call: Call, simulation_id: str) -> Simulation:
    """Stop a simulation, and keep its estimates in `partial`. One that is over stays as it is."""
    return await simulations.cancel(call, simulation_id)


@route("DELETE", "/v1/simulations/{simulation_id}", status=204)
async def delete_simulation(call: Call, simulation_id: str) -> None:
    """Delete a simulation, and stop it if it is running."""
    await SIMULATIONS.delete(call.redis, call.workspace, simulation_id)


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


ROUTES = [
    create_simulation,
    list_simulations,
    get_simulation,
    stream_simulation,
    get_simulation_csv,
    cancel_simulation,
    delete_simulation,
    find_trials,
    get_trial,
]
