"""Live contests: create, list, read, command, delete."""

from upperhand.api.http.routing import Allow, Call, Encoded, route
from upperhand.api.reference import examples
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import NewContest, SceneRequest
from upperhand.schemas.commands import Command
from upperhand.schemas.contests import ContestListing, ContestSummary, Moment
from upperhand.schemas.play.history import Undoable
from upperhand.schemas.play.state import BriefStep, State, Step
from upperhand.store.live import listing
from upperhand.usecases.contests import filing, play, scenes

SCENE = {
    "adventure": {
        "party": {"contestants": [{"name": "Knight", "attacks": [{"name": "Sword", "dice": "1d8+1"}]}]},
        "scenes": [{"name": "Lair", "foes": [{"name": "Wolf", "attacks": [{"name": "Bite", "damage": 3}]}]}],
    },
    "scene": "Lair",
}


@route("POST", "/v1/contests", status=201, examples=examples.SETUPS)
async def create_contest(call: Call, body: NewContest) -> Encoded[Step]:
    """Start a contest.

    `auto` contestants play until someone `manual` is needed.
    """
    return await play.start_contest(call, body)


@route("POST", "/v1/scenes", status=201, examples={"the lair": SCENE})
async def start_scene(call: Call, body: SceneRequest) -> Encoded[Step]:
    """Start one scene of an adventure as a live contest, with its stored characters as they now stand."""
    return await scenes.start_written(call, body)


@route("GET", "/v1/contests")
async def list_contests(call: Call, query: ContestListing) -> Page[ContestSummary]:
    """List contests, newest first, by name, tag, status, stored character and date."""
    return await listing.page(call.redis, call.workspace, query)


@route("GET", "/v1/contests/{contest_id}", allow=Allow.SPECTATOR)
async def get_contest(call: Call, contest_id: str, query: Moment) -> State:
    """Read a contest's state, now or just after an event."""
    return await play.read_state(call, contest_id, query.at)


@route("POST", "/v1/contests/{contest_id}/commands", allow=Allow.PLAYER, examples=examples.COMMANDS)
async def send_command(call: Call, contest_id: str, body: Command) -> Encoded[Step]:
    """Play a move, or use one of the GM's tools.

    The state's `awaiting` says who must send what. A refused command stores nothing.
    """
    return await play.run_command(call, contest_id, body)


@route("POST", "/v1/contests/{contest_id}/commands/brief", allow=Allow.PLAYER, examples=examples.COMMANDS)
async def send_command_briefly(call: Call, contest_id: str, body: Command) -> Encoded[BriefStep]:
    """Send any command, and get its events without the state, which is quicker."""
    return await play.run_command(call, contest_id, body, with_state=False)


@route("GET", "/v1/contests/{contest_id}/undo", allow=Allow.GM)
async def preview_undo(call: Call, contest_id: str) -> Undoable:
    """Say what `undo` would take back, or once the contest has ended, `reopen`."""
    return await play.undoable(call, contest_id)


@route("DELETE", "/v1/contests/{contest_id}")
async def delete_contest(call: Call, contest_id: str) -> None:
    """Delete a contest with its events and tokens."""
    await filing.delete(call, contest_id)


ROUTES = [
    create_contest,
    start_scene,
    list_contests,
    get_contest,
    send_command,
    send_command_briefly,
    preview_undo,
    delete_contest,
]
