"""Adventures: submit one, follow it, and open any scene of any of its trials."""

import asyncio

from litestar import Response

from upperhand.api.http import sse
from upperhand.api.http.downloads import csv_download
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.history import history_routes, trial_wording
from upperhand.api.route_sets.progress import progress_stream
from upperhand.api.route_sets.studies import EXAMPLE_ADVENTURE
from upperhand.formats.study_tables import CSV_MEDIA, adventure_csv
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import SceneChoice
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs.adventure_runs import (
    AdventureMatch,
    AdventureRequest,
    AdventureRun,
    AdventureTrial,
    AdventureTrialQuery,
)
from upperhand.schemas.jobs.common import Waiting
from upperhand.schemas.jobs.simulations import SimulationSummary, TrialLog, TrialPaging
from upperhand.schemas.play.state import Step
from upperhand.schemas.setup.adventures import Adventure
from upperhand.store.work.adventures import ADVENTURES
from upperhand.usecases.contests import scenes
from upperhand.usecases.contests.replays import Index, trial_page
from upperhand.usecases.jobs import adventures
from upperhand.usecases.jobs.studies import finished

ONE = "/v1/adventures/{adventure_id}"
SCENE = f"{ONE}/trials/{{trial}}/scenes/{{index}}"
EXAMPLE = {"adventure": EXAMPLE_ADVENTURE, "trials": 100_000, "seed": 7}


@route("POST", "/v1/adventures", status=202, examples={"two fights and a rest": EXAMPLE})
async def create_adventure(call: Call, body: AdventureRequest) -> Encoded[AdventureRun]:
    """Queue many trials of one adventure.

    The result depends on the adventure, the seed and the number of trials alone. With `precision`, it stops
    once the 95 % interval of the win rate is within that of it.
    """
    return await adventures.submit(call, body)


@route("GET", "/v1/adventures")
async def list_adventures(call: Call, query: Listing) -> Page[SimulationSummary]:
    """List adventures, newest first, without their results."""
    return await adventures.page(call, query)


@route("GET", ONE)
async def get_adventure(call: Call, adventure_id: str, query: Waiting) -> AdventureRun:
    """Read an adventure's run. With `wait`, answer as soon as it is over, or after that many seconds."""
    return await adventures.read(call, adventure_id, query.wait)


@route("GET", f"{ONE}/adventure")
async def get_written_adventure(call: Call, adventure_id: str) -> Adventure:
    """Read the adventure that was sent, with its stored world and characters written out as they were."""
    return (await adventures.plan_of(call, adventure_id)).adventure


@route("GET", f"{ONE}/stream", answer=AdventureRun, media=(sse.MEDIA_TYPE,), when_away=sse.come_back_later)
async def stream_adventure(call: Call, adventure_id: str) -> sse.EventStream | None:
    """Follow an adventure's run as server-sent events: all of it at each change, until it is over."""
    return await progress_stream(call, ADVENTURES.job(call.workspace, adventure_id), adventures.read)


@route("GET", f"{ONE}/csv", media=(CSV_MEDIA,))
async def get_adventure_csv(call: Call, adventure_id: str) -> Response[bytes]:
    """Download a row for each hero in each scene, of a run that is done."""
    run = await adventures.read(call, adventure_id)
    return csv_download(run, await asyncio.to_thread(adventure_csv, finished(run, run.result)))


@route("POST", f"{ONE}/cancel")
async def cancel_adventure(call: Call, adventure_id: str) -> AdventureRun:
    """Stop an adventure's run, and keep its estimates in `partial`. One that is over stays as it is."""
    return await adventures.cancel(call, adventure_id)


@route("DELETE", ONE, status=204)
async def delete_adventure(call: Call, adventure_id: str) -> None:
    """Delete an adventure, and stop its run."""
    await ADVENTURES.delete(call.redis, call.workspace, adventure_id)


@route("POST", f"{ONE}/contests", status=201, examples={"the lair": {"scene": "Lair"}})
async def start_adventure_scene(call: Call, adventure_id: str, body: SceneChoice) -> Encoded[Step]:
    """Start one of its scenes as a live contest, with the stored characters as they now stand."""
    plan = await adventures.plan_of(call, adventure_id)
    return await scenes.start(call, await asyncio.to_thread(lambda: plan.resolved), body)


@route("GET", f"{ONE}/trials")
async def find_adventure_trials(
    call: Call, adventure_id: str, query: AdventureTrialQuery
) -> Page[AdventureMatch]:
    """Find trials by where and how they ended, lowest number first.

    One page looks through a bounded number of trials, so it may be empty and still have a `next`.
    """
    return await adventures.find_trials(call, adventure_id, query)


@route("GET", f"{ONE}/trials/{{trial}}")
async def get_adventure_trial(call: Call, adventure_id: str, trial: Index) -> AdventureTrial:
    """List the scenes that one trial played, with the party before and after each."""
    return await adventures.trial_scenes(call, adventure_id, trial)


@route("GET", SCENE)
async def get_scene(
    call: Call, adventure_id: str, trial: Index, index: Index, query: TrialPaging
) -> Encoded[TrialLog]:
    """Read one scene of a trial, as a page of its events and its final state.

    `index` is the scene's place in the adventure, from 0.
    """
    return await trial_page(*await adventures.scene_trial(call, adventure_id, trial, index), query, index)


ROUTES = [
    create_adventure,
    list_adventures,
    get_adventure,
    get_written_adventure,
    stream_adventure,
    get_adventure_csv,
    cancel_adventure,
    delete_adventure,
    start_adventure_scene,
    find_adventure_trials,
    get_adventure_trial,
    get_scene,
    *history_routes(SCENE, adventures.scene_history, __name__, trial_wording("scene", "a trial's scene")),
]
