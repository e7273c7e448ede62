"""Weighings: what one more point, or another choice of dice or effort, buys."""

from upperhand.analysis.kinds import WEIGHING
from upperhand.api.route_sets.jobs import EXAMPLE_CONTEST, job_routes

EXAMPLE = {"contest": EXAMPLE_CONTEST, "contestants": ["Knight"], "seed": 7}


COMMON = job_routes(
    WEIGHING,
    __name__,
    "a weighing",
    {"knight and kobolds": EXAMPLE},
    create="Queue the measuring of what each small change to a sheet does to a side's win rate.",
    csv="Download the weights of a weighing that is done.",
)
ROUTES = list(COMMON.values())
