"""Batches: many match-ups in one job, and any trial of any of them."""

from litestar import Response

from upperhand.analysis.kinds import BATCH
from upperhand.api.http.downloads import csv_download
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.jobs import EXAMPLE_CONTEST, job_routes
from upperhand.formats.study_tables import CSV_MEDIA
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.batches import (
    Batch,
    BatchQuery,
    Matchup,
    MatchupDetail,
    MatchupQuery,
)
from upperhand.schemas.jobs.simulations import TrialLog, TrialPaging
from upperhand.usecases.contests.replays import Index, trial_page
from upperhand.usecases.jobs import batches
from upperhand.usecases.jobs.batches import BATCHES

# Room for a roster and a party of 2 MiB each, in base64. A larger one is stored, and named by its id.
BODY_BYTES = 3 * limits.BODY_BYTES

EXAMPLE_ROSTER = {"csv": "name,BE,attack,damage\nOrc,15,Axe,1d12\nKobold,7,Dagger,1d4\nOgre,22,Club,6\n"}
EXAMPLES = {
    "round robin": {"roster": EXAMPLE_ROSTER, "trials": 10_000, "seed": 7},
    "party": {
        "roster": EXAMPLE_ROSTER,
        "party": [{"name": "Knight", "count": 2, "attacks": [{"name": "Sword", "dice": "1d8+1"}]}],
        "counts": [1, 2, 3],
    },
    "sweep": {"contest": EXAMPLE_CONTEST, "sweep": [{"knob": "Kobold.count", "values": [1, 2, 3, 4]}]},
}


@route("GET", "/v1/batches/{batch_id}")
async def get_batch(call: Call, batch_id: str, query: BatchQuery) -> Batch:
    """Read a batch and its ranking. With `wait`, answer as soon as it is over, or after that many seconds."""
    return await BATCHES.read(call, batch_id, query.wait, partial=query.partial)


@route("GET", "/v1/batches/{batch_id}/matchups")
async def list_matchups(call: Call, batch_id: str, query: MatchupQuery) -> Page[Matchup]:
    """List a batch's match-ups in order.

    Until the batch is done, they hold the trials so far, and a page leaves out those that have none.
    """
    return await batches.matchups(call, batch_id, query)


@route("GET", "/v1/batches/{batch_id}/csv", media=(CSV_MEDIA,))
async def get_batch_csv(call: Call, batch_id: str) -> Response[bytes]:
    """Download the match-ups that have been played, one a row."""
    return csv_download(*await batches.table(call, batch_id))


@route("GET", "/v1/batches/{batch_id}/matchups/{index}")
async def get_matchup(call: Call, batch_id: str, index: Index) -> MatchupDetail:
    """Read one match-up's set-up, and its whole result as a simulation would give it."""
    return await batches.matchup(call, batch_id, index)


@route("GET", "/v1/batches/{batch_id}/matchups/{index}/trials/{trial}")
async def get_matchup_trial(
    call: Call, batch_id: str, index: Index, trial: Index, query: TrialPaging
) -> Encoded[TrialLog]:
    """Read one trial of a match-up, numbered from 0, as a page of its events and its final state."""
    return await trial_page(*await batches.matchup_trial(call, batch_id, index, trial), query)


COMMON = job_routes(
    BATCH,
    __name__,
    "a batch",
    EXAMPLES,
    BODY_BYTES,
    cancel="Stop a batch, and keep the match-ups played so far. One that is over stays as it is.",
    create="Queue a round robin, a party against each row of a roster, or a sweep of one or two numbers.",
)
ROUTES = [
    *(COMMON | {"read": get_batch}).values(),
    list_matchups,
    get_batch_csv,
    get_matchup,
    get_matchup_trial,
]
