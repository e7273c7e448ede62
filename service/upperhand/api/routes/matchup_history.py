"""The history of a trial in a batch, which is served as a simulation's is."""

import asyncio

from litestar.response import Stream

from upperhand.analysis.simulations.simulation import check_trial
from upperhand.api import forks, questions
from upperhand.api.http import downloads
from upperhand.api.http.downloads import TRANSCRIPT_MEDIA
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.pasts import Past, state_at, trial_past
from upperhand.api.routes.batches import STUDIES, Index
from upperhand.rules.view import state_of
from upperhand.schemas.contests import Moment
from upperhand.schemas.history import Export, ExportQuery, ForkRequest, TranscriptQuery
from upperhand.schemas.odds import Advice, AdviceQuery, Curve, CurveQuery, Odds, OddsQuery
from upperhand.schemas.state import State, Step
from upperhand.store.work.studies import read_tallies

TRIAL = "/v1/batches/{batch_id}/matchups/{index}/trials/{trial}"


@route("GET", f"{TRIAL}/state")
async def get_matchup_trial_state(
    call: Call, batch_id: str, index: Index, trial: Index, query: Moment
) -> State:
    """Read the state of a match-up's trial, at its end or just after an event."""
    past = await _past(call, batch_id, index, trial)
    return state_of(await state_at(past, query.at), past.id)


@route("GET", f"{TRIAL}/export", answer=Export)
async def export_matchup_trial(
    call: Call, batch_id: str, index: Index, trial: Index, query: ExportQuery
) -> Stream:
    """Export a match-up's trial as a log that verifies and imports like any contest's."""
    return downloads.export(await _past(call, batch_id, index, trial), query)


@route("POST", f"{TRIAL}/forks", status=201, examples={"event 12": {"at": 12}})
async def fork_matchup_trial(
    call: Call, batch_id: str, index: Index, trial: Index, body: ForkRequest
) -> Encoded[Step]:
    """Play on from any event of a match-up's trial, as a live contest with new dice."""
    return await forks.fork_past(call, await _past(call, batch_id, index, trial), body.at)


@route("GET", f"{TRIAL}/transcript", media=TRANSCRIPT_MEDIA)
async def get_matchup_trial_transcript(
    call: Call, batch_id: str, index: Index, trial: Index, query: TranscriptQuery
) -> Stream:
    """Read a match-up's trial in sentences, as text or Markdown."""
    return downloads.transcript(await _past(call, batch_id, index, trial), query)


@route("GET", f"{TRIAL}/odds")
async def get_matchup_trial_odds(
    call: Call, batch_id: str, index: Index, trial: Index, query: OddsQuery
) -> Odds:
    """Estimate each side's chance from any moment of a match-up's trial."""
    return await questions.odds(call, await _past(call, batch_id, index, trial), query)


@route("GET", f"{TRIAL}/curve")
async def get_matchup_trial_curve(
    call: Call, batch_id: str, index: Index, trial: Index, query: CurveQuery
) -> Curve:
    """Trace the odds through a match-up's trial, and find its turning points."""
    return await questions.curve(call, await _past(call, batch_id, index, trial), query)


@route("GET", f"{TRIAL}/advice")
async def get_matchup_trial_advice(
    call: Call, batch_id: str, index: Index, trial: Index, query: AdviceQuery
) -> Advice:
    """Rank the choices that someone had at a moment of a match-up's trial."""
    return await questions.advice(call, await _past(call, batch_id, index, trial), query)


async def _past(call: Call, batch_id: str, index: int, trial: int) -> Past:
    plan, progress = await STUDIES.open(call, batch_id)
    plan.check_index(index)
    job = STUDIES.job(call, batch_id)
    (tally,) = await read_tallies(call.redis, job, plan, progress, range(index, index + 1))
    matchup = await asyncio.to_thread(plan.detail, index, tally)
    check_trial(trial, matchup.trials if progress.status == "done" else plan.trials)
    return await trial_past(matchup.contest, matchup.seed, trial, f"{batch_id}-{index}-{trial}")


ROUTES = [
    get_matchup_trial_state,
    export_matchup_trial,
    fork_matchup_trial,
    get_matchup_trial_transcript,
    get_matchup_trial_odds,
    get_matchup_trial_curve,
    get_matchup_trial_advice,
]
