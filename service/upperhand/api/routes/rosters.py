"""Uploaded files: a roster read into sheets or into stored characters, and a set-up read into JSON."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from litestar import Response
from msgspec.structs import asdict

from upperhand.api.http.routing import Call, Encoded, encoded, route
from upperhand.formats.reading.subjects import read_subject
from upperhand.formats.rosters import read_roster, refusal_of, warnings_on_storing
from upperhand.formats.rosters.headings import columns_in
from upperhand.formats.rosters.picking import page_of
from upperhand.formats.rosters.preview import preview_roster
from upperhand.formats.rosters.starter import STARTER
from upperhand.formats.rosters.writing import roster_csv
from upperhand.formats.study_tables import CSV_MEDIA
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.character_events import WorldCopy
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.errors import Fault, Invalid
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import (
    KeptRoster,
    Roster,
    RosterPreview,
    RosterQuery,
    RosterSearch,
    RosterToKeep,
    RosterToWrite,
    StoredRoster,
)
from upperhand.schemas.setup.setups import Contestant, Setup
from upperhand.store.core.catalogue import new_entry
from upperhand.store.library import characters, rosters, worlds
from upperhand.store.library.rosters import ROSTERS
from upperhand.usecases.context import author

T = TypeVar("T")


@route("POST", "/v1/rosters", writes=False, body_bytes=limits.ROSTER_BYTES)
async def read_roster_file(call: Call, query: RosterQuery, body: bytes) -> Roster:
    """Read a roster into sheets, and store nothing. A refusal lists every bad cell.

    The body is a table in CSV or xlsx, or a d20 bestiary as text, Markdown, JSON, YAML or XML.
    """
    roster, _ = await _read(call, query, body, read_roster)
    return roster


@route("POST", "/v1/rosters/preview", writes=False, body_bytes=limits.ROSTER_BYTES)
async def preview_roster_file(call: Call, query: RosterQuery, body: bytes) -> RosterPreview:
    """Show what each column of a roster is taken for, and the sheets or the refusal that this gives."""
    preview, _ = await _read(call, query, body, preview_roster)
    return preview


@route(
    "POST",
    "/v1/rosters/csv",
    writes=False,
    media=(CSV_MEDIA,),
    body_bytes=limits.ROSTER_BYTES,
    examples={"an orc": {"characters": [{"name": "Orc", "attacks": [{"name": "Axe", "dice": "1d12"}]}]}},
)
async def write_roster_file(call: Call, body: RosterToWrite) -> Response[bytes]:
    """Write characters as a CSV roster, which reads back as the same characters."""
    text = await asyncio.to_thread(roster_csv, body.characters, body.terms)
    headers = {"Content-Disposition": 'attachment; filename="roster.csv"'}
    return Response(text.encode("utf-8-sig"), media_type=CSV_MEDIA, headers=headers)


@route("POST", "/v1/rosters/import", status=201, body_bytes=limits.ROSTER_BYTES)
async def import_roster(call: Call, query: RosterQuery, body: bytes) -> Encoded[StoredRoster]:
    """Store each row of a roster as a character: all of them, or none."""
    roster, home = await _read(call, query, body, read_roster)
    newcomers = await asyncio.to_thread(_admit, roster, home, author(call.caller))
    warnings = warnings_on_storing(roster, home.world)
    answer = encoded(StoredRoster(characters=[each.entry for each in newcomers], warnings=warnings))
    await characters.create_all(call.redis, call.workspace, newcomers, once=call.once, answer=answer)
    return answer


@route("POST", "/v1/rosters/keep", status=201, body_bytes=limits.ROSTER_BYTES)
async def keep_roster(call: Call, query: RosterToKeep, body: bytes) -> Encoded[KeptRoster]:
    """Store a roster whole, to search it and to use it by its id."""
    roster, _ = await _read(call, query, body, read_roster)
    entry = asdict(new_entry(query.name))
    kept = KeptRoster(**entry, ruleset=roster.ruleset, count=len(roster.characters), warnings=roster.warnings)
    answer = encoded(kept)
    await rosters.create(call.redis, call.workspace, kept, roster, once=call.once, answer=answer)
    return answer


@route("GET", "/v1/rosters")
async def list_rosters(call: Call, query: Listing) -> Page[Entry]:
    """List stored rosters, newest first. The one that comes with Upperhand, `starter`, is not listed."""
    return await ROSTERS.page(call.redis, call.workspace, query)


@route("GET", "/v1/rosters/{roster_id}")
async def get_roster(call: Call, roster_id: str) -> KeptRoster:
    """Read the name, the size and the warnings of a stored roster, or of `starter`."""
    return await rosters.summary(call.redis, call.workspace, roster_id)


@route("GET", "/v1/rosters/{roster_id}/whole")
async def get_whole_roster(call: Call, roster_id: str) -> Roster:
    """Read a stored roster, or `starter`, as its file was read."""
    return await rosters.load(call.redis, call.workspace, roster_id)


@route("GET", "/v1/rosters/{roster_id}/characters")
async def search_roster(call: Call, roster_id: str, query: RosterSearch) -> Page[Contestant]:
    """Find characters in a stored roster, or in `starter`, in the order of its rows."""
    return await asyncio.to_thread(page_of, await rosters.load(call.redis, call.workspace, roster_id), query)


@route("DELETE", "/v1/rosters/{roster_id}", status=204)
async def delete_roster(call: Call, roster_id: str) -> None:
    """Delete a stored roster. Contests and jobs go on with their own copies of its rows."""
    if roster_id == STARTER:
        raise Invalid("this roster comes with Upperhand, and cannot be deleted", field="roster_id")
    await ROSTERS.delete(call.redis, call.workspace, roster_id)


@route("POST", "/v1/setups/read", writes=False, answer=Setup)
async def read_setup_file(call: Call, body: bytes) -> Setup | Adventure:
    """Read a set-up or an adventure, in YAML or JSON as typed, into plain JSON, and store nothing."""
    return await asyncio.to_thread(read_subject, body, "the file")


async def _read(call: Call, query: RosterQuery, data: bytes, reader: Callable[..., T]) -> tuple[T, WorldCopy]:
    home = await worlds.copy_of(call.redis, call.workspace, query.world)
    columns = columns_in((query.columns or "").split(","))
    read = partial(reader, convert=query.convert, columns=columns, mend=query.mend)
    return await asyncio.to_thread(read, data, query.ruleset, home.world, query.sheet), home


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


ROUTES = [
    read_roster_file,
    preview_roster_file,
    write_roster_file,
    import_roster,
    keep_roster,
    list_rosters,
    get_roster,
    get_whole_roster,
    search_roster,
    delete_roster,
    read_setup_file,
]
