"""Coachings: better tactics for one side, and how much tactics matter."""

from upperhand.analysis.coaching.coaching import CoachingPlan, plan_coaching
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.studies import EXAMPLE_CONTEST, study_routes
from upperhand.schemas.jobs.coachings import Coaching, CoachingRequest
from upperhand.store.work.studies import COACHINGS
from upperhand.usecases.jobs.studies import Studies

STUDIES = Studies(COACHINGS, CoachingPlan, Coaching)
EXAMPLE = {"contest": EXAMPLE_CONTEST, "side": "Party", "seed": 7}


@route("POST", "/v1/coachings", status=202, examples={"knight and kobolds": EXAMPLE})
async def create_coaching(call: Call, body: CoachingRequest) -> Encoded[Coaching]:
    """Queue a search for one side's best tactics, within the terms."""
    return await STUDIES.plan_and_submit(call, body, plan_coaching)


COMMON = study_routes(STUDIES, __name__, "coachings", "a coaching")
ROUTES = [create_coaching, *COMMON]
