"""Adventures: submit one, follow it, and open any scene of any of its trials."""

import asyncio

from upperhand.analysis.kinds import ADVENTURE
from upperhand.api.http.routing import Call, Encoded, route
from upperhand.api.route_sets.history import history_routes, trial_wording
from upperhand.api.route_sets.jobs import EXAMPLE_ADVENTURE, job_routes
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import SceneChoice
from upperhand.schemas.jobs.adventure_runs import (
    AdventureMatch,
    AdventureTrial,
    AdventureTrialQuery,
)
from upperhand.schemas.jobs.simulations import TrialLog, TrialPaging
from upperhand.schemas.play.state import Step
from upperhand.schemas.setup.adventures import Adventure
from upperhand.usecases.contests import scenes
from upperhand.usecases.contests.replays import Index, trial_page
from upperhand.usecases.jobs import adventures

ONE = "/v1/adventures/{adventure_id}"
SCENE = f"{ONE}/trials/{{trial}}/scenes/{{index}}"
EXAMPLE = {"adventure": EXAMPLE_ADVENTURE, "trials": 100_000, "seed": 7}


@route("GET", f"{ONE}/adventure")
async def get_written_adventure(call: Call, adventure_id: str) -> Adventure:
    """Read the adventure that was sent, with its stored world and characters written out as they were."""
    plan, _ = await adventures.ADVENTURES.open(call, adventure_id)
    return plan.adventure


@route("POST", f"{ONE}/contests", status=201, examples={"the lair": {"scene": "Lair"}})
async def start_adventure_scene(call: Call, adventure_id: str, body: SceneChoice) -> Encoded[Step]:
    """Start one of its scenes as a live contest, with the stored characters as they now stand."""
    plan, _ = await adventures.ADVENTURES.open(call, adventure_id)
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


COMMON = job_routes(
    ADVENTURE,
    __name__,
    "an adventure's run",
    {"two fights and a rest": EXAMPLE},
    create="Queue many trials of one adventure.\n\n"
    "The result depends on the adventure, the seed and the number of trials alone. With `precision`, "
    "it stops\n"
    "once the 95 % interval of the win rate is within that of it.",
    stream="Follow an adventure's run as server-sent events: all of it at each change, until it is over.",
    csv="Download a row for each hero in each scene, of a run that is done.",
    cancel="Stop an adventure's run, and keep its estimates in `partial`. One that is over stays as it is.",
    delete="Delete an adventure, and stop its run.",
)
ROUTES = [
    *COMMON.values(),
    get_written_adventure,
    start_adventure_scene,
    find_adventure_trials,
    get_adventure_trial,
    get_scene,
    *history_routes(SCENE, adventures.scene_history, __name__, trial_wording("scene", "a trial's scene")),
]
