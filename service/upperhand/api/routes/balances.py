"""Balances: find the value of one number that gives a side a wanted win rate."""

import asyncio
import secrets

from litestar import Response
from msgspec.structs import replace

from upperhand.analysis.study.balancing import BalancePlan, plan_balance
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.studies import EXAMPLE_CONTEST, Studies, csv_download, finished
from upperhand.formats.study_tables import CSV_MEDIA, balance_csv
from upperhand.schemas.balances import Balance, BalanceRequest
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs import Waiting
from upperhand.schemas.studies import StudySummary
from upperhand.store.library.inline import inline_setup
from upperhand.store.work.studies import BALANCES

STUDIES = Studies(BALANCES, BalancePlan, Balance)
EXAMPLE = {"contest": EXAMPLE_CONTEST, "knob": "Kobold.count", "target": 0.7, "seed": 7}


@route("POST", "/v1/balances", status=202, examples={"knight and kobolds": EXAMPLE})
async def create_balance(call: Call, body: BalanceRequest) -> Encoded[Balance]:
    """Queue the search for the value of a knob that brings a side nearest to a wanted win rate."""
    request = replace(body, contest=await inline_setup(call.redis, call.workspace, body.contest, "contest"))
    plan = await asyncio.to_thread(plan_balance, request, secrets.randbits(32))
    return await STUDIES.submit(call, body.name or body.contest.name, plan)


@route("GET", "/v1/balances")
async def list_balances(call: Call, query: Listing) -> Page[StudySummary]:
    """List balances, newest first, without their results."""
    return await STUDIES.page(call, query)


@route("GET", "/v1/balances/{balance_id}")
async def get_balance(call: Call, balance_id: str, query: Waiting) -> Balance:
    """Read a balance. With `wait`, answer as soon as it is over, or after that many seconds."""
    return await STUDIES.read(call, balance_id, query.wait)


@route("GET", "/v1/balances/{balance_id}/csv", media=(CSV_MEDIA,))
async def get_balance_csv(call: Call, balance_id: str) -> Response[bytes]:
    """Download the curve of a balance that is done."""
    balance = await STUDIES.read(call, balance_id)
    return csv_download(balance, balance_csv(balance.knob, finished(balance, balance.result)))


@route("POST", "/v1/balances/{balance_id}/cancel")
async def cancel_balance(call: Call, balance_id: str) -> Balance:
    """Stop a balance. One that is over stays as it is."""
    return await STUDIES.cancel(call, balance_id)


@route("DELETE", "/v1/balances/{balance_id}", status=204)
async def delete_balance(call: Call, balance_id: str) -> None:
    """Delete a balance, and stop it if it is running."""
    await STUDIES.delete(call, balance_id)


ROUTES = [create_balance, list_balances, get_balance, get_balance_csv, cancel_balance, delete_balance]
