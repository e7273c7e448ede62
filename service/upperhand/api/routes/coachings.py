"""Coachings: better tactics for one side, and how much tactics matter."""

from upperhand.analysis.kinds import COACHING
from upperhand.api.route_sets.jobs import EXAMPLE_CONTEST, job_routes

EXAMPLE = {"contest": EXAMPLE_CONTEST, "side": "Party", "seed": 7}


COMMON = job_routes(
    COACHING,
    __name__,
    "a coaching",
    {"knight and kobolds": EXAMPLE},
    create="Queue a search for one side's best tactics, within the terms.",
)
ROUTES = list(COMMON.values())
