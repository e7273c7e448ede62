"""Weighings: what one more point, or another choice of dice or effort, buys."""

from litestar import Response

from upperhand.analysis.study.weighing import WeighingPlan, plan_weighing
from upperhand.api.http.downloads import csv_download
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.studies import EXAMPLE_CONTEST, study_routes
from upperhand.formats.study_tables import CSV_MEDIA, weighing_csv
from upperhand.schemas.jobs.weighings import Weighing, WeighingRequest
from upperhand.store.work.studies import WEIGHINGS
from upperhand.usecases.jobs.studies import Studies, finished

STUDIES = Studies(WEIGHINGS, WeighingPlan, Weighing)
EXAMPLE = {"contest": EXAMPLE_CONTEST, "contestants": ["Knight"], "seed": 7}


@route("POST", "/v1/weighings", status=202, examples={"knight and kobolds": EXAMPLE})
async def create_weighing(call: Call, body: WeighingRequest) -> Encoded[Weighing]:
    """Queue the measuring of what each small change to a sheet does to a side's win rate."""
    return await STUDIES.plan_and_submit(call, body, plan_weighing)


@route("GET", "/v1/weighings/{weighing_id}/csv", media=(CSV_MEDIA,))
async def get_weighing_csv(call: Call, weighing_id: str) -> Response[bytes]:
    """Download the weights of a weighing that is done."""
    weighing = await STUDIES.read(call, weighing_id)
    return csv_download(weighing, weighing_csv(finished(weighing, weighing.result)))


COMMON = study_routes(STUDIES, __name__, "weighings", "a weighing")
ROUTES = [create_weighing, *COMMON, get_weighing_csv]
