"""Batches: many match-ups in one job, and any trial of any of them."""

import asyncio
import secrets
from typing import Annotated, Any

from litestar import Response
from msgspec import Meta
from msgspec.structs import asdict, replace

from upperhand.analysis.simulations.simulation import check_trial
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.batches import BatchPlan
from upperhand.analysis.study.rankings import batch_result
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.studies import EXAMPLE_CONTEST, Studies, csv_download
from upperhand.api.trials import trial_page
from upperhand.formats.rosters import with_files_read
from upperhand.formats.study_tables import CSV_MEDIA, batch_csv
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.batches import (
    Batch,
    BatchQuery,
    BatchRequest,
    BatchResult,
    BatchSetup,
    Matchup,
    MatchupDetail,
    MatchupQuery,
)
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs import Progress
from upperhand.schemas.simulations import TrialLog, TrialPaging
from upperhand.schemas.studies import StudySummary
from upperhand.store.library.inline import inline_casts, inline_setup
from upperhand.store.work.job_records import Job
from upperhand.store.work.studies import BATCHES, read_tallies

# Room for a roster and a party of the largest size, in base64.
BODY_BYTES = 3 * limits.BODY_BYTES

Index = Annotated[int, Meta(ge=0)]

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


class Batches(Studies[BatchPlan, Batch]):
    async def estimate(self, call: Call, job: Job, plan: BatchPlan, progress: Progress) -> BatchResult | None:
        tallies = await read_tallies(call.redis, job, plan, progress, range(plan.grid.size))
        return await asyncio.to_thread(batch_result, plan.grid, tallies) if any(tallies) else None


STUDIES = Batches(BATCHES, BatchPlan, Batch)


@route("POST", "/v1/batches", status=202, body_bytes=BODY_BYTES, examples=EXAMPLES)
async def create_batch(call: Call, body: BatchRequest) -> Encoded[Batch]:
    """Queue a round robin, a party against each row of a roster, or a sweep of one or two numbers."""
    request, warnings = await asyncio.to_thread(with_files_read, await _with_stored(call, body))
    plan = await asyncio.to_thread(plan_batch, request, secrets.randbits(32), warnings)
    return await STUDIES.submit(call, body.name or body.contest.name, plan)


@route("GET", "/v1/batches")
async def list_batches(call: Call, query: Listing) -> Page[StudySummary]:
    """List batches, newest first, without their results."""
    return await STUDIES.page(call, query)


@route("GET", "/v1/batches/{batch_id}")
async def get_batch(call: Call, batch_id: str, query: BatchQuery) -> Batch:
    """Read a batch and its ranking. With `wait`, answer as soon as it is over, or after that many seconds."""
    return await STUDIES.read(call, batch_id, query.wait, partial=query.partial)


@route("GET", "/v1/batches/{batch_id}/matchups")
async def list_matchups(call: Call, batch_id: str, query: MatchupQuery) -> Page[Matchup]:
    """List a batch's match-ups in order.

    Until the batch is done, they hold the trials so far, and a page leaves out those that have none.
    """
    plan, progress = await STUDIES.open(call, batch_id)
    first = 0 if query.after is None else query.after + 1
    wanted = range(first, min(first + query.limit, plan.grid.size))
    tallies = await read_tallies(call.redis, STUDIES.job(call, batch_id), plan, progress, wanted)
    items = await asyncio.to_thread(plan.matchups, tallies, first)
    return Page(items, str(wanted.stop - 1) if wanted.stop < plan.grid.size else None)


@route("GET", "/v1/batches/{batch_id}/csv", media=(CSV_MEDIA,))
async def get_batch_csv(call: Call, batch_id: str) -> Response[bytes]:
    """Download the match-ups that have been played, one a row."""
    batch = await STUDIES.read(call, batch_id, partial=False)
    plan, progress = await STUDIES.open(call, batch_id)
    tallies = await read_tallies(
        call.redis, STUDIES.job(call, batch_id), plan, progress, range(plan.grid.size)
    )
    return csv_download(batch, await asyncio.to_thread(lambda: batch_csv(batch, plan.matchups(tallies))))


@route("GET", "/v1/batches/{batch_id}/matchups/{index}")
async def get_matchup(call: Call, batch_id: str, index: Index) -> MatchupDetail:
    """Read one match-up's set-up, and its whole result as a simulation would give it."""
    return await _detail(call, batch_id, index, *await STUDIES.open(call, batch_id))


@route("GET", "/v1/batches/{batch_id}/matchups/{index}/trials/{trial}")
async def get_matchup_trial(
    call: Call, batch_id: str, index: Index, trial: Index, query: TrialPaging
) -> Encoded[TrialLog]:
    """Read one trial of a match-up, numbered from 0, as a page of its events and its final state."""
    plan, progress = await STUDIES.open(call, batch_id)
    matchup = await _detail(call, batch_id, index, plan, progress)
    check_trial(trial, matchup.trials if progress.status == "done" else plan.trials)
    return await trial_page(matchup.contest, matchup.seed, trial, f"{batch_id}-{index}-{trial}", query)


@route("POST", "/v1/batches/{batch_id}/cancel")
async def cancel_batch(call: Call, batch_id: str) -> Batch:
    """Stop a batch, and keep the match-ups played so far. One that is over stays as it is."""
    return await STUDIES.cancel(call, batch_id)


@route("DELETE", "/v1/batches/{batch_id}", status=204)
async def delete_batch(call: Call, batch_id: str) -> None:
    """Delete a batch, and stop it if it is running."""
    await STUDIES.delete(call, batch_id)


async def _detail(
    call: Call, batch_id: str, index: int, plan: BatchPlan, progress: Progress
) -> MatchupDetail:
    plan.check_index(index)
    job = STUDIES.job(call, batch_id)
    (tally,) = await read_tallies(call.redis, job, plan, progress, range(index, index + 1))
    return await asyncio.to_thread(plan.detail, index, tally)


async def _with_stored(call: Call, request: BatchRequest) -> BatchRequest:
    """The request with its stored world and characters written out."""
    casts: dict[str, Any] = {}
    if request.contest.sides:
        terms = await inline_setup(call.redis, call.workspace, request.contest, "contest")
    else:
        lineups = {"roster": request.roster, "party": request.party}
        lists = {field: lineup for field, lineup in lineups.items() if isinstance(lineup, tuple)}
        terms, casts = await inline_casts(call.redis, call.workspace, request.contest, lists, "contest")
    return replace(request, contest=BatchSetup(**asdict(terms)), **casts)


ROUTES = [
    create_batch,
    list_batches,
    get_batch,
    list_matchups,
    get_batch_csv,
    get_matchup,
    get_matchup_trial,
    cancel_batch,
    delete_batch,
]
