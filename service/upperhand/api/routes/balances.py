"""Balances: find the value of one number that gives a side a wanted win rate."""

import asyncio

from upperhand.analysis.kinds import BALANCE
from upperhand.analysis.study import knobs
from upperhand.analysis.study.subjects import subject_of
from upperhand.api.http.routing import Call, route
from upperhand.api.route_sets.jobs import EXAMPLE_CONTEST, job_routes
from upperhand.schemas.jobs.studies import KnobList, KnobsRequest
from upperhand.usecases.jobs.requests import written_out

EXAMPLE = {"contest": EXAMPLE_CONTEST, "knob": "Kobold.count", "target": 0.7, "seed": 7}


@route(
    "POST", "/v1/setups/knobs", writes=False, examples={"knight and kobolds": {"contest": EXAMPLE_CONTEST}}
)
async def list_knobs(call: Call, body: KnobsRequest) -> KnobList:
    """List the numbers of a set-up or an adventure that a balance or a sweep can turn."""
    return await asyncio.to_thread(knobs.list_knobs, await written_out(call, subject_of(body)))


COMMON = job_routes(
    BALANCE,
    __name__,
    "a balance",
    {"knight and kobolds": EXAMPLE},
    create="Queue the search for the value of a knob that brings a side nearest to a wanted win rate.\n\n"
    "It may aim at the chance that someone goes down, or at the number of rounds, in place of that.",
    csv="Download the curve of a balance that is done.",
)
ROUTES = [*COMMON.values(), list_knobs]
