"""Weighings: what one more point, or another choice of dice or effort, buys."""

import asyncio
import secrets

from litestar import Response
from msgspec.structs import replace

from upperhand.analysis.study.weighing import WeighingPlan, plan_weighing
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.studies import EXAMPLE_CONTEST, Studies, csv_download, finished
from upperhand.formats.study_tables import CSV_MEDIA, weighing_csv
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs import Waiting
from upperhand.schemas.studies import StudySummary
from upperhand.schemas.weighings import Weighing, WeighingRequest
from upperhand.store.library.inline import inline_setup
from upperhand.store.work.studies import WEIGHINGS

STUDIES = Studies(WEIGHINGS, WeighingPlan, Weighing)
EXAMPLE = {"contest": EXAMPLE_CONTEST, "contestants": ["Knight"], "seed": 7}


@route("POST", "/v1/weighings", status=202, examples={"knight and kobolds": EXAMPLE})
async def create_weighing(call: Call, body: WeighingRequest) -> Encoded[Weighing]:
    """Queue the measuring of what each small change to a sheet does to a side's win rate."""
    request = replace(body, contest=await inline_setup(call.redis, call.workspace, body.contest, "contest"))
    plan = await asyncio.to_thread(plan_weighing, request, secrets.randbits(32))
    return await STUDIES.submit(call, body.name or body.contest.name, plan)


@route("GET", "/v1/weighings")
async def list_weighings(call: Call, query: Listing) -> Page[StudySummary]:
    """List weighings, newest first, without their results."""
    return await STUDIES.page(call, query)


@route("GET", "/v1/weighings/{weighing_id}")
async def get_weighing(call: Call, weighing_id: str, query: Waiting) -> Weighing:
    """Read a weighing. With `wait`, answer as soon as it is over, or after that many seconds."""
    return await STUDIES.read(call, weighing_id, query.wait)


@route("GET", "/v1/weighings/{weighing_id}/csv", media=(CSV_MEDIA,))
async def get_weighing_csv(call: Call, weighing_id: str) -> Response[bytes]:
    """Download the weights of a weighing that is done."""
    weighing = await STUDIES.read(call, weighing_id)
    return csv_download(weighing, weighing_csv(finished(weighing, weighing.result)))


@route("POST", "/v1/weighings/{weighing_id}/cancel")
async def cancel_weighing(call: Call, weighing_id: str) -> Weighing:
    """Stop a weighing. One that is over stays as it is."""
    return await STUDIES.cancel(call, weighing_id)


@route("DELETE", "/v1/weighings/{weighing_id}", status=204)
async def delete_weighing(call: Call, weighing_id: str) -> None:
    """Delete a weighing, and stop it if it is running."""
    await STUDIES.delete(call, weighing_id)


ROUTES = [create_weighing, list_weighings, get_weighing, get_weighing_csv, cancel_weighing, delete_weighing]
