"""Uploaded files: a roster read into sheets or into stored characters, and a set-up read into JSON."""

import asyncio

from upperhand.api.http.routing import Call, Encoded, encoded, route
from upperhand.formats.files import read_setup
from upperhand.formats.rosters import read_roster, refusal_of
from upperhand.schemas.character_events import WorldCopy
from upperhand.schemas.errors import Fault, Invalid
from upperhand.schemas.rosters import Roster, RosterQuery, StoredRoster
from upperhand.schemas.setups import Setup
from upperhand.store.library import characters, worlds
from upperhand.usecases.context import author

ROSTER_MEDIA = ("text/csv", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")


@route("POST", "/v1/rosters", writes=False, accepts=ROSTER_MEDIA)
async def read_roster_file(call: Call, query: RosterQuery, body: bytes) -> Roster:
    """Read a CSV or xlsx roster into sheets, and store nothing. A refusal lists every bad cell."""
    roster, _ = await _read(call, query, body)
    return roster


@route("POST", "/v1/rosters/import", status=201, accepts=ROSTER_MEDIA)
async def import_roster(call: Call, query: RosterQuery, body: bytes) -> Encoded[StoredRoster]:
    """Store each row of a CSV or xlsx roster as a character: all of them, or none."""
    roster, home = await _read(call, query, body)
    newcomers = await asyncio.to_thread(_admit, roster, home, author(call.caller))
    answer = encoded(StoredRoster(characters=[each.entry for each in newcomers], warnings=roster.warnings))
    await characters.create_all(call.redis, call.workspace, newcomers, once=call.once, answer=answer)
    return answer


@route("POST", "/v1/setups/read", writes=False, accepts=("application/yaml", "application/octet-stream"))
async def read_setup_file(call: Call, body: bytes) -> Setup:
    """Read a set-up file, in YAML or JSON as people type them, into plain JSON, and store nothing."""
    return await asyncio.to_thread(read_setup, body, "the file")


async def _read(call: Call, query: RosterQuery, data: bytes) -> tuple[Roster, WorldCopy]:
    home = await worlds.copy_of(call.redis, call.workspace, query.world)
    return await asyncio.to_thread(read_roster, data, query.ruleset, home.world, query.sheet), home


def _admit(roster: Roster, home: WorldCopy, by: str) -> list[characters.Newcomer]:
    """Every row that breaks the world's limits is named, not only the first."""
    newcomers, faults = [], []
    for row, sheet in zip(roster.rows, roster.characters, strict=True):
        try:
            newcomers.append(characters.newcomer(sheet, roster.ruleset, home, by, field=""))
        except Invalid as error:
            faults.append(Fault(f"row {row}", error.detail))
    if faults:
        raise refusal_of(faults)
    return newcomers


ROUTES = [read_roster_file, import_roster, read_setup_file]
