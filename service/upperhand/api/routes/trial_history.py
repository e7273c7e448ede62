"""A simulated trial's history. Nothing is stored unless it is forked."""

from typing import Annotated

from litestar.response import Stream
from msgspec import Meta

from upperhand.api import forks, questions
from upperhand.api.http import downloads
from upperhand.api.http.downloads import TRANSCRIPT_MEDIA
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.pasts import simulated_past, state_at
from upperhand.rules.view import state_of
from upperhand.schemas.contests import Moment
from upperhand.schemas.history import Export, ExportQuery, ForkRequest, TranscriptQuery
from upperhand.schemas.odds import Advice, AdviceQuery, Curve, CurveQuery, Odds, OddsQuery
from upperhand.schemas.state import State, Step

TRIAL = "/v1/simulations/{simulation_id}/trials/{trial}"
Trial = Annotated[int, Meta(ge=0)]


@route("GET", f"{TRIAL}/state")
async def get_trial_state(call: Call, simulation_id: str, trial: Trial, query: Moment) -> State:
    """Read a trial's state, at its end or just after an event."""
    past = await simulated_past(call, simulation_id, trial)
    return state_of(await state_at(past, query.at), past.id)


@route("GET", f"{TRIAL}/export", answer=Export)
async def export_trial(call: Call, simulation_id: str, trial: Trial, query: ExportQuery) -> Stream:
    """Export a trial as a log that verifies and imports like any contest's."""
    return downloads.export(await simulated_past(call, simulation_id, trial), query)


@route("POST", f"{TRIAL}/forks", status=201, examples={"event 12": {"at": 12}})
async def fork_trial(call: Call, simulation_id: str, trial: Trial, body: ForkRequest) -> Encoded[Step]:
    """Play on from any event of a trial, as a live contest with new dice in which everyone is `manual`."""
    return await forks.fork_past(call, await simulated_past(call, simulation_id, trial), body.at)


@route("GET", f"{TRIAL}/transcript", media=TRANSCRIPT_MEDIA)
async def get_trial_transcript(
    call: Call, simulation_id: str, trial: Trial, query: TranscriptQuery
) -> Stream:
    """Read a whole trial in sentences, as text or Markdown."""
    return downloads.transcript(await simulated_past(call, simulation_id, trial), query)


@route("GET", f"{TRIAL}/odds")
async def get_trial_odds(call: Call, simulation_id: str, trial: Trial, query: OddsQuery) -> Odds:
    """Estimate each side's chance from any moment of a trial."""
    return await questions.odds(call, await simulated_past(call, simulation_id, trial), query)


@route("GET", f"{TRIAL}/curve")
async def get_trial_curve(call: Call, simulation_id: str, trial: Trial, query: CurveQuery) -> Curve:
    """Trace the odds through a trial, and find its turning points."""
    return await questions.curve(call, await simulated_past(call, simulation_id, trial), query)


@route("GET", f"{TRIAL}/advice")
async def get_trial_advice(call: Call, simulation_id: str, trial: Trial, query: AdviceQuery) -> Advice:
    """Rank the choices that someone had at a moment of a trial."""
    return await questions.advice(call, await simulated_past(call, simulation_id, trial), query)


ROUTES = [
    get_trial_state,
    export_trial,
    fork_trial,
    get_trial_transcript,
    get_trial_odds,
    get_trial_curve,
    get_trial_advice,
]
