"""Balances: find the value of one number that gives a side a wanted win rate."""

from functools import partial

from litestar import Response

from upperhand.analysis.study.balancing import BalancePlan, plan_balance
from upperhand.api.http.downloads import csv_download
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.studies import EXAMPLE_CONTEST, study_routes
from upperhand.formats.study_tables import CSV_MEDIA, balance_csv
from upperhand.schemas.jobs.balances import Balance, BalanceRequest
from upperhand.schemas.jobs.studies import KnobList, KnobsRequest
from upperhand.store.work.studies import BALANCES
from upperhand.usecases.jobs.studies import Studies, finished, knobs

STUDIES = Studies(BALANCES, BalancePlan, Balance)
EXAMPLE = {"contest": EXAMPLE_CONTEST, "knob": "Kobold.count", "target": 0.7, "seed": 7}


@route("POST", "/v1/balances", status=202, examples={"knight and kobolds": EXAMPLE})
async def create_balance(call: Call, body: BalanceRequest) -> Encoded[Balance]:
    """Queue the search for the value of a knob that brings a side nearest to a wanted win rate.

    It may aim at the chance that someone goes down, or at the number of rounds, in place of that.
    """
    return await STUDIES.plan_and_submit(call, body, partial(plan_balance, sent=body))


@route("GET", "/v1/balances/{balance_id}/csv", media=(CSV_MEDIA,))
async def get_balance_csv(call: Call, balance_id: str) -> Response[bytes]:
    """Download the curve of a balance that is done."""
    balance = await STUDIES.read(call, balance_id)
    return csv_download(
        balance, balance_csv(balance.knob, finished(balance, balance.result), balance.measure)
    )


@route(
    "POST", "/v1/setups/knobs", writes=False, examples={"knight and kobolds": {"contest": EXAMPLE_CONTEST}}
)
async def list_knobs(call: Call, body: KnobsRequest) -> KnobList:
    """List the numbers of a set-up or an adventure that a balance or a sweep can turn."""
    return await knobs(call, body)


COMMON = study_routes(STUDIES, __name__, "balances", "a balance")
ROUTES = [create_balance, *COMMON, get_balance_csv, list_knobs]
