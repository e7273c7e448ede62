"""Stored worlds, and the examples to start one from."""

from msgspec.structs import asdict, replace

from upperhand.api.http.routing import Call, Encoded, encoded, route
from upperhand.formats.example_worlds import example_worlds
from upperhand.rules.campaign.setting import checked_world
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.setup.stored_worlds import StoredWorld, WorldEdit
from upperhand.schemas.setup.worlds import World
from upperhand.store.core.catalogue import new_entry
from upperhand.store.library import worlds
from upperhand.store.library.worlds import WORLDS

EXAMPLES = {"small": {"name": "Borderlands", "skills": {"Taunt": {"attribute": "MI"}}, "budget": 20}}


@route("POST", "/v1/worlds", status=201, examples=EXAMPLES)
async def create_world(call: Call, body: World) -> Encoded[StoredWorld]:
    """Store a world. Its id then stands for it wherever a `world` is taken."""
    world = checked_world(body)
    stored = StoredWorld(**asdict(new_entry(world.name)), version=1, world=world)
    answer = encoded(stored)
    await worlds.create(call.redis, call.workspace, stored, once=call.once, answer=answer)
    return answer


@route("GET", "/v1/worlds")
async def list_worlds(call: Call, query: Listing) -> Page[Entry]:
    """List worlds, newest first."""
    return await WORLDS.page(call.redis, call.workspace, query)


@route("GET", "/v1/worlds/{world_id}")
async def get_world(call: Call, world_id: str) -> StoredWorld:
    """Read a world."""
    return await worlds.load(call.redis, call.workspace, world_id)


@route("PUT", "/v1/worlds/{world_id}", examples=EXAMPLES)
async def edit_world(call: Call, world_id: str, query: WorldEdit, body: World) -> StoredWorld:
    """Replace a world.

    Contests keep their own copies. A character who is in it takes up the edit with their next command.
    """
    stored = await worlds.load(call.redis, call.workspace, world_id)
    if query.expected_version not in (None, stored.version):
        raise WrongMoment(
            f"the world is at version {stored.version}, not {query.expected_version}; read it again",
            field="expected_version",
            code="stale_version",
        )
    ruleset = stored.world.ruleset
    if ruleset and body.ruleset not in (None, ruleset):
        raise Invalid(f"this world is for {ruleset}, and stays so; store a new one", field="ruleset")
    world = checked_world(replace(body, ruleset=ruleset or body.ruleset))
    edited = replace(stored, name=world.name, version=stored.version + 1, world=world)
    if not await worlds.store_edit(call.redis, call.workspace, edited):
        raise WrongMoment("another request has just changed this world; read it again", code="stale_version")
    return edited


@route("DELETE", "/v1/worlds/{world_id}", status=204)
async def delete_world(call: Call, world_id: str) -> None:
    """Delete a world. Its characters and contests go on with their own copies."""
    await WORLDS.delete(call.redis, call.workspace, world_id)


@route("GET", "/v1/examples/worlds")
async def list_example_worlds(call: Call) -> Page[World]:
    """List the worlds that come with Upperhand. Each is ready to store, or to use inline."""
    return Page(list(example_worlds().values()), None)


ROUTES = [create_world, list_worlds, get_world, edit_world, delete_world, list_example_worlds]
